// compute-sanitizer and cuda-memcheck, on `lockstep check`.
#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "cli/program.h"
#include "cli/stand_ins/stand_ins.h"

namespace lockstep::cli {
namespace {

/// The kinds of finding that only one tool reports. A bad address stops a GPU under any of them.
constexpr auto kOwnKinds = std::to_array<std::pair<std::string_view, const char*>>({{"memcheck", "api-error"},
                                                                                    {"racecheck", "race"},
                                                                                    {"initcheck", "uninitialized"},
                                                                                    {"synccheck", "barrier"},
                                                                                    {"synccheck", "warp-mask"}});

int status_of_check(const Arguments& arguments) {
  try {
    check(arguments);
  } catch (const Exit& exit) {
    return exit.status;
  }
  return EXIT_SUCCESS;
}

void sanitize(std::string_view name, const Arguments& arguments) {
  using Value = const std::string&;
  StandIn self = {name, "[FLAGS] PROGRAM [ARGUMENTS]",
                  "runs `lockstep check` for one tool's kinds of bug; that command finds all kinds at once"};
  std::string tool = "memcheck", log;
  bool finds_leaks = false, reports_calls = true;
  std::optional<int> error_status;
  const auto flags = std::to_array<VendorFlag>({
      {"--tool", VendorFlag::WithValue, [&](Value text) { tool = text; }},
      {"--leak-check", VendorFlag::WithValue, [&](Value text) { finds_leaks = text == "full"; }},
      {"--report-api-errors", VendorFlag::WithValue, [&](Value text) { reports_calls = text != "no"; }},
      {"--error-exitcode", VendorFlag::WithValue,
       [&](Value text) { error_status = parse_number("--error-exitcode", text, 0, 255); }},
      {"--log-file", VendorFlag::WithValue, [&](Value file) { log = file; }},
      {"--check-device-heap --check-exit-code --demangle --destroy-on-device-error --language", VendorFlag::WithValue},
      {"--kernel-name --kernel-name-exclude --launch-count -c --launch-skip -s --launch-timeout",
       VendorFlag::WithValue},
      {"--num-callers-host --padding --prefix --print-level --print-limit --racecheck-report", VendorFlag::WithValue},
      {"--require-cuda-init --save --show-backtrace --strip-paths --target-processes", VendorFlag::WithValue},
      {"--track-stream-ordered-races", VendorFlag::WithValue},
      {"--check-cache-control --force-blocking-launches --quiet -q --track-unused-memory", VendorFlag::Alone},
  });
  const Arguments program = self.take_program(arguments, flags);
  if (std::ranges::count(kOwnKinds, tool, &decltype(kOwnKinds)::value_type::first) == 0)
    fail(Blame::User, "'--tool' takes memcheck, racecheck, initcheck or synccheck, not '{}'", tool);

  const TemporaryFolder folder;
  const std::string report = folder.path() / "report.json";
  Arguments words = {"--json", report};
  for (const auto& [owner, kind] : kOwnKinds) {
    if (owner != tool || (owner == "memcheck" && !reports_calls)) toolchain::append(words, {"--ignore", kind});
  }
  if (!finds_leaks) toolchain::append(words, {"--ignore", "leak"});
  toolchain::append(words, program);
  self.announce();
  if (!log.empty()) redirect(stderr, log);
  const int status = status_of_check(words);

  // Scripts look for this line, so it is left out if nothing was checked.
  const nlohmann::json result = nlohmann::json::parse(read_file(for_this_rank(report)));
  const size_t count = result.at("findings").size();
  if (count == 0 && !result.at("passed").get<bool>()) throw Exit{status};
  const char* const plural = count == 1 ? "" : "s";
  std::FILE* const out = log.empty() ? stdout : stderr;
  if (tool == "racecheck") {
    fmt::print(out, "========= RACECHECK SUMMARY: {0} hazard{1} displayed ({0} error{1}, 0 warnings)\n", count, plural);
  } else {
    fmt::print(out, "========= ERROR SUMMARY: {} error{}\n", count, plural);
  }
  throw Exit{count != 0 ? error_status.value_or(status) : status};
}

}  // namespace

void compute_sanitizer(const Arguments& arguments) { sanitize("compute-sanitizer", arguments); }
void cuda_memcheck(const Arguments& arguments) { sanitize("cuda-memcheck", arguments); }

}  // namespace lockstep::cli
