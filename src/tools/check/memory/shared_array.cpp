#include "tools/check/memory/shared_array.h"

#include <bit>
#include <utility>

#include "abi/lanes.h"
#include "abi/memory.h"

namespace lockstep::check {
namespace {

using abi::Event;
using abi::kWarpSize;

constexpr size_t kMaxLogEntries = 1 << 14;
static_assert(abi::kSharedWindow / kWordBytes <= UINT16_MAX);

}  // namespace

SharedArray::SharedArray(const AllocationSite& allocation_site, uintptr_t start, uint64_t size)
    : object{&allocation_site, start, size}, settled(object.words()), written_in_(object.words()) {
  object.histories = ZeroedArray<History>(object.words());
  object.states = ZeroedArray<WordState>(object.words());
}

void SharedArray::start_block() {
  std::fill_n(object.states.get(), object.words(), WordState{});
  ledger_.reset();
  pass_barrier();
}

void SharedArray::pass_barrier() {
  phase_ = Phase::Untouched;
  logged_ = 0;
  ++interval_;
}

inline SharedArray::Entry* SharedArray::begin_entry(const Event& event, Record record, Phase phase) {
  if ((phase_ != phase && phase_ != Phase::Untouched) || logged_ == kMaxLogEntries || object.size < kWordBytes)
    return nullptr;
  if (logged_ == log_.size()) log_.emplace_back();
  // An inactive lane repeats an active one, so that no loop here needs the mask.
  std::array<uint64_t, kWarpSize> spare;
  const uint64_t* addresses = event.address.data();
  if (event.lanes != ~0U) {
    spare.fill(addresses[*abi::Lanes{event.lanes}]);
    for (const unsigned lane : abi::Lanes{event.lanes}) spare[lane] = addresses[lane];
    addresses = spare.data();
  }
  Entry& entry = log_[logged_];
  const uint64_t start = object.start, last = object.size - kWordBytes;
  uint64_t offsets = 0, margins = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const uint64_t offset = addresses[lane] - start;
    offsets |= offset;
    margins |= last - offset;
    entry.words[lane] = offset / kWordBytes;
  }
  if (static_cast<int64_t>(offsets | margins) < 0 || offsets % kWordBytes != 0) return nullptr;
  entry.record = record;
  entry.lanes = event.lanes;
  return &entry;
}

bool SharedArray::try_load(Event& event, Record record) {
  const Entry* const entry = begin_entry(event, record, Phase::Reading);
  if (!entry) return false;
  const auto* const memory = reinterpret_cast<const uint32_t*>(object.start);
  const WordState* const states = object.states.get();
  uint16_t defined = UINT16_MAX;
#pragma unroll 8
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const size_t word = entry->words[lane];
    event.rows[Event::kValue][lane] = memory[word];
    defined &= std::bit_cast<uint16_t>(states[word]);
  }
  if (std::bit_cast<WordState>(defined).defined != kAllBytes) return false;
  phase_ = Phase::Reading;
  ++logged_;
  return true;
}

bool SharedArray::try_store(const Event& event, Record record) {
  const Entry* const entry = begin_entry(event, record, Phase::Writing);
  if (!entry) return false;
  uint32_t doubts = 0;
  for (const unsigned lane : abi::Lanes{event.lanes}) {
    doubts |= std::exchange(written_in_[entry->words[lane]], interval_) == interval_;
    if (event.type.tainted) doubts |= event.rows[Event::kUndefined][lane];
  }
  if (doubts != 0) return false;
  for (const unsigned lane : abi::Lanes{event.lanes}) {
    reinterpret_cast<uint32_t*>(object.start)[entry->words[lane]] = event.rows[Event::kValue][lane];
    object.states[entry->words[lane]] = {kAllBytes};
  }
  phase_ = Phase::Writing;
  ++logged_;
  return true;
}

void SharedArray::replay(Epoch last_barrier) {
  for (const Entry& entry : std::span(log_).first(std::exchange(logged_, 0))) {
    for (const unsigned lane : abi::Lanes{entry.lanes}) {
      Record record = entry.record;
      record.thread += lane;
      add_to_history(
          object.histories[entry.words[lane]], record, last_barrier,
          [&](Record earlier) { return earlier.thread == record.thread; }, [](Record) { return false; });
    }
  }
  phase_ = Phase::Mixed;
}

}  // namespace lockstep::check
