#include "cuda/callers/host_stacks.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include <algorithm>
#include <filesystem>

#include "abi/library_files.h"
#include "platform/dynamic_loader.h"

namespace lockstep::callers {
namespace {

/// Thrust's calls are this deep when they are not inlined.
constexpr int kMaxFrames = 64;
constexpr const char* kUnknown = "<host>";

/// Where a call was made.
struct Frame : LoadedAddress {
  explicit Frame(void* return_address) : LoadedAddress(find_loaded(static_cast<char*>(return_address) - 1)) {}

  bool is_in(std::string_view library) const {
    return std::filesystem::path(file).filename().native().starts_with(library);
  }
  bool is_ours() const {
    return is_in("libcuda") || is_in("libcublas.so") || is_in("libcufft.so") || is_in("libcurand.so") ||
           is_in("libcusolver.so") || is_in("libcusparse.so") || is_in("libnccl.so") || abi::is_library_file(file);
  }
};

abi::ScriptPlace script_place() {
  static const auto get =
      reinterpret_cast<decltype(&__cudaLockstepGetScriptPlace)>(dlsym(RTLD_DEFAULT, "__cudaLockstepGetScriptPlace"));
  abi::ScriptPlace place;
  if (get) get(&place);
  return place;
}

/// The executable or the library that holds Python, if this process has it.
const std::string& interpreter() {
  static const std::string& file = *new std::string(find_loaded(dlsym(RTLD_DEFAULT, "Py_Initialize")).file);
  return file;
}

Location location_of(const abi::ScriptLine& line) { return {line.file, line.line}; }

}  // namespace

std::string at_line(const Location& location) {
  if (location.line != 0) return fmt::format(" at {}:{}", location.file, location.line);
  return location.file == kUnknown ? "" : " in " + location.file;
}

HostStacks::HostStacks() = default;
HostStacks::~HostStacks() = default;

HostStacks::Id HostStacks::capture() { return keep(return_addresses(kMaxFrames)); }

HostStacks::Id HostStacks::capture_interrupted(uintptr_t instruction) {
  Frames frames = return_addresses(kMaxFrames);
  // The other frames hold the address after their instruction.
  std::ranges::replace(frames, reinterpret_cast<void*>(instruction), reinterpret_cast<void*>(instruction + 1));
  return keep(frames);
}

HostStacks::Id HostStacks::keep(const Frames& frames) {
  const auto [entry, is_new] = ids_.try_emplace({frames, script_place()}, stacks_.size());
  if (is_new) stacks_.push_back(std::make_unique<Stack>(&entry->first.first, entry->first.second));
  return entry->second;
}

const Location& HostStacks::locate(Id id) {
  Stack& stack = *stacks_[id];
  if (!stack.location) stack.location = find_user_line(stack);
  return *stack.location;
}

bool HostStacks::is_scripts(Id id) {
  const abi::ScriptLine* const line = stacks_[id]->script.line;
  return line && locate(id) == location_of(*line);
}

Location HostStacks::find_user_line(const Stack& stack) {
  if (!symbolizer_) symbolizer_ = std::make_unique<llvm::symbolize::LLVMSymbolizer>();
  std::optional<Location> without_line;
  const bool is_in_python = !interpreter().empty();
  for (void* address : *stack.frames) {
    const Frame frame(address);
    if (frame.file.empty() || frame.is_ours() || frame.is_in("libc.so") || frame.is_in("libtorch")) continue;
    if (frame.file == interpreter()) break;
    auto inlined = symbolizer_->symbolizeInlinedCode(frame.file, {frame.offset});
    if (!inlined) {
      llvm::consumeError(inlined.takeError());
      continue;
    }
    for (uint32_t index = 0; index < inlined->getNumberOfFrames(); ++index) {
      const llvm::DILineInfo& line = inlined->getFrame(index);
      // A kernel's stub has the kernel's own line, and its caller has the launch's.
      if (line.FunctionName.find("__device_stub__") != std::string::npos) continue;
      // Python's libraries may name the sources that they were built from, somewhere else.
      if (std::error_code absent; is_in_python && !std::filesystem::exists(line.FileName, absent)) continue;
      if (line.Line != 0 && !abi::is_library_file(line.FileName)) return {line.FileName, line.Line, line.Column};
      const bool is_wrapper = line.Line != 0 || line.FunctionName.starts_with("cudaError");
      if (!without_line && !is_wrapper) without_line = {line.FunctionName};
    }
  }
  if (stack.script.line) return location_of(*stack.script.line);
  return without_line.value_or(Location{kUnknown});
}

std::string HostStacks::api_function(Id id) const {
  std::string name;
  for (void* address : *stacks_[id]->frames) {
    const Frame frame(address);
    if (!frame.is_ours()) break;
    if (frame.symbol.starts_with("cu")) name = frame.symbol;
  }
  return name;
}

bool HostStacks::passes_through_runtime(Id id) const {
  return std::ranges::any_of(*stacks_[id]->frames, [](void* address) { return Frame(address).is_in("libcudart.so"); });
}

}  // namespace lockstep::callers
