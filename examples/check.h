#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

// Stops the program if a CUDA call fails.
#define CHECK(call) check(call, __FILE__, __LINE__)

inline void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}
