#include "tools/report/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "abi/coverage.h"
#include "base/error.h"
#include "base/files.h"
#include "base/percent.h"
#include "tools/report/terminal.h"

namespace lockstep::report {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Counts = std::vector<uint64_t>;

/// The counts of one source file, over all the instances of its templates and all the files that include it.
struct FileCoverage {
  /// By line and name.
  std::map<std::pair<uint32_t, std::string>, uint64_t> functions;
  std::map<uint32_t, uint64_t> lines;
  /// By line, column, and how many of its function's came before it there, as in a macro.
  std::map<std::array<uint32_t, 3>, Counts> branches;
};

using Coverage = std::map<std::string, FileCoverage>;

struct Tally {
  size_t found = 0, hit = 0;

  void add(uint64_t count) { ++found, hit += count != 0; }
};

void add(Counts& sums, const Counts& counts) {
  sums.resize(std::max(sums.size(), counts.size()));
  std::transform(counts.begin(), counts.end(), sums.begin(), sums.begin(), std::plus());
}

void add_function(Coverage& coverage, const Json& function, const Counts& counts) {
  const auto count = [&](size_t counter) { return counter < counts.size() ? counts[counter] : 0; };
  const auto file = [&](const Json& name) {
    return &coverage[fs::path(percent_decoded(name.get<std::string>())).lexically_normal()];
  };
  FileCoverage* const home = file(function.at("file"));
  const uint32_t first_line = function.at("line");
  home->functions[{first_line, function.at("name")}] += count(function.at("entry"));

  // A line ran as often as the busiest part of it.
  std::map<std::pair<FileCoverage*, uint32_t>, uint64_t> lines = {{{home, first_line}, count(function.at("entry"))}};
  for (const Json& block : function.at("blocks")) {
    uint64_t runs = 0;
    for (const Json& counter : block.at("counters")) runs += count(counter);
    for (const Json& place : block.at("lines")) {
      uint64_t& most = lines[{file(place.at(0)), place.at(1)}];
      most = std::max(most, runs);
    }
  }
  for (const auto& [place, runs] : lines) place.first->lines[place.second] += runs;

  std::map<std::pair<uint32_t, uint32_t>, uint32_t> seen;
  for (const Json& branch : function.at("branches")) {
    const uint32_t line = branch.at("line"), column = branch.at("column");
    Counts ways;
    for (const Json& counter : branch.at("ways")) ways.push_back(count(counter));
    add(file(branch.at("file"))->branches[{line, column, seen[{line, column}]++}], ways);
  }
}

Coverage gather(const fs::path& folder) {
  std::map<std::string, fs::path> maps;
  std::map<std::string, Counts> counts;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const std::string name = file.filename().native().substr(0, abi::kCountersNameSize);
    if (file.extension() == abi::kMapExtension) maps.emplace(name, file);
    if (file.extension() != abi::kCountsExtension) continue;
    const std::string bytes = read_file(file);
    Counts more(bytes.size() / sizeof(uint64_t));
    std::memcpy(more.data(), bytes.data(), more.size() * sizeof(uint64_t));
    add(counts[name], more);
  }
  if (maps.empty()) {
    fail(Blame::User,
         "there is no coverage, as the program has no device code that was built for it; build all of it again after "
         "`export LOCKSTEP_BUILD_FOR_COVERAGE=1`");
  }
  Coverage coverage;
  for (const auto& [name, file] : maps) {
    for (const Json& function : Json::parse(read_file(file))) add_function(coverage, function, counts[name]);
  }
  return coverage;
}

/// lcov knows a function by its name, so overloads and lambdas get their lines as well.
std::string describe_functions(const FileCoverage& file, Tally& all) {
  std::map<std::string, unsigned> namesakes;
  for (const auto& [function, count] : file.functions) ++namesakes[function.second];
  std::string places, counts;
  Tally tally;
  for (const auto& [function, count] : file.functions) {
    const auto& [line, plain] = function;
    std::string name = namesakes[plain] == 1 ? plain : fmt::format("{}:{}", plain, line);
    std::ranges::replace(name, ',', ';');
    places += fmt::format("FN:{},{}\n", line, name);
    counts += fmt::format("FNDA:{},{}\n", count, name);
    tally.add(count), all.add(count);
  }
  return fmt::format("{}{}FNF:{}\nFNH:{}\n", places, counts, tally.found, tally.hit);
}

std::string describe_branches(const FileCoverage& file, Tally& all) {
  std::string text;
  std::map<uint32_t, unsigned> on_line;
  Tally tally;
  for (const auto& [place, ways] : file.branches) {
    const unsigned number = on_line[place[0]]++;
    const bool was_reached = std::ranges::max(ways) != 0;
    for (size_t way = 0; const uint64_t count : ways) {
      text += fmt::format("BRDA:{},{},{},{}\n", place[0], number, way++, was_reached ? std::to_string(count) : "-");
      tally.add(count), all.add(count);
    }
  }
  return fmt::format("{}BRF:{}\nBRH:{}\n", text, tally.found, tally.hit);
}

std::string describe_lines(const FileCoverage& file, Tally& all) {
  std::string text;
  Tally tally;
  for (const auto& [line, count] : file.lines) {
    text += fmt::format("DA:{},{}\n", line, count);
    tally.add(count), all.add(count);
  }
  return fmt::format("{}LF:{}\nLH:{}\n", text, tally.found, tally.hit);
}

}  // namespace

void report_coverage(const fs::path& folder, const fs::path& output) {
  std::string text;
  Tally functions, branches, lines;
  for (const auto& [name, file] : gather(folder)) {
    text += fmt::format("TN:\nSF:{}\n{}{}{}end_of_record\n", harmless(name), describe_functions(file, functions),
                        describe_branches(file, branches), describe_lines(file, lines));
  }
  write_file(output, text);
  fmt::print(stderr, "{}: device code ran {} of {} lines, {} of {} branches and {} of {} functions\n",
             heading("coverage"), lines.hit, lines.found, branches.hit, branches.found, functions.hit, functions.found);
}

}  // namespace lockstep::report
