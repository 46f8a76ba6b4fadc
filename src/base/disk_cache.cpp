#include "base/disk_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <system_error>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/config.h"
#include "base/error.h"
#include "base/files.h"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr size_t kDigestLength = 32;

/// Entries are spread over a folder for each first digit of their name, so that a store has few of them to look at.
constexpr uintmax_t kShards = 16;

std::optional<fs::path> cache_root() {
  if (!config::is_on("LOCKSTEP_CACHE", /*by_default=*/true)) return std::nullopt;
  if (const fs::path chosen = config::text("LOCKSTEP_CACHE_DIR"); !chosen.empty()) {
    std::error_code ignored;
    return fs::absolute(chosen, ignored);
  }
  if (const fs::path xdg = config::text("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "lockstep";
  if (const fs::path home = config::text("HOME"); home.is_absolute()) return home / ".cache" / "lockstep";
  return std::nullopt;
}

fs::path entry_path(const fs::path& folder, std::string_view key) {
  const std::string name = digest({key});
  return folder / name.substr(0, 1) / name;
}

void make_private_folders(const fs::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno != ENOENT || !folder.has_relative_path()) return;
  make_private_folders(folder.parent_path());
  mkdir(folder.c_str(), S_IRWXU);
}

/// Entries hold code that will be run, so one that another user could have written is not read.
bool is_private_file(const FileDescriptor& file) {
  struct stat status{};
  return fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// With the drafts of writers that were killed, and with nothing that the user may have put there.
std::vector<fs::path> entries_in(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code absent;
  for (const fs::path& file : fs::recursive_directory_iterator(folder, absent)) {
    const std::string name = file.stem();
    if (name.size() == kDigestLength && name.substr(0, 1) == file.parent_path().filename()) entries.push_back(file);
  }
  return entries;
}

/// Removes the least recently used files until the rest fit.
void evict(const fs::path& shard, uintmax_t capacity) {
  struct Entry {
    fs::file_time_type used;
    uintmax_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator it(shard, error); !error && it != fs::directory_iterator(); it.increment(error)) {
    std::error_code vanished;
    Entry entry{it->last_write_time(vanished), it->file_size(vanished), it->path()};
    if (!vanished) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > capacity) fs::remove(entry.path, error);
  }
}

}  // namespace

std::string digest(std::initializer_list<std::string_view> parts) {
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  for (const std::string_view part : parts) {
    const uint64_t size = part.size();
    XXH3_128bits_update(&state, &size, sizeof size);
    XXH3_128bits_update(&state, part.data(), part.size());
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

DiskCache::DiskCache(std::string_view part, uintmax_t capacity) : folder_(cache_root()), capacity_(capacity) {
  if (folder_) *folder_ /= part;
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (!folder_) return std::nullopt;
  const FileDescriptor file(open(entry_path(*folder_, key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!is_private_file(file)) return std::nullopt;
  std::optional<std::string> entry = file.read_all();
  if (!entry || entry->size() < kDigestLength) return std::nullopt;
  const std::string checksum = entry->substr(entry->size() - kDigestLength);
  entry->resize(entry->size() - kDigestLength);
  if (checksum != digest({key, *entry})) return std::nullopt;
  futimens(file.get(), nullptr);
  return entry;
}

void DiskCache::store(std::string_view key, std::string_view bytes) const {
  const uintmax_t shard_capacity = capacity_ / kShards;
  if (!folder_ || bytes.size() + kDigestLength > shard_capacity) return;
  const fs::path path = entry_path(*folder_, key);
  make_private_folders(path.parent_path());
  std::string draft = path.string() + ".XXXXXX";
  const FileDescriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.is_open()) return;
  const bool written = file.write_all(bytes) && file.write_all(digest({key, bytes}));
  if (!written || rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
  evict(path.parent_path(), shard_capacity);
}

std::optional<fs::path> DiskCache::stem_for(std::string_view key) const {
  return folder_ ? std::optional(entry_path(*folder_, key)) : std::nullopt;
}

bool DiskCache::make_room(const fs::path& stem) const {
  make_private_folders(stem.parent_path());
  evict(stem.parent_path(), capacity_ / kShards);
  return access(stem.parent_path().c_str(), W_OK) == 0;
}

uintmax_t DiskCache::size() const {
  uintmax_t total = 0;
  for (const fs::path& entry : entries_in(folder_.value_or(""))) {
    std::error_code vanished;
    if (const uintmax_t size = fs::file_size(entry, vanished); !vanished) total += size;
  }
  return total;
}

void DiskCache::clear() const {
  for (const fs::path& entry : entries_in(folder_.value_or(""))) fs::remove(entry);
}

}  // namespace lockstep
