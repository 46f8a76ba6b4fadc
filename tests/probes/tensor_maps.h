// What the probes of tensor maps share. With the argument -v they print whole maps and tiles, and not only hashes.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>

inline bool verbose = false;

__host__ __device__ inline unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

inline unsigned hash_of(const void* data, size_t bytes, unsigned hash = 1) {
  for (size_t at = 0; at < bytes; at += 4) hash = mix(hash ^ static_cast<const unsigned*>(data)[at / 4]) + 1;
  return hash;
}

inline void dump(const void* data, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 4) printf(" %x", static_cast<const unsigned*>(data)[at / 4]);
}

struct Random {
  unsigned state;
  unsigned next() { return mix(state += 0x9e3779b9); }
  int between(int low, int high) { return low + next() % (high - low + 1); }
  template <class T>
  T among(std::initializer_list<T> values) {
    return values.begin()[next() % values.size()];
  }
};

constexpr int kTypes = 13;
constexpr unsigned kElementBytes[kTypes] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

/// The arguments of either encoder.
struct Tensor {
  bool im2col = false;
  int type = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  unsigned rank = 2;
  uint64_t address = 0x7f0012340000;
  cuuint64_t sizes[6] = {64, 16, 4, 3, 2, 1}, strides[6] = {256, 4096, 16384, 49152, 98304};
  cuuint32_t box[6] = {8, 4, 2, 1, 1, 1}, steps[6] = {1, 1, 1, 1, 1, 1};
  int interleave = 0, swizzle = 0, promotion = 0, fill = 0;
  int lower[4] = {}, upper[4] = {};
  unsigned channels = 8, pixels = 16;

  CUresult encode(CUtensorMap* map) const {
    const auto call = [&](auto encoder, auto... shape) {
      return encoder(map, CUtensorMapDataType(type), rank, reinterpret_cast<void*>(address), sizes, strides, shape...,
                     steps, CUtensorMapInterleave(interleave), CUtensorMapSwizzle(swizzle),
                     CUtensorMapL2promotion(promotion), CUtensorMapFloatOOBfill(fill));
    };
    return im2col ? call(cuTensorMapEncodeIm2col, lower, upper, channels, pixels) : call(cuTensorMapEncodeTiled, box);
  }

  void print() const {
    const auto list = [](const char* name, const auto* values, int count) {
      printf(" %s=", name);
      for (int each = 0; each < count && each < 5; ++each) printf("%s%lld", each ? "," : "", (long long)values[each]);
    };
    printf("type=%d rank=%u interleave=%d swizzle=%d promotion=%d fill=%d address=%llu", type, rank, interleave,
           swizzle, promotion, fill, (unsigned long long)address);
    list("sizes", sizes, rank), list("strides", strides, rank - 1), list("steps", steps, rank);
    if (!im2col) return list("box", box, rank);
    list("lower", lower, rank - 2), list("upper", upper, rank - 2);
    printf(" channels=%u pixels=%u", channels, pixels);
  }
};

__device__ inline unsigned shared_address(const void* p) { return unsigned(__cvta_generic_to_shared(p)); }
__device__ inline void fence_async() { asm volatile("fence.proxy.async;" ::: "memory"); }
__device__ inline void commit_and_wait() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}
__device__ inline void init_barrier(unsigned barrier, unsigned count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(count) : "memory");
  fence_async();
}
__device__ inline void expect_bytes(unsigned barrier, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}
__device__ inline bool has_ended(unsigned barrier, unsigned parity = 0) {
  unsigned ended;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(ended)
               : "r"(barrier), "r"(parity)
               : "memory");
  return ended;
}
/// Long enough for any copy to end.
__device__ inline void linger() {
  for (const long long start = clock64(); clock64() - start < 300000;) {
  }
}
