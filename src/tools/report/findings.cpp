#include "tools/report/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/percent.h"
#include "tools/records/json.h"
#include "tools/records/spooled.h"
#include "tools/report/page.h"
#include "tools/report/terminal.h"

namespace lockstep::report {
namespace {

using records::CheckedProcess;
using records::CheckReport;
using records::Finding;
using records::Json;
using records::Note;

void note_completeness(CheckReport& report, const std::vector<CheckedProcess>& processes, bool needs_check_build) {
  if (processes.empty()) report.error = "nothing was checked, as the program never started Lockstep's CUDA";
  if (!std::ranges::all_of(processes, &CheckedProcess::finished))
    report.notes.push_back("the program did not exit normally, so leaks were not looked for and counts may be low");
  if (std::ranges::any_of(processes, &CheckedProcess::ordinary_build)) {
    (needs_check_build ? report.error : report.notes.emplace_back()) =
        "the program was not built for checking, so local variables and the host's own accesses went unchecked; build "
        "all of it again after `export LOCKSTEP_BUILD_FOR_CHECK=1`";
  }
}

CheckReport gather(const std::filesystem::path& spool, const Suppressions& suppressions, bool needs_check_build) {
  std::vector<CheckedProcess> processes = records::read_checked_processes(spool);
  CheckReport report;
  for (CheckedProcess& process : processes) {
    for (Finding& finding : process.findings) {
      if (std::ranges::any_of(finding.locations,
                              [&](const Note& at) { return suppressions.matches(finding.kind, at); })) {
        ++report.suppressed;
      } else {
        report.findings.emplace_back(std::move(finding)).rename_files(short_path);
      }
    }
  }
  note_completeness(report, processes, needs_check_build);
  report.passed = report.findings.empty() && report.error.empty();
  return report;
}

/// "write in kernel add, block (1,0,0), thread (3,0,0)"
std::string describe(const Note& at) {
  std::string text = at.label;
  if (!at.kernel.empty()) text += ", in kernel " + at.kernel;
  for (const auto& [name, index] : {std::pair("block", at.block), {"thread", at.thread}}) {
    if (index) text += fmt::format(", {} ({},{},{})", name, index->x, index->y, index->z);
  }
  return text;
}

void print(const Finding& finding, Sources& sources) {
  std::string text = fmt::format("\n{} {}{}\n", paint(Tone::Bad, fmt::format("{}:", name_of(finding.kind))),
                                 paint(Tone::Strong, harmless(finding.message)),
                                 finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "");
  for (const Note& at : finding.locations) {
    const auto& [file, line, column] = at.location;
    text += fmt::format("  {}: {}\n{}", harmless(line != 0 ? fmt::format("{}:{}", file, line) : file),
                        harmless(describe(at)), sources.quote(file, line));
  }
  if (!finding.cause.empty()) text += fmt::format("  {} {}\n", paint(Tone::Advice, "likely cause:"), finding.cause);
  fmt::print(stderr, "{}", text);
}

void print(const CheckReport& report, Sources& sources) {
  const auto& [passed, findings, suppressed, notes, error] = report;
  for (const Finding& finding : findings) print(finding, sources);
  if (!findings.empty()) fmt::print(stderr, "\n");
  for (const std::string& note : notes) fmt::print(stderr, "lockstep check: note: {}\n", note);
  const std::string verdict =
      findings.empty()
          ? paint(Tone::Good, "no findings")
          : paint(Tone::Bad, fmt::format("{} finding{}", findings.size(), findings.size() == 1 ? "" : "s"));
  if (error.empty() || !findings.empty()) {
    fmt::print(stderr, "{}: {}{}\n", heading("check"), verdict,
               suppressed != 0 ? fmt::format(", {} suppressed", suppressed) : "");
  }
  if (!error.empty()) fmt::print(stderr, "{}: {} {}\n", heading("check"), paint(Tone::Bad, "error:"), error);
}

std::string as_uri(const std::string& path) { return (path.starts_with('/') ? "file://" : "") + percent_encoded(path); }

Json as_sarif(const CheckReport& report) {
  Json rules, results = Json::array();
  for (const std::string_view kind : records::kFindingKindNames) rules.push_back({{"id", kind}});
  for (const Finding& finding : report.findings) {
    const std::string text = finding.message + (finding.cause.empty() ? "" : ". Likely cause: " + finding.cause);
    Json result = {{"ruleId", finding.kind},
                   {"level", "error"},
                   {"message", {{"text", text}}},
                   {"occurrenceCount", finding.count}};
    for (size_t id = 0; const Note& at : finding.locations) {
      if (at.location.line == 0) continue;
      const Json physical = {{"artifactLocation", {{"uri", as_uri(at.location.file)}}},
                             {"region", {{"startLine", at.location.line}}}};
      result[id == 0 ? "locations" : "relatedLocations"].push_back(
          {{"id", id}, {"physicalLocation", physical}, {"message", {{"text", describe(at)}}}});
      ++id;
    }
    results.push_back(std::move(result));
  }
  const Json tool = {{"driver", {{"name", "Lockstep"}, {"rules", rules}}}};
  Json notifications = Json::array();
  if (!report.error.empty()) notifications.push_back({{"level", "error"}, {"message", {{"text", report.error}}}});
  for (const std::string& note : report.notes)
    notifications.push_back({{"level", "warning"}, {"message", {{"text", note}}}});
  const Json invocation = {{"executionSuccessful", report.error.empty()},
                           {"toolExecutionNotifications", notifications}};
  const Json run = {{"tool", tool}, {"invocations", Json::array({invocation})}, {"results", results}};
  return {{"version", "2.1.0"}, {"runs", Json::array({run})}};
}

}  // namespace

bool report_findings(const std::filesystem::path& spool, const Suppressions& suppressions, const CheckOutputs& outputs,
                     bool needs_check_build) {
  const CheckReport report = gather(spool, suppressions, needs_check_build);
  Sources sources;
  print(report, sources);
  if (!outputs.html.empty()) write_file(outputs.html, make_page(report, sources));
  if (!outputs.json.empty()) write_file(outputs.json, records::to_text(report, 1) + '\n');
  if (!outputs.sarif.empty()) write_file(outputs.sarif, records::to_text(as_sarif(report), 1) + '\n');
  return report.passed;
}

}  // namespace lockstep::report
