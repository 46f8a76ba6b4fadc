// Operands for the probes of cuSOLVER.
#pragma once

#include <cusolverDn.h>

#include "library_steps.h"

static cusolverDnHandle_t h;
static cusolverDnParams_t params;
static const int kRoom = 1 << 22;
static int size;
static size_t device_bytes, host_bytes;
static void* host_work;
static struct {
  void* data;
  template <class T>
  operator T*() const {
    return (T*)data;
  }
  operator Argument() const { return (char*)data; }
} work;
static void set_up() {
  cusolverDnCreate(&h), cusolverDnCreateParams(&params), cudaMalloc(&work.data, kRoom * 16), host_work = malloc(kRoom);
}

static const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
static const auto LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
static const auto LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT;

// Column after column. The two triangles of the first differ, and each makes a definite matrix.
static const Numbers kDefinite = {7, 1, 2, -1, 10, 3, 1, 2, 13}, kGeneral = {1, 4, -7, 2, 2, 5, 8, -1, 3, -6, 10, 4};

static Array dominant(int n) {
  Numbers all(n * n);
  for (int at = 0; at < n * n; ++at) all[at] = at % (n + 1) ? at * 7919 % 13 - 6 : 300 + at / n;
  return Array(F64, all);
}

// The size differs from one GPU to the next.
#define QUERY(...) \
  (size = device_bytes = 0, say("%s: ", #__VA_ARGS__), STEP(__VA_ARGS__), say(" %d\n", size > 0 || device_bytes > 0))
