// Where it is in doubt, an operator is taken to read less and to write more than it does: that raises no false alarm.
#include <algorithm>
#include <mutex>
#include <set>
#include <span>

#include "backend.h"

namespace lockstep::pytorch {
namespace {

/// Past this many pieces, a tensor is not described exactly.
constexpr size_t kMaxRegions = 4096;

struct Dimension {
  size_t count, pitch;
};

/// The least first, with those that continue each other joined. The first is a run of bytes.
std::vector<Dimension> dimensions_of(const at::Tensor& tensor) {
  std::vector<Dimension> all;
  for (int64_t axis = 0; axis < tensor.dim(); ++axis) {
    if (tensor.size(axis) > 1 && tensor.stride(axis) != 0)
      all.push_back({static_cast<size_t>(tensor.size(axis)), tensor.stride(axis) * tensor.itemsize()});
  }
  std::ranges::sort(all, {}, &Dimension::pitch);
  std::vector<Dimension> joined = {{tensor.itemsize(), 1}};
  for (const Dimension& next : all) {
    Dimension& last = joined.back();
    if (next.pitch == last.count * last.pitch) {
      last.count *= next.count;
    } else {
      joined.push_back(next);
    }
  }
  return joined;
}

/// One with too many pieces is left out, or else counts with all that lies between them.
void add_regions(std::vector<abi::Region>& regions, const at::Tensor& tensor, bool may_leave_out) {
  if (!tensor.is_cuda() || tensor.numel() == 0) return;
  std::vector<Dimension> dimensions = dimensions_of(tensor);
  const auto* const start = static_cast<const std::byte*>(__cudaLockstepHostAddress(tensor.const_data_ptr()));
  const size_t width = dimensions.front().count;
  if (dimensions.size() == 1) return regions.push_back({start, width});
  size_t pieces = 1, span = width;
  for (const Dimension& each : std::span(dimensions).subspan(1)) span += (each.count - 1) * each.pitch;
  for (const Dimension& each : std::span(dimensions).subspan(2)) pieces *= each.count;
  if (pieces > kMaxRegions || dimensions[1].pitch < width) {
    if (!may_leave_out) regions.push_back({start, span});
    return;
  }
  for (size_t piece = 0; piece < pieces; ++piece) {
    size_t offset = 0, rest = piece;
    for (const Dimension& each : std::span(dimensions).subspan(2)) {
      offset += rest % each.count * each.pitch;
      rest /= each.count;
    }
    regions.push_back({start + offset, width, dimensions[1].count, dimensions[1].pitch});
  }
}

/// Its result need not depend on every element of its arguments.
bool selects(std::string_view name) {
  constexpr std::array kParts = {"index",  "gather", "take",       "embedding", "where",   "masked",
                                 "triu",   "tril",   "triangular", "cholesky",  "scatter", "nll_loss",
                                 "resize", "copy",   "cat",        "backward"};
  return std::ranges::any_of(kParts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

bool reads(const c10::OperatorHandle& op, const c10::Argument& argument) {
  const std::string_view name = name_of(op);
  if (argument.is_out() || selects(name)) return false;
  // With a `beta` of zero, it ignores what it adds to.
  if (argument.name() == "self" && op.schema().argumentIndexWithName("beta")) return false;
  if (!is_written(argument)) return true;
  return op.hasTag(at::Tag::pointwise) && !name.starts_with("fill") && !name.starts_with("zero");
}

/// It lasts, as the tools keep it.
const char* label_of(const c10::OperatorHandle& op) {
  static std::mutex mutex;
  static auto& labels = *new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  return labels.insert(c10::str("torch.", name_of(op))).first->c_str();
}

void describe_product(abi::LibraryCall& call, c10::ArrayRef<c10::IValue> arguments) {
  std::vector<at::Tensor> operands;
  for (const c10::IValue& argument : arguments)
    for_each_tensor(argument, [&](const at::Tensor& tensor) { operands.push_back(tensor); });
  const bool adds = std::string_view(call.name).find("add") != std::string_view::npos;
  const at::Tensor &left = operands.at(adds), &right = operands.at(adds + 1);
  call.multiply_adds = static_cast<double>(left.numel()) * (right.dim() > 1 ? right.size(-1) : 1);
  if (c10::isReducedFloatingType(left.scalar_type())) call.arithmetic = abi::Arithmetic::TensorHalf;
  if (left.scalar_type() == c10::kDouble) call.arithmetic = abi::Arithmetic::Double;
}

}  // namespace

Footprint::Footprint(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments)
    : call_{label_of(op), 0, nullptr} {
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (!reads(op, op.schema().arguments()[index])) continue;
    for_each_tensor(arguments[index], [&](const at::Tensor& tensor) { add_regions(reads_, tensor, true); });
  }
  if (is_matrix_product(name_of(op))) describe_product(call_, arguments);
}

void Footprint::add_results(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments,
                            c10::ArrayRef<c10::IValue> results) {
  const auto write = [&](const at::Tensor& tensor) {
    add_regions(writes_, tensor, false);
    call_.cost += tensor.numel();
  };
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (is_written(op.schema().arguments()[index]) && name_of(op) != "resize_")
      for_each_tensor(arguments[index], write);
  }
  for (size_t index = 0; index < results.size(); ++index) {
    if (!op.schema().returns()[index].alias_info()) for_each_tensor(results[index], write);
  }
}

void Footprint::submit(cudaStream_t stream, std::function<void()> work) && {
  // Brief work runs under the streams' lock, which is no place for an operator.
  if (work) call_.cost = std::max(call_.cost, abi::LibraryCall::kBriefCost);
  call_.run = [reads = std::move(reads_), writes = std::move(writes_),
               work = std::move(work)](abi::LibraryDevice& device) {
    for (const abi::Region& region : reads) device.read(region);
    for (const abi::Region& region : writes) device.write(region);
    if (work) work();
  };
  C10_CUDA_CHECK(__cudaLockstepSubmit(stream, &call_));
}

}  // namespace lockstep::pytorch
