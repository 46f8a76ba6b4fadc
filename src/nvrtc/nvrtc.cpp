// NVRTC, by way of the toolkit's own nvcc.
#include <dlfcn.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "support/error.h"
#include "support/files.h"
#include "toolchain/process.h"
#include "toolchain/toolkit.h"

using namespace lockstep;
namespace fs = std::filesystem;

struct _nvrtcProgram {
  std::string source;
  std::string name;
  std::map<std::string, std::string> headers;
  /// From each expression to its lowered name.
  std::map<std::string, std::string> names;
  bool compiled = false;
  std::string ptx;
  std::string log;
};

namespace {

/// Worked out as the library is loaded, before the program can change its working folder.
const char* const nvcc_path = [] {  // NOLINT(bugprone-throwing-static-initialization)
  Dl_info self;
  dladdr(static_cast<const void*>(&nvcc_path), &self);
  return strdup((fs::canonical(self.dli_fname).parent_path().parent_path() / "bin" / "nvcc").c_str());
}();

/// NVRTC's own options that change nothing here.
constexpr auto kIgnoredOptions = std::to_array<std::string_view>(
    {"-device-int128", "-device-float128", "-minimal", "-builtin-move-forward", "-builtin-initializer-list",
     "-no-source-include", "-no-cache", "-pch", "-brief-diagnostics", "-no-display-error-number"});

std::string holder_of(size_t index) { return fmt::format("__lockstep_lowered_{}_", index); }

/// The symbol in a line such as ".visible .global .align 8 .u64 HOLDER = generic(NAME);".
std::string lowered_name(const std::string& ptx, size_t index) {
  const std::string start = holder_of(index) + " = ";
  const size_t found = ptx.find(start);
  if (found == std::string::npos) return "";
  std::string name = ptx.substr(found + start.size(), ptx.find_first_of(");", found) - found - start.size());
  return name.substr(name.find('(') + 1);
}

std::string as_literal(const std::string& name) {
  std::string text = "\"";
  for (const char c : name) text += c == '"' || c == '\\' || c == '\n' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return text + '"';
}

/// Lays the headers out where their names lead, however many levels those go up. Returns the source's folder.
fs::path write_headers(const _nvrtcProgram& program, fs::path folder) {
  long levels = 0;
  for (const auto& [name, text] : program.headers) levels = std::max(levels, std::ranges::count(fs::path(name), ".."));
  while (levels-- >= 0) folder /= "source";
  fs::create_directories(folder);
  for (const auto& [name, text] : program.headers) {
    if (fs::path(name).is_absolute()) fail(Blame::Gap, "the header name '{}' is an absolute path", name);
    fs::create_directories((folder / name).parent_path());
    write_file(folder / name, fmt::format("#line 1 {}\n{}", as_literal(name), text));
  }
  return folder;
}

nvrtcResult compile(_nvrtcProgram& program, std::span<const char* const> options) {
  const TemporaryFolder scratch;
  const fs::path folder = write_headers(program, scratch.path());
  const fs::path source = folder / "lockstep-program.cu", output = scratch.path() / "ptx", log = scratch.path() / "log";
  toolchain::Command command = {nvcc_path, "-ptx", source, "-o", output, "-I", folder, "-I."};
  std::string text = "#define __CUDACC_RTC__ 1\n";
  for (std::string_view option : options) {
    const std::string_view name = option.substr(option.starts_with("--"), option.find('=') - option.starts_with("--"));
    if (name == "-default-device" || name == "-device-as-default-execution-space") {
      text += "#pragma clang force_cuda_host_device begin\n";
    } else if (std::ranges::find(kIgnoredOptions, name) == kIgnoredOptions.end()) {
      // An option and its value may come as one string.
      const size_t space = option.find(' ');
      if (space != std::string_view::npos && option.find('=') > space && !option.starts_with("-I/")) {
        command.emplace_back(option.substr(0, space));
        option.remove_prefix(space + 1);
      }
      command.emplace_back(option);
    }
  }
  text += fmt::format("#line 1 {}\n{}\n", as_literal(program.name), program.source);
  size_t index = 0;
  for (const auto& [expression, lowered] : program.names)
    text += fmt::format("__device__ auto {} = {};\n", holder_of(index++), expression);
  write_file(source, text);

  const bool passed = toolchain::Process(command, log).finish();
  program.log = read_file(log);
  if (!passed) return program.log.starts_with("lockstep:") ? NVRTC_ERROR_INVALID_OPTION : NVRTC_ERROR_COMPILATION;
  program.ptx = read_file(output);
  index = 0;
  for (auto& [expression, lowered] : program.names) lowered = lowered_name(program.ptx, index++);
  return NVRTC_SUCCESS;
}

nvrtcResult get_size(nvrtcProgram program, std::string _nvrtcProgram::* part, size_t* size) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!size) return NVRTC_ERROR_INVALID_INPUT;
  *size = (program->*part).size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult get_text(nvrtcProgram program, std::string _nvrtcProgram::* part, char* text) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!text) return NVRTC_ERROR_INVALID_INPUT;
  std::memcpy(text, (program->*part).c_str(), (program->*part).size() + 1);
  return NVRTC_SUCCESS;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
#define NAME(name) , "NVRTC_ERROR_" #name
  static constexpr std::array kNames = {"NVRTC_SUCCESS" LOCKSTEP_NVRTC_ERRORS(NAME)};
  return static_cast<size_t>(result) < kNames.size() ? kNames[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
  *major = toolchain::kCudaMajor;
  *minor = toolchain::kCudaMinor;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int count,
                               const char* const* headers, const char* const* header_names) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || count < 0 || (count > 0 && (!headers || !header_names))) return NVRTC_ERROR_INVALID_INPUT;
  *program = new _nvrtcProgram{.source = source, .name = name && *name ? name : "default_program"};
  for (int index = 0; index < count; ++index) (*program)->headers.emplace(header_names[index], headers[index]);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return NVRTC_ERROR_INVALID_INPUT;
  if (program->compiled) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->names.emplace(expression, "");
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (count < 0 || (count > 0 && !options)) return NVRTC_ERROR_INVALID_INPUT;
  program->compiled = true;
  try {
    return compile(*program, {options, static_cast<size_t>(count)});
  } catch (const std::exception& error) {
    program->log = error.what();
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !name) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->compiled) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto found = program->names.find(expression);
  if (found == program->names.end() || found->second.empty()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *name = found->second.c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return get_size(program, &_nvrtcProgram::log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) { return get_text(program, &_nvrtcProgram::log, log); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) { return get_size(program, &_nvrtcProgram::ptx, size); }
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) { return get_text(program, &_nvrtcProgram::ptx, ptx); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return nvrtcGetPTXSize(program, size); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) { return nvrtcGetPTX(program, cubin); }
