// cuFFT's plans.
#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <optional>

#include "base/immortal.h"
#include "cuda/backend/backend.h"
#include "cuda/libs/fft/plan.h"
#include "cuda/runtime/for_libraries.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::fft;

namespace {

constexpr size_t kMostElements = size_t{1} << 40;

class Plans {
 public:
  cufftHandle add(Plan plan) {
    const std::scoped_lock lock(mutex_);
    plans_.emplace(++last_, std::move(plan));
    return last_;
  }

  Plan& find(cufftHandle handle) {
    const std::scoped_lock lock(mutex_);
    demand(plans_.contains(handle), CUFFT_INVALID_PLAN);
    return plans_[handle];
  }

  Plan remove(cufftHandle handle) {
    const std::scoped_lock lock(mutex_);
    demand(plans_.contains(handle), CUFFT_INVALID_PLAN);
    return std::move(plans_.extract(handle).mapped());
  }

 private:
  std::mutex mutex_;
  std::map<cufftHandle, Plan> plans_;
  cufftHandle last_ = 0;
};

Plans& plans() { return immortal<Plans>(); }

template <class Integer>
Shape shape_of(int rank, const Integer* sizes) {
  Shape shape = {1, 1, 1};
  std::copy_n(sizes, rank, shape.end() - rank);
  return shape;
}

/// Unlike the other libraries, cuFFT may be set up while a stream is being captured.
cudaError_t wait_beside_captures() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t error = wait_for_device();
  cudaThreadExchangeStreamCaptureMode(&mode);
  return error;
}

/// As measured on an H100: a line too long for one kernel, or with a prime factor for which there is none.
bool needs_work_area(const Shape& shape, cufftType type) {
  constexpr size_t kLongLine = 32768, kLargestFactor = 127, kShortLine = 4096;
  const auto is_awkward = [](size_t length) { return without_factors(length, kLargestFactor) != 1; };
  const size_t last = shape.back(), short_convolution = is_double(type) ? kShortLine / 2 : kShortLine;
  if ((takes_reals(type) || gives_reals(type)) && (last > kShortLine ? !std::has_single_bit(last) : is_awkward(last)))
    return true;
  return std::ranges::any_of(
      shape, [&](size_t length) { return length >= kLongLine || (length > short_convolution && is_awkward(length)); });
}

template <class Integer>
void make_many(Plan& plan, int rank, const Integer* sizes, const Integer* in_room, Integer in_stride,
               Integer in_distance, const Integer* out_room, Integer out_stride, Integer out_distance, cufftType type,
               Integer batch) {
  demand(plan.transform == nullptr, CUFFT_INVALID_PLAN);
  demand(takes_reals(type) || gives_reals(type) || type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE);
  demand(rank >= 1 && rank <= 3 && sizes != nullptr, CUFFT_INVALID_VALUE);
  double elements = batch;
  for (int axis = 0; axis < rank; ++axis) elements *= std::max<Integer>(sizes[axis], 0);
  demand(elements >= 1 && elements <= kMostElements, CUFFT_INVALID_SIZE);
  const auto layout = [&](const Integer* room, Integer stride, Integer distance, bool is_real) -> std::optional<Array> {
    if (!in_room && !out_room) return std::nullopt;
    demand(room && stride > 0 && distance > 0, CUFFT_INVALID_VALUE);
    return Array{nullptr,
                 is_real,
                 is_double(type),
                 shape_of(rank, room),
                 static_cast<size_t>(stride),
                 static_cast<size_t>(distance)};
  };
  plan.input = layout(in_room, in_stride, in_distance, takes_reals(type));
  plan.output = layout(out_room, out_stride, out_distance, gives_reals(type));
  const Shape shape = shape_of(rank, sizes);
  plan.work_bytes = needs_work_area(shape, type) ? elements * complex_bytes(type) : 0;
  if (plan.is_estimate) return;
  plan.type = type;
  plan.rank = rank;
  plan.batch = batch;
  check_division(plan, shape);
  demand(wait_beside_captures() == cudaSuccess, CUFFT_INTERNAL_ERROR);
  plan.transform = std::make_shared<Transform>(shape, takes_reals(type) || gives_reals(type), is_double(type), batch);
  plan.has_work_area |= plan.allocates;
}

void make_packed(Plan& plan, std::initializer_list<int> sizes, cufftType type, int batch = 1) {
  make_many<int>(plan, sizes.size(), sizes.begin(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
}

void make_1d(Plan& plan, int x, cufftType type, int batch) { make_packed(plan, {x}, type, batch); }
void make_2d(Plan& plan, int x, int y, cufftType type) { make_packed(plan, {x, y}, type); }
void make_3d(Plan& plan, int x, int y, int z, cufftType type) { make_packed(plan, {x, y, z}, type); }

void make_typed(Plan& plan, int rank, long long* sizes, long long* in_room, long long in_stride, long long in_distance,
                cudaDataType in, long long* out_room, long long out_stride, long long out_distance, cudaDataType out,
                long long batch) {
  static const std::map<std::pair<cudaDataType, cudaDataType>, cufftType> kTypes = {
      {{CUDA_C_32F, CUDA_C_32F}, CUFFT_C2C}, {{CUDA_R_32F, CUDA_C_32F}, CUFFT_R2C},
      {{CUDA_C_32F, CUDA_R_32F}, CUFFT_C2R}, {{CUDA_C_64F, CUDA_C_64F}, CUFFT_Z2Z},
      {{CUDA_R_64F, CUDA_C_64F}, CUFFT_D2Z}, {{CUDA_C_64F, CUDA_R_64F}, CUFFT_Z2D}};
  if (!kTypes.contains({in, out})) refuse_unsupported("cuFFT on types other than float and double");
  make_many(plan, rank, sizes, in_room, in_stride, in_distance, out_room, out_stride, out_distance,
            kTypes.at({in, out}), batch);
}

/// There is an answer for each of the plan's devices.
void tell_size(const Plan& plan, size_t bytes, size_t* answers) {
  std::fill_n(&pointee(answers), std::max<size_t>(plan.devices.size(), 1), bytes);
}

template <class Function>
struct Maker;

/// The forms of each way to make a plan, and to ask what one would need.
template <class... Parameters>
struct Maker<void (*)(Plan&, Parameters...)> {
  template <auto kMake>
  static void new_plan(cufftHandle* handle, Parameters... arguments) {
    demand(handle != nullptr, CUFFT_INVALID_VALUE);
    Plan plan;
    kMake(plan, arguments...);
    *handle = plans().add(std::move(plan));
  }

  template <auto kMake>
  static void remake(cufftHandle handle, Parameters... arguments, size_t* work_bytes, cudaDataType = {}) {
    Plan& plan = plans().find(handle);
    kMake(plan, arguments...);
    if (work_bytes) tell_size(plan, plan.work_bytes, work_bytes);
  }

  template <auto kMake>
  static void estimate(Parameters... arguments, size_t* work_bytes) {
    Plan plan = {.is_estimate = true};
    kMake(plan, arguments...);
    pointee(work_bytes) = plan.work_bytes;
  }

  template <auto kMake>
  static void get_size(cufftHandle handle, Parameters... arguments, size_t* work_bytes, cudaDataType = {}) {
    const Plan& plan = plans().find(handle);
    estimate<kMake>(arguments..., work_bytes);
    tell_size(plan, *work_bytes, work_bytes);
  }
};

void execute(cufftHandle handle, void* in, void* out, int direction) {
  const Plan& plan = made_plan(handle);
  demand(plan.devices.empty(), CUFFT_INTERNAL_ERROR, "a plan over several devices needs cufftXtExecDescriptor");
  run_plan(plan, in, out, direction);
}

template <int kDirection>
void execute_real(cufftHandle handle, void* in, void* out) {
  execute(handle, in, out, kDirection);
}

/// The direction is only for a complex transform.
void execute_any(cufftHandle handle, void* in, void* out, int direction) {
  const cufftType type = made_plan(handle).type;
  execute(handle, in, out, takes_reals(type) ? CUFFT_FORWARD : gives_reals(type) ? CUFFT_INVERSE : direction);
}

void get_property(libraryPropertyType property, int* value) {
  demand(property <= PATCH_LEVEL, CUFFT_INVALID_TYPE);
  pointee(value) = std::array{CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}[property];
}

void destroy(cufftHandle handle) {
  if (plans().remove(handle).transform) wait_beside_captures();
}

}  // namespace

Plan& fft::find_plan(cufftHandle handle) { return plans().find(handle); }

Array fft::packed(const Plan& plan, bool is_real, bool is_in_place) {
  Shape room = plan.transform->shape;
  if (takes_reals(plan.type) || gives_reals(plan.type)) {
    const size_t half = room[2] / 2 + 1;
    room[2] = !is_real ? half : is_in_place ? 2 * half : room[2];
  }
  return {nullptr, is_real, is_double(plan.type), room, 1, room[0] * room[1] * room[2]};
}

const Plan& fft::made_plan(cufftHandle handle) {
  const Plan& plan = plans().find(handle);
  demand(plan.transform != nullptr, CUFFT_INVALID_PLAN);
  return plan;
}

void fft::run_plan(const Plan& plan, void* in, void* out, int direction) {
  demand(direction == CUFFT_FORWARD ? !gives_reals(plan.type) : direction == CUFFT_INVERSE && !takes_reals(plan.type),
         CUFFT_INVALID_VALUE);
  demand((reinterpret_cast<uintptr_t>(in) | reinterpret_cast<uintptr_t>(out)) % complex_bytes(plan.type) == 0,
         CUFFT_INVALID_VALUE);
  demand(out != nullptr, CUFFT_EXEC_FAILED);
  demand(plan.work_bytes == 0 || plan.has_work_area, CUFFT_NO_WORKSPACE);
  Array input = plan.input.value_or(packed(plan, takes_reals(plan.type), in == out));
  Array output = plan.output.value_or(packed(plan, gives_reals(plan.type), in == out));
  input.data = in;
  output.data = out;
  const Shape& shape = plan.transform->shape;
  const auto run = [=](LibraryDevice& device) {
    plan.transform->run(device, input, output, plan.batch, direction == CUFFT_INVERSE);
  };
  // The usual count of operations.
  const size_t length = shape[0] * shape[1] * shape[2];
  const double cost = 5.0 * plan.batch * length * std::bit_width(length);
  if (!plan.transform->overwrites(input, output)) return submit(plan.stream, cost, run);
  abi::LibraryCall call = {current_function, cost, run};
  const Region first_row = {in, (input.stride == 1 ? shape[2] / 2 + 1 : 1) * complex_bytes(plan.type)};
  require_success(__cudaLockstepSubmitSpoiling(plan.stream, &call, &first_row));
}

void* Library::open_vendors(std::string_view) {
  static void* const library = open_vendor_library({"libcufft.so.12", "libcufft.so.11", "libcufft.so.10"});
  return library;
}

int Library::status_for(int code) {
  switch (code) {
    case cudaErrorInvalidValue: return CUFFT_INVALID_VALUE;
    case cudaErrorNotSupported: return CUFFT_NOT_SUPPORTED;
    case cudaErrorMemoryAllocation: return CUFFT_ALLOC_FAILED;
    case cudaErrorSharedObjectSymbolNotFound: return CUFFT_SETUP_FAILED;
    default: return CUFFT_EXEC_FAILED;
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MAKER(form, make) [](auto... each) { Maker<decltype(&make)>::form<make>(each...); }
// NOLINTEND(bugprone-macro-parentheses)

#define PLANS(name, make)                                     \
  LOCKSTEP_EXPORT(cufftPlan##name, MAKER(new_plan, make))     \
  LOCKSTEP_EXPORT(cufftMakePlan##name, MAKER(remake, make))   \
  LOCKSTEP_EXPORT(cufftEstimate##name, MAKER(estimate, make)) \
  LOCKSTEP_EXPORT(cufftGetSize##name, MAKER(get_size, make))

LOCKSTEP_EXPORT(cufftCreate, [](auto handle) { pointee(handle) = plans().add({}); })
LOCKSTEP_EXPORT(cufftDestroy, destroy)
LOCKSTEP_EXPORT(cufftSetStream, [](auto handle, auto stream) { plans().find(handle).stream = stream; })
LOCKSTEP_EXPORT(cufftGetVersion, [](int* version) { pointee(version) = CUFFT_VERSION; })
LOCKSTEP_EXPORT(cufftGetSize,
                [](auto handle, size_t* bytes) { tell_size(made_plan(handle), made_plan(handle).work_bytes, bytes); })
LOCKSTEP_EXPORT(cufftSetAutoAllocation, [](auto handle, int on) { plans().find(handle).allocates = on != 0; })
LOCKSTEP_EXPORT(cufftSetWorkArea, [](auto handle, void* area) { plans().find(handle).has_work_area = area != nullptr; })
LOCKSTEP_EXPORT(cufftGetProperty, get_property)
PLANS(1d, make_1d)
PLANS(2d, make_2d)
PLANS(3d, make_3d)
PLANS(Many, make_many<int>)
LOCKSTEP_EXPORT(cufftGetSizeMany64, MAKER(get_size, make_many<long long>))
LOCKSTEP_EXPORT(cufftXtGetSizeMany, MAKER(get_size, make_typed))
LOCKSTEP_EXPORT(cufftMakePlanMany64, MAKER(remake, make_many<long long>))
LOCKSTEP_EXPORT(cufftXtMakePlanMany, MAKER(remake, make_typed))
LOCKSTEP_EXPORT(cufftExecC2C, execute)
LOCKSTEP_EXPORT(cufftExecR2C, execute_real<CUFFT_FORWARD>)
LOCKSTEP_EXPORT(cufftExecC2R, execute_real<CUFFT_INVERSE>)
LOCKSTEP_EXPORT(cufftExecZ2Z, execute)
LOCKSTEP_EXPORT(cufftExecD2Z, execute_real<CUFFT_FORWARD>)
LOCKSTEP_EXPORT(cufftExecZ2D, execute_real<CUFFT_INVERSE>)
LOCKSTEP_EXPORT(cufftXtExec, execute_any)

__LOCKSTEP_CUFFT_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
__LOCKSTEP_CUFFT_XT_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
