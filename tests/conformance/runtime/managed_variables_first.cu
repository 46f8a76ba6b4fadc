// __managed__ variables are managed memory from the start, in a program that never launches a kernel.
#include <cstdio>

__device__ __managed__ float reals[2] = {3, 4};
__managed__ float2 pairs[2];

int main() {
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, reals);
  printf("type %d\n", attributes.type);
  printf("fill %d\n", cudaMemset(pairs, 0, sizeof pairs));
  printf("copy %d\n", cudaMemcpy2D(pairs, sizeof *pairs, reals, 4, 4, 2, cudaMemcpyDeviceToDevice));
  cudaDeviceSynchronize();
  printf("%g %g %g %g\n", pairs[0].x, pairs[0].y, pairs[1].x, pairs[1].y);
}
