#pragma once

#include <dlfcn.h>

#include <atomic>

#define EXPORTED extern "C" [[gnu::visibility("default")]]

namespace lockstep {

/// The definition that ours hides. A sanitizer calls in before any constructor has run, and before it could follow the
/// guard of a local static.
template <class Function>
struct Next {
  const char* name;
  std::atomic<Function*> found = nullptr;

  Function* get() {
    if (!found) found = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
    return found;
  }
};

}  // namespace lockstep
