#include "tools/report/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "abi/finding_kinds.h"
#include "base/error.h"
#include "base/files.h"
#include "base/percent.h"
#include "tools/report/json.h"
#include "tools/report/terminal.h"

namespace lockstep::report {
namespace {

bool is_suppressed(const Json& finding, const Suppressions& suppressions) {
  return std::ranges::any_of(finding["locations"], [&](const Json& at) {
    return suppressions.matches(finding["kind"], at["file"], at["line"], at.value("kernel", ""));
  });
}

/// "write in kernel add, block (1,0,0), thread (3,0,0)"
std::string describe(const Json& at) {
  std::string text = at["label"];
  if (at.contains("kernel")) text += ", in kernel " + at["kernel"].get<std::string>();
  for (const char* index : {"block", "thread"}) {
    if (at.contains(index))
      text += fmt::format(", {} ({})", index, fmt::join(at[index].get<std::vector<unsigned>>(), ","));
  }
  return text;
}

void print(const Json& finding, Sources& sources) {
  const uint64_t count = finding["count"];
  std::string text = fmt::format("\n{} {}{}\n", paint(Tone::Bad, finding["kind"].get<std::string>() + ":"),
                                 paint(Tone::Strong, harmless(finding["message"].get<std::string>())),
                                 count > 1 ? fmt::format(" ({} times)", count) : "");
  for (const Json& at : finding["locations"]) {
    const std::string file = at["file"];
    const uint32_t line = at["line"];
    text += fmt::format("  {}: {}\n{}", harmless(line != 0 ? fmt::format("{}:{}", file, line) : file),
                        harmless(describe(at)), sources.quote(file, line));
  }
  if (const std::string cause = finding["cause"]; !cause.empty())
    text += fmt::format("  {} {}\n", paint(Tone::Advice, "likely cause:"), cause);
  fmt::print(stderr, "{}", text);
}

std::string as_uri(const std::string& path) { return (path.starts_with('/') ? "file://" : "") + percent_encoded(path); }

/// What a reader must know of how much was checked.
struct Coverage {
  /// Why the run does not count as a check. Empty if it does.
  std::string failure;
  std::vector<std::string> notes;
};

Coverage coverage_of(const std::vector<Json>& processes, bool needs_check_build) {
  const auto any = [&](const char* key, bool value) {
    return std::ranges::any_of(processes, [&](const Json& process) { return process[key] == value; });
  };
  Coverage coverage;
  if (processes.empty()) coverage.failure = "nothing was checked, as the program never started Lockstep's CUDA";
  if (any("finished", false))
    coverage.notes.push_back("the program did not exit normally, so leaks were not looked for and counts may be low");
  if (any("ordinary_build", true)) {
    (needs_check_build ? coverage.failure : coverage.notes.emplace_back()) =
        "the program was not built for checking, so local variables and the host's own accesses went unchecked; build "
        "all of it again after `export LOCKSTEP_BUILD_FOR_CHECK=1`";
  }
  return coverage;
}

Json as_sarif(const Json& findings, const Coverage& coverage) {
  Json rules, results = Json::array();
  for (const std::string_view kind : abi::kFindingKinds) rules.push_back({{"id", kind}});
  for (const Json& finding : findings) {
    std::string text = finding["message"];
    if (const std::string cause = finding["cause"]; !cause.empty()) text += ". Likely cause: " + cause;
    Json result = {{"ruleId", finding["kind"]},
                   {"level", "error"},
                   {"message", {{"text", text}}},
                   {"occurrenceCount", finding["count"]}};
    for (size_t id = 0; const Json& at : finding["locations"]) {
      if (at["line"] == 0) continue;
      const Json physical = {{"artifactLocation", {{"uri", as_uri(at["file"])}}},
                             {"region", {{"startLine", at["line"]}}}};
      result[id == 0 ? "locations" : "relatedLocations"].push_back(
          {{"id", id}, {"physicalLocation", physical}, {"message", {{"text", describe(at)}}}});
      ++id;
    }
    results.push_back(std::move(result));
  }
  const Json tool = {{"driver", {{"name", "Lockstep"}, {"rules", rules}}}};
  Json notifications = Json::array();
  if (!coverage.failure.empty())
    notifications.push_back({{"level", "error"}, {"message", {{"text", coverage.failure}}}});
  for (const std::string& note : coverage.notes)
    notifications.push_back({{"level", "warning"}, {"message", {{"text", note}}}});
  const Json invocation = {{"executionSuccessful", coverage.failure.empty()},
                           {"toolExecutionNotifications", notifications}};
  const Json run = {{"tool", tool}, {"invocations", Json::array({invocation})}, {"results", results}};
  return {{"version", "2.1.0"}, {"runs", Json::array({run})}};
}

}  // namespace

bool report_findings(const std::filesystem::path& spool, const Suppressions& suppressions, const CheckOutputs& outputs,
                     bool needs_check_build) {
  std::vector<Json> processes = read_spool(spool);
  Json findings = Json::array();
  size_t suppressed = 0;
  Sources sources;
  for (Json& process : processes) {
    for (Json& finding : process["findings"]) {
      if (is_suppressed(finding, suppressions)) {
        ++suppressed;
        continue;
      }
      for (Json& at : finding["locations"]) at["file"] = short_path(at["file"]);
      print(finding, sources);
      findings.push_back(finding);
    }
  }
  if (!findings.empty()) fmt::print(stderr, "\n");
  const Coverage coverage = coverage_of(processes, needs_check_build);
  for (const std::string& note : coverage.notes) fmt::print(stderr, "lockstep check: note: {}\n", note);
  const std::string verdict =
      findings.empty()
          ? paint(Tone::Good, "no findings")
          : paint(Tone::Bad, fmt::format("{} finding{}", findings.size(), findings.size() == 1 ? "" : "s"));
  if (coverage.failure.empty() || !findings.empty()) {
    fmt::print(stderr, "{}: {}{}\n", heading("check"), verdict,
               suppressed != 0 ? fmt::format(", {} suppressed", suppressed) : "");
  }
  if (!coverage.failure.empty())
    fmt::print(stderr, "{}: {} {}\n", heading("check"), paint(Tone::Bad, "error:"), coverage.failure);

  const bool passed = findings.empty() && coverage.failure.empty();
  if (!outputs.json.empty()) {
    Json json = {{"passed", passed}, {"findings", findings}, {"suppressed", suppressed}, {"notes", coverage.notes}};
    if (!coverage.failure.empty()) json["error"] = coverage.failure;
    write_file(outputs.json, to_text(json, 1) + '\n');
  }
  if (!outputs.sarif.empty()) write_file(outputs.sarif, to_text(as_sarif(findings, coverage), 1) + '\n');
  return passed;
}

}  // namespace lockstep::report
