// The runtime's only way to the device: the driver's public API.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "base/refusal.h"
#include "cuda/driver/extensions.h"

namespace lockstep::runtime {

/// Loads and initialises the driver at the first call. Refuses if that fails.
void* driver_symbol(const char* name);

/// What came of loading and initialising it.
int driver_status();

const driver::Extensions& extensions();
/// Null on a GPU, and before the runtime has started the driver.
const driver::Extensions* extensions_if_started();

/// What cudaSetDevice last chose on this thread.
inline thread_local int chosen_device = 0;

/// That of the thread's context if it has a live one, and otherwise the chosen one. Starts no context.
int current_device();

/// It is the same throughout the process.
int device_count();

/// Starts it if need be.
CUcontext primary_context(int device);

/// Makes a context current for as long as this exists.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();
};

/// Makes the chosen device's primary context current if the thread has none, or that one has been reset. The result
/// identifies the current context, and changes when the device is reset.
uint64_t current_context();

inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace lockstep::runtime

#define LOCKSTEP_SYMBOL_NAME(function) #function

#define LOCKSTEP_DRIVER_SYMBOL(function, name)                                                                 \
  [] {                                                                                                         \
    static const auto entry = reinterpret_cast<decltype(&(function))>(lockstep::runtime::driver_symbol(name)); \
    return entry;                                                                                              \
  }()

/// The driver's function of that name, looked up once.
#define DRIVER(function) LOCKSTEP_DRIVER_SYMBOL(function, LOCKSTEP_SYMBOL_NAME(function))

/// The same for a plain copy or fill, in the form that uses the caller's default stream.
#define DRIVER_PLAIN(function)                                                                                      \
  (lockstep::runtime::per_thread_default ? LOCKSTEP_DRIVER_SYMBOL(function, LOCKSTEP_SYMBOL_NAME(function) "_ptds") \
                                         : DRIVER(function))
