#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "abi/location.h"
#include "abi/script.h"

namespace llvm::symbolize {
class LLVMSymbolizer;
}

namespace lockstep::callers {

using abi::Location;

/// " at main.cu:12", or " in main" without a line, or else nothing.
std::string at_line(const Location& location);

/// Where the host was. Noting that is quick, and it becomes a source line only when one is asked for.
class HostStacks {
 public:
  using Id = uint32_t;

  HostStacks();
  ~HostStacks();

  /// The calling thread's stack. Equal stacks get the same number.
  Id capture();
  /// From the handler of a signal that came at that instruction.
  Id capture_interrupted(uintptr_t instruction);

  /// The innermost call that the user wrote. Without debug information, the name of its function and no line.
  const Location& locate(Id id);

  /// It comes from a script, through no C++ of the user's.
  bool is_scripts(Id id);
  /// Null unless a framework was allocating a tensor.
  const abi::TensorLabel* label(Id id) const { return stacks_[id]->script.label; }

  /// The function of CUDA's API that the program called, if any.
  std::string api_function(Id id) const;
  bool passes_through_runtime(Id id) const;

 private:
  using Frames = std::vector<void*>;

  struct Stack {
    const Frames* frames;
    abi::ScriptPlace script;
    std::optional<Location> location;
  };

  Id keep(const Frames& frames);
  Location find_user_line(const Stack& stack);

  std::map<std::pair<Frames, abi::ScriptPlace>, Id> ids_;
  std::vector<std::unique_ptr<Stack>> stacks_;
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> symbolizer_;
};

}  // namespace lockstep::callers
