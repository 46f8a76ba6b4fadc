// The runtime's only way to the device: the driver's public API.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "driver/extensions.h"
#include "support/refusal.h"

namespace lockstep::runtime {

/// Loads and initialises the driver at the first call. Refuses if that fails.
void* driver_symbol(const char* name);

const driver::Extensions& extensions();

/// What cudaSetDevice last chose on this thread.
inline thread_local int chosen_device = 0;

/// Starts it if need be.
CUcontext primary_context(int device);

/// Waits for all the work of a context that need not be current.
void synchronize(CUcontext context);

/// Makes the chosen device's primary context current if the thread has no live one. The result identifies the current
/// context, and changes when the device is reset.
uint64_t current_context();

inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace lockstep::runtime

#define LOCKSTEP_SYMBOL_NAME(function) #function

/// The driver's function of that name, looked up once.
#define DRIVER(function)                                                                                           \
  [] {                                                                                                             \
    static const auto entry =                                                                                      \
        reinterpret_cast<decltype(&(function))>(lockstep::runtime::driver_symbol(LOCKSTEP_SYMBOL_NAME(function))); \
    return entry;                                                                                                  \
  }()
