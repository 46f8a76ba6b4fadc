// Constructors of the runtime API's small structures. Plain C.
#pragma once

#include "driver_types.h"

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void* ptr, size_t pitch, size_t xsize, size_t ysize) {
  cudaPitchedPtr pitched = {ptr, pitch, xsize, ysize};
  return pitched;
}

static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos position = {x, y, z};
  return position;
}

static __inline__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent extent = {width, height, depth};
  return extent;
}
