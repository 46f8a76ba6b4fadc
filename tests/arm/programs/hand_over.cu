// Each block waits for the one before it to publish a status and a value, in 16 bytes, and adds to the value.
#include <cstdio>

constexpr int kBlocks = 64;
__device__ ulonglong2 tiles[kBlocks];

__global__ void chain() {
  unsigned long long is_ready = blockIdx.x == 0, sum = 0;
  while (!is_ready) {
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(is_ready), "=l"(sum) : "l"(tiles + blockIdx.x - 1));
  }
  sum += blockIdx.x;
  __syncwarp();
  if (threadIdx.x != 0) return;
  asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(tiles + blockIdx.x), "l"(1ULL), "l"(sum));
  if (blockIdx.x == kBlocks - 1) printf("%llu\n", sum);
}

int main() {
  chain<<<kBlocks, 32>>>();
  return cudaDeviceSynchronize();
}
