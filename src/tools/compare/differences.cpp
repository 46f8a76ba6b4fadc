#include "tools/compare/differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "tools/compare/recording.h"

namespace lockstep::compare {
namespace {

template <class T>
T load(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct Element {
  /// The type's name starts with this, which also covers its vectors.
  std::string_view name;
  unsigned bytes;
  /// Null for an integer.
  double (*real)(const uint8_t*) = nullptr;
  /// One unit of its last place, for formats in which that exceeds any usual tolerance.
  double precision = 0;
};

constexpr Element kFloat = {"float", 4, [](const uint8_t* at) -> double { return load<float>(at); }};
constexpr Element kDouble = {"double", 8, load<double>};
constexpr Element kWord = {"", 4};

constexpr auto kElements = std::to_array<Element>({
    kFloat,
    kDouble,
    {"__half", 2, [](const uint8_t* at) -> double { return load<_Float16>(at); }, 0x1p-10},
    {"__nv_bfloat16", 2,
     [](const uint8_t* at) -> double { return std::bit_cast<float>(uint32_t{load<uint16_t>(at)} << 16); }, 0x1p-7},
    {"bool", 1},
    {"char", 1},
    {"signed char", 1},
    {"unsigned char", 1},
    {"uchar", 1},
    {"short", 2},
    {"unsigned short", 2},
    {"ushort", 2},
    {"int", 4},
    {"unsigned int", 4},
    {"uint", 4},
    {"long", 8},
    {"long long", 8},
    {"unsigned long", 8},
    {"unsigned long long", 8},
});

const Element* element_named(std::string_view type) {
  const auto* const found = std::ranges::find_if(kElements, [&](const Element& element) {
    return type.starts_with(element.name) &&
           type.find_first_not_of("1234", element.name.size()) == std::string_view::npos;
  });
  return found == kElements.end() ? nullptr : found;
}

class BufferPair {
 public:
  BufferPair(const Buffer& first, const Buffer& second, double tolerance)
      : a_(first.bytes),
        b_(second.bytes),
        known_(element_named(first.element_type)),
        element_(known_ ? *known_ : kWord),
        tolerance_(tolerance) {
    if (!element_.real) return;
    // A sum that nearly cancels keeps the error of its terms.
    size_t count = 0;
    for (size_t at = 0; at + element_.bytes <= a_.size(); at += element_.bytes) {
      if (const double value = element_.real(&a_[at]); std::isnormal(value))
        typical_ += std::log(std::abs(value)), ++count;
    }
    typical_ = count == 0 ? 0 : std::exp(typical_ / count);
  }

  /// Empty if they agree.
  std::string describe(const Side& first, const Side& second) const {
    size_t count = 0, start = 0;
    for (size_t at = 0; at < a_.size(); at += element_.bytes) {
      if (!agree(at) && count++ == 0) start = at;
    }
    if (count == 0) return "";
    return fmt::format("{} {} of {} is {} {}, and {} {}; {} in all differ", known_ ? "element" : "word",
                       start / element_.bytes, (a_.size() + element_.bytes - 1) / element_.bytes, text(a_, start),
                       first.label, text(b_, start), second.label, count);
  }

 private:
  bool agree(size_t at) const {
    const size_t size = std::min<size_t>(element_.bytes, a_.size() - at);
    if (std::memcmp(&a_[at], &b_[at], size) == 0) return true;
    if (known_) return element_.real && are_close(element_, at);
    if (is_address(a_, at) && is_address(b_, at)) return true;
    // Part of a struct is taken for a real only if it is one of ordinary size, which few integers are.
    return std::ranges::any_of(std::array{kFloat, kDouble}, [&](const Element& guess) {
      const size_t start = at / guess.bytes * guess.bytes;
      return are_close(guess, start) && std::abs(std::log2(std::abs(guess.real(&a_[start])))) < kOrdinaryExponents;
    });
  }

  /// Such as that of a class's table of functions, or of a kernel's own allocation.
  static bool is_address(const std::vector<uint8_t>& bytes, size_t at) {
    constexpr unsigned kMappedBits = 40, kHighestPrefix = 0x7f, kLowestPrefix = 0x70;
    at = at / sizeof(uint64_t) * sizeof(uint64_t);
    const uint64_t prefix = at + sizeof(uint64_t) <= bytes.size() ? load<uint64_t>(&bytes[at]) >> kMappedBits : 0;
    return prefix >= kLowestPrefix && prefix <= kHighestPrefix;
  }

  bool are_close(const Element& element, size_t at) const {
    if (at + element.bytes > a_.size()) return false;
    const double a = element.real(&a_[at]), b = element.real(&b_[at]);
    if (!std::isfinite(a) || !std::isfinite(b)) return std::isnan(a) && std::isnan(b);
    return tolerance_ > 0 &&
           std::abs(a - b) <= std::max(tolerance_, element.precision) * std::max({std::abs(a), std::abs(b), typical_});
  }

  std::string text(const std::vector<uint8_t>& bytes, size_t at) const {
    const size_t size = std::min<size_t>(element_.bytes, bytes.size() - at);
    if (element_.real && size == element_.bytes)
      return fmt::format("{:.{}g}", element_.real(&bytes[at]), size == 8 ? 17 : 9);
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[at], size);
    if (!known_) return fmt::format("{:#010x}", bits);
    const unsigned spare = 64 - 8 * size;
    return element_.name.starts_with('u') ? std::to_string(bits)
                                          : std::to_string(static_cast<int64_t>(bits << spare) >> spare);
  }

  static constexpr double kOrdinaryExponents = 40;

  const std::vector<uint8_t>&a_, &b_;
  const Element* const known_;
  const Element element_;
  const double tolerance_;
  double typical_ = 0;
};

class Comparison {
 public:
  Comparison(const Side& first, const Side& second, const Leeway& leeway)
      : first_(first), second_(second), leeway_(leeway) {}

  Verdict run() {
    Reader first(first_.recording), second(second_.recording);
    for (;; ++verdict_.steps) {
      Step a = first.next(), b = second.next();
      if (a.action != b.action) {
        verdict_.difference = fmt::format("step {} is {} {}, and {} {}", verdict_.steps + 1, a.action, first_.label,
                                          b.action, second_.label);
      } else if (const std::string problem = compare_buffers(a, b); !problem.empty()) {
        verdict_.difference = fmt::format("after step {}, {}, in {}", verdict_.steps + 1, a.action, problem);
      }
      if (!verdict_.difference.empty() || a.exit_status || b.exit_status) return verdict_;
    }
  }

 private:
  std::string compare_buffers(Step& a, Step& b) {
    std::vector<std::string> changed;
    for (const auto& [step, side] : {std::pair(&a, 0), {&b, 1}}) {
      for (Buffer& buffer : step->buffers) {
        if (std::ranges::count(changed, buffer.name) == 0) changed.push_back(buffer.name);
        Buffer& kept = latest_[buffer.name][side];
        kept = std::move(buffer);
      }
    }
    for (const std::string& name : changed) {
      const auto& [x, y] = latest_[name];
      if (x.bytes == y.bytes || leeway_.ignored.contains(name)) continue;
      const std::string problem = x.bytes.size() == y.bytes.size()
                                      ? BufferPair(x, y, leeway_.tolerance).describe(first_, second_)
                                      : fmt::format("{} bytes are in use {}, and {} {}", x.bytes.size(), first_.label,
                                                    y.bytes.size(), second_.label);
      if (!problem.empty()) return fmt::format("{}{}: {}", name, x.role.empty() ? "" : " (" + x.role + ")", problem);
      ++verdict_.close_buffers;
    }
    return "";
  }

  const Side &first_, &second_;
  const Leeway& leeway_;
  std::map<std::string, std::array<Buffer, 2>> latest_;
  Verdict verdict_;
};

}  // namespace

Verdict find_difference(const Side& first, const Side& second, const Leeway& leeway) {
  return Comparison(first, second, leeway).run();
}

}  // namespace lockstep::compare
