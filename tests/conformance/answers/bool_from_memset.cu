// Bools that cudaMemset has filled with 0xff are true. C++ leaves that undefined, but programs lean on it.
#include <cstdio>
__global__ void k(const bool* b, int* o) {
  o[0] = b[0] ? 1 : 0;
  o[1] = !b[1];
}
int main() {
  bool* b;
  int* o;
  cudaMalloc(&b, 2);
  cudaMemset(b, 0xff, 2);
  cudaMallocManaged(&o, 8);
  k<<<1, 1>>>(b, o);
  cudaDeviceSynchronize();
  printf("%d %d\n", o[0], o[1]);
}
