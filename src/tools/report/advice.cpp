#include "tools/report/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "gpu/requests.h"

namespace lockstep::report {
namespace {

using abi::kWarpSize;

/// An idle instruction costs far less than a trip to memory.
constexpr double kInstructionWeight = 0.25;
/// Less than this share of what a line does is not worth a change.
constexpr double kSmallestWaste = 0.1;

/// How the lanes of the line's worst request lie.
struct Pattern {
  int64_t bytes = 0;
  /// The most common distance between neighbours, and how many lanes in a row have it.
  int64_t step = 0;
  unsigned run = 0;
  bool is_regular = false;

  Pattern(const Json& line, const std::string& kind) {
    const Json& example =
        *std::ranges::find_if(line["examples"], [&](const Json& each) { return each["kind"] == kind; });
    const Json& offsets = example["offsets"];
    bytes = example["bytes"];
    std::map<int64_t, unsigned> steps;
    unsigned pairs = 0;
    for (unsigned lane = 1; lane < kWarpSize; ++lane) {
      if (offsets[lane].is_null() || offsets[lane - 1].is_null()) continue;
      ++steps[static_cast<int64_t>(offsets[lane].get<uint64_t>() - offsets[lane - 1].get<uint64_t>())];
      ++pairs;
    }
    if (pairs == 0) return;
    const auto [commonest, count] = *std::ranges::max_element(steps, {}, &std::pair<const int64_t, unsigned>::second);
    step = std::abs(commonest);
    run = (pairs + 1) / (pairs - count + 1);
    is_regular = 2 * count >= pairs;
  }
};

std::string advise_on_global(const Pattern& pattern) {
  constexpr int64_t kLargestStruct = 64;
  if (!pattern.is_regular)
    return "The lanes' addresses are scattered. Sort or group the data so that neighbouring threads use neighbouring "
           "elements.";
  if (pattern.step > kLargestStruct) {
    return fmt::format(
        "Neighbouring threads are {} bytes apart, as down a column. Let threadIdx.x run along a row. If one "
        "side must go by columns, as in a transpose, turn the data round in a __shared__ tile.",
        pattern.step);
  }
  if (pattern.step > pattern.bytes) {
    return fmt::format(
        "Each thread uses {} of every {} bytes. Keep each field in an array of its own, or let neighbouring "
        "threads take neighbouring elements.",
        pattern.bytes, pattern.step);
  }
  if (pattern.step == 0 || pattern.run * pattern.bytes < gpu::kSectorBytes) {
    return "A warp spans several short rows. Make the block's x size a multiple of 32, or at least of 8.";
  }
  return "The elements are in order, but do not start on a 32-byte boundary. Pad each row, as cudaMallocPitch does, or "
         "drop the offset.";
}

std::string advise_on_shared(const Pattern& pattern) {
  constexpr int64_t kShortestRow = 32;
  if (!pattern.is_regular || pattern.step <= pattern.bytes)
    return "Several lanes use different words of one bank. Pad the array's rows, or change the order of its indices.";
  if (pattern.step < kShortestRow) {
    return fmt::format(
        "Neighbouring threads are {} elements apart. Let them use consecutive elements, as in s[t] += s[t + step].",
        pattern.step / pattern.bytes);
  }
  const int64_t row = pattern.step / pattern.bytes;
  return fmt::format(
      "Neighbouring threads are {} elements apart, so they meet in the same banks. Pad each row by one element, "
      "as in tile[N][{}], or let them use consecutive elements.",
      row, row + 1);
}

class LineJudge {
 public:
  LineJudge(const Json& kernel, const Json& line, std::vector<Json>& found)
      : kernel_(kernel), line_(line), found_(found) {}

  void run() {
    for (const std::string verb : {"load", "store"}) {
      judge("global_" + verb, "sectors", "uncoalesced", fmt::format("{}s use", verb), advise_on_global);
      judge("shared_" + verb, "wavefronts", "bank conflicts", fmt::format("shared {}s take", verb), advise_on_shared);
    }
    const double operations = count("atomic_operations"), addresses = count("atomic_addresses");
    if (operations > addresses) {
      add("contended atomics", operations - addresses, operations / addresses,
          fmt::format("{:.3g} lanes queue for each address", operations / addresses),
          "Combine the values within the warp or the block first, and let one thread do the atomic.");
    }
    const double slots = count("warp_instructions"), used = count("thread_instructions") / kWarpSize;
    if (used > 0 && used < slots / 2) {
      add("idle lanes", (slots - used) * kInstructionWeight, slots / used,
          fmt::format("{:.3g} of a warp's 32 lanes are active", kWarpSize * used / slots),
          block_threads() < kWarpSize
              ? "The block is smaller than a warp. Use a multiple of 32 threads."
              : "Let the threads that have work be neighbours, so that whole warps take or skip a branch.");
    }
  }

 private:
  double count(const std::string& counter) const { return line_["counters"].value(counter, 0.0); }

  uint64_t block_threads() const {
    const std::array<uint64_t, 3> block = kernel_["first_launch"]["block"];
    return block[0] * block[1] * block[2];
  }

  void judge(const std::string& access, const std::string& unit, const char* kind, const std::string& subject,
             std::string (*advise)(const Pattern&)) {
    const double actual = count(access + '_' + unit), ideal = count(access + "_ideal_" + unit),
                 requests = count(access + "_requests");
    if (actual <= ideal) return;
    add(kind, actual - ideal, actual / ideal,
        fmt::format("{} {:.3g} {} for each request, where {:.3g} would do", subject, actual / requests, unit,
                    ideal / requests),
        advise(Pattern(line_, access)));
  }

  void add(const char* kind, double waste, double ratio, const std::string& problem, const std::string& advice) {
    // What one thread of each block does at the end is no matter.
    const bool is_rare =
        waste < kSmallestWaste * kInstructionWeight * kernel_["counters"]["warp_instructions"].get<double>();
    const bool is_memory = kind == std::string_view("uncoalesced") || kind == std::string_view("bank conflicts");
    found_.push_back({{"kernel", kernel_["kernel"]},
                      {"file", line_["file"]},
                      {"line", line_["line"]},
                      {"kind", kind},
                      {"waste", waste},
                      {"ratio", ratio},
                      {"matters", ratio > 1 + kSmallestWaste && (is_memory || !is_rare)},
                      {"problem", problem},
                      {"advice", advice}});
  }

  const Json& kernel_;
  const Json& line_;
  std::vector<Json>& found_;
};

}  // namespace

Json find_waste(const Json& kernels) {
  std::vector<Json> found;
  for (const Json& kernel : kernels) {
    for (const Json& line : kernel["lines"]) LineJudge(kernel, line, found).run();
  }
  std::ranges::sort(found, std::greater(), [](const Json& each) { return each["waste"].get<double>(); });
  return found;
}

}  // namespace lockstep::report
