#include <omp.h>

#include <cstdio>

__device__ int count;
__global__ void add() { atomicAdd(&count, 1); }

int main() {
#pragma omp parallel num_threads(3)
  add<<<1, 1>>>();
  int total;
  cudaMemcpyFromSymbol(&total, count, sizeof total);
  printf("%d\n", total);
}
