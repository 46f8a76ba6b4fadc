#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace lockstep::generator {

template <class T>
struct Weighted {
  uint32_t weight;
  T value;
};

/// SplitMix64. The standard library's distributions differ between implementations, and a seed must not.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  uint32_t below(uint64_t count) { return next() % count; }
  uint32_t between(uint32_t low, uint32_t high) { return low + below(high - low + 1); }
  bool percent(uint32_t chance) { return below(100) < chance; }

  template <class Range>
  auto pick(const Range& choices) {
    return std::data(choices)[below(std::size(choices))];
  }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return pick<std::initializer_list<T>>(choices);
  }

  template <class T>
  T pick_weighted(std::initializer_list<Weighted<T>> choices) {
    uint32_t total = 0;
    for (const auto& choice : choices) total += choice.weight;
    const Weighted<T>* choice = choices.begin();
    for (uint32_t rest = below(total); rest >= choice->weight; ++choice) rest -= choice->weight;
    return choice->value;
  }

 private:
  uint64_t state_;
};

}  // namespace lockstep::generator
