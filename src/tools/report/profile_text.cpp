#include "tools/report/profile_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "tools/report/quantities.h"

namespace lockstep::report {
namespace {

using gpu::AccessKind;
using records::Kernel;
using records::ProfileReport;
using records::Shape;
using records::Waste;

constexpr size_t kKernelsShown = 12, kShapesShown = 8, kLinesShown = 8, kAdviceShown = 6, kCopiesShown = 6;
/// Of its kernel's time.
constexpr double kSmallestLineShown = 0.05;

template <class Item>
std::span<const Item> first(const std::vector<Item>& items, size_t count) {
  return std::span(items).first(std::min(items.size(), count));
}

/// The costliest first.
template <class Item>
std::vector<const Item*> by_time(const std::vector<Item>& items) {
  std::vector<const Item*> sorted(items.size());
  std::ranges::transform(items, sorted.begin(), [](const Item& item) { return &item; });
  std::ranges::sort(sorted, std::greater(), &Item::seconds);
  return sorted;
}

template <class Item>
double total_seconds(const std::vector<Item>& items) {
  double sum = 0;
  for (const Item& item : items) sum += item.seconds;
  return sum;
}

std::string percent(double part, double whole) { return fmt::format("{:.0f}%", whole > 0 ? 100 * part / whole : 0); }

std::string place_text(const records::Place& place) {
  return harmless(place.line == 0 ? place.file : fmt::format("{}:{}", place.file, place.line));
}

std::string headline(const ProfileReport& profile) {
  std::string gpu = profile.gpu.name;
  std::ranges::transform(gpu, gpu.begin(), [](unsigned char each) { return std::toupper(each); });
  std::string text = fmt::format("{}: estimates for the {}{}: {} for {}", heading("profile"), gpu,
                                 profile.gpu.data == "measured" ? "" : " (unverified)",
                                 paint(Tone::Strong, duration(total_seconds(profile.kernels))),
                                 counted(profile.launches.size(), "launch", "es"));
  if (!profile.copies.empty()) text += fmt::format(", and {} for copies", duration(total_seconds(profile.copies)));
  return text + '\n';
}

/// A row for each shape of each kernel.
std::string describe_times(const std::vector<const Kernel*>& kernels, double total) {
  constexpr const char* kRow = "{:<28.28} {:>11} {:>8} {:>8} {:>9} {:>5}  {:<17} {}\n";
  std::string table = paint(Tone::Faint, fmt::format(kRow, "kernel", "grid", "block", "launches", "each", "share",
                                                     "bound by", "fastest block"));
  for (const Kernel* kernel : first(kernels, kKernelsShown)) {
    std::vector<const Shape*> shapes = by_time(kernel->shapes);
    shapes.resize(std::min(shapes.size(), kShapesShown));
    // As the program tried them.
    std::ranges::sort(shapes);
    for (const Shape* shape : shapes) {
      table += fmt::format(kRow, harmless(kernel->kernel), shape_of(shape->grid), shape_of(shape->block),
                           std::to_string(shape->launches), duration(shape->seconds / shape->launches),
                           percent(shape->seconds, total), words_for(shape->bound),
                           shape->fastest_block ? shape_of(shape->fastest_block->block) : "-");
    }
    if (const size_t more = kernel->shapes.size() - shapes.size(); more != 0) {
      table += fmt::format("  and {}, for {} in all\n", counted(more, "more shape"), percent(kernel->seconds, total));
    }
  }
  if (kernels.size() > kKernelsShown)
    table += fmt::format("and {}; --json has them all\n", counted(kernels.size() - kKernelsShown, "more kernel"));
  return table;
}

std::string describe_lines(const std::vector<const Kernel*>& kernels, Sources& sources) {
  std::vector<std::pair<const Kernel*, const records::Line*>> lines;
  for (const Kernel* kernel : kernels) {
    for (const records::Line& line : kernel->lines) {
      if (line.seconds > kSmallestLineShown * kernel->seconds) lines.emplace_back(kernel, &line);
    }
  }
  std::ranges::sort(lines, std::greater(), [](const auto& each) { return each.second->seconds; });
  std::string text;
  for (const Kernel* kernel : kernels) {
    std::string rows;
    for (const auto& [owner, line] : first(lines, kLinesShown)) {
      if (owner != kernel) continue;
      rows +=
          fmt::format("{:>6}  {}  {}\n", percent(line->seconds, kernel->seconds),
                      paint(Tone::Faint, place_text(line->place)), sources.text_of(line->place.file, line->place.line));
    }
    if (!rows.empty()) text += fmt::format("The time of {}:\n{}", harmless(kernel->kernel), rows);
  }
  return text;
}

std::string describe_waste(const Waste& waste, Sources& sources) {
  return fmt::format(
      "{}{}: a change would save about {}\n{}  {} {}\n  {}\n", paint(Tone::Strong, place_text(waste.place)),
      waste.kernel.empty() ? "" : ", in kernel " + harmless(waste.kernel), paint(Tone::Strong, duration(waste.seconds)),
      sources.quote(waste.place.file, waste.place.line), paint(Tone::Bad, fmt::format("{}:", name_of(waste.kind))),
      waste.problem, paint(Tone::Advice, waste.advice));
}

std::string describe_advice(const std::vector<Waste>& wastes, Sources& sources) {
  std::vector<std::string> parts;
  for (const Waste& waste : wastes) {
    if (waste.matters) parts.push_back(describe_waste(waste, sources));
  }
  if (parts.empty()) return paint(Tone::Good, "No line wastes time to speak of.") + '\n';
  if (const size_t all = parts.size(); all > kAdviceShown) {
    parts.resize(kAdviceShown);
    parts.push_back(
        fmt::format("and {} that would save less; --json has them all\n", counted(all - kAdviceShown, "change")));
  }
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string describe_counts(const std::vector<const Kernel*>& kernels) {
  constexpr const char* kRow = "{:<28.28} {:>8} {:>15} {:>16} {:>6} {:>9} {:>8} {:>8} {:>7}{}\n";
  std::string table = paint(Tone::Faint, fmt::format(kRow, "kernel", "launches", "sectors/ideal", "wavefronts/ideal",
                                                     "lanes", "divergent", "atomics", "bytes", "flops", ""));
  for (const Kernel* kernel : first(kernels, kKernelsShown)) {
    const gpu::Counters& counters = kernel->counters;
    const auto count = [&](gpu::Counter counter) -> double { return counters[counter]; };
    const auto global = [&](gpu::AccessCounter counter) {
      return abbreviated(counters.of(AccessKind::GlobalLoad)[counter] + counters.of(AccessKind::GlobalStore)[counter]);
    };
    const auto shared = [&](gpu::AccessCounter counter) {
      return abbreviated(counters.of(AccessKind::SharedLoad)[counter] + counters.of(AccessKind::SharedStore)[counter]);
    };
    table += fmt::format(
        kRow, harmless(kernel->kernel), std::to_string(kernel->launches),
        global(gpu::kActual) + '/' + global(gpu::kIdeal), shared(gpu::kActual) + '/' + shared(gpu::kIdeal),
        fmt::format("{:.3g}", count(gpu::kThreadInstructions) / std::max(count(gpu::kWarpInstructions), 1.0)),
        fmt::format("{:.0f}%", 100 * count(gpu::kDivergentBranches) / std::max(count(gpu::kBranches), 1.0)),
        abbreviated(counters.of(AccessKind::Atomic)[gpu::kActual]), global(gpu::kBytes),
        abbreviated(count(gpu::kFloatOperations) + count(gpu::kDoubleOperations)),
        kernel->sampled ? "  (sampled)" : "");
  }
  return table;
}

std::string describe_copies(const std::vector<records::Copies>& all) {
  const std::vector<const records::Copies*> sorted = by_time(all);
  std::string lines;
  for (const records::Copies* copies : first(sorted, kCopiesShown)) {
    lines += fmt::format("{}: {}B copied {}, in {} and {}\n", place_text(copies->place), abbreviated(copies->bytes),
                         name_of(copies->direction), counted(copies->count, "call"), duration(copies->seconds));
  }
  return lines;
}

}  // namespace

std::string_view words_for(gpu::Bound bound) {
  using enum gpu::Bound;
  switch (bound) {
    case Launch: return "the launch";
    case TooFewBlocks: return "too few blocks";
    case BlockStarts: return "starting blocks";
    case Latency: return "latency";
    case Dram: return "DRAM";
    case L2: return "L2";
    case L1: return "L1";
    case SharedMemory: return "shared memory";
    case Atomics: return "atomics";
    case Issue: return "instruction issue";
    case FloatUnit: return "the float unit";
    case IntegerUnit: return "the integer unit";
    case DoubleUnit: return "the double unit";
    case SpecialUnit: return "special functions";
    case TensorUnit: return "tensor cores";
    case Bus: return "the host's bus";
  }
  return "";
}

std::string describe_profile(const ProfileReport& profile, Sources& sources) {
  const std::vector<const Kernel*> kernels = by_time(profile.kernels);
  std::string text;
  for (const std::string& part :
       {headline(profile), kernels.empty() ? "" : describe_times(kernels, total_seconds(profile.kernels)),
        describe_lines(kernels, sources), describe_advice(profile.waste, sources),
        kernels.empty() ? "" : describe_counts(kernels), describe_copies(profile.copies)}) {
    if (!part.empty()) text += '\n' + part;
  }
  return text;
}

}  // namespace lockstep::report
