#include "tools/report/profile.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "tools/records/json.h"
#include "tools/records/spooled.h"
#include "tools/report/advice.h"
#include "tools/report/occupancy.h"
#include "tools/report/page.h"
#include "tools/report/profile_text.h"
#include "tools/report/terminal.h"

namespace lockstep::report {
namespace {

using records::Kernel;
using records::ProfileReport;
using records::Waste;
using records::WasteKind;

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
    compare_shapes(kernel);
    kernel.occupancy = answer_occupancy(model, {.block = kernel.first_launch.block,
                                                .registers = options.registers.value_or(kernel.estimated_registers),
                                                .registers_are_assumed = !options.registers,
                                                .static_shared_bytes = kernel.static_shared_bytes,
                                                .dynamic_shared_bytes = kernel.first_launch.dynamic_shared_bytes});
  }
  profile.waste = find_waste(profile, model);
  profile.gpu = {std::string(model.key), data_of(model), model.peak_flops(), model.peak_bytes_per_second()};
  return profile;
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
  fmt::print(stderr, "{}", describe_profile(profile, sources));
  if (!options.html.empty()) write_file(options.html, make_page(profile, sources));
  for (Kernel& kernel : profile.kernels) kernel.pictures.reset();
  if (!options.json.empty()) write_file(options.json, records::to_text(profile) + '\n');
  return is_within_limits(profile, options);
}

}  // namespace lockstep::report
