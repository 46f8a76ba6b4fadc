// libNVVM, by way of the toolkit's own nvcc.
#include <fmt/core.h>
#include <nvvm.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "platform/self.h"
#include "toolchain/nvcc/nvvm.h"
#include "toolchain/plugin/nvvm_modules.h"

using namespace lockstep;

struct _nvvmProgram {
  struct Module {
    std::string bytes;
    bool is_lazy;
  };

  std::vector<Module> modules;
  std::string ptx, log;
};

namespace {

/// nvcc's flags for libNVVM's options.
toolchain::Command translate(std::span<const char*> options) {
  static constexpr auto kSwitches = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"-ftz", "-ftz"}, {"-prec-sqrt", "-prec-sqrt"}, {"-prec-div", "-prec-div"}, {"-fma", "-fmad"}});
  // These change nothing here.
  static constexpr std::array kIdle = {"-g", "-generate-line-info", "-opt=0", "-opt=3"};
  toolchain::Command flags;
  for (const char* const given : options) {
    const std::string_view option = given ? given : "", name = option.substr(0, option.find('='));
    const auto found = std::ranges::find(kSwitches, name, [](const auto& each) { return each.first; });
    if (found != kSwitches.end() && (option.ends_with("=0") || option.ends_with("=1"))) {
      flags.push_back(fmt::format("{}={}", found->second, option.ends_with('1')));
    } else if (option.starts_with("-arch=compute_") || name == "-maxreg") {
      flags.push_back(name == "-maxreg" ? fmt::format("-maxrregcount{}", option.substr(name.size())) : given);
    } else if (option == "-gen-lto") {
      fail(Blame::Gap, "libnvvm : error: -gen-lto is an unsupported option, as PTX is Lockstep's only device code");
    } else if (std::ranges::count(kIdle, option) == 0 && name != "-jump-table-density") {
      fail(Blame::User, "libnvvm : error: {} is an unsupported option", option);
    }
  }
  return flags;
}

nvvmResult run_nvcc(_nvvmProgram& program, const toolchain::Command& flags, bool only_verifies) {
  const TemporaryFolder scratch;
  for (size_t index = 0; const auto& [bytes, is_lazy] : program.modules)
    write_file(plugin::nvvm_module_file(scratch.path(), index++, is_lazy), bytes);
  const std::filesystem::path output = scratch.path() / "ptx", log = scratch.path() / "log";
  toolchain::Command command = {own_folder().parent_path() / "bin" / "nvcc",
                                toolchain::kNvvmFlag,
                                scratch.path(),
                                only_verifies ? "-E" : "-ptx",
                                "-o",
                                output};
  toolchain::append(command, flags);
  // The program may ignore SIGCHLD or reap every child, so only the output tells how it went.
  toolchain::Process(command, log).wait();
  program.log = read_file(log);
  std::optional<std::string> ptx = try_read_file(output);
  if (ptx && !only_verifies) program.ptx = std::move(*ptx);
  if (ptx) return NVVM_SUCCESS;
  if (program.log.starts_with("lockstep:")) return NVVM_ERROR_INVALID_OPTION;
  return NVVM_ERROR_COMPILATION;
}

nvvmResult build(nvvmProgram program, int count, const char** options, bool only_verifies) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (count < 0 || (count > 0 && !options)) return NVVM_ERROR_INVALID_INPUT;
  if (program->modules.empty()) return NVVM_ERROR_NO_MODULE_IN_PROGRAM;
  nvvmResult failure = NVVM_ERROR_INVALID_OPTION;
  try {
    const toolchain::Command flags = translate({options, static_cast<size_t>(count)});
    failure = NVVM_ERROR_COMPILATION;
    return run_nvcc(*program, flags, only_verifies);
  } catch (const std::exception& error) {
    program->log = error.what();
    return failure;
  }
}

nvvmResult add(nvvmProgram program, const char* buffer, size_t size, bool is_lazy) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (!buffer) return NVVM_ERROR_INVALID_INPUT;
  program->modules.push_back({{buffer, size}, is_lazy});
  return NVVM_SUCCESS;
}

nvvmResult get(nvvmProgram program, std::string _nvvmProgram::* part, size_t* size, char* text) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (!size && !text) return NVVM_ERROR_INVALID_INPUT;
  const std::string& whole = program->*part;
  if (size) *size = whole.size() + 1;
  if (text) std::memcpy(text, whole.c_str(), whole.size() + 1);
  return NVVM_SUCCESS;
}

void set(int* answer, int value) {
  if (answer) *answer = value;
}

}  // namespace

const char* nvvmGetErrorString(nvvmResult result) {
#define NAME(name) , "NVVM_ERROR_" #name
  static constexpr std::array kNames = {"NVVM_SUCCESS" LOCKSTEP_NVVM_ERRORS(NAME)};
  return static_cast<size_t>(result) < kNames.size() ? kNames[result] : "NVVM_ERROR unknown";
}

nvvmResult nvvmVersion(int* major, int* minor) { return nvvmIRVersion(major, minor, nullptr, nullptr); }

nvvmResult nvvmIRVersion(int* major, int* minor, int* debug_major, int* debug_minor) {
  set(major, plugin::kNvvmIrMajor);
  set(minor, 0);
  set(debug_major, 3);
  set(debug_minor, 2);
  return NVVM_SUCCESS;
}

nvvmResult nvvmCreateProgram(nvvmProgram* program) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  *program = new _nvvmProgram;
  return NVVM_SUCCESS;
}

nvvmResult nvvmDestroyProgram(nvvmProgram* program) {
  if (!program || !*program) return NVVM_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char* buffer, size_t size, const char*) {
  return add(program, buffer, size, /*is_lazy=*/false);
}

nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char* buffer, size_t size, const char*) {
  return add(program, buffer, size, /*is_lazy=*/true);
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char** options) {
  return build(program, count, options, /*only_verifies=*/true);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char** options) {
  return build(program, count, options, /*only_verifies=*/false);
}

nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t* size) {
  return get(program, &_nvvmProgram::ptx, size, nullptr);
}
nvvmResult nvvmGetCompiledResult(nvvmProgram program, char* ptx) {
  return get(program, &_nvvmProgram::ptx, nullptr, ptx);
}
nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t* size) {
  return get(program, &_nvvmProgram::log, size, nullptr);
}
nvvmResult nvvmGetProgramLog(nvvmProgram program, char* log) { return get(program, &_nvvmProgram::log, nullptr, log); }
