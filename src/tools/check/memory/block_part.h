#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "tools/check/kernel_facts.h"
#include "tools/check/order/block_clocks.h"
#include "tools/check/state.h"

namespace lockstep::check {

/// One lane's value, or its undefined bits.
using LaneBytes = std::array<uint8_t, abi::Event::kMaxWords * kWordBytes>;

/// What the parts of BlockAccesses share: the block, and its current event.
class BlockPart {
 public:
  BlockPart(State& state, BlockClocks& order, abi::Event& event) : state_(state), order_(order), event_(event) {}

 protected:
  const Task& task() const { return state_.order.task(order_.actor().task); }
  uint32_t thread_of(unsigned lane) const { return event_.warp * abi::kWarpSize + lane; }
  bool loads() const { return event_.type.kind == abi::EventKind::Load; }

  LaneBytes get_lane(unsigned first_row, unsigned lane) const {
    Words words{};
    for (unsigned word = 0; word < word_count(); ++word) words[word] = event_.rows[first_row + word][lane];
    return std::bit_cast<LaneBytes>(words);
  }

  void set_lane(unsigned first_row, unsigned lane, const LaneBytes& bytes) const {
    const auto words = std::bit_cast<Words>(bytes);
    for (unsigned word = 0; word < word_count(); ++word) event_.rows[first_row + word][lane] = words[word];
  }

  /// Of the event's access, for any thread.
  Record record_for(const Site& site, const Object& object) const {
    Strength strength = event_.type.strength;
    // CUDA's memory model makes a volatile access atomic. But it nearly always stands in for a barrier or an atomic
    // update, unless it polls or looks at a flag.
    if (strength == Strength::Volatile && loads()) {
      if (object.is_shared() && event_.type.waiting) strength = Strength::Block;
      if (!object.is_shared() && (event_.type.waiting || site.is_signal)) strength = Strength::Device;
    }
    return {.bytes = kAllBytes,
            .writes = !loads(),
            .strength = static_cast<uint64_t>(strength),
            .place = site.place,
            .epoch = state_.order.now()};
  }

  void note_writer(Object& object) const {
    object.last_writer = order_.actor().task;
    object.widest_store = std::max<unsigned>(object.widest_store, event_.type.bytes);
  }

  State& state_;
  BlockClocks& order_;
  abi::Event& event_;

 private:
  using Words = std::array<uint32_t, abi::Event::kMaxWords>;

  unsigned word_count() const { return (event_.type.bytes + kWordBytes - 1) / kWordBytes; }
};

}  // namespace lockstep::check
