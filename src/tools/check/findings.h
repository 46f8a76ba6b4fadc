#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "abi/dim3.h"
#include "tools/observe/locations.h"

namespace lockstep::check {

enum class Kind {
  OutOfBounds,
  Misaligned,
  UseAfterFree,
  InvalidFree,
  Leak,
  InvalidPointer,
  Uninitialized,
  Race,
  Barrier,
  WarpMask,
  ApiError,
  Deadlock,
};

/// A source line, and what happened there.
struct Note {
  observe::Location location;
  std::string label;
  std::string kernel;
  std::optional<abi::Dim3> block, thread;
};

struct Finding {
  Kind kind;
  std::string message;
  std::string cause;
  std::vector<Note> notes;
  /// Findings of one kind are the same if this many of their first notes are on the same lines.
  size_t identifying_notes = 1;
  uint64_t count = 0;
};

/// Keeps one finding for each cause, and has the report on disk as soon as there is a new one.
class Findings {
 public:
  /// Cheap numbers that are equal only for what would give the same finding.
  using Key = std::tuple<Kind, uintptr_t, uintptr_t, uintptr_t>;

  /// `describe` is called only the first time.
  void add(const Key& key, const std::function<Finding()>& describe, uint64_t count = 1);

  /// Some module was not built for checking.
  void note_ordinary_build() { has_ordinary_build_ = true; }

  void save(bool finished = false) const;

 private:
  std::deque<Finding> findings_;
  std::map<Key, Finding*> by_key_;
  std::map<std::pair<Kind, std::vector<observe::Location>>, Finding*> by_lines_;
  bool has_ordinary_build_ = false;
};

}  // namespace lockstep::check
