// How libNVVM hands its modules to the plugin: as numbered files in one folder.
#pragma once

#include <filesystem>
#include <string>

namespace llvm {
class Module;
}

namespace lockstep::plugin {

inline constexpr int kNvvmIrMajor = 2;

inline std::filesystem::path nvvm_module_file(const std::filesystem::path& folder, size_t index, bool is_lazy) {
  return folder / (std::to_string(index) + (is_lazy ? ".lazy" : ".module"));
}

struct NvvmSettings {
  std::filesystem::path folder;
  bool fuses, flushes;
};

/// Links them into that module, as LLVM's own IR. A fault in one is an error of the module's context.
void link_nvvm_modules(llvm::Module& module, const NvvmSettings& settings);

}  // namespace lockstep::plugin
