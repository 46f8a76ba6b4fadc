// expect: barrier
// flags: -arch=sm_90 -lcuda
// An mbarrier is told of elements, where it counts bytes.
#include "hopper.h"

KERNEL(read_tile) {
  __shared__ __align__(1024) half tile[kTile];
  __shared__ uint64_t full;
  init(&full, 1);
  if (threadIdx.x == 0) {
    expect(&full, CURED ? kTileBytes : kTile);  // BUG: expect_tx must name the bytes
    load(tile, map, 0, &full);
  }
  wait(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

int main() {
  const Tensor tensor;
  read_tile<<<1, 64>>>(tensor.map, tensor.out);
  return !tensor.gave(1);
}
