#include <dlfcn.h>

#include <map>
#include <mutex>

#include "abi/script.h"
#include "backend.h"

namespace lockstep::pytorch {
namespace {

/// Null unless a tool watches.
const auto set_label =
    reinterpret_cast<decltype(&__cudaLockstepSetTensorLabel)>(dlsym(RTLD_DEFAULT, "__cudaLockstepSetTensorLabel"));

}  // namespace

Labelling::Labelling(c10::IntArrayRef sizes, c10::ScalarType type) {
  if (!set_label) return;
  static std::mutex mutex;
  static auto& labels = *new std::map<std::string, abi::TensorLabel>;
  const std::scoped_lock lock(mutex);
  auto& [name, label] = *labels.try_emplace(c10::str("a tensor of ", c10::getDtypeNames(type).first, sizes)).first;
  label = {name.c_str(), static_cast<uint32_t>(c10::elementSize(type))};
  set_label(&label);
}

Labelling::~Labelling() {
  if (set_label) set_label(nullptr);
}

}  // namespace lockstep::pytorch
