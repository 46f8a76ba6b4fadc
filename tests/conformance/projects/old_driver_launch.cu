// flags: -lcuda
// The launch of CUDA 2, which keeps its shape and arguments in the function.
#include <cuda.h>
#include <cstdio>

__global__ void mark(int* out) { atomicAdd(out, 1); }

int main() {
  int* out;
  cudaMallocManaged(&out, 4);
  *out = 0;
  CUfunction function;
  cudaGetFuncBySymbol(&function, (const void*)mark);
  cuFuncSetBlockShape(function, 8, 2, 1);
  cuParamSetv(function, 0, &out, sizeof out);
  cuParamSetSize(function, sizeof out);
  cuLaunchGridAsync(function, 3, 1, nullptr);
  cudaDeviceSynchronize();
  printf("%d\n", *out);
}
