#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lockstep::check {

/// For each agent, how many of its steps are known to have ended. The host's threads are the even agents, and streams
/// are the odd ones.
class Clock {
 public:
  static constexpr uint32_t kFirstStream = 1, kStride = 2;
  static constexpr bool is_host(uint32_t agent) { return agent % kStride != kFirstStream; }

  uint64_t operator[](size_t agent) const { return agent < counts_.size() ? counts_[agent] : 0; }

  void advance(size_t agent) {
    counts_.resize(std::max(counts_.size(), agent + 1));
    ++counts_[agent];
  }

  /// Says whether that taught it anything.
  bool join(const Clock& other) {
    counts_.resize(std::max(counts_.size(), other.counts_.size()));
    bool learns = false;
    for (size_t agent = 0; agent < other.counts_.size(); ++agent) {
      learns |= counts_[agent] < other[agent];
      counts_[agent] = std::max(counts_[agent], other[agent]);
    }
    return learns;
  }

  bool knows_streams_of(const Clock& other) const {
    for (size_t agent = kFirstStream; agent < other.counts_.size(); agent += kStride) {
      if ((*this)[agent] < other[agent]) return false;
    }
    return true;
  }

  bool operator==(const Clock&) const = default;

 private:
  std::vector<uint64_t> counts_;
};

}  // namespace lockstep::check
