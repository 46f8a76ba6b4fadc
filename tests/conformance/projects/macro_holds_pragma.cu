// A macro whose body is `#pragma unroll`.
#include <cstdio>

#define FLATTEN #pragma unroll

__global__ void total(int* out) {
  int sum = 0;
  FLATTEN
  for (int i = 1; i <= 4; i++) sum += i;
  *out = sum;
}

int main() {
  int* out;
  cudaMallocManaged(&out, 4);
  total<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%d\n", *out);
}
