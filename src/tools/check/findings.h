#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tools/observe/locations.h"
#include "tools/records/findings.h"

namespace lockstep::check {

using Kind = records::FindingKind;
using records::Note;

/// As the checker describes it, before it is counted.
struct Finding {
  Kind kind;
  std::string message;
  std::string cause;
  std::vector<Note> notes;
  /// Findings of one kind are the same if this many of their first notes are on the same lines.
  size_t identifying_notes = 1;
  std::optional<records::Element> element;
  /// It takes the place of an earlier description of the same.
  bool revises = false;
};

/// Keeps one finding for each cause, and has the report on disk as soon as there is a new one.
class Findings {
 public:
  /// Cheap numbers that are equal only for what would give the same finding.
  using Key = std::tuple<Kind, uintptr_t, uintptr_t, uintptr_t>;

  /// `describe` is called only the first time.
  void add(const Key& key, const std::function<Finding()>& describe, uint64_t count = 1);

  /// Some module was not built for checking.
  void note_ordinary_build() { process_.ordinary_build = true; }

  bool has_ordinary_build() const { return process_.ordinary_build; }

  void save(bool finished = false);

 private:
  records::CheckedProcess process_;
  /// Both give places in its findings.
  std::map<Key, size_t> by_key_;
  std::map<std::pair<Kind, std::vector<observe::Location>>, size_t> by_lines_;
};

}  // namespace lockstep::check
