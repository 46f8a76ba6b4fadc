#include "cuda/libs/fft/axis.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "abi/rounding.h"
#include "base/config.h"
#include "platform/cpu.h"

namespace lockstep::libs::fft {
namespace {

/// Longer lines side by side would not stay in the cache.
constexpr size_t kLongestInLanes = 8192;
/// Below this many lines, lanes would be idle; and below this length, that matters little.
constexpr size_t kFewLines = 4, kShortestFolded = 256;
constexpr size_t kTasksPerCore = 4, kLeastTask = 1 << 12;

std::unique_ptr<LineTransform> make_lines(const LineKind& kind) {
  static const bool is_wide =
      vector_bits(host_isas().front()) >= 256 && config::text("LOCKSTEP_ISA") != name_of(Isa::Baseline);
  return is_wide ? make_wide_lines(kind) : make_narrow_lines(kind);
}

Lines moved(Lines lines, size_t bytes) {
  lines.data = static_cast<std::byte*>(lines.data) + bytes;
  return lines;
}

/// Joins the dimensions that continue each other. The first that is left is the one to put in lanes.
std::vector<Extent> simplified(std::vector<Extent> across, size_t lanes) {
  std::erase_if(across, [](const Extent& extent) { return extent.count == 1; });
  std::ranges::sort(across, {}, &Extent::output_step);
  std::vector<Extent> joined;
  for (const Extent& extent : across) {
    Extent* const last = joined.empty() ? nullptr : &joined.back();
    if (last && extent.input_step == last->count * last->input_step &&
        extent.output_step == last->count * last->output_step) {
      last->count *= extent.count;
    } else {
      joined.push_back(extent);
    }
  }
  if (joined.empty()) return {{1, 0, 0}};
  std::swap(joined.front(),
            *std::ranges::max_element(joined, {}, [&](const Extent& extent) { return std::min(extent.count, lanes); }));
  return joined;
}

/// How many lines of a dimension make a task, where there are so many such dimensions.
size_t share_of(const Cores& cores, size_t lines, size_t sets, size_t length, size_t lanes) {
  const size_t even = cores.count == 1 ? lines : abi::divide_up(lines * sets, kTasksPerCore * cores.count);
  return abi::round_up(std::clamp(std::max(even, kLeastTask / length), size_t{1}, lines), lanes);
}

void share_lines(const Cores& cores, const LineTransform& transform, size_t length, const Lines& input,
                 const Lines& output, size_t lines, bool is_inverse) {
  const size_t share = share_of(cores, lines, 1, length, transform.lanes());
  cores.for_each(abi::divide_up(lines, share), [&](size_t task) {
    transform.run(input, output, task * share, std::min(lines, (task + 1) * share), is_inverse);
  });
}

/// A line's worth of memory. The thread keeps it, since fresh pages would cost as much as the transform.
template <int kPurpose>
void* kept_scratch(size_t bytes) {
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };
  thread_local std::vector<CacheLine> kept;
  if (kept.size() * sizeof(CacheLine) < bytes) kept = std::vector<CacheLine>(abi::divide_up(bytes, sizeof(CacheLine)));
  return kept.data();
}

template <class T>
void fill_roots(std::vector<std::byte>& roots, size_t length) {
  roots.resize((length / 4 + 1) * sizeof(std::complex<T>));
  for (size_t at = 0; at <= length / 4; ++at)
    reinterpret_cast<std::complex<T>*>(roots.data())[at] = std::polar(1.0, -2 * std::numbers::pi * at / length);
}

}  // namespace

Axis::Axis(const LineKind& kind, size_t lines) : kind_(kind) {
  if (kind.length <= kLongestInLanes && (lines >= kFewLines || kind.length < kShortestFolded)) {
    lines_ = make_lines(kind);
    return;
  }
  const bool is_halved = kind.is_real && kind.length % 2 == 0;
  if (is_halved) kind.is_double ? fill_roots<double>(roots_, kind.length) : fill_roots<float>(roots_, kind.length);
  const size_t length = is_halved ? kind.length / 2 : kind.length;
  width_ = static_cast<size_t>(std::sqrt(length));
  while (length % width_ != 0) --width_;
  height_ = length / width_;
  columns_ = make_lines({height_, kind.is_double, false, width_ == 1 ? 0 : length});
  if (width_ != 1) rows_ = make_lines({width_, kind.is_double, false});
}

void Axis::run(const Cores& cores, void* input, void* output, const Extent& along, std::vector<Extent> across,
               bool is_inverse) const {
  const std::vector<Extent> extents = simplified(std::move(across), lines_ ? lines_->lanes() : 1);
  const Extent& first = extents.front();
  size_t sets = 1;
  for (const Extent& extent : std::span(extents).subspan(1)) sets *= extent.count;
  const auto locate = [&](size_t set) {
    std::pair lines(Lines{input, along.input_step, first.input_step},
                    Lines{output, along.output_step, first.output_step});
    for (const Extent& extent : std::span(extents).subspan(1)) {
      lines = {moved(lines.first, set % extent.count * extent.input_step * bytes()),
               moved(lines.second, set % extent.count * extent.output_step * bytes())};
      set /= extent.count;
    }
    return lines;
  };
  if (lines_) {
    const size_t share = share_of(cores, first.count, sets, kind_.length, lines_->lanes()),
                 shares = abi::divide_up(first.count, share);
    return cores.for_each(sets * shares, [&](size_t task) {
      const auto [from, to] = locate(task / shares);
      lines_->run(from, to, task % shares * share, std::min(first.count, (task % shares + 1) * share), is_inverse);
    });
  }
  const bool is_each_shared = sets * first.count < kTasksPerCore * cores.count;
  const Cores one_core = {in_order, 1}, &inner = is_each_shared ? cores : one_core;
  (is_each_shared ? one_core : cores).for_each(sets * first.count, [&](size_t line) {
    const auto [sources, targets] = locate(line / first.count);
    const Lines from = moved(sources, line % first.count * first.input_step * bytes()),
                to = moved(targets, line % first.count * first.output_step * bytes());
    if (!kind_.is_real) return run_long(inner, from, to, is_inverse);
    kind_.is_double ? run_long_real<double>(inner, from, to, is_inverse)
                    : run_long_real<float>(inner, from, to, is_inverse);
  });
}

void Axis::run_long(const Cores& cores, const Lines& input, const Lines& output, bool is_inverse) const {
  if (!rows_) return columns_->run(input, output, 0, 1, is_inverse);
  // The columns are put down as rows. What were the rows are then columns, and go to their final places.
  const size_t height = 2 * height_;
  void* const matrix =
      input.data != output.data && output.step == 2 ? output.data : kept_scratch<0>(height * width_ * bytes());
  share_lines(cores, *columns_, height_, {input.data, width_ * input.step, input.step}, {matrix, 2, height}, width_,
              is_inverse);
  share_lines(cores, *rows_, width_, {matrix, height, 2}, {output.data, height_ * output.step, output.step}, height_,
              is_inverse);
}

template <class T>
void Axis::run_long_real(const Cores& cores, const Lines& input, const Lines& output, bool is_inverse) const {
  using Complex = std::complex<T>;
  const size_t length = kind_.length, count = height_ * width_;
  const Lines &reals = is_inverse ? output : input, &spectrum = is_inverse ? input : output;
  const auto real = [&](size_t at) -> T& { return static_cast<T*>(reals.data)[at * reals.step]; };
  const auto bin = [&](size_t at) -> Complex& {
    return *reinterpret_cast<Complex*>(static_cast<T*>(spectrum.data) + at * spectrum.step);
  };
  auto* const line = static_cast<Complex*>(kept_scratch<1>(count * sizeof(Complex)));
  const Lines own = {line, 2, 0};
  if (roots_.empty()) {
    for (size_t at = 0; at < length; ++at)
      line[at] = !is_inverse ? real(at) : 2 * at < length ? bin(at) : std::conj(bin(length - at));
    run_long(cores, own, own, is_inverse);
    for (size_t at = 0; at < (is_inverse ? length : length / 2 + 1); ++at)
      is_inverse ? static_cast<void>(real(at) = line[at].real()) : static_cast<void>(bin(at) = line[at]);
    return;
  }
  // The even elements are taken as real parts and the odd ones as imaginary. Bins from the two ends then give each
  // other.
  const auto* const roots = reinterpret_cast<const Complex*>(roots_.data());
  const auto untangle = [&](const auto& from, const auto& to, T scale, T sign) {
    cores.for_each(abi::divide_up(count / 2, kLeastTask), [&](size_t task) {
      for (size_t at = 1 + task * kLeastTask; at <= std::min(count / 2, (task + 1) * kLeastTask); ++at) {
        const Complex a = from(at), b = std::conj(from(count - at)), sum = (a + b) * scale,
                      difference = (a - b) * scale;
        const T cosine = sign * roots[at].real(), sine = roots[at].imag();
        const Complex turned(difference.imag() * cosine + difference.real() * sine,
                             difference.imag() * sine - difference.real() * cosine);
        to(at) = sum + turned;
        to(count - at) = std::conj(sum - turned);
      }
    });
  };
  const auto element = [&](size_t at) -> Complex& { return line[at]; };
  const Lines pairs = reals.step == 1 ? Lines{reals.data, 2, 0} : own;
  T* const parts = reinterpret_cast<T*>(line);
  if (is_inverse) {
    line[0] = {bin(0).real() + bin(count).real(), bin(0).real() - bin(count).real()};
    untangle(bin, element, 1, -1);
    run_long(cores, own, pairs, true);
    for (size_t at = 0; at < length && reals.step != 1; ++at) real(at) = parts[at];
    return;
  }
  for (size_t at = 0; at < length && reals.step != 1; ++at) parts[at] = real(at);
  run_long(cores, pairs, own, false);
  bin(0) = line[0].real() + line[0].imag();
  bin(count) = line[0].real() - line[0].imag();
  untangle(element, bin, 0.5, 1);
}

}  // namespace lockstep::libs::fft
