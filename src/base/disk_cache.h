#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// A 128-bit hash of the parts and of their boundaries, in hexadecimal.
std::string digest(std::initializer_list<std::string_view> parts);

/// One named part of the user's cache. It is disposable: whatever cannot be read or written is a miss, not an error.
/// It lives in LOCKSTEP_CACHE_DIR, else in the XDG cache folder. LOCKSTEP_CACHE=off turns it off.
class DiskCache {
 public:
  static constexpr std::string_view kPrograms = "programs", kKernels = "kernels", kHeaders = "headers",
                                    kPreambles = "preambles";
  /// The Python package keeps whole folders there.
  static constexpr std::string_view kPython = "python";

  /// Beyond the capacity, in bytes, the least recently used entries go. One entry may take a sixteenth of it.
  explicit DiskCache(std::string_view part, uintmax_t capacity = uintmax_t{512} << 20);

  /// What was stored under the key, if it is there and undamaged.
  std::optional<std::string> load(std::string_view key) const;

  /// Other processes see the whole entry or none of it.
  void store(std::string_view key, std::string_view bytes) const;

  /// For files that another program writes and reads: their path, but for an extension. None if there is no cache.
  std::optional<std::filesystem::path> stem_for(std::string_view key) const;
  /// Readies the place for those files, and says whether they can be written.
  bool make_room(const std::filesystem::path& stem) const;

  const std::optional<std::filesystem::path>& folder() const { return folder_; }
  uintmax_t size() const;
  /// Throws if an entry cannot be removed.
  void clear() const;

 private:
  std::optional<std::filesystem::path> folder_;
  uintmax_t capacity_;
};

}  // namespace lockstep
