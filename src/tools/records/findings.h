// What the checker finds, and what `lockstep check` makes of that.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "abi/dim3.h"
#include "tools/records/location.h"

namespace lockstep::records {

enum class FindingKind {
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

/// As reports and suppressions spell them.
inline constexpr auto kFindingKindNames = std::to_array<std::string_view>(
    {"out-of-bounds", "misaligned", "use-after-free", "invalid-free", "leak", "invalid-pointer", "uninitialized",
     "race", "barrier", "warp-mask", "api-error", "deadlock"});

inline std::string_view name_of(FindingKind kind) { return kFindingKindNames[static_cast<size_t>(kind)]; }

/// A source line, and what happened there.
struct Note {
  Location location;
  std::string label;
  /// Empty on the host.
  std::string kernel;
  std::optional<abi::Dim3> block, thread;
  std::optional<abi::Dim3> block_size;
};

/// The part of an object that a finding is about. It may lie outside.
struct Element {
  /// As the message calls it.
  std::string object;
  /// All in bytes.
  uint64_t size = 0;
  int64_t offset = 0;
  unsigned bytes = 0;
};

struct Finding {
  FindingKind kind{};
  std::string message;
  /// The likely one. May be empty.
  std::string cause;
  uint64_t count = 0;
  std::vector<Note> locations;
  std::optional<Element> element;

  void rename_files(const Rename& rename) {
    for (Note& note : locations) note.location.file = rename(note.location.file);
  }
};

struct CheckedProcess {
  std::vector<Finding> findings;
  /// It has exited normally.
  bool finished = false;
  /// Some module was not built for checking.
  bool ordinary_build = false;

  void rename_files(const Rename& rename) {
    for (Finding& finding : findings) finding.rename_files(rename);
  }
};

struct CheckReport {
  bool passed = false;
  /// Those that are not suppressed.
  std::vector<Finding> findings;
  size_t suppressed = 0;
  /// What a reader must know of how much was checked.
  std::vector<std::string> notes;
  /// Why the run does not count as a check. Empty if it does.
  std::string error;
};

}  // namespace lockstep::records
