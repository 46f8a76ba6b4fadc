// A scan through a __restrict__ pointer, whose loads and stores must stay between their barriers.
#include <cstdio>
__device__ int scan(int* __restrict__ s, int v) {
  int t = threadIdx.x;
  s[t] = v;
  for (int d = 1; d < 64; d *= 2) {
    __syncthreads();
    int x = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += x;
  }
  return s[t];
}
__global__ void k(int* out) {
  __shared__ int s[64];
  out[threadIdx.x] = scan(s, 1);
}
int main() {
  int* o;
  cudaMallocManaged(&o, 256);
  k<<<1, 64>>>(o);
  cudaDeviceSynchronize();
  printf("%d %d %d %d ... %d\n", o[0], o[1], o[2], o[3], o[63]);
  cudaFree(o);
}
