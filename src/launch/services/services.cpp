#include "launch/services/services.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <chrono>
#include <cstring>

#include "abi/mbarrier.h"
#include "abi/screen.h"
#include "launch/faults.h"
#include "launch/lanes/fibers.h"
#include "launch/lanes/static_barriers.h"
#include "launch/matrix/products.h"
#include "launch/services/accesses.h"
#include "launch/services/bulk_copies.h"
#include "launch/services/deferred_atomics.h"
#include "launch/services/device_heap.h"
#include "launch/services/device_printf.h"
#include "platform/wide_atomics.h"

namespace lockstep::launch {
namespace {

using Arguments = std::array<uint64_t, abi::kServiceArguments>;

template <class T>
T* pointer(uint64_t address) {
  return address ? Accesses::find<T>(address) : nullptr;
}

template <class Clock>
uint64_t nanoseconds() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

uint64_t cycles(uint64_t kilohertz) {
  return static_cast<double>(nanoseconds<std::chrono::steady_clock>()) * (kilohertz / 1e6);
}

void describe_assertion(const Arguments& arguments, FaultGuard& guard) {
  const auto [message, file, line, function, thread, block_x] = arguments;
  const auto text = [](uint64_t address) { return address ? pointer<const char>(address) : ""; };
  guard.fault.text =
      fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n", text(file), line,
                  text(function), block_x, guard.block->block_index[1], guard.block->block_index[2], thread & 0xffff,
                  thread >> 16 & 0xffff, thread >> 32, text(message));
}

Uint128 read_128(uint64_t address) {
  Uint128 value;
  std::memcpy(&value, pointer<const void>(address), sizeof value);
  return value;
}

[[noreturn]] void refuse_free(uint64_t address, FaultGuard& guard) {
  const bool is_in_heap = is_in_device_heap(address);
  guard.fault.cause = is_in_heap ? "free of memory that is free already, or not the start of its block"
                                 : "free of memory that no kernel got from malloc or new";
  guard.raise(is_in_heap ? abi::FaultKind::Trap : abi::FaultKind::IllegalAddress);
}

/// With nothing to compare with, it is an exchange.
void atomic_128(const Arguments& arguments, FaultGuard& guard) {
  if (arguments[0] % sizeof(Uint128) != 0) guard.raise(abi::FaultKind::MisalignedAddress);
  auto* const cell = pointer<Uint128>(arguments[0]);
  const bool compares = arguments[1] != 0;
  const Uint128 desired = read_128(arguments[2]);
  Uint128 expected = compares ? read_128(arguments[1]) : 0, old = 0;
  while ((old = compare_and_swap(cell, expected, desired)) != expected && !compares) expected = old;
  std::memcpy(pointer<void>(arguments[3]), &old, sizeof old);
}

ChildLaunch child_launch(const Arguments& arguments) {
  const auto [kernel, kind, buffer_low, buffer_high, grid_x, grid_y, grid_z, x, y, z, shared_bytes, thread] =
      std::bit_cast<std::array<uint32_t, 2 * abi::kServiceArguments>>(arguments);
  return {kernel,
          static_cast<ChildLaunch::Kind>(kind),
          pointer<const std::byte>(arguments[1]),
          {grid_x, grid_y, grid_z},
          {x, y, z},
          shared_bytes,
          thread,
          FaultGuard::current().fault.last_call};
}

uint64_t serve(abi::Service service, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f) {
  FaultGuard& guard = FaultGuard::current();
  guard.note_call(__builtin_return_address(0));
  switch (service) {
    case abi::Service::Printf: return device_printf(pointer<const char>(a), pointer<const std::byte>(b));
    case abi::Service::AssertFail: describe_assertion({a, b, c, d, e, f}, guard); guard.raise(abi::FaultKind::Assert);
    case abi::Service::Malloc: return reinterpret_cast<uintptr_t>(device_malloc(a));
    case abi::Service::Free:
      if (device_free(reinterpret_cast<void*>(a))) return 0;
      refuse_free(a, guard);
    case abi::Service::Clock: return b != 0 ? b : cycles(a);
    case abi::Service::GlobalTimer: return b != 0 ? b : nanoseconds<std::chrono::system_clock>();
    case abi::Service::Atomic128: atomic_128({a, b, c, d}, guard); return 0;
    case abi::Service::LaunchChild:
      if (guard.runtime) return guard.runtime->launch(child_launch({a, b, c, d, e, f}));
      guard.raise(abi::FaultKind::IllegalInstruction);
    case abi::Service::ExchangeError: return guard.runtime ? guard.runtime->exchange_error(a, b) : 0;
    case abi::Service::Copy: bulk_copy(a, b, c, std::bit_cast<abi::BulkCopy>(static_cast<uint16_t>(d))); return 0;
    case abi::Service::TensorCopy: return tensor_copy(a, b, abi::TensorCopy::from(c, d, e));
    case abi::Service::OutgrowStack:
      if (!guard.oversized_call)
        guard.oversized_call = {static_cast<uint32_t>(a), guard.fault.last_call, jit::Code::step_line()};
      return 0;
    case abi::Service::Trap: break;
  }
  guard.fault.cause = abi::mbarrier::kMisuses[b].what;
  guard.fault.advice = abi::mbarrier::kMisuses[b].advice;
  guard.raise(static_cast<abi::FaultKind>(a));
}

void observe(abi::BlockObserver* observer) { observer->observe(); }

void screen(abi::BlockScreen* screen, uint64_t what, uint32_t warp, uint32_t lanes, uint32_t bends) {
  if (!screen->tell(std::bit_cast<abi::ScreenEvent>(what), warp, lanes, bends))
    FaultGuard::current().raise(abi::FaultKind::Trap);
}

}  // namespace

std::span<const jit::HostFunction> host_functions() {
  static const std::array functions = {
      jit::HostFunction{abi::kServiceSymbol, reinterpret_cast<const void*>(serve)},
      jit::HostFunction{abi::kMeetSymbol, reinterpret_cast<const void*>(StaticBarriers::meet)},
      jit::HostFunction{abi::kDeferSymbol, reinterpret_cast<const void*>(DeferredAtomics::defer)},
      jit::HostFunction{abi::kPendingSymbol, reinterpret_cast<const void*>(DeferredAtomics::pending)},
      jit::HostFunction{abi::kSettleSymbol, reinterpret_cast<const void*>(DeferredAtomics::settle)},
      jit::HostFunction{abi::kMultiplySymbol, reinterpret_cast<const void*>(multiply)},
      jit::HostFunction{abi::kTileSymbol, reinterpret_cast<const void*>(tile_of_core)},
      jit::HostFunction{abi::kObserveSymbol, reinterpret_cast<const void*>(observe)},
      jit::HostFunction{abi::kScreenSymbol, reinterpret_cast<const void*>(screen)},
      jit::HostFunction{abi::kViolateSymbol, reinterpret_cast<const void*>(Accesses::violate)},
      jit::HostFunction{abi::kReachSymbol, reinterpret_cast<const void*>(Accesses::reach)},
      jit::HostFunction{abi::kLocateSymbol, reinterpret_cast<const void*>(Accesses::locate)},
      jit::HostFunction{abi::kThreadSymbol, reinterpret_cast<const void*>(current_thread)},
      jit::HostFunction{abi::kStopSymbol, reinterpret_cast<const void*>(stop_current_thread)},
  };
  return functions;
}

}  // namespace lockstep::launch
