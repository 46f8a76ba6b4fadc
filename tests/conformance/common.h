// Inputs and summaries for the programs that include it.
#pragma once

#include <cstdio>
#include <cstring>
#include <vector>

inline int small_number(int least, int most) {
  static unsigned state = 1;
  state = state * 1664525u + 1013904223u;
  return least + (state >> 8) % (most - least + 1);
}

template <class T>
T* managed(size_t count, int least = 0, int most = 0) {
  T* data;
  cudaMallocManaged(&data, count * sizeof(T));
  for (size_t index = 0; index < count; ++index) data[index] = T(float(small_number(least, most)));
  return data;
}

inline unsigned hash_of(const void* data, size_t bytes) {
  unsigned hash = 2166136261u;
  for (size_t index = 0; index < bytes; ++index) hash = (hash ^ ((const unsigned char*)data)[index]) * 16777619u;
  return hash;
}

inline void wait() {
  if (const cudaError_t error = cudaDeviceSynchronize()) printf("%s\n", cudaGetErrorName(error));
}

template <class T>
void show_bits(const char* label, const T* data, size_t count) {
  wait();
  printf("%s: %08x\n", label, hash_of(data, count * sizeof(T)));
}

// To the nearest multiple of 1 / scale, so that rounding errors and the sign of a zero do not show.
template <class T>
void show_numbers(const char* label, const T* data, size_t count, double scale = 1) {
  wait();
  std::vector<long> whole;
  for (size_t index = 0; index < count; ++index) whole.push_back(lrint(float(data[index]) * scale));
  printf("%s: %ld %ld %08x\n", label, whole.front(), whole.back(), hash_of(whole.data(), count * sizeof(long)));
}
