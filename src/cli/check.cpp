#include <fmt/core.h>

#include <array>

#include "base/files.h"
#include "cli/coverage.h"
#include "cli/program.h"
#include "tools/report/findings.h"

namespace lockstep::cli {
namespace {

constexpr const char* kHelp = R"help(Usage: lockstep check [OPTIONS] [FLAGS] FILE... [-- ARGUMENTS]
       lockstep check [OPTIONS] SCRIPT.py [-- ARGUMENTS]
       lockstep check [OPTIONS] EXECUTABLE [-- ARGUMENTS]

Runs a program and finds its bad addresses, uninitialised values, races, divergent barriers, bad warp masks,
refused calls, leaks and deadlocks. The exit status is 1 if there is a finding or nothing was checked, and
otherwise the program's own. The FLAGS are nvcc's. For a project with its own build files:

  eval "$(lockstep env)" && LOCKSTEP_BUILD_FOR_CHECK=1 make && lockstep check ./program

Options:
)help";

}  // namespace

void check(const Arguments& arguments) {
  report::CheckOutputs outputs;
  report::Suppressions suppressions;
  Coverage coverage;
  std::string gpu;
  bool same_values = false;
  const auto flags = std::to_array<Flag>({
      {"--html", "FILE", "write a page that shows each finding in its source",
       [&](const std::string& file) { outputs.html = file; }},
      {"--json", "FILE", "write the findings as JSON", [&](const std::string& file) { outputs.json = file; }},
      {"--sarif", "FILE", "write them as SARIF, for a code host",
       [&](const std::string& file) { outputs.sarif = file; }},
      {"--ignore", "'KIND [PLACE]'", "leave out such findings; a PLACE is a file, a file:line or a kernel",
       [&](const std::string& rule) { suppressions.add(rule); }},
      {"--suppressions", "FILE", "likewise, for each line of the file",
       [&](const std::string& file) { suppressions.add_file(file); }},
      {"--same-value-writes", "", "also report threads that race to store the same value",
       [&](const std::string&) { same_values = true; }},
      coverage.flag(),
      gpu_flag(gpu),
  });
  if (asks_for_help(arguments)) return fmt::print("{}{}", kHelp, describe_flags(flags));
  Program program("check", take_flags(arguments, flags), /*may_be_built=*/true, gpu);
  if (same_values) program.environment.set("LOCKSTEP_OBSERVE_SAME_VALUES", "1");
  // For the extensions that it compiles.
  if (program.runs_python) program.environment.set("LOCKSTEP_BUILD_FOR_CHECK", "1");
  if (program.options) program.options->purpose = toolchain::Purpose::Check;
  for (std::string* file : {&outputs.json, &outputs.sarif, &outputs.html}) prepare_output(*file, program);
  coverage.prepare(program);

  const TemporaryFolder spool;
  program.observe("check", spool.path());
  const int status = program.run();
  // Whoever has the variable set takes the program to be built with it, though make or a cache may have kept old
  // objects.
  const bool passed =
      report::report_findings(spool.path(), suppressions, outputs, !program.options && toolchain::builds_for_check());
  coverage.report(status);
  throw Exit{passed ? status : EXIT_FAILURE};
}

}  // namespace lockstep::cli
