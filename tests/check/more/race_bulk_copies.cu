// expect: race
// flags: -arch=sm_90a -lcuda
// Each kernel has one mistake with its tensor copies.
#include "hopper.h"

KERNEL(barrier_in_place_of_wait) {
  __shared__ __align__(1024) half tile[kTile];
  __shared__ uint64_t full;
  init(&full, 1);
  if (threadIdx.x == 0) expect(&full, kTileBytes), load(tile, map, 0, &full);
  __syncthreads();
  if (CURED || threadIdx.x < 32) wait(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x];  // BUG: wait on the copy's mbarrier
}

KERNEL(refill_without_barrier) {
  __shared__ __align__(1024) half tile[kTile];
  __shared__ uint64_t full[2];
  init(&full[0], 1), init(&full[1], 1);
  float sum = 0;
  for (int trip = 0; trip < 2; ++trip) {
    if (threadIdx.x == 96) expect(&full[trip], kTileBytes), load(tile, map, trip * kSide, &full[trip]);  // BUG: refilled too early
    wait(&full[trip], 0);
    sum += float(tile[threadIdx.x]);
    if (CURED) __syncthreads();
  }
  out[threadIdx.x] = sum;
}

KERNEL(bytes_of_one_copy) {
  __shared__ __align__(1024) half a[kTile], b[kTile];
  __shared__ uint64_t full;
  init(&full, 1);
  if (threadIdx.x == 0) {
    expect(&full, (CURED ? 2 : 1) * kTileBytes);
    load(a, map, 0, &full);
    load(b, map, kSide, &full);  // BUG: expect_tx must name the bytes of all
  }
  __syncthreads();
  wait(&full, 0);
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

KERNEL(source_reused) {
  __shared__ __align__(1024) half tile[kTile];
  for (int trip = 0; trip < 2; ++trip) {
    for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 1 + (i == kTile - 1);  // BUG: cp.async.bulk.wait_group.read
    fence_proxy();
    __syncthreads();
    // A whole warp may start the same store.
    if (threadIdx.x < 32) store(map, trip * kSide, tile), wait_for_stores<CURED ? 0 : 1>();
    __syncthreads();
  }
}

KERNEL(only_one_knows_of_the_wait) {
  __shared__ __align__(1024) half tile[kTile];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 1;
  __syncthreads();
  if (threadIdx.x == 0) fence_proxy(), store(map, 0, tile), wait_for_stores<0>();
  if (CURED) __syncthreads();
  tile[threadIdx.x] = 2;  // BUG: put a barrier between that wait and the write
}

KERNEL(no_proxy_fence) {
  __shared__ __align__(1024) half tile[kTile];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 1;  // BUG: put fence.proxy.async after the writes
  if (CURED) fence_proxy();
  __syncthreads();
  if (threadIdx.x == 0) store(map, 0, tile), wait_for_stores<0>();
}

__device__ CUtensorMap changed;

KERNEL(stale_map) {
  __shared__ __align__(1024) half tile[kTile];
  __shared__ uint64_t full;
  init(&full, 1);
  if (threadIdx.x == 0) {
    changed = map;
    asm volatile("tensormap.replace.tile.global_dim.b1024.b32 [%0], 1, 8;" ::"l"(&changed) : "memory");
    asm volatile("fence.proxy.tensormap::generic.release.gpu;" ::: "memory");
    if (CURED) asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(&changed) : "memory");
    expect(&full, kTileBytes);
    load(tile, changed, 0, &full);  // BUG: tensormap::generic.acquire
  }
  wait(&full, 0);
}

#if CURED
KERNEL(map_by_value) {
#else
__global__ void map_by_value(const CUtensorMap map, float*) {
#endif
  __shared__ __align__(1024) half tile[kTile];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 1;
  fence_proxy();
  __syncthreads();
  if (threadIdx.x == 0) store(map, 0, tile), wait_for_stores<0>();  // ALSO invalid-pointer: __grid_constant__
}

__global__ void load_at(const __grid_constant__ CUtensorMap map, int offset, int row) {
  __shared__ __align__(1024) half tile[2 * kTile];
  __shared__ uint64_t full;
  init(&full, 1);
  if (threadIdx.x != 0) return;
  expect(&full, kTileBytes);
  if (row == 0) load(tile + offset, map, 0, &full);  // ALSO misaligned: __align__(128)
  if (row != 0) load(tile, map, row, &full);         // ALSO out-of-bounds: describes more than was allocated
  wait(&full, 0);
}

int main() {
  const Tensor tensor(CURED ? 4 : 3);
  barrier_in_place_of_wait<<<1, 128>>>(tensor.map, tensor.out);
  refill_without_barrier<<<1, 128>>>(tensor.map, tensor.out);
  for (const auto kernel : {source_reused, only_one_knows_of_the_wait, no_proxy_fence, stale_map, map_by_value})
    kernel<<<1, 128>>>(tensor.map, tensor.out);
  bytes_of_one_copy<<<1, 128>>>(tensor.map, tensor.out);
  load_at<<<1, 32>>>(tensor.map, CURED ? 64 : 8, 0);
  load_at<<<1, 32>>>(tensor.map, 0, 3 * kSide);
  return !tensor.gave(2);
}
