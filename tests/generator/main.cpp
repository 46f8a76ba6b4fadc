// kernel_fuzz: compares the schedules, the vector widths and a GPU on random kernels. See docs/testing.md.
#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/error.h"
#include "generator/harness/campaign.h"
#include "generator/harness/comparison.h"
#include "generator/kernels/generate.h"

namespace lockstep::generator {
namespace {

struct Options {
  Campaign campaign;
  uint64_t first_seed = 0;
  uint64_t count = 100;
  std::string record_path;
  std::string expect_path;
  std::vector<std::string> cases;
};

/// An option whose value lists some of the current `values` by name, or is "none".
template <class T>
void add_selection(CLI::App& command, const std::string& option, std::vector<T>& values, const std::string& help) {
  std::vector<std::string> known = {"none"};
  for (const T value : values) known.emplace_back(name_of(value));
  const auto select = [&values](const std::vector<std::string>& names) {
    std::erase_if(values, [&](T value) { return std::ranges::find(names, name_of(value)) == names.end(); });
  };
  command.add_option_function<std::vector<std::string>>(option, select, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(known));
}

void add_lineup_options(CLI::App& command, Lineup& lineup) {
  add_selection(command, "--schedules", lineup.schedules, "The schedules to compare with the single one (all)");
  add_selection(command, "--isas", lineup.isas, "The vector widths to run them at (all that this CPU has)");
  command.add_flag("--gpu", lineup.gpu, "Compare a GPU too, through its driver");
  command.add_option("--timeout", lineup.timeout_seconds, "Seconds after which a run counts as a hang")
      ->check(CLI::PositiveNumber);
}

void add_run_options(CLI::App& command, Options& options) {
  Campaign& campaign = options.campaign;
  command.add_option("--first", options.first_seed, "The first seed");
  command.add_option("--count", options.count, "How many seeds")->check(CLI::Range(1, 100'000'000));
  add_lineup_options(command, campaign.lineup);
  command.add_flag("--rotate", campaign.lineup.rotate, "Run each seed at one of the widths, in turn");
  command.add_option("--jobs", campaign.jobs, "How many seeds to run at once")->check(CLI::Range(1, 1024));
  command.add_option("--max-failures", campaign.max_failures, "Failures after which a job stops")
      ->check(CLI::PositiveNumber);
  command.add_option("--shrink-seconds", campaign.shrink_seconds, "The most time spent on shrinking one failure");
  command.add_option("--failures", campaign.failure_folder, "The folder for failing cases");
  command.add_option("--record", options.record_path, "Write the GPU's results to this file")->needs("--gpu");
  command.add_option("--expect", options.expect_path, "Run the seeds in the range that this recording has, against it");
}

int run_seeds(Options options) {
  Campaign& campaign = options.campaign;
  const bool only_recorded = !options.expect_path.empty();
  if (only_recorded) campaign.expected = parse_recording(read_file(options.expect_path));
  for (uint64_t seed = options.first_seed; seed - options.first_seed < options.count; ++seed) {
    if (!only_recorded || campaign.expected.contains(seed)) campaign.seeds.push_back(seed);
  }
  if (campaign.seeds.empty()) fail(Blame::User, "{} has none of these seeds", options.expect_path);

  const Summary summary = run_campaign(campaign);
  if (!options.record_path.empty()) write_file(options.record_path, format_recording(summary.gpu_results));
  fmt::print("{} of {} kernels run, {} under the static schedule, {} on a GPU; {} failed\n", summary.kernels,
             campaign.seeds.size(), summary.ran_static, summary.gpu_results.size(), summary.failures);
  return summary.failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int replay(const Options& options) {
  const Lineup& lineup = options.campaign.lineup;
  Comparison comparison{std::chrono::seconds(lineup.timeout_seconds)};
  int status = EXIT_SUCCESS;
  for (const std::string& path : options.cases) {
    const Verdict verdict = comparison.check(read_file(path), lineup.parties(0));
    fmt::print("{}: {}\n", path, verdict.failure ? verdict.failure->description : "all agree");
    if (verdict.failure) status = EXIT_FAILURE;
  }
  return status;
}

int run_command(int argc, char** argv) {
  Options options;
  CLI::App app("Compares the schedules, the vector widths and a GPU on random kernels.", "kernel_fuzz");
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();

  CLI::App* run_command = app.add_subcommand("run", "Check a range of seeds, and shrink each failure to a small case");
  add_run_options(*run_command, options);
  CLI::App* replay_command = app.add_subcommand("replay", "Check cases that 'run' or 'print' wrote");
  replay_command->add_option("files", options.cases)->required();
  add_lineup_options(*replay_command, options.campaign.lineup);
  app.add_subcommand("print", "Print a seed's case")->add_option("seed", options.first_seed)->required();
  CLI11_PARSE(app, argc, argv);

  if (run_command->parsed()) return run_seeds(options);
  if (replay_command->parsed()) return replay(options);
  fmt::print("{}", print(generate(options.first_seed)));
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace lockstep::generator

int main(int argc, char** argv) {
  try {
    return lockstep::generator::run_command(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kernel_fuzz: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
