#include "toolchain/nvcc/precompiled.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <list>

#include "base/disk_cache.h"
#include "base/error.h"
#include "base/files.h"
#include "toolchain/nvcc/commands.h"
#include "toolchain/nvcc/toolkit.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::toolchain {
namespace {

namespace fs = std::filesystem;

/// Whether the prelude means the same with and without the flag. Any flag that is not known to be so counts.
bool is_irrelevant(std::string_view flag) {
  const auto begins = [&](std::string_view prefix) { return flag.starts_with(prefix); };
  const auto extends = [&](std::string_view prefix) { return begins(prefix) && flag != prefix; };
  if (extends("-D")) {
    // Only reserved names configure the headers that the prelude includes, and it never reads these few.
    static constexpr std::array kReserved = {"-D_", "-DNDEBUG", "-DCUDA", "-DLOCKSTEP"};
    static constexpr std::array kUnread = {"-D__LOCKSTEP_ARCH=", "-D__CUDACC_EXTENDED_LAMBDA__",
                                           "-D__CUDACC_RELAXED_CONSTEXPR__", "-D__CUDACC_RDC__"};
    return std::ranges::any_of(kUnread, begins) || std::ranges::none_of(kReserved, begins);
  }
  return flag == "-g" || flag == "-w" || flag == "-gline-tables-only" || flag == "-fdebug-info-for-profiling" ||
         flag == "-mllvm=-lockstep-coverage" || extends("-I") || extends("-isystem") ||
         (extends("-W") && !extends("-Wp,"));
}

Command relevant_flags(Command pass) {
  std::erase_if(pass, is_irrelevant);
  return pass;
}

/// Only a build tree has this.
fs::path toolkit_folder() { return toolkit_root() / "precompiled"; }

/// The flags name the toolkit's folder, so a tree that has been moved finds none of the preludes that it had.
std::string key_of(const Command& pass) {
  std::string flags;
  for (const std::string& flag : relevant_flags(pass)) flags += flag + '\0';
  return flags;
}

std::string stem_in_toolkit(const Command& pass) { return toolkit_folder() / digest({key_of(pass)}); }

/// The size and time of the compiler, and of each header that went into a prelude.
std::string fingerprint(const Command& pass, const std::string& stem) {
  Command files = split_prerequisites(try_read_file(stem + ".d").value_or(""));
  append(files, {pass.front(), stem + ".pch"});
  std::string facts;
  for (const std::string& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    facts += fmt::format("{} {}.{}\n", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  return digest({facts});
}

std::vector<Command> common_passes() {
  std::vector<Command> passes;
  for (const Command& standard : {Command{}, Command{"-std=c++17"}}) {
    Options options = parse_options(standard);
    options.purpose = Purpose::Run;
    passes.push_back(device_command(options));
    for (const Command& optimisation : {Command{}, Command{"-O2"}, Command{"-O3"}}) {
      options.host_flags = optimisation;
      passes.push_back(host_command(options, Language::Cuda));
    }
  }
  Options for_checking = parse_options({});
  for_checking.purpose = Purpose::Check;
  passes.insert(passes.end(), {device_command(for_checking), host_command(for_checking, Language::Cuda)});
  return passes;
}

bool is_current(const Command& pass, const std::string& stem) {
  const std::optional<std::string> recorded = try_read_file(stem + ".fingerprint");
  return recorded && *recorded == fingerprint(pass, stem);
}

bool is_in_cache(const Command& pass, const std::string& stem) {
  // It holds code that will be run, so one that another user could have written is not read.
  struct stat status{};
  const bool is_private = !stem.empty() && stat((stem + ".pch").c_str(), &status) == 0 && status.st_uid == geteuid() &&
                          (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  return is_private && is_current(pass, stem);
}

/// The stem of the pass's prelude, if that is precompiled and nothing that went into it has changed.
std::optional<std::string> find_prelude(const Command& pass) {
  if (std::string stem = stem_in_toolkit(pass); is_current(pass, stem)) return stem;
  const std::string stem = DiskCache(DiskCache::kHeaders).stem_for(key_of(pass)).value_or("");
  return is_in_cache(pass, stem) ? std::optional(stem) : std::nullopt;
}

/// Precompiles one prelude, while others may be doing the same.
class Precompilation {
 public:
  /// Its flags are all that go into it.
  Precompilation(const Command& pass, const std::string& stem, const fs::path& messages)
      : pass_(pass), stem_(stem), draft_(fmt::format("{}.{}", stem, getpid())), process_(command(), messages) {}
  Precompilation(const Precompilation&) = delete;
  Precompilation& operator=(const Precompilation&) = delete;
  ~Precompilation() { unlink(draft_.c_str()); }

  bool finish() {
    if (process_.wait() != 0) return false;
    fs::permissions(draft_, fs::perms::group_write | fs::perms::others_write, fs::perm_options::remove);
    fs::rename(draft_, stem_ + ".pch");
    write_file(stem_ + ".fingerprint", fingerprint(pass_, stem_));
    return true;
  }

 private:
  Command command() const {
    Command command = pass_;
    // The input is empty: the flags force the prelude in.
    append(command, {"-", "-S", "-Xclang", "-emit-pch", "-Xclang", "-fpch-instantiate-templates", "-fno-temp-file",
                     "-MD", "-MT", "prelude", "-MF", stem_ + ".d", "-o", draft_});
    return command;
  }

  const Command pass_;
  const std::string stem_, draft_;
  Process process_;
};

/// Where to put the pass's prelude in the cache. None if that cannot be written.
std::optional<std::string> room_in_cache(const Command& pass) {
  const DiskCache cache(DiskCache::kHeaders);
  const std::optional<fs::path> stem = cache.stem_for(key_of(pass));
  return stem && cache.make_room(*stem) ? std::optional(stem->native()) : std::nullopt;
}

}  // namespace

void precompile_preludes() {
  const bool into_toolkit = access(toolkit_folder().c_str(), W_OK) == 0;
  if (into_toolkit) {
    fs::remove_all(toolkit_folder());
    fs::create_directory(toolkit_folder());
  }
  std::list<Precompilation> running;
  for (const Command& pass : common_passes()) {
    const std::optional<std::string> stem = into_toolkit ? stem_in_toolkit(pass) : room_in_cache(pass);
    if (!stem) fail(Blame::User, "there is no cache that can be written; `lockstep info` says why");
    running.emplace_back(relevant_flags(pass), *stem, "");
  }
  for (Precompilation& each : running) {
    if (!each.finish()) throw ToolFailed();
  }
}

void precompile_if_common(const std::vector<Command>& passes) try {
  std::list<Precompilation> running;
  for (const Command& pass : passes) {
    if (find_prelude(pass) || std::ranges::count(common_passes(), key_of(pass), key_of) == 0) continue;
    // Whatever is wrong with the headers, the pass itself will say.
    if (const std::optional<std::string> stem = room_in_cache(pass))
      running.emplace_back(relevant_flags(pass), *stem, "/dev/null");
  }
  for (Precompilation& each : running) each.finish();
  // NOLINTBEGIN(bugprone-empty-catch): the cache is disposable, so failing to write it is only a miss.
} catch (const Error&) {
} catch (const fs::filesystem_error&) {
}

void precompile_header(std::string_view header, const std::vector<Command*>& passes) try {
  const DiskCache cache(DiskCache::kPreambles, uintmax_t{8} << 30);
  std::list<Precompilation> running;
  std::vector<std::pair<Command*, std::string>> stems;
  for (Command* const pass : passes) {
    Command flags = *pass;
    // Only the source itself uses this one, which differs for each extension.
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-DTORCH_EXTENSION_NAME="); });
    append(flags, {"-include", std::string(header)});
    const std::optional<fs::path> stem = cache.stem_for(fmt::to_string(fmt::join(flags, "\n")));
    if (!stem) return;
    if (!is_in_cache(flags, *stem) && cache.make_room(*stem)) running.emplace_back(flags, *stem, "/dev/null");
    stems.emplace_back(pass, *stem);
  }
  for (Precompilation& each : running) each.finish();
  for (const auto& [pass, stem] : stems) {
    if (is_in_cache(*pass, stem)) append(*pass, {"-include", std::string(header), "-include-pch", stem + ".pch"});
  }
} catch (const Error&) {
} catch (const fs::filesystem_error&) {
}
// NOLINTEND(bugprone-empty-catch)

Command with_precompiled_prelude(Command pass) {
  if (std::ranges::count(pass, "-include-pch") != 0) return pass;
  if (const std::optional<std::string> stem = find_prelude(pass)) append(pass, {"-include-pch", *stem + ".pch"});
  return pass;
}

}  // namespace lockstep::toolchain
