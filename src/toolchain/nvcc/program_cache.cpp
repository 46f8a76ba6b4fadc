#include "toolchain/nvcc/program_cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <optional>
#include <set>
#include <sstream>
#include <tuple>

#include "base/config.h"
#include "base/disk_cache.h"
#include "base/files.h"
#include "platform/self.h"
#include "toolchain/nvcc/build.h"
#include "toolchain/nvcc/commands.h"
#include "toolchain/nvcc/relocatable.h"
#include "toolchain/nvcc/toolkit.h"

namespace lockstep::toolchain {
namespace {

namespace fs = std::filesystem;

using Files = std::set<std::string>;

template <class Words>
std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += word + '\0';
  return text;
}

Files split(const std::string& text) {
  Files files;
  std::istringstream stream(text);
  for (std::string file; std::getline(stream, file, '\0');) files.insert(file);
  return files;
}

/// Covers all that decides the executable, other than the contents of files.
std::string command_key(const Options& options) {
  Command inputs;
  for (const Input& input : options.inputs) {
    inputs.push_back(input.text);
    if (input.language) append(inputs, host_command(options, *input.language));
  }
  Command words = link_command(options, inputs);
  append(words, device_command(options));
  if (options.relocatable) append(words, relocatable_device_flags());
  append(words, strictness_flags(options));
  append(words, {options.dropped_architecture, fs::current_path()});
  for (const fs::path& tool : {clang(), clang_plugin()})
    words.push_back(std::to_string(fs::last_write_time(tool).time_since_epoch().count()));
  for (const std::string_view folders : {config::text("CPATH"), config::text("C_INCLUDE_PATH"),
                                         config::text("CPLUS_INCLUDE_PATH"), config::text("LIBRARY_PATH")})
    words.emplace_back(folders);
  return digest({build_id(), joined(words)});
}

/// Which files in the user's folders have the name of one that was read. A new one may be found in its stead.
Files namesakes(const Files& files, const Options& options) {
  constexpr int kDeepestName = 3;  // As in <a/b/c.h>.
  Files folders(options.include_folders.begin(), options.include_folders.end());
  folders.insert(options.library_folders.begin(), options.library_folders.end());
  for (const Input& input : options.inputs) {
    if (input.language) folders.insert(fs::path(input.text).parent_path());
  }
  Files found;
  for (const std::string& file : files) {
    fs::path rest = file;
    fs::path name;
    for (int depth = 0; depth < kDeepestName && rest.has_filename(); ++depth, rest = rest.parent_path()) {
      name = depth == 0 ? rest.filename() : rest.filename() / name;
      for (const std::string& folder : folders) {
        if (const fs::path candidate = folder / name; access(candidate.c_str(), F_OK) == 0) found.insert(candidate);
      }
    }
  }
  return found;
}

/// None if a file cannot be read.
std::optional<std::string> contents_key(const Files& files, const Options& options) {
  std::string digests;
  for (const std::string& file : files) {
    // A shared library is read again whenever the program starts.
    if (is_shared_library(file)) continue;
    const std::optional<std::string> contents = try_read_file(file);
    if (!contents) return std::nullopt;
    digests += digest({*contents});
  }
  return digest({digests, joined(namesakes(files, options))});
}

bool changed_since(const std::string& file, const timespec& moment) {
  struct stat status{};
  return stat(file.c_str(), &status) != 0 ||
         std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) > std::tie(moment.tv_sec, moment.tv_nsec);
}

}  // namespace

std::string cached_executable(const Options& options) {
  // One entry says which files a command read when it last ran; their contents then lead to nvcc's objections
  // and the executable.
  const DiskCache cache(DiskCache::kPrograms);
  const std::string command = command_key(options);
  if (const auto files = cache.load(command)) {
    const auto contents = contents_key(split(*files), options);
    if (auto entry = contents ? cache.load(command + *contents) : std::nullopt) {
      const size_t end = entry->find('\0');
      fmt::print(stderr, "{}", std::string_view(*entry).substr(0, end));
      return std::move(entry->erase(0, end + 1));
    }
  }

  timespec start{};
  clock_gettime(CLOCK_REALTIME, &start);
  Executable built = build_in_memory(options);
  const auto contents = contents_key(built.files_read, options);
  // A file that was saved during the build may not be the one that was compiled.
  if (contents &&
      std::ranges::none_of(built.files_read, [&](const auto& file) { return changed_since(file, start); })) {
    cache.store(command, joined(built.files_read));
    cache.store(command + *contents, built.objections + '\0' + built.image);
  }
  return std::move(built.image);
}

}  // namespace lockstep::toolchain
