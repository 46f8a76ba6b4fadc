#include "launch/lanes/collectives.h"

#include <algorithm>

#include "abi/lanes.h"
#include "abi/primitives.h"

namespace lockstep::launch {
namespace {

uint32_t combine(abi::Reduction reduction, uint32_t a, uint32_t b) {
  switch (reduction) {
    case abi::Reduction::Add: return a + b;
    case abi::Reduction::MinSigned: return std::min<int32_t>(a, b);
    case abi::Reduction::MinUnsigned: return std::min(a, b);
    case abi::Reduction::MaxSigned: return std::max<int32_t>(a, b);
    case abi::Reduction::MaxUnsigned: return std::max(a, b);
    case abi::Reduction::And: return a & b;
    case abi::Reduction::Or: return a | b;
    case abi::Reduction::Xor: break;
  }
  return a ^ b;
}

uint32_t reduce(const abi::Warp& warp, uint32_t lanes) {
  const unsigned first = *abi::Lanes{lanes};
  uint32_t total = warp.value[first];
  for (unsigned lane : abi::Lanes{lanes & (lanes - 1)}) {
    total = combine(static_cast<abi::Reduction>(warp.detail[first]), total, warp.value[lane]);
  }
  return total;
}

}  // namespace

void complete_collective(abi::Warp& warp, abi::Stop operation, uint32_t lanes) {
  const uint32_t members = lanes & warp.key[*abi::Lanes{lanes}];
  uint32_t shared_result = 0;
  if (operation == abi::Stop::Ballot)
    shared_result = abi::lanes_where(members, [&](unsigned lane) { return warp.value[lane] != 0; });
  if (operation == abi::Stop::Reduce && members) shared_result = reduce(warp, members);
  for (unsigned lane : abi::Lanes{lanes}) {
    if (operation == abi::Stop::Shuffle) {
      const unsigned source = warp.detail[lane] % abi::kWarpSize;
      warp.result[lane] = lanes >> source & 1 ? warp.value[source] : 0;
    } else if (operation == abi::Stop::Match) {
      warp.result[lane] =
          abi::lanes_where(members, [&](unsigned other) { return warp.value[other] == warp.value[lane]; });
    } else {
      warp.result[lane] = shared_result;
    }
  }
}

}  // namespace lockstep::launch
