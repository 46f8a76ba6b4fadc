#include "tools/compare/recorder/hook.h"

#include <algorithm>
#include <filesystem>

#include "platform/dynamic_loader.h"

namespace lockstep::compare {

bool is_in_vendor_library(const void* code) {
  const std::string file = std::filesystem::path(find_loaded(code).file).filename();
  return std::ranges::any_of(std::array{"libcublas.so", "libcublasLt.so", "libcufft.so", "libcurand.so",
                                        "libcusolver.so", "libcusparse.so", "libnccl.so"},
                             [&](const char* library) { return file.starts_with(library); });
}

void* Hooks::by_symbol(std::string_view symbol) const {
  const auto found = std::ranges::find(hooks_, symbol, &Hook::symbol);
  return found == hooks_.end() ? nullptr : found->entry;
}

void* Hooks::by_name(std::string_view name, int version, bool per_thread) const {
  const Hook* best = nullptr;
  for (const Hook& hook : hooks_) {
    if (hook.name != name || hook.since > version || (hook.per_thread && !per_thread)) continue;
    if (!best || std::pair(hook.since, hook.per_thread) > std::pair(best->since, best->per_thread)) best = &hook;
  }
  return best ? best->entry : nullptr;
}

}  // namespace lockstep::compare
