#include "toolchain/nvcc/precompiled.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <list>

#include "base/disk_cache.h"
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

fs::path precompiled_folder() { return toolkit_root() / "precompiled"; }

/// The flags name the toolkit's folder, so a tree that has been moved finds none of the preludes that it had.
std::string stem_for(const Command& pass) {
  std::string flags;
  for (const std::string& flag : relevant_flags(pass)) flags += flag + '\0';
  return precompiled_folder() / digest({flags});
}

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

}  // namespace

void precompile_preludes() {
  fs::remove_all(precompiled_folder());
  fs::create_directory(precompiled_folder());
  const std::vector<Command> passes = common_passes();
  std::list<Process> running;
  for (const Command& pass : passes) {
    const std::string stem = stem_for(pass);
    Command command = relevant_flags(pass);
    // The input is empty: the flags force the prelude in.
    append(command, {"-", "-S", "-Xclang", "-emit-pch", "-Xclang", "-fpch-instantiate-templates", "-MD", "-MT",
                     "prelude", "-MF", stem + ".d", "-o", stem + ".pch"});
    running.emplace_back(command);
  }
  for (Process& process : running) {
    if (!process.finish()) throw ToolFailed();
  }
  for (const Command& pass : passes) {
    const std::string stem = stem_for(pass);
    write_file(stem + ".fingerprint", fingerprint(pass, stem));
  }
}

Command with_precompiled_prelude(Command pass) {
  const std::string stem = stem_for(pass);
  if (try_read_file(stem + ".fingerprint") == fingerprint(pass, stem)) append(pass, {"-include-pch", stem + ".pch"});
  return pass;
}

}  // namespace lockstep::toolchain
