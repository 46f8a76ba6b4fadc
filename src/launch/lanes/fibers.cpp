#include "launch/lanes/fibers.h"

#include "abi/lanes.h"
#include "launch/faults.h"
#include "platform/host_memory.h"

namespace lockstep::launch {
namespace {

namespace context = boost::context::detail;
using Fiber = FiberScheduler::Fiber;

/// Room for the host's services, and for one more frame after the stack was last checked. As much again is for calls.
const size_t stack_reserve = address_space_limit() ? 32 * 1024 : 256 * 1024;
/// Keeps the tops of the stacks in different cache sets.
constexpr size_t kStackStagger = 320;

thread_local Fiber* running = nullptr;

size_t stack_size(const abi::KernelTraits& traits) {
  return 2 * stack_reserve + 4 * size_t{traits.local_bytes_per_thread} + kStackStagger;
}

void run_thread(context::transfer_t from) {
  running->context = from.fctx;
  running->thread.first_position = 0;
  reinterpret_cast<void (*)()>(running->entry)();
  stop_current_thread(abi::Stop::Exit, 0, 0, 0, 0);
}

}  // namespace

size_t FiberScheduler::stack_bytes(const abi::KernelTraits& traits, uint32_t threads) {
  return stack_size(traits) * threads;
}

FiberScheduler::FiberScheduler(abi::KernelEntry entry, const abi::KernelTraits& traits, const abi::BlockContext& block,
                               const std::byte* arguments)
    : LaneScheduler(block.observer), stack_bytes_(stack_size(traits)) {
  const auto [x, y, z] = block.block_size;
  for (uint32_t rank = 0; rank < x * y * z; ++rank) {
    const abi::Thread thread = {.block = &block,
                                .arguments = arguments,
                                .local = block.local + size_t{rank} * traits.local_bytes_per_thread,
                                .index = {rank % x, rank / x % y, rank / x / y},
                                .lane = rank % abi::kWarpSize,
                                .warp = rank / abi::kWarpSize};
    fibers_.push_back({.thread = thread, .entry = entry, .stack = block.frames + rank * stack_bytes_});
  }
}

void FiberScheduler::step(Warp& warp) {
  for (unsigned lane : abi::Lanes{warp.mask}) {
    Fiber& fiber = fibers_[warp.index * abi::kWarpSize + lane];
    if (warp.position == 0)
      fiber.context = context::make_fcontext(fiber.stack + stack_bytes_, stack_bytes_, run_thread);
    fiber.warp = &warp;
    running = &fiber;
    fiber.context = context::jump_fcontext(fiber.context, nullptr).fctx;
    stopped(warp, 1U << lane, fiber.stop, fiber.position);
  }
}

const abi::Thread* current_thread() {
  if (static_cast<std::byte*>(__builtin_frame_address(0)) < running->stack + stack_reserve) {
    FaultGuard::current().raise(abi::FaultKind::StackOverflow);
  }
  return &running->thread;
}

uint32_t stop_current_thread(abi::Stop stop, uint32_t position, uint32_t key, uint64_t value, uint32_t detail) {
  Fiber& fiber = *running;
  const uint32_t lane = fiber.thread.lane;
  fiber.stop = stop;
  fiber.position = fiber.thread.first_position + position;
  fiber.warp->key[lane] = key;
  fiber.warp->value[lane] = value;
  fiber.warp->detail[lane] = detail;
  fiber.context = context::jump_fcontext(fiber.context, nullptr).fctx;
  return stop == abi::Stop::Jump ? fiber.warp->mask : fiber.warp->result[lane];
}

}  // namespace lockstep::launch
