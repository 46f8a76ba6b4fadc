// __activemask() names only the lanes that are in the same trip of a loop.
#include <cstdio>
__global__ void k(int* o) {
  for (int j = 0; j < (threadIdx.x * 5 + 3) % 7 + o[7]; j++) {
    unsigned m = __activemask();
    if (threadIdx.x == __ffs(m) - 1) atomicAdd(o + j, __popc(m));
  }
}
int main() {
  int* o;
  cudaMallocManaged(&o, 32);
  cudaMemset(o, 0, 32);
  k<<<1, 32>>>(o);
  cudaDeviceSynchronize();
  printf("%d %d %d %d %d %d\n", o[0], o[1], o[2], o[3], o[4], o[5]);
}
