// expect: deadlock
// flags: -arch=sm_90 -lcuda
// An mbarrier waits for the bytes of two tiles, and gets one.
#include "hopper.h"

KERNEL(read_tile) {
  __shared__ __align__(1024) half tile[kTile];
  __shared__ uint64_t full;
  init(&full, 1);
  if (threadIdx.x == 0) {
    expect(&full, (CURED ? 1 : 2) * kTileBytes);
    load(tile, map, 0, &full);
  }
  wait(&full, 0);  // BUG: expect_tx names 8192 bytes more
  out[threadIdx.x] = tile[threadIdx.x];
}

int main() {
  const Tensor tensor;
  read_tile<<<1, 64>>>(tensor.map, tensor.out);
  return !tensor.gave(1);
}
