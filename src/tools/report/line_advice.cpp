#include "tools/report/line_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "gpu/requests.h"

namespace lockstep::report {
namespace {

using abi::kWarpSize;
using gpu::AccessKind;
using records::Kernel;
using records::Line;
using records::Waste;
using records::WasteKind;

/// With more of a warp's lanes at work than this, little is to be had from packing them.
constexpr double kFewLanes = 0.6 * kWarpSize;

/// How the lanes of the line's worst request lie.
struct Pattern {
  int64_t bytes = 0;
  /// The most common distance between neighbours, and how many lanes in a row have it.
  int64_t step = 0;
  unsigned run = 0;
  bool is_regular = false;

  Pattern(const Line& line, AccessKind kind) {
    const records::Example& example = *std::ranges::find(line.examples, kind, &records::Example::kind);
    bytes = example.bytes;
    std::map<int64_t, unsigned> steps;
    unsigned pairs = 0;
    for (unsigned lane = 1; lane < kWarpSize; ++lane) {
      const std::optional<uint64_t> previous = example.offsets[lane - 1], offset = example.offsets[lane];
      if (!previous || !offset) continue;
      ++steps[static_cast<int64_t>(*offset - *previous)];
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

/// Some lanes are idle between those that are active.
bool has_gaps(const records::Example& example) {
  const auto is_active = [](const std::optional<uint64_t>& offset) { return offset.has_value(); };
  const auto first = std::ranges::find_if(example.offsets, is_active);
  return !std::is_partitioned(first, example.offsets.end(), is_active);
}

class LineJudge {
 public:
  LineJudge(const Kernel& kernel, const Line& line, std::vector<Waste>& found)
      : kernel_(kernel), line_(line), found_(found) {}

  void run() {
    judge_accesses(WasteKind::Uncoalesced, {AccessKind::GlobalLoad, AccessKind::GlobalStore});
    judge_accesses(WasteKind::BankConflicts, {AccessKind::SharedLoad, AccessKind::SharedStore});
    judge_atomics();
    judge_lanes();
    if (const double seconds = saving(WasteKind::StrayDoubles); seconds > 0) {
      const double operations = line_.counters[gpu::kDoubleOperations];
      add(WasteKind::StrayDoubles, seconds, operations, 1, "floats are turned into doubles and back",
          "A constant such as 0.1 is a double, and makes one of all that it touches. Unless the precision is needed, "
          "write 0.1f, call powf, expf and their kin, and declare the variables float.");
    }
    if (const double seconds = saving(WasteKind::LocalArray); seconds > 0) {
      add(WasteKind::LocalArray, seconds, 0, 1,
          fmt::format("each thread keeps {} bytes in local memory, which is as slow as global memory",
                      kernel_.local_bytes),
          "Only a small array whose indices are all constants, once loops are unrolled, stays in registers. Compute "
          "the element when it is needed, or put a table that all threads use in __shared__ or __constant__ memory.");
    }
  }

 private:
  double saving(WasteKind kind) const {
    const auto found = std::ranges::find_if(kernel_.savings, [&](const records::Saving& each) {
      return each.kind == kind && each.place.line == line_.place.line && each.place.file == line_.place.file;
    });
    return found == kernel_.savings.end() ? 0 : found->seconds;
  }

  /// Its loads and its stores share the line's saving as they do its waste.
  void judge_accesses(WasteKind kind, std::array<AccessKind, 2> load_and_store) {
    const auto excess = [&](AccessKind access) {
      return static_cast<double>(line_.counters.of(access)[gpu::kActual]) - line_.counters.of(access)[gpu::kIdeal];
    };
    const bool is_global = kind == WasteKind::Uncoalesced;
    for (const AccessKind access : load_and_store) {
      if (excess(access) <= 0) continue;
      const uint64_t* const counters = line_.counters.of(access);
      const double actual = counters[gpu::kActual], ideal = counters[gpu::kIdeal], requests = counters[gpu::kRequests];
      add(kind, saving(kind) * excess(access) / (excess(load_and_store[0]) + excess(load_and_store[1])), excess(access),
          actual / ideal,
          fmt::format("{}{} {} {:.3g} {} for each request, where {:.3g} would do", is_global ? "" : "shared ",
                      access == load_and_store[0] ? "loads" : "stores", is_global ? "use" : "take", actual / requests,
                      is_global ? "sectors" : "wavefronts", ideal / requests),
          (is_global ? advise_on_global : advise_on_shared)(Pattern(line_, access)));
    }
  }

  void judge_atomics() {
    const uint64_t* const atomics = line_.counters.of(AccessKind::Atomic);
    const double operations = atomics[gpu::kActual], addresses = atomics[gpu::kIdeal];
    const double seconds = saving(WasteKind::ContendedAtomics);
    if (operations == 0 || (operations == addresses && seconds == 0)) return;
    add(WasteKind::ContendedAtomics, seconds, operations - addresses, operations / addresses,
        operations < 2 * addresses ? "a block's warps queue for the same addresses"
                                   : fmt::format("{:.3g} lanes queue for each address", operations / addresses),
        "Combine the values within the warp or the block first, and let one thread do the atomic.");
  }

  /// A line that holds both a test and what it guards has all lanes in the first, so its accesses say more.
  double active_lanes() const {
    double lanes =
        static_cast<double>(line_.counters[gpu::kThreadInstructions]) / line_.counters[gpu::kWarpInstructions];
    for (const records::Example& example : line_.examples) {
      const uint64_t* const counters = line_.counters.of(example.kind);
      lanes = std::min(lanes, static_cast<double>(counters[gpu::kBytes]) / example.bytes / counters[gpu::kRequests]);
    }
    return lanes;
  }

  /// It combines elements in place, on few lanes that lie apart.
  bool is_divergent_reduction() const {
    return std::ranges::any_of(line_.examples, [&](const records::Example& example) {
      const bool is_shared = example.kind == AccessKind::SharedStore;
      if (!is_shared && example.kind != AccessKind::GlobalStore) return false;
      const uint64_t* const stores = line_.counters.of(example.kind);
      const uint64_t* const loads = line_.counters.of(is_shared ? AccessKind::SharedLoad : AccessKind::GlobalLoad);
      // Lanes that halve at each step make the mean far less than the first step's.
      const auto first_lanes = std::ranges::count_if(example.offsets, [](auto offset) { return offset.has_value(); });
      return has_gaps(example) && loads[gpu::kRequests] >= stores[gpu::kRequests] &&
             (is_shared || 2 * active_lanes() < first_lanes) && active_lanes() < kWarpSize / 3.0;
    });
  }

  void judge_lanes() {
    if (line_.counters[gpu::kThreadInstructions] == 0) return;
    const double lanes = active_lanes();
    if (lanes > kFewLanes) return;
    const double idle = line_.counters[gpu::kWarpInstructions] -
                        static_cast<double>(line_.counters[gpu::kThreadInstructions]) / kWarpSize;
    const bool reduces = is_divergent_reduction();
    add(reduces ? WasteKind::DivergentReduction : WasteKind::IdleLanes, saving(WasteKind::IdleLanes), idle,
        kWarpSize / lanes, fmt::format("{:.3g} of a warp's 32 lanes are active", lanes),
        reduces ? "The threads that add are spread over all the warps. Halve the stride at each step and let the first "
                  "threads work, as in if (t < stride) s[t] += s[t + stride]."
        : kernel_.first_launch.block.volume() < kWarpSize
            ? "The block is smaller than a warp. Use a multiple of 32 threads."
            : "Let the threads that have work be neighbours, so that whole warps take or skip a branch.");
  }

  void add(WasteKind kind, double seconds, double waste, double ratio, std::string problem, std::string advice) {
    found_.push_back({.kernel = kernel_.kernel,
                      .place = line_.place,
                      .kind = kind,
                      .seconds = seconds,
                      .waste = waste,
                      .ratio = ratio,
                      .problem = std::move(problem),
                      .advice = std::move(advice)});
  }

  const Kernel& kernel_;
  const Line& line_;
  std::vector<Waste>& found_;
};

}  // namespace

std::vector<Waste> judge_lines(const Kernel& kernel) {
  std::vector<Waste> found;
  for (const Line& line : kernel.lines) LineJudge(kernel, line, found).run();
  return found;
}

}  // namespace lockstep::report
