#include "tools/report/profile.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "tools/records/json.h"
#include "tools/records/spooled.h"
#include "tools/report/advice.h"
#include "tools/report/occupancy.h"
#include "tools/report/page.h"
#include "tools/report/terminal.h"

namespace lockstep::report {
namespace {

using gpu::AccessKind;
using records::Kernel;
using records::ProfileReport;
using records::Waste;
using records::WasteKind;

constexpr size_t kAdviceShown = 5, kKernelsShown = 12, kCopiesShown = 6;

/// "1.5M"
std::string abbreviated(double number) {
  const char* suffix = " kMGTPE";
  for (; number >= 999.5 && suffix[1]; ++suffix) number /= 1000;
  return *suffix == ' ' ? fmt::format("{:.3g}", number) : fmt::format("{:.3g}{}", number, *suffix);
}

ProfileReport gather(const std::filesystem::path& spool, const ProfileOptions& options) {
  std::vector<records::Profile> processes = records::read_profiles(spool);
  if (processes.empty())
    fail(Blame::User, "there is no profile: the program crashed, or made no call to Lockstep's CUDA");
  ProfileReport profile{};
  for (auto& [launches, kernels, copies, timeline] : processes) {
    std::ranges::move(launches, std::back_inserter(profile.launches));
    std::ranges::move(kernels, std::back_inserter(profile.kernels));
    if (profile.timeline.empty()) profile.timeline = std::move(timeline);
    std::ranges::move(copies, std::back_inserter(profile.copies));
  }
  profile.rename_files(short_path);
  const gpu::Model& model = gpu::chosen_model(options.gpu);
  for (Kernel& kernel : profile.kernels) {
    kernel.occupancy = answer_occupancy(model, {.block = kernel.first_launch.block,
                                                .registers = options.registers.value_or(kernel.estimated_registers),
                                                .registers_are_assumed = !options.registers,
                                                .static_shared_bytes = kernel.static_shared_bytes,
                                                .dynamic_shared_bytes = kernel.first_launch.dynamic_shared_bytes});
  }
  profile.waste = find_waste(profile.kernels);
  profile.gpu = {std::string(model.key), data_of(model), model.peak_flops(), model.peak_bytes_per_second()};
  return profile;
}

std::string describe_waste(const Waste& waste, Sources& sources) {
  const auto& [file, line] = waste.place;
  return fmt::format("{}:{}, in kernel {}\n{}  {} {}\n  {}\n", paint(Tone::Strong, harmless(file)),
                     paint(Tone::Strong, std::to_string(line)), harmless(waste.kernel), sources.quote(file, line),
                     paint(Tone::Bad, fmt::format("{}:", name_of(waste.kind))), waste.problem,
                     paint(Tone::Advice, waste.advice));
}

std::string describe_kernels(const std::vector<Kernel>& kernels) {
  std::vector<const Kernel*> busiest(kernels.size());
  std::ranges::transform(kernels, busiest.begin(), [](const Kernel& kernel) { return &kernel; });
  std::ranges::sort(busiest, std::greater(),
                    [](const Kernel* kernel) { return kernel->counters[gpu::kWarpInstructions]; });
  constexpr const char* kRow = "{:<28.28} {:>8} {:>15} {:>16} {:>6} {:>9} {:>8} {:>8} {:>7}{}\n";
  std::string table = paint(Tone::Faint, fmt::format(kRow, "kernel", "launches", "sectors/ideal", "wavefronts/ideal",
                                                     "lanes", "divergent", "atomics", "bytes", "flops", ""));
  for (const Kernel* kernel : std::span(busiest).first(std::min(busiest.size(), kKernelsShown))) {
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
  return busiest.size() > kKernelsShown
             ? table + fmt::format("and {} more; --json has them all\n", busiest.size() - kKernelsShown)
             : table;
}

std::string describe_copies(std::vector<records::Copies> copies) {
  std::ranges::sort(copies, std::greater(), &records::Copies::bytes);
  std::string lines = copies.empty() ? "" : "\n";
  for (const auto& [place, direction, count, bytes, seconds] :
       std::span(copies).first(std::min(copies.size(), kCopiesShown))) {
    lines += fmt::format("{}{}: {}B copied {}, in {} call{}\n", harmless(place.file),
                         place.line == 0 ? "" : fmt::format(":{}", place.line), abbreviated(bytes), name_of(direction),
                         count, count == 1 ? "" : "s");
  }
  return lines;
}

void print_summary(const ProfileReport& profile, Sources& sources) {
  std::string summary =
      fmt::format("\n{}: counts of what a GPU would do in {} launch{}, not its time\n\n", heading("profile"),
                  profile.launches.size(), profile.launches.size() == 1 ? "" : "es");
  size_t shown = 0;
  for (const Waste& waste : profile.waste) {
    if (waste.matters && shown++ < kAdviceShown) summary += describe_waste(waste, sources) + '\n';
  }
  if (shown == 0) summary += paint(Tone::Good, "No line wastes memory traffic or lanes to speak of.") + "\n\n";
  fmt::print(stderr, "{}{}{}", summary, describe_kernels(profile.kernels), describe_copies(profile.copies));
}

bool is_within_limits(const ProfileReport& profile, const ProfileOptions& options) {
  bool within = true;
  for (const Waste& waste : profile.waste) {
    const std::optional<double> limit = waste.kind == WasteKind::Uncoalesced     ? options.max_uncoalesced
                                        : waste.kind == WasteKind::BankConflicts ? options.max_bank_conflicts
                                                                                 : std::nullopt;
    if (!limit || waste.ratio <= *limit) continue;
    within = false;
    fmt::print(stderr, "lockstep profile: {} {}:{}: {} at {:.3g} times the ideal, and the limit is {}\n",
               paint(Tone::Bad, "over the limit:"), harmless(waste.place.file), waste.place.line, name_of(waste.kind),
               waste.ratio, *limit);
  }
  return within;
}

}  // namespace

bool report_profile(const std::filesystem::path& spool, const ProfileOptions& options) {
  ProfileReport profile = gather(spool, options);
  Sources sources;
  print_summary(profile, sources);
  if (!options.html.empty()) write_file(options.html, make_page(profile, sources));
  for (Kernel& kernel : profile.kernels) kernel.pictures.reset();
  if (!options.json.empty()) write_file(options.json, records::to_text(profile) + '\n');
  return is_within_limits(profile, options);
}

}  // namespace lockstep::report
