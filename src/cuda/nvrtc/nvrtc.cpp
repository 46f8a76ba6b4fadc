// NVRTC, by way of the toolkit's own nvcc.
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "cuda/nvrtc/options.h"
#include "platform/self.h"
#include "toolchain/nvcc/options.h"
#include "toolchain/nvcc/process.h"
#include "toolchain/nvcc/toolkit.h"

using namespace lockstep;
namespace fs = std::filesystem;

struct _nvrtcProgram {
  std::string source;
  std::string name;
  std::map<std::string, std::string> headers;
  /// From each expression to its lowered name.
  std::map<std::string, std::string> names;
  bool compiled = false;
  bool has_cubin = false;
  std::string ptx;
  std::string log;
};

namespace {

std::string nvcc_path() { return own_folder().parent_path() / "bin" / "nvcc"; }

std::string holder_of(size_t index) { return fmt::format("__lockstep_lowered_{}_", index); }

/// The symbol in a line such as ".visible .global .align 8 .u64 HOLDER = generic(NAME);". Empty unless it is a kernel
/// or a variable.
std::string lowered_name(const std::string& ptx, size_t index) {
  const std::string start = holder_of(index) + " = ";
  const size_t found = ptx.find(start);
  if (found == std::string::npos) return "";
  const std::string value = ptx.substr(found + start.size(), ptx.find_first_of(");", found) - found - start.size());
  if (const size_t open = value.find('('); open != std::string::npos) return value.substr(open + 1);
  return ptx.find(fmt::format(".entry {}(", value)) == std::string::npos ? "" : value;
}

std::string as_literal(const std::string& name) {
  std::string text = "\"";
  for (const char c : name) text += c == '"' || c == '\\' || c == '\n' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return text + '"';
}

/// Lays the headers out where their names lead, however many levels those go up. Those with absolute names go under
/// `root`. Returns the source's folder.
fs::path write_headers(const _nvrtcProgram& program, fs::path folder, const fs::path& root) {
  long levels = 0;
  for (const auto& [name, text] : program.headers) levels = std::max(levels, std::ranges::count(fs::path(name), ".."));
  while (levels-- >= 0) folder /= "source";
  fs::create_directories(folder);
  fs::create_directories(root);
  for (const auto& [name, text] : program.headers) {
    const fs::path path = name,
                   file = path.is_absolute() ? root / path.lexically_normal().relative_path() : folder / path;
    fs::create_directories(file.parent_path());
    write_file(file, fmt::format("#line 1 {}\n{}", as_literal(name), text));
  }
  return folder;
}

std::string whole_source(const _nvrtcProgram& program, const nvrtc::Options& options) {
  std::string text = options.pre_includes + fmt::format("#line 1 {}\n{}\n\n", as_literal(program.name), program.source);
  if (options.default_device) {
    text = fmt::format(
        "#pragma clang force_cuda_host_device begin\n"
        "#pragma clang attribute push(__attribute__((device)), apply_to = variable(is_global))\n"
        "{}#pragma clang attribute pop\n",
        text);
  }
  text += "#line 1 \"name expressions\"\n";
  for (size_t index = 0; const auto& [expression, lowered] : program.names)
    text += fmt::format("__device__ auto {} = {};\n", holder_of(index++), expression);
  return "#define __CUDACC_RTC__ 1\n#line 1 \"options\"\n" + options.macros + text;
}

nvrtcResult compile(_nvrtcProgram& program, const nvrtc::Options& options) {
  const TemporaryFolder scratch;
  const fs::path root = scratch.path() / "root", folder = write_headers(program, scratch.path(), root);
  const fs::path source = folder / "lockstep-program.cu", output = scratch.path() / "ptx", log = scratch.path() / "log";
  write_file(source, whole_source(program, options));
  toolchain::Command command = {nvcc_path(), toolchain::kRtcFlag, root, "-ptx", source, "-o", output, "-I", folder};
  toolchain::append(command, options.nvcc_flags);
  toolchain::append(command, {"-I", fs::path(program.name).parent_path() / ".", "-I."});

  // The program may ignore SIGCHLD or reap every child, so only the output tells how it went.
  toolchain::Process(command, log).wait();
  program.log = read_file(log);
  std::optional<std::string> ptx = try_read_file(output);
  if (!ptx) {
    const bool compiler_spoke = !program.log.empty() && !program.log.starts_with("lockstep:");
    return compiler_spoke ? NVRTC_ERROR_COMPILATION : NVRTC_ERROR_INTERNAL_ERROR;
  }
  for (size_t index = 0; auto& [expression, lowered] : program.names) {
    lowered = lowered_name(*ptx, index++);
    if (!lowered.empty()) continue;
    program.log += fmt::format("error: the name expression '{}' is not a kernel or a variable's address\n", expression);
    return NVRTC_ERROR_COMPILATION;
  }
  program.ptx = std::move(*ptx);
  program.has_cubin = options.wants_cubin;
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

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  if (!count) return NVRTC_ERROR_INVALID_INPUT;
  *count = nvrtc::architectures().size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  if (!architectures) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(nvrtc::architectures(), architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int count,
                               const char* const* headers, const char* const* header_names) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || count < 0 || (count > 0 && (!headers || !header_names))) return NVRTC_ERROR_INVALID_INPUT;
  for (int index = 0; index < count; ++index) {
    if (!headers[index] || !header_names[index]) return NVRTC_ERROR_INVALID_INPUT;
  }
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
  program->has_cubin = false;
  program->ptx.clear();
  nvrtcResult failure = NVRTC_ERROR_INVALID_OPTION;
  try {
    const nvrtc::Options parsed = nvrtc::parse_options({options, static_cast<size_t>(count)});
    failure = NVRTC_ERROR_INTERNAL_ERROR;
    return compile(*program, parsed);
  } catch (const std::exception& error) {
    program->log = error.what();
    return failure;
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

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  const nvrtcResult result = nvrtcGetPTXSize(program, size);
  if (result == NVRTC_SUCCESS && !program->has_cubin) *size = 0;
  return result;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) {
  return program && !program->has_cubin ? NVRTC_SUCCESS : nvrtcGetPTX(program, cubin);
}
