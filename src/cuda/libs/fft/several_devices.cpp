// Plans over several devices. The data lies on them as cuFFT has it, and is gathered on one to be transformed.
#include <algorithm>
#include <bit>
#include <utility>

#include "cuda/libs/fft/plan.h"

namespace lockstep::libs::fft {
namespace {

using Data = cudaLibXtDesc;
using Format = cufftXtSubFormat;

constexpr size_t kShortestLine = 64, kShortestSide = 32;

/// Rows of the whole array, in bytes. A device has its pieces one after another, without gaps.
struct Piece {
  size_t start, width, rows = 1, pitch = width;
};

bool is_one_transform(const Plan& plan) { return plan.batch == 1 && !plan.devices.empty(); }

int current_device() {
  int device = 0;
  require_success(cudaGetDevice(&device));
  return device;
}

std::vector<int> devices_of(const Plan& plan) {
  return plan.devices.empty() ? std::vector{current_device()} : plan.devices;
}

void on_each_device(const Plan& plan, const std::function<cudaError_t(size_t)>& work) {
  const int first = current_device();
  const std::vector<int> devices = devices_of(plan);
  cudaError_t error = cudaSuccess;
  for (size_t part = 0; part < devices.size() && error == cudaSuccess; ++part) {
    cudaSetDevice(devices[part]);
    error = work(part);
  }
  cudaSetDevice(first);
  require_success(error);
}

void wait_for_devices(const Plan& plan) {
  on_each_device(plan, [](size_t) { return wait_for_device(); });
}

/// A line's spectrum is left in strings, which take their elements from it in turns. The factors are an H200's at the
/// sizes that were recorded.
cufftXt1dFactors factors_of(const Plan& plan) {
  const long long size = static_cast<long long>(plan.transform->shape[2]), devices = std::ssize(plan.devices);
  const auto shift = [](long long power) { return std::countr_zero(static_cast<uint64_t>(power)); };
  const int bits = shift(size);
  const long long second = 1LL << (bits <= 12 ? std::min(4, (2 * bits + 1) / 5) : 2 * bits / 5), first = size / second;
  const long long strings = size < 32 * devices * devices ? devices : 4 * devices;
  const long long length = size / strings, run = first / strings;
  return {size,    strings,   length,     run,           first,      second,       length - 1,
          run - 1, first - 1, second - 1, shift(length), shift(run), shift(first), shift(second)};
}

/// Of one transform of the batch.
size_t item_bytes(const Plan& plan, int format) {
  const bool is_output = format == CUFFT_XT_FORMAT_OUTPUT, is_apart = is_output || format == CUFFT_XT_FORMAT_INPUT;
  const bool is_real = is_apart && (is_output ? gives_reals(plan.type) : takes_reals(plan.type));
  return packed(plan, is_real, !is_apart).distance * complex_bytes(plan.type) / (is_real ? 2 : 1);
}

std::vector<Piece> pieces_of(const Plan& plan, int format, size_t part) {
  const size_t parts = devices_of(plan).size(), item = item_bytes(plan, format);
  // The first devices take what is left over.
  const auto share = [&](size_t count, size_t unit) {
    return Piece{(count / parts * part + std::min(part, count % parts)) * unit,
                 (count / parts + (part < count % parts)) * unit};
  };
  if (!is_one_transform(plan)) return {share(plan.batch, item)};
  const Shape room = packed(plan, false, true).room;
  const size_t slabs = room[3 - plan.rank];
  if (format != CUFFT_XT_FORMAT_INPLACE_SHUFFLED) return {share(slabs, item / slabs)};
  if (plan.rank > 1) {
    const size_t columns = room[4 - plan.rank];
    const Piece row = share(columns, item / slabs / columns);
    return {{row.start, row.width, slabs, item / slabs}};
  }
  const cufftXt1dFactors factors = factors_of(plan);
  const size_t element = item / slabs, run = factors.substringLength * element, strings = factors.stringCount / parts;
  std::vector<Piece> pieces;
  for (size_t string = part * strings; string < (part + 1) * strings; ++string)
    pieces.push_back({string * run, run, static_cast<size_t>(factors.factor2), factors.factor1 * element});
  return pieces;
}

size_t bytes_of(const Plan& plan, int format, size_t part) {
  size_t bytes = 0;
  for (const Piece& piece : pieces_of(plan, format, part)) bytes += piece.width * piece.rows;
  return bytes;
}

enum class Way { Gather, Scatter };

void move(const Plan& plan, Way way, const Data& data, void* whole) {
  demand(std::cmp_equal(data.descriptor->nGPUs, devices_of(plan).size()), CUFFT_INVALID_VALUE,
         "the data was allocated for another plan");
  wait_for_devices(plan);
  for (int part = 0; part < data.descriptor->nGPUs; ++part) {
    char* own = static_cast<char*>(data.descriptor->data[part]);
    for (const auto [start, width, rows, pitch] : pieces_of(plan, data.subFormat, part)) {
      char* const place = static_cast<char*>(whole) + start;
      require_success(way == Way::Gather ? cudaMemcpy2D(place, pitch, own, width, width, rows, cudaMemcpyDefault)
                                         : cudaMemcpy2D(own, width, place, pitch, width, rows, cudaMemcpyDefault));
      own += width * rows;
    }
  }
  require_success(wait_for_device());
}

std::shared_ptr<void> room_for(const Plan& plan, const Data& data) {
  void* whole = nullptr;
  require_success(cudaMalloc(&whole, plan.batch * item_bytes(plan, data.subFormat)));
  return {whole, cudaFree};
}

void set_devices(cufftHandle handle, int count, const int* devices) {
  Plan& plan = find_plan(handle);
  demand(plan.transform == nullptr, CUFFT_INVALID_PLAN);
  demand(count >= 2 && count <= 16 && devices != nullptr, CUFFT_INVALID_VALUE);
  int present = 0;
  cudaGetDeviceCount(&present);
  demand(std::all_of(devices, devices + count, [&](int device) { return device >= 0 && device < present; }),
         CUFFT_INVALID_DEVICE, "there is no such device; LOCKSTEP_DEVICES says how many there are");
  plan.devices.assign(devices, devices + count);
}

void release(Data* data) {
  if (!data) return;
  for (int part = 0; part < data->descriptor->nGPUs; ++part) cudaFree(data->descriptor->data[part]);
  delete data->descriptor;
  delete data;
}

void allocate(cufftHandle handle, Data** made, Format format) {
  const Plan& plan = made_plan(handle);
  if (plan.input) refuse_unsupported("cufftXtMalloc for a plan with strides");
  std::unique_ptr<Data, decltype(&release)> data(new Data{.descriptor = new cudaXtDesc(), .subFormat = format},
                                                 release);
  cudaXtDesc& parts = *data->descriptor;
  on_each_device(plan, [&](size_t part) {
    parts.GPUs[parts.nGPUs++] = current_device();
    parts.size[part] = is_one_transform(plan) ? std::max(bytes_of(plan, CUFFT_XT_FORMAT_INPLACE, part),
                                                         bytes_of(plan, CUFFT_XT_FORMAT_INPLACE_SHUFFLED, part))
                                              : bytes_of(plan, format, part);
    return cudaMalloc(&parts.data[part], parts.size[part]);
  });
  pointee(made);
  *made = data.release();
}

void copy(cufftHandle handle, void* to, void* from, cufftXtCopyType type) {
  const Plan& plan = made_plan(handle);
  demand(type <= CUFFT_COPY_DEVICE_TO_DEVICE && to && from, CUFFT_INVALID_VALUE);
  Data *const target = static_cast<Data*>(to), *const source = static_cast<Data*>(from);
  if (type == CUFFT_COPY_HOST_TO_DEVICE) return move(plan, Way::Scatter, *target, from);
  if (type == CUFFT_COPY_DEVICE_TO_HOST) return move(plan, Way::Gather, *source, to);
  demand(!is_one_transform(plan) || source->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED, CUFFT_INTERNAL_ERROR,
         "a copy between devices only puts shuffled data in order");
  const std::shared_ptr<void> whole = room_for(plan, *source);
  move(plan, Way::Gather, *source, whole.get());
  if (is_one_transform(plan)) target->subFormat = CUFFT_XT_FORMAT_INPLACE;
  move(plan, Way::Scatter, *target, whole.get());
}

void execute(cufftHandle handle, Data* in, Data* out, int direction) {
  const Plan& plan = made_plan(handle);
  const bool is_shuffled = pointee(in).subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
  if (is_one_transform(plan)) {
    if (in->subFormat == CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED) refuse_unsupported("CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED");
    demand(in == out && (is_shuffled || in->subFormat == CUFFT_XT_FORMAT_INPLACE), CUFFT_EXEC_FAILED,
           "a single transform over several devices must be in place");
    demand(plan.rank > 1 || !is_shuffled, CUFFT_INVALID_TYPE, "cufftXtMemcpy must first put the line in order");
  }
  const std::shared_ptr<void> input = room_for(plan, *in), output = in == out ? input : room_for(plan, pointee(out));
  move(plan, Way::Gather, *in, input.get());
  run_plan(plan, abi::backing(input.get()), abi::backing(output.get()),
           takes_reals(plan.type)   ? CUFFT_FORWARD
           : gives_reals(plan.type) ? CUFFT_INVERSE
                                    : direction);
  if (is_one_transform(plan)) out->subFormat = is_shuffled ? CUFFT_XT_FORMAT_INPLACE : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
  move(plan, Way::Scatter, *out, output.get());
}

void execute_real(cufftHandle handle, Data* in, Data* out) { execute(handle, in, out, 0); }

void query(cufftHandle handle, void* answer, cufftXtQueryType type) {
  const Plan& plan = made_plan(handle);
  demand(type == CUFFT_QUERY_1D_FACTORS && is_one_transform(plan) && plan.rank == 1, CUFFT_INVALID_VALUE);
  pointee(static_cast<cufftXt1dFactors*>(answer)) = factors_of(plan);
}

void set_work_areas(cufftHandle handle, void** areas) { find_plan(handle).has_work_area = pointee(areas) != nullptr; }

}  // namespace

void check_division(const Plan& plan, const Shape& shape) {
  if (!is_one_transform(plan)) return;
  if (plan.rank > 1) {
    return demand(std::min(shape[3 - plan.rank], shape[4 - plan.rank]) >= kShortestSide, CUFFT_INVALID_SIZE,
                  "over several devices, the first two dimensions must be at least 32");
  }
  demand(shape[2] >= kShortestLine && std::has_single_bit(shape[2]) && std::has_single_bit(plan.devices.size()) &&
             !takes_reals(plan.type) && !gives_reals(plan.type),
         CUFFT_INVALID_SIZE, "a divided line must be complex, and its length (from 64) and the devices powers of 2");
}

LOCKSTEP_EXPORT(cufftXtSetGPUs, set_devices)
LOCKSTEP_EXPORT(cufftXtMalloc, allocate)
LOCKSTEP_EXPORT(cufftXtFree, release)
LOCKSTEP_EXPORT(cufftXtMemcpy, copy)
LOCKSTEP_EXPORT(cufftXtSetWorkArea, set_work_areas)
LOCKSTEP_EXPORT(cufftXtQueryPlan, query)
LOCKSTEP_EXPORT(cufftXtExecDescriptor, execute)
LOCKSTEP_EXPORT(cufftXtExecDescriptorC2C, execute)
LOCKSTEP_EXPORT(cufftXtExecDescriptorZ2Z, execute)
LOCKSTEP_EXPORT(cufftXtExecDescriptorR2C, execute_real)
LOCKSTEP_EXPORT(cufftXtExecDescriptorC2R, execute_real)
LOCKSTEP_EXPORT(cufftXtExecDescriptorD2Z, execute_real)
LOCKSTEP_EXPORT(cufftXtExecDescriptorZ2D, execute_real)

}  // namespace lockstep::libs::fft
