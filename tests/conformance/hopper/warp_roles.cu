// flags: -arch=sm_90a
// Warps with different roles, which meet at numbered barriers and at barriers in shared memory.
#include "common.h"

__device__ void sync(int id, int threads) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory"); }
__device__ void arrive(int id, int threads) { asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory"); }
__device__ bool elect() {
  unsigned elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
  return elected;
}

// One warp fills two slots in turn, and three empty them.
__global__ void double_buffer(unsigned* out, int rounds) {
  __shared__ unsigned slots[2][32];
  const unsigned t = threadIdx.x;
  unsigned hash = t;
  for (int round = 0; round < rounds; ++round) {
    const int s = round % 2;
    if (t < 32) {
      if (round >= 2) sync(3 + s, 128);
      slots[s][t] = mix(blockIdx.x ^ round << 8 ^ t << 16);
      arrive(1 + s, 128);
    } else {
      sync(1 + s, 128);
      hash = mix(hash ^ slots[s][t * 7 % 32]);
      if (round + 2 < rounds) arrive(3 + s, 128);
    }
  }
  __syncthreads();
  out[blockIdx.x * 128 + t] = hash;
}

// Two groups take turns at one table, and vote among themselves. A third leaves at once.
__global__ void ping_pong(unsigned* out, int rounds) {
  __shared__ unsigned table[64];
  const unsigned group = threadIdx.x / 64, t = threadIdx.x % 64;
  if (group == 2) return;
  if (group == 1) table[t] = blockIdx.x + t, arrive(1, 128);
  unsigned hash = 0;
  for (int round = 0; round < rounds; ++round) {
    sync(1 + group, 128);
    const unsigned value = table[63 - t];
    unsigned odd;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; bar.red.popc.u32 %0, %1, 64, p; }"
                 : "=r"(odd) : "r"(3 + group), "r"(value % 2) : "memory");
    table[t] = hash = mix(value + odd + group);
    if (group == 0 || round + 1 < rounds) arrive(2 - group, 128);
  }
  out[blockIdx.x * 128 + threadIdx.x] = hash;
}

// One lane of the producer's warpgroup feeds a ring, for one tile after another.
__global__ void __launch_bounds__(256, 1) elected_producer(unsigned* out, int tiles, int steps) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ uint64_t full[3], empty[3];
  __shared__ unsigned ring[3];
  if (threadIdx.x < 3) barrier_init(&full[threadIdx.x], 1), barrier_init(&empty[threadIdx.x], 128);
  __syncthreads();
  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    if (threadIdx.x >= 32) return;
    const bool leads = elect();
    for (int tile = 0; tile < tiles; ++tile) {
      if (!leads) continue;
      for (int count = tile * steps; count < (tile + 1) * steps; ++count) {
        barrier_wait(&empty[count % 3], (count / 3 + 1) % 2);
        ring[count % 3] = mix(count + blockIdx.x);
        barrier_arrive(&full[count % 3]);
      }
    }
    if (leads) barrier_wait(&empty[tiles * steps % 3], (tiles * steps / 3 + 1) % 2);
  } else {
    unsigned hash = threadIdx.x;
    for (int count = 0; count < tiles * steps; ++count) {
      barrier_wait(&full[count % 3], count / 3 % 2);
      hash = mix(hash ^ ring[count % 3]);
      barrier_arrive(&empty[count % 3]);
      if (count % steps == 0) sync(1, 128);
    }
    out[blockIdx.x * 128 + threadIdx.x - 128] = hash;
  }
#endif
}

int main() {
  unsigned* out = device_zeros<unsigned>(5 * 128);
  double_buffer<<<5, 128>>>(out, 9);
  show("double buffer", out, 5 * 128);
  ping_pong<<<5, 192>>>(out, 6);
  show("ping-pong", out, 5 * 128);
  elected_producer<<<5, 256>>>(out, 4, 5);
  show("elected producer", out, 5 * 128);
}
