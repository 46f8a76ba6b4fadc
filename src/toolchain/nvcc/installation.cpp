#include "toolchain/nvcc/installation.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "toolchain/nvcc/commands.h"
#include "toolchain/nvcc/process.h"
#include "toolchain/nvcc/toolkit.h"

namespace lockstep::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestGcc = 7;
constexpr const char* kPackage = "g++ on Debian and Ubuntu, gcc-c++ on Fedora, RHEL and SUSE, or gcc on Arch";
constexpr const char* kInstallAgain = "install Lockstep again";

/// What a tool made of some input.
struct Trial {
  bool passed;
  std::string output, messages;
};

Trial try_tool(const Command& command, std::string_view input) {
  const TemporaryFolder folder;
  const fs::path output = folder.path() / "output", messages = folder.path() / "messages";
  const bool passed = Process(command, messages, output).wait(input) == 0;
  return {passed, read_file(output), read_file(messages)};
}

std::string rest_of_line(const std::string& text, std::string_view start) {
  const size_t found = text.find(start);
  if (found == std::string::npos) return "";
  const size_t first = found + start.size();
  return text.substr(first, text.find('\n', first) - first);
}

/// What clang finds of the system. A version is 0 if its headers are missing.
struct System {
  std::string clang_version, clang_failure;
  /// The GCC whose headers and libraries clang has chosen, which is the newest, even if that has none for C++.
  fs::path gcc_folder;
  int glibc_minor = 0, gcc_major = 0;
};

System find_system() {
  constexpr const char* kQuestions = R"(
#if __has_include(<features.h>)
#include <features.h>
glibc=__GLIBC_MINOR__
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#ifndef _GLIBCXX_RELEASE
#define _GLIBCXX_RELEASE 6
#endif
gcc=_GLIBCXX_RELEASE
#endif
#endif
)";
  const Trial trial = try_tool({clang(), "-v", "-E", "-P", "-xc++", "-"}, kQuestions);
  System system{.gcc_folder = rest_of_line(trial.messages, "Selected GCC installation: ")};
  std::istringstream(rest_of_line(trial.messages, "clang version ")) >> system.clang_version;
  if (system.clang_version.empty()) system.clang_failure = rest_of_line(trial.messages, "");
  std::istringstream(rest_of_line(trial.output, "glibc=")) >> system.glibc_minor;
  std::istringstream(rest_of_line(trial.output, "gcc=")) >> system.gcc_major;
  return system;
}

/// Empty if nothing is wrong with them.
std::string fault_of_headers(const System& system) {
  if (system.clang_version.empty())
    return fmt::format("{} does not start ({}); {}", clang().native(), system.clang_failure, kInstallAgain);
  if (system.glibc_minor == 0 || system.gcc_folder.empty())
    return fmt::format("this system has no C++ headers. Install the package {}", kPackage);
  if (system.gcc_major == 0) {
    const std::string version = system.gcc_folder.filename().stem().stem();
    return fmt::format(
        "this system's newest GCC, {0}, has no C++ headers. Install the package libstdc++-{0}-dev on Debian and "
        "Ubuntu, or gcc-c++ on Fedora, RHEL and SUSE",
        version);
  }
  if (system.gcc_major < kOldestGcc)
    return fmt::format("this system's C++ headers are too old. Install those of GCC {} or later", kOldestGcc);
  return "";
}

void add_faults_of_files(std::vector<std::string>& faults) {
  const auto need = [&](const fs::path& file, int use) {
    if (access(file.c_str(), use) == 0) return;
    const std::string cause = std::strerror(errno);
    std::error_code no_link;
    const fs::path target = fs::read_symlink(file, no_link);
    faults.push_back(target.is_absolute() ? fmt::format("{} is gone; install LLVM 22 again", target.native())
                                          : fmt::format("cannot use {} ({}); {}", file.native(), cause, kInstallAgain));
  };
  for (const char* tool : {"clang++", "ld.lld", "llvm-ar", "llvm-objcopy"}) need(llvm_tool(tool), X_OK);
  need(toolkit_root() / "bin" / "nvcc", X_OK);
  need(toolkit_libraries() / "lockstep-optimizer", X_OK);
  for (const fs::path& file : {clang_plugin(), device_library(), toolkit_headers() / "cuda_runtime.h"})
    need(file, R_OK);
}

void add_faults_of_libraries(std::vector<std::string>& faults) {
  for (const char* name : {"libcuda-cpu.so", "libcuda.so.1", "libcudart.so.13", "libcuda-check.so",
                           "libcuda-profile.so", "libnvrtc.so.13", "libcublas.so.0"}) {
    if (!dlopen((toolkit_libraries() / name).c_str(), RTLD_NOW | RTLD_LOCAL))
      return faults.push_back(fmt::format("cannot load {} ({}); {}", name, dlerror(), kInstallAgain));
  }
}

void add_fault_of_linking(std::vector<std::string>& faults) {
  const Trial trial = try_tool(link_command({}, {"-xc++", "-", "-o", "/dev/null"}), "int main() {}");
  if (trial.passed) return;
  faults.push_back(fmt::format("cannot link a program ({}). The start files come with the package {}",
                               rest_of_line(trial.messages, ""), kPackage));
}

}  // namespace

Diagnosis diagnose_installation() {
  Diagnosis diagnosis;
  add_faults_of_files(diagnosis.faults);
  if (diagnosis.faults.empty()) {
    const System system = find_system();
    if (std::string fault = fault_of_headers(system); !fault.empty()) {
      diagnosis.faults.push_back(std::move(fault));
    } else {
      diagnosis.compiler = fmt::format("clang {}, with the headers of GCC {} and glibc 2.{}", system.clang_version,
                                       system.gcc_major, system.glibc_minor);
    }
  }
  add_faults_of_libraries(diagnosis.faults);
  if (diagnosis.faults.empty()) add_fault_of_linking(diagnosis.faults);
  if (!fs::exists(cccl_headers() / "thrust"))
    diagnosis.faults.push_back(fmt::format("Thrust, CUB and libcu++ are missing; {}, with a network", kInstallAgain));
  return diagnosis;
}

void require_system_headers() {
  if (const std::string fault = fault_of_headers(find_system()); !fault.empty()) fail(Blame::User, "{}", fault);
}

}  // namespace lockstep::toolchain
