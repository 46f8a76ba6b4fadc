#include "tools/report/profile.h"

#include <fmt/core.h>

#include <array>

#include "base/files.h"
#include "cli/program.h"

namespace lockstep::cli {
namespace {

constexpr const char* kHelp = R"(Usage: lockstep profile [OPTIONS] [FLAGS] FILE... [-- ARGUMENTS]
       lockstep profile [OPTIONS] SCRIPT.py [-- ARGUMENTS]
       lockstep profile [OPTIONS] EXECUTABLE [-- ARGUMENTS]

Runs a program, estimates each launch's and each line's time on a GPU, and says which changes would save most.
The exit status is 1 if a line is over a limit, and otherwise the program's own. The FLAGS are nvcc's.

Options:
)";

}  // namespace

void profile(const Arguments& arguments) {
  using Value = const std::string&;
  report::ProfileOptions options;
  std::optional<uint64_t> sample;
  const auto flags = std::to_array<Flag>({
      {"--html", "FILE", "write a page with the times, the streams, the source and the launch",
       [&](Value file) { options.html = file; }},
      {"--json", "FILE", "write every time and count as JSON", [&](Value file) { options.json = file; }},
      {"--sample", "N", "count about N blocks of each launch, and scale the result",
       [&](Value text) { sample = parse_number("--sample", text, 1, UINT32_MAX); }},
      {"--max-uncoalesced", "R", "fail if a line needs over R times the ideal sectors",
       [&](Value text) { options.max_uncoalesced = parse_ratio("--max-uncoalesced", text); }},
      {"--max-bank-conflicts", "R", "fail if a line needs over R times the ideal wavefronts",
       [&](Value text) { options.max_bank_conflicts = parse_ratio("--max-bank-conflicts", text); }},
      {"--registers", "R", "each thread's registers, in place of an estimate",
       [&](Value text) { options.registers = parse_number("--registers", text, 1, 255); }},
      gpu_flag(options.gpu),
  });
  if (asks_for_help(arguments)) return fmt::print("{}{}", kHelp, describe_flags(flags));
  Program program("profile", take_flags(arguments, flags), /*may_be_built=*/true, options.gpu);
  if (sample) program.environment.set("LOCKSTEP_OBSERVE_SAMPLE", std::to_string(*sample));
  if (options.registers) program.environment.set("LOCKSTEP_OBSERVE_REGISTERS", std::to_string(*options.registers));
  if (program.options) program.options->purpose = toolchain::Purpose::Run;
  for (std::string* file : {&options.json, &options.html}) prepare_output(*file, program);

  const TemporaryFolder spool;
  program.observe("profile", spool.path());
  const int status = program.run();
  throw Exit{report::report_profile(spool.path(), options) ? status : EXIT_FAILURE};
}

}  // namespace lockstep::cli
