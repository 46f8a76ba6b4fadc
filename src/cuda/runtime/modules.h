#pragma once

#include <cuda.h>

#include <span>

namespace lockstep::runtime {

/// Loads PTX texts as one module of the current context. On a GPU, it says why one cannot be loaded.
CUresult load_module(CUmodule& module, std::span<const char* const> texts);

}  // namespace lockstep::runtime
