#include "gpu/requests.h"

#include <algorithm>
#include <array>
#include <utility>

#include "abi/lanes.h"

namespace lockstep::gpu {
namespace {

using abi::kWarpSize;
using abi::Lanes;

struct Distinct {
  unsigned addresses = 0, sectors = 0;
};

/// Gives up, with no addresses, if they ever go down.
template <class Addresses>
Distinct count_ascending(const Addresses& addresses) {
  Distinct count = {1, 1};
  uint64_t last = addresses.front();
  bool descends = false;
  for (const uint64_t address : addresses) {
    descends |= address < last;
    count.addresses += address != last;
    count.sectors += (address ^ last) >= kSectorBytes;
    last = address;
  }
  return descends ? Distinct{} : count;
}

Distinct count_distinct(const Request& request) {
  if (request.lanes == ~0U) {
    if (const Distinct count = count_ascending(request.addresses); count.addresses != 0) return count;
  }
  std::array<uint64_t, kWarpSize> sorted;
  size_t size = 0;
  for (const unsigned lane : Lanes{request.lanes}) sorted[size++] = request.addresses[lane];
  std::ranges::sort(std::span(sorted).first(size));
  return count_ascending(std::span(sorted).first(size));
}

/// The most different words that those lanes need from any one bank. An element's first word stands for all of it.
unsigned deepest_bank(const Request& request, uint32_t lanes) {
  // The top bit tells a word from a bank that no lane uses.
  std::array<uint32_t, kBanks> words{};
  uint32_t clashes = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const uint32_t word = request.addresses[lane] / kBankBytes | 1U << 31;
    const uint32_t earlier = std::exchange(words[word % kBanks], word);
    clashes |= earlier != 0 && earlier != word;
  }
  if (clashes == 0) return lanes != 0;
  std::array<uint32_t, kWarpSize> sorted;
  size_t size = 0;
  for (const unsigned lane : Lanes{lanes}) sorted[size++] = request.addresses[lane] / kBankBytes;
  std::ranges::sort(std::span(sorted).first(size));
  std::array<uint8_t, kBanks> depths{};
  for (size_t index = 0; index < size; ++index)
    depths[sorted[index] % kBanks] += index == 0 || sorted[index] != sorted[index - 1];
  return std::ranges::max(depths);
}

bool pairs_agree(const Request& request, unsigned partner) {
  return abi::lanes_where(request.lanes, [&](unsigned lane) {
           return (request.lanes >> (lane ^ partner) & 1) &&
                  request.addresses[lane] != request.addresses[lane ^ partner];
         }) == 0;
}

}  // namespace

unsigned distinct_addresses(const Request& request) { return count_distinct(request).addresses; }

Cost sectors(const Request& request) {
  const Distinct count = count_distinct(request);
  return {count.sectors, (count.addresses * request.bytes + kSectorBytes - 1) / kSectorBytes};
}

Cost wavefronts(const Request& request, bool is_load) {
  // The hardware serves a group of lanes that could fill all banks at once, or two groups of a load that come in pairs.
  unsigned group = kBanks * kBankBytes / std::max(request.bytes, kBankBytes);
  if (group < kWarpSize && is_load && (pairs_agree(request, 1) || pairs_agree(request, 2))) group *= 2;
  Cost cost = {0, 0};
  for (unsigned first = 0; first < kWarpSize; first += group) {
    const uint32_t lanes = request.lanes & ~0U >> (kWarpSize - group) << first;
    cost.actual += deepest_bank(request, lanes);
    cost.ideal += lanes != 0;
  }
  return cost;
}

}  // namespace lockstep::gpu
