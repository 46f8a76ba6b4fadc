// An atomic operation that is a thread's last effect can happen later, as if the thread had been held up before it.
// Each core collects such operations by address, so that cores seldom compete for one cache line.
#pragma once

#include <cstdint>

namespace lockstep::abi {

/// Applies one kind of operation with each operand in turn, all in one atomic step. There is at least one.
using ApplyAtomics = void (*)(void* address, const uint64_t* operands, uint32_t count);

/// void (ApplyAtomics, uint64_t lanes, void* const* addresses, const uint64_t* operands), with arrays by lane.
inline constexpr const char* kDeferSymbol = "lockstep_defer";

}  // namespace lockstep::abi
