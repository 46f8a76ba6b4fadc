// Values that were never given: where they come from, and which bytes hold them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "abi/marks.h"
#include "tools/check/memory/objects.h"

namespace lockstep::check {

struct Site;

struct UndefinedSource {
  enum class Kind { Unknown, NeverWritten, Variable, AbsentLane };

  Kind kind = Kind::Unknown;
  /// Where it was read, declared or shuffled. Null for memory that was only copied.
  const Site* site = nullptr;

  // For NeverWritten, the first case of it.
  const AllocationSite* allocation_site = nullptr;
  uint64_t offset = 0, size = 0;
  unsigned element_bytes = 1;
  std::optional<TaskId> last_writer;
  uint64_t last_transfer_bytes = 0;

  static UndefinedSource never_written(const Object& object, uint64_t offset, unsigned element_bytes, const Site* site);
};

/// Numbers the sources as abi::Origin, which is never zero.
class Origins {
 public:
  abi::Origin of(const UndefinedSource& source);
  const UndefinedSource& source(abi::Origin origin) const;
  const std::vector<UndefinedSource>& sources() const { return sources_; }

 private:
  /// The first is unused, and the second stands for any that there is no number left for.
  std::vector<UndefinedSource> sources_{2};
  std::map<std::tuple<UndefinedSource::Kind, const Site*, const AllocationSite*>, abi::Origin> numbers_;
};

/// The host can write managed and pinned memory unseen, so there a word is undefined for as long as it holds this and
/// no write of it has been seen. As a float it is nearly zero, and as an int it ends a loop at once.
inline constexpr uint32_t kUndefinedFill = 0x8012A500 | abi::kUnwrittenByte;

void fill_as_undefined(const Object& object, uint64_t word);
bool holds_fill(const Object& object, uint64_t word);

/// For either way of keeping it.
inline WordState state_of(const Object& object, uint64_t word) {
  if (object.states.get()) return object.states[word];
  return object.is_filled() && holds_fill(object, word) ? WordState{} : WordState{kAllBytes};
}

inline void set_state(WordState& state, unsigned bytes, unsigned undefined, abi::Origin origin) {
  state.defined = (state.defined | bytes) & ~undefined;
  if (undefined != 0) state.origin = origin;
  if (state.defined == kAllBytes) state.origin = 0;
}

void define(const Object& object, uint64_t offset, uint64_t bytes);

/// Calls `visit(offset, bytes)` for each stretch of those bytes that is undefined.
void for_each_undefined_stretch(const Object& object, uint64_t offset, uint64_t bytes,
                                const std::function<void(uint64_t, uint64_t)>& visit);

struct Gap {
  uint64_t offset, bytes;
  abi::Origin origin;
};

/// Visits each run of undefined bytes in the area that does not look like the padding of a struct or of a row.
void for_each_plain_gap(const Object& object, const Rectangle& area, const std::function<void(const Gap&)>& visit);

/// The first run of undefined bytes in the area, unless all of them look like the padding of structs or of rows.
std::optional<Gap> find_missing_result(const Object& object, const Rectangle& area);

}  // namespace lockstep::check
