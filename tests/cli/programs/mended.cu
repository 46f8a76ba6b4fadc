// What nvcc takes and clang does not, until `lockstep nvcc` has rewritten it.
#include "expect.h"

struct Counter {
  int count;
  __device__ Counter() : count(99) {}
};

template <class T>
__global__ void exchange() {
  static __shared__ T first, rest[2][2];
  __device__ __shared__ int plain;
#pragma unroll
  if (threadIdx.x == 0) first.count = rest[1][1].count = plain = 5;
  __syncthreads();
  EXPECT(first.count + rest[1][1].count + plain == 15 && sizeof rest == 4 * sizeof(T));
}

int main() {
  exchange<Counter><<<2, 64>>>();
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}
