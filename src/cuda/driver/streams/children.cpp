#include "cuda/driver/streams/children.h"

#include <algorithm>
#include <array>

#include "base/refusal.h"

namespace lockstep::driver {
namespace {

constexpr uint32_t kInvalidConfiguration = 9, kPendingCountExceeded = 69, kInvalidDeviceFunction = 98;

}  // namespace

KernelRun Children::Child::prepare() {
  size_t size = arguments.size();
  auto extra = std::to_array<void*>(
      {CU_LAUNCH_PARAM_BUFFER_POINTER, arguments.data(), CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END});
  return function->prepare({launch.grid, launch.block, launch.dynamic_shared_bytes, nullptr, extra.data()});
}

uint32_t Children::launch(const launch::ChildLaunch& child) {
  return code_of<uint32_t>([&] {
    const std::shared_ptr<Module> module = parent_.module.lock();
    const std::shared_ptr<Function> function = module ? module->function_at(child.kernel) : nullptr;
    require(function != nullptr, kInvalidDeviceFunction);
    require(child.arguments != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
    require(code_of<int>([&] { function->check_limits({child.grid, child.block, child.dynamic_shared_bytes}); }) == 0,
            kInvalidConfiguration);
    std::vector arguments(child.arguments, child.arguments + function->interface().parameter_bytes);
    const std::scoped_lock lock(mutex_);
    // How many of the other launches are pending on a GPU depends on how soon they end.
    require(tails_ < most_pending_, kPendingCountExceeded);
    tails_ += child.is_tail;
    children_.push_back({function, child, std::move(arguments)});
  });
}

uint32_t Children::exchange_error(uint64_t thread, uint32_t error) {
  const std::scoped_lock lock(mutex_);
  const auto earlier = errors_.extract(thread);
  if (error != 0) errors_.emplace(thread, error);
  return earlier ? earlier.mapped() : 0;
}

void Children::move_onto(std::vector<Child>& stack) {
  for (const bool tails : {true, false}) {
    std::copy_if(children_.rbegin(), children_.rend(), std::back_inserter(stack),
                 [&](const Child& child) { return child.launch.is_tail == tails; });
  }
}

}  // namespace lockstep::driver
