// Where a Python script is, which no stack of machine code tells. libcuda-script.so holds it for the tools, and is
// loaded only while one of them watches an interpreter. Whatever it is given must last as long as the process.
#pragma once

#include <compare>
#include <cstdint>

namespace lockstep::abi {

struct ScriptLine {
  const char* file;
  uint32_t line;
};

/// What a framework is allocating.
struct TensorLabel {
  /// Such as "a float32 tensor of shape [8, 3]".
  const char* name;
  uint32_t element_bytes;
};

struct ScriptPlace {
  const ScriptLine* line = nullptr;
  const TensorLabel* label = nullptr;

  auto operator<=>(const ScriptPlace&) const = default;
};

}  // namespace lockstep::abi

// Each is for the calling thread. One that has run no line of the script is taken to work for the latest that did.
extern "C" {
[[gnu::visibility("default")]] void __cudaLockstepSetScriptLine(const lockstep::abi::ScriptLine* line);
[[gnu::visibility("default")]] void __cudaLockstepSetTensorLabel(const lockstep::abi::TensorLabel* label);
[[gnu::visibility("default")]] void __cudaLockstepGetScriptPlace(lockstep::abi::ScriptPlace* place);
}
