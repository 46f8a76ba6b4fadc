// An atomic operation whose result is unused can happen later, as long as its block does not look. Each core collects
// such operations by address, so that cores seldom compete for one cache line.
#pragma once

#include <cstdint>

namespace lockstep::abi {

/// Applies one kind of operation with each operand in turn, all in one atomic step. There is at least one.
using ApplyAtomics = void (*)(void* address, const uint64_t* operands, uint32_t count);

/// void (ApplyAtomics, uint64_t lanes, void* const* addresses, const uint64_t* operands, uint32_t sums), with arrays by
/// lane. `sums` says that the operands may be added up first.
inline constexpr const char* kDeferSymbol = "lockstep_defer";

/// Where an access could meet an operation that this core has put off, in the address bits that folding leaves alone.
struct PendingRange {
  uint64_t start = 0;
  uint64_t size = 0;
};

/// const PendingRange* (), which is the same all through a call of the kernel.
inline constexpr const char* kPendingSymbol = "lockstep_pending";
/// void (): carries out what is put off, and puts off no more in this launch.
inline constexpr const char* kSettleSymbol = "lockstep_settle";

}  // namespace lockstep::abi
