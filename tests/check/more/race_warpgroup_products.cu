// expect: race
// flags: -arch=sm_90a -lcuda
// Each kernel has one mistake with wgmma. In the first two, a fifth warp feeds the warpgroup.
#include "hopper.h"

KERNEL(release_before_wait) {
  __shared__ __align__(1024) half tile[kTile];
  __shared__ uint64_t full, empty;
  init(&full, 1), init(&empty, 1);
  for (int trip = 0; trip < 3 && threadIdx.x == 128; ++trip) {
    wait(&empty, trip % 2 ^ 1);
    expect(&full, kTileBytes);
    load(tile, map, trip * kSide, &full);  // BUG: wait before the tile is released
  }
  if (threadIdx.x >= 128) return;
  float sums[4] = {};
  for (int trip = 0; trip < 3; ++trip) {
    wait(&full, trip % 2);
    fence_products();
    MULTIPLY(sums, tile);
    commit_products();
    wait_for_products<CURED ? 0 : 1>();
    if (threadIdx.x == 0) arrive(&empty);
  }
  wait_for_products<0>();
  out[threadIdx.x] = sums[0];
}

KERNEL(product_before_landing) {
  __shared__ __align__(1024) half tile[kTile];
  __shared__ uint64_t full;
  init(&full, 1);
  if (threadIdx.x == 128) expect(&full, kTileBytes), load(tile, map, 0, &full);
  if (threadIdx.x >= 128) return;
  float sums[4] = {};
  if (CURED) wait(&full, 0);
  fence_products();
  MULTIPLY(sums, tile);  // BUG: wait on the copy's mbarrier
  commit_products();
  wait_for_products<0>();
}

__device__ void fill(half* tile) {
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 1;
  fence_proxy();
  __syncthreads();
}

KERNEL(sums_stored_early) {
  __shared__ __align__(1024) half tile[kTile];
  fill(tile);
  float sums[4] = {};
  fence_products();
  MULTIPLY(sums, tile);
  if (CURED) commit_products();
  wait_for_products<0>();
  out[threadIdx.x] = sums[0];  // BUG: call wgmma.commit_group
}

KERNEL(sums_scaled_early) {
  __shared__ __align__(1024) half tile[kTile];
  fill(tile);
  float first[4] = {}, second[4] = {};
  fence_products();
  MULTIPLY(first, tile), commit_products();
  MULTIPLY(second, tile), commit_products();
  wait_for_products<1>();
  first[0] *= 2;
  if (CURED) wait_for_products<0>();
  second[0] *= 2;  // BUG: a count that lets this group end
  wait_for_products<0>();
  out[threadIdx.x] = first[0] + second[0];
}

KERNEL(scalars_used_early) {
  __shared__ __align__(1024) half tile[kTile];
  fill(tile);
  float a = 0, b = 0, c = 0, d = 0;
  for (int trip = 0; trip < 3; ++trip) {
    fence_products();
    multiply(a, b, c, d, tile);
    commit_products();
    wait_for_products<1>();
  }
  if (CURED) wait_for_products<0>();
  out[threadIdx.x] = a + d;  // BUG: wgmma.wait_group
}

KERNEL(no_fence) {
  __shared__ __align__(1024) half tile[kTile];
  fill(tile);
  float sums[4] = {};
  if (CURED) fence_products();
  MULTIPLY(sums, tile);  // BUG: put wgmma.fence before the first
  commit_products();
  wait_for_products<0>();
}

KERNEL(no_fence_after_scaling) {
  __shared__ __align__(1024) half tile[kTile];
  fill(tile);
  float sums[4] = {};
  fence_products();
  for (int trip = 0; trip < 2; ++trip) {
    MULTIPLY(sums, tile);
    commit_products();
    wait_for_products<0>();
    sums[0] *= 0.5F;  // BUG: again after each change
    if (CURED) fence_products();
  }
  out[threadIdx.x] = sums[0];
}

KERNEL(no_proxy_fence) {
  __shared__ __align__(1024) half tile[kTile];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 1;  // BUG: put fence.proxy.async after the writes
  if (CURED) fence_proxy();
  __syncthreads();
  float sums[4] = {};
  fence_products();
  MULTIPLY(sums, tile);
  commit_products();
  wait_for_products<0>();
}

KERNEL(descriptor_past_tile) {
  __shared__ __align__(1024) half tile[kTile];
  fill(tile);
  float sums[4] = {};
  fence_products();
  MULTIPLY(sums, tile + (CURED ? 16 : 16 * kSide));  // ALSO out-of-bounds: the descriptor's start
  commit_products();
  wait_for_products<0>();
}

int main() {
  const Tensor tensor;
  for (const auto kernel : {sums_stored_early, sums_scaled_early, scalars_used_early, no_fence, no_fence_after_scaling,
                            no_proxy_fence, descriptor_past_tile})
    kernel<<<1, 128>>>(tensor.map, tensor.out);
  for (const auto kernel : {product_before_landing, release_before_wait}) kernel<<<1, 160>>>(tensor.map, tensor.out);
  return !tensor.gave(48);
}
