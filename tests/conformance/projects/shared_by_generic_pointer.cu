// Inline PTX that names shared memory by an ordinary pointer, without converting it. Its low bits are the offset.
#include <cstdio>

__global__ void reverse(const int* in, int* out) {
  __shared__ alignas(16) int tile[64];
  for (int at = threadIdx.x; at < 64; at += blockDim.x)
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"l"(tile + at), "l"(in + at));
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  int wide, narrow;
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(wide) : "l"(&tile[63 - threadIdx.x]));
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(narrow) : "r"((unsigned)(size_t)&tile[threadIdx.x]));
  out[threadIdx.x] = 100 * wide + narrow;
}

int main() {
  int* data;
  cudaMallocManaged(&data, 80 * sizeof(int));
  for (int at = 0; at < 64; ++at) data[at] = at;
  reverse<<<1, 16>>>(data, data + 64);
  printf("%d:", cudaDeviceSynchronize());
  for (int at = 64; at < 80; ++at) printf(" %d", data[at]);
  printf("\n");
}
