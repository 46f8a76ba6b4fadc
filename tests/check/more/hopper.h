// Hopper's instructions, as programs wrap them.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>
#include <vector>

/// A tile is 64 by 64 halves.
constexpr int kSide = 64, kTile = kSide * kSide, kTileBytes = 2 * kTile;

__device__ inline unsigned shared(const void* p) { return unsigned(__cvta_generic_to_shared(p)); }
__device__ inline void fence_proxy() { asm volatile("fence.proxy.async;" ::: "memory"); }
__device__ inline void init(uint64_t* barrier, int count) {
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(barrier)), "r"(count) : "memory");
  fence_proxy();
  __syncthreads();
}
__device__ inline void arrive(uint64_t* barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(barrier)) : "memory");
}
__device__ inline void expect(uint64_t* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(barrier)), "r"(bytes) : "memory");
}
__device__ inline void wait(uint64_t* barrier, int parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::"r"(shared(barrier)),
      "r"(parity)
      : "memory");
}
__device__ inline void load(void* tile, const CUtensorMap& map, int row, uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, %2}], [%3];" ::"r"(
          shared(tile)),
      "l"(&map), "r"(row), "r"(shared(barrier))
      : "memory");
}
__device__ inline void store(const CUtensorMap& map, int row, const void* tile) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {0, %2}], [%0];" ::"r"(shared(tile)),
               "l"(&map), "r"(row)
               : "memory");
  asm volatile("cp.async.bulk.commit_group;");
}
template <int kRemaining>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kRemaining) : "memory");
}

__device__ inline uint64_t describe(const half* tile) {
  return (shared(tile) >> 4 & 0x3fff) | 64ULL << 32 | 1ULL << 62;
}
__device__ inline void fence_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
/// The tile's first 16 columns, times those of its first 8 rows.
__device__ inline void multiply(float& a, float& b, float& c, float& d, const half* tile) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"
               : "+f"(a), "+f"(b), "+f"(c), "+f"(d)
               : "l"(describe(tile))
               : "memory");
}
#define MULTIPLY(sums, tile) multiply(sums[0], sums[1], sums[2], sums[3], tile)
__device__ inline void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int kRemaining>
__device__ void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kRemaining) : "memory");
}

/// Tiles of ones, one below the other, and room for a result.
struct Tensor {
  explicit Tensor(int tiles = 4, int described_tiles = 4) {
    const std::vector<half> ones(tiles * kTile, __float2half(1));
    cudaMalloc(&data, tiles * kTileBytes);
    cudaMemcpy(data, ones.data(), tiles * kTileBytes, cudaMemcpyHostToDevice);
    cudaMalloc(&out, 4096);
    const cuuint64_t sizes[] = {kSide, cuuint64_t(described_tiles) * kSide}, stride = 2 * kSide;
    const cuuint32_t box[] = {kSide, kSide}, steps[] = {1, 1};
    cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, data, sizes, &stride, box, steps, {},
                           CU_TENSOR_MAP_SWIZZLE_128B, {}, {});
  }
  ~Tensor() { cudaFree(data), cudaFree(out); }

  /// Whether the first thread's result is that.
  bool gave(float wanted) const {
    float found = 0;
    cudaMemcpy(&found, out, sizeof found, cudaMemcpyDeviceToHost);
    return found == wanted;
  }

  CUtensorMap map;
  half* data;
  float* out;
};

#define KERNEL(name) __global__ void name(const __grid_constant__ CUtensorMap map, float* out)
