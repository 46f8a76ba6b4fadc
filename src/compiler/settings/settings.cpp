#include "compiler/settings/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cstdlib>

#include "abi/marks.h"
#include "base/error.h"
#include "compiler/settings/options.h"
#include "compiler/settings/pass_names.h"

namespace lockstep::jit {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

size_t index_among(const char* name, std::string_view word, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) fail(Blame::User, "{} cannot be '{}' here; use {}", name, word, fmt::join(choices, ", "));
  return found - choices.begin();
}

template <class T>
void choose_one(const char* name, const std::vector<T>& choices, T& chosen) {
  if (variable(name).empty()) return;
  std::vector<std::string_view> names;
  std::ranges::transform(choices, std::back_inserter(names), [](T choice) { return name_of(choice); });
  chosen = choices[index_among(name, variable(name), names)];
}

std::set<std::string> choose_some(const char* name, std::span<const std::string_view> choices) {
  if (variable(name) == "all") return {choices.begin(), choices.end()};
  std::set<std::string> words;
  boost::split(words, std::string(variable(name)), boost::is_any_of(", "));
  words.erase("");
  for (const std::string& word : words) index_among(name, word, choices);
  return words;
}

}  // namespace

Settings Settings::from_environment() {
  using enum abi::Schedule;
  Settings settings;
  choose_one("LOCKSTEP_SCHEDULE", {Static, Dynamic, Single}, settings.schedule);
  choose_one("LOCKSTEP_ISA", host_isas(), settings.isa);
  settings.disabled = choose_some("LOCKSTEP_DISABLE", simd::kOptimizationNames);
  settings.dumps = choose_some("LOCKSTEP_DUMP", kPassNames);
  const std::string_view explain = variable("LOCKSTEP_EXPLAIN");
  settings.explain = !explain.empty() && explain != "0";
  if (!variable(abi::kDebuggerVariable).empty()) {
    settings.observation = abi::Observation::Debug;
    settings.schedule = Single;
  }
  return settings;
}

}  // namespace lockstep::jit
