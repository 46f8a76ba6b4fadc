#include "toolchain/nvcc/host_flags.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "toolchain/nvcc/toolkit.h"

namespace lockstep::toolchain {
namespace {

bool is_for_link_time_optimization(const std::string& flag) {
  return flag.starts_with("-flto") || flag.ends_with("-fat-lto-objects") || flag == "-ffat-lto-objects" ||
         flag == "-fuse-linker-plugin";
}

/// Asking takes a process, which the commonest flags are spared. A flag that needs another word cannot be asked about.
bool is_in_doubt(const std::string& flag) {
  static constexpr std::array kCommon = {"-fPIC", "-fPIE", "-fpic", "-fopenmp", "-m64", "-march=native", "-mllvm"};
  return (flag.starts_with("-f") || flag.starts_with("-m")) && std::ranges::find(kCommon, flag) == kCommon.end();
}

bool clang_takes(const Command& flags) {
  Command command = {clang(), "-###", "-c", "-xc++", "/dev/null"};
  append(command, flags);
  return Process(command, "/dev/null").finish();
}

}  // namespace

Command remove_gccs_flags(Command& host_flags) {
  std::erase_if(host_flags, is_for_link_time_optimization);
  Command doubtful;
  std::ranges::copy_if(host_flags, std::back_inserter(doubtful), is_in_doubt);
  if (doubtful.empty() || clang_takes(doubtful)) return {};
  std::erase_if(doubtful, [](const std::string& flag) { return clang_takes({flag}); });
  std::erase_if(host_flags, [&](const std::string& flag) { return std::ranges::count(doubtful, flag) != 0; });
  return doubtful;
}

}  // namespace lockstep::toolchain
