#include "cuda/driver/streams/conditions.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "abi/condition.h"
#include "base/immortal.h"
#include "cuda/driver/device.h"

namespace lockstep::driver {
namespace {

struct AllConditions {
  std::mutex mutex;
  std::set<abi::Condition*> cells;
  /// Of the kernels in graphs that may set one.
  uint64_t started = 0, ended = 0;
};

abi::Condition& cell_in(const Block& block) { return *reinterpret_cast<abi::Condition*>(abi::backing(block.get())); }

}  // namespace

Condition::Condition(std::optional<uint32_t> initial)
    : initial_(initial), block_(device().memory.allocate(sizeof(abi::Condition), AddressSpace::Use::Descriptor)) {
  require(block_ != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  cell_in(block_) = {};
  AllConditions& all = immortal<AllConditions>();
  const std::scoped_lock lock(all.mutex);
  all.cells.insert(&cell_in(block_));
}

Condition::~Condition() {
  AllConditions& all = immortal<AllConditions>();
  const std::scoped_lock lock(all.mutex);
  all.cells.erase(&cell_in(block_));
}

uint32_t Condition::value() const { return cell_in(block_).value; }

void Condition::assign_default() const {
  if (initial_) cell_in(block_).value = *initial_;
}

void take_branch(const Branch& branch, const StickyError& error, const std::function<void(const Work&)>& run_body) {
  const Condition& condition = *branch.condition;
  if (branch.kind == CU_GRAPH_COND_TYPE_WHILE) {
    while (error == CUDA_SUCCESS && condition.value() != 0) run_body(branch.bodies.front());
    return;
  }
  const size_t chosen = branch.kind == CU_GRAPH_COND_TYPE_IF ? size_t{condition.value() == 0} : condition.value();
  if (chosen < branch.bodies.size()) run_body(branch.bodies[chosen]);
}

CUresult run_condition_setter(const KernelRun& kernel, const std::function<CUresult()>& run) {
  AllConditions& all = immortal<AllConditions>();
  std::unique_lock lock(all.mutex);
  const uint64_t ended_before = all.ended;
  if (kernel.is_in_graph) {
    ++all.started;
  } else if (all.started == all.ended) {
    for (abi::Condition* const cell : all.cells) cell->was_set = 0;
  }
  lock.unlock();
  const CUresult result = run();
  lock.lock();
  all.ended += kernel.is_in_graph;
  // If a graph's kernel ran meanwhile, there is no telling who set a condition.
  if (result != CUDA_SUCCESS || all.started != ended_before ||
      std::ranges::none_of(all.cells, &abi::Condition::was_set))
    return result;
  Error(Blame::User, fmt::format("kernel {} calls cudaGraphSetConditional, but no graph launched it",
                                 kernel.launch.kernel().readable_name()))
      .print();
  return CUDA_ERROR_ILLEGAL_ADDRESS;
}

}  // namespace lockstep::driver
