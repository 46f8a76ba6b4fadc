// Feeds pocketfft's transforms with a line in each lane. Its own functions for arrays move one number at a time, which
// takes longer than the transform.
#pragma once

#define POCKETFFT_NO_MULTITHREADING
#define POCKETFFT_CACHE_SIZE 0
#include <pocketfft_hdronly.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "cuda/libs/fft/lines.h"

namespace lockstep::libs::fft {

template <class T, size_t kBytes>
class VectorLines final : public LineTransform {
  static constexpr size_t kLanes = kBytes / sizeof(T);
  using Vector [[gnu::vector_size(kBytes)]] = T;
  using Complex = pocketfft::detail::cmplx<Vector>;
  using EachLane = std::make_index_sequence<kLanes>;
  template <class Element>
  using Buffer = pocketfft::detail::arr<Element>;

 public:
  explicit VectorLines(const LineKind& kind) : length_(kind.length), lane_turns_(kind.whole != 0 ? length_ : 0) {
    kind.is_real ? static_cast<void>(real_.emplace(length_)) : static_cast<void>(complex_.emplace(length_));
    if (kind.whole == 0) return;
    turns_.emplace(kind.whole);
    for (size_t at = 0; at < length_; ++at) {
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const auto turn = (*turns_)[at * lane % kind.whole];
        lane_turns_[at].r[lane] = turn.r;
        lane_turns_[at].i[lane] = turn.i;
      }
    }
  }

  size_t lanes() const override { return kLanes; }

  void run(const Lines& input, const Lines& output, size_t first, size_t end, bool is_inverse) const override {
    if (real_) return run_real(input, output, first, end, is_inverse);
    if (!turns_ && end == first + 1) return run_alone(input, output, first, is_inverse);
    // Columns go several vectors at a time, since memory gives a few neighbouring cache lines almost as fast as one.
    constexpr size_t kCachedBytes = 1 << 17, kMostGroups = 8;
    const size_t most = input.distance == 2 || output.distance == 2
                            ? std::clamp<size_t>(kCachedBytes / (length_ * sizeof(Complex)), 1, kMostGroups)
                            : 1;
    Buffer<Vector> buffer(most * pitch());
    for (size_t line = first, groups = 0; line < end; line += groups * kLanes) {
      const size_t count = std::min(kLanes, end - line);
      groups = std::clamp<size_t>((end - line) / kLanes, 1, most);
      move_groups<true>(buffer.data(), input, line, count, groups);
      for (size_t group = 0; group < groups; ++group) {
        auto* const elements = reinterpret_cast<Complex*>(&buffer[group * pitch()]);
        complex_->exec(elements, 1, !is_inverse);
        if (turns_) turn(elements, line + group * kLanes, is_inverse);
      }
      move_groups<false>(buffer.data(), output, line, count, groups);
    }
  }

 private:
  /// How many vectors a group of lines takes.
  size_t pitch() const { return 2 * length_ + 2; }

  void run_real(const Lines& input, const Lines& output, size_t first, size_t end, bool is_inverse) const {
    Buffer<Vector> buffer(pitch());
    Vector* const parts = buffer.data();
    for (size_t line = first; line < end; line += kLanes) {
      const size_t count = std::min(kLanes, end - line), half = length_ / 2 + 1;
      if (is_inverse) {
        // pocketfft leaves out the imaginary parts that are always 0: the first, and for an even length the last.
        move<true, 2>(parts, input, line, count, half);
        parts[1] = parts[0];
        real_->exec(parts + 1, 1, false);
        move<false, 1>(parts + 1, output, line, count, length_);
      } else {
        move<true, 1>(parts + 1, input, line, count, length_);
        real_->exec(parts + 1, 1, true);
        parts[0] = parts[1];
        parts[1] = parts[length_ + 1] = Vector{};
        move<false, 2>(parts, output, line, count, half);
      }
    }
  }

  void run_alone(const Lines& input, const Lines& output, size_t line, bool is_inverse) const {
    Buffer<pocketfft::detail::cmplx<T>> buffer(length_);
    for (size_t at = 0; at < length_; ++at)
      std::memcpy(&buffer[at].r, start_of(input, line) + at * input.step, 2 * sizeof(T));
    complex_->exec(buffer.data(), 1, !is_inverse);
    for (size_t at = 0; at < length_; ++at)
      std::memcpy(start_of(output, line) + at * output.step, &buffer[at].r, 2 * sizeof(T));
  }

  void turn(Complex* elements, size_t line, bool is_inverse) const {
    const T sign = is_inverse ? 1 : -1;
    for (size_t at = 0; at < length_; ++at) {
      const auto [r, i] = (*turns_)[at * line];
      const Complex &lane = lane_turns_[at], element = elements[at];
      const Vector cosine = lane.r * r - lane.i * i, sine = (lane.r * i + lane.i * r) * sign;
      elements[at] = {element.r * cosine - element.i * sine, element.r * sine + element.i * cosine};
    }
  }

  static T* start_of(const Lines& lines, size_t line) { return static_cast<T*>(lines.data) + line * lines.distance; }

  static Vector load(const T* from) {
    Vector value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }

  static void store(T* to, Vector value) { std::memcpy(to, &value, sizeof value); }

  /// Exchanges the blocks that lie off the diagonal of each square of twice their size, for all sizes.
  template <size_t kBlock = 1, size_t... kLane>
  [[gnu::always_inline]] static void transpose(Vector (&rows)[kLanes], std::index_sequence<kLane...> lanes) {
#pragma unroll
    for (size_t row = 0; row < kLanes; ++row) {
      if (row & kBlock) continue;
      const Vector a = rows[row], b = rows[row + kBlock];
      rows[row] = __builtin_shufflevector(a, b, (kLane & kBlock ? kLanes + kLane - kBlock : kLane)...);
      rows[row + kBlock] = __builtin_shufflevector(a, b, (kLane & kBlock ? kLanes + kLane : kLane + kBlock)...);
    }
    if constexpr (2 * kBlock < kLanes) transpose<2 * kBlock>(rows, lanes);
  }

  /// For complex elements that lie side by side.
  template <bool kLoads, size_t... kLane>
  static void move_neighbours(Vector* parts, T* place, std::index_sequence<kLane...>) {
    if constexpr (kLoads) {
      const Vector low = load(place), high = load(place + kLanes);
      parts[0] = __builtin_shufflevector(low, high, (2 * kLane)...);
      parts[1] = __builtin_shufflevector(low, high, (2 * kLane + 1)...);
    } else {
      const Vector real = parts[0], imaginary = parts[1];
      store(place, __builtin_shufflevector(real, imaginary, (kLane / 2 + kLane % 2 * kLanes)...));
      store(place + kLanes, __builtin_shufflevector(real, imaginary, ((kLanes + kLane) / 2 + kLane % 2 * kLanes)...));
    }
  }

  /// Of complex lines, `count` in each group.
  template <bool kLoads>
  void move_groups(Vector* parts, const Lines& lines, size_t line, size_t count, size_t groups) const {
    const size_t pitch = this->pitch(), step = lines.step, length = length_;
    if (lines.distance != 2 || count != kLanes) {
      for (size_t group = 0; group < groups; ++group)
        move<kLoads, 2>(parts + group * pitch, lines, line + group * kLanes, count, length);
      return;
    }
    constexpr size_t kAhead = 6;
    T* const start = start_of(lines, line);
    for (size_t at = 0; at < length; ++at) {
      for (size_t group = 0; group < groups; ++group) {
        T* const place = start + at * step + group * 2 * kLanes;
        // A CPU does not foresee steps of a page or more.
        __builtin_prefetch(place + kAhead * step);
        move_neighbours<kLoads>(parts + group * pitch + 2 * at, place, EachLane());
      }
    }
  }

  /// Between the lanes and `count` lines, whose elements have so many parts.
  template <bool kLoads, size_t kParts>
  static void move(Vector* parts, const Lines& lines, size_t line, size_t count, size_t length) {
    T* const start = start_of(lines, line);
    const size_t distance = lines.distance;
    size_t done = 0;
    for (; lines.step == kParts && done + kLanes <= length * kParts; done += kLanes) {
      // Lanes beyond the count repeat the last line.
      const auto place = [&](size_t lane) { return start + std::min(lane, count - 1) * distance + done; };
      Vector rows[kLanes];
#pragma unroll
      for (size_t lane = 0; lane < kLanes; ++lane) rows[lane] = kLoads ? load(place(lane)) : parts[done + lane];
      transpose(rows, EachLane());
#pragma unroll
      for (size_t lane = 0; lane < kLanes; ++lane) {
        if (kLoads) parts[done + lane] = rows[lane];
        if (!kLoads && lane < count) store(place(lane), rows[lane]);
      }
    }
    for (; done < length * kParts; ++done) {
      T* const place = start + done / kParts * lines.step + done % kParts;
      for (size_t lane = 0; lane < (kLoads ? kLanes : count); ++lane) {
        if constexpr (kLoads) {
          parts[done][lane] = place[std::min(lane, count - 1) * distance];
        } else {
          place[lane * distance] = parts[done][lane];
        }
      }
    }
  }

  size_t length_;
  std::optional<pocketfft::detail::pocketfft_c<T>> complex_;
  std::optional<pocketfft::detail::pocketfft_r<T>> real_;
  /// A line's turn is that of its vector's first, times its lane's.
  std::optional<pocketfft::detail::sincos_2pibyn<T>> turns_;
  Buffer<Complex> lane_turns_;
};

template <size_t kBytes>
std::unique_ptr<LineTransform> make_vector_lines(const LineKind& kind) {
  if (kind.is_double) return std::make_unique<VectorLines<double, kBytes>>(kind);
  return std::make_unique<VectorLines<float, kBytes>>(kind);
}

}  // namespace lockstep::libs::fft
