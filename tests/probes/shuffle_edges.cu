// Shuffles with odd widths, lanes and types; votes, matches and warp reductions at their edges.
#include <climits>
#include <cstdio>
#include <cuda_fp16.h>
__device__ unsigned long long results[32];
__device__ volatile int in[] = {1, 2, 3, 8, 12, 32, 33, 64, -1, 0};
__device__ __noinline__ void report(const char* name, unsigned long long value) {
  results[threadIdx.x] = value; __syncwarp();
  if (threadIdx.x == 0) { printf("%s:", name); for (int i = 0; i < 32; ++i) if (i == 0 || results[i] != results[i - 1]) printf(" %llx", results[i]); else printf(" ="); printf("\n"); }
  __syncwarp();
}
#define SHOW(...) report(#__VA_ARGS__, (__VA_ARGS__));
__global__ void probe() {
  const int t = threadIdx.x, one = in[0], three = in[2], eight = in[3], twelve = in[4], minus = in[8], zero = in[9]; int same;
  SHOW(__shfl_sync(~0u, t, t + 1)) SHOW(__shfl_sync(~0u, t, t - 1)) SHOW(__shfl_sync(~0u, t, minus, eight)) SHOW(__shfl_sync(~0u, t, 100, 4)) SHOW(__shfl_sync(~0u, t, 5, one)) SHOW(__shfl_sync(~0u, t, t * 7, 16))
  SHOW(__shfl_up_sync(~0u, t, zero)) SHOW(__shfl_up_sync(~0u, t, in[5])) SHOW(__shfl_up_sync(~0u, t, in[6])) SHOW(__shfl_up_sync(~0u, t, minus)) SHOW(__shfl_up_sync(~0u, t, three, eight)) SHOW(__shfl_up_sync(~0u, t, t / 2))
  SHOW(__shfl_down_sync(~0u, t, 32)) SHOW(__shfl_down_sync(~0u, t, 33)) SHOW(__shfl_down_sync(~0u, t, minus)) SHOW(__shfl_down_sync(~0u, t, twelve, eight)) SHOW(__shfl_down_sync(~0u, t, t % 3, 4))
  SHOW(__shfl_xor_sync(~0u, t, eight, eight)) SHOW(__shfl_xor_sync(~0u, t, 17, 4)) SHOW(__shfl_xor_sync(~0u, t, minus)) SHOW(__shfl_xor_sync(~0u, t, 32))
  SHOW(__shfl_sync(~0u, t, 1, three)) SHOW(__shfl_sync(~0u, t, 5, twelve)) SHOW(__shfl_down_sync(~0u, t, 1, twelve)) SHOW(__shfl_up_sync(~0u, t, 2, 24)) SHOW(__shfl_sync(~0u, t, 1, in[7])) SHOW(__shfl_down_sync(~0u, t, 1, 256)) SHOW(__shfl_xor_sync(~0u, t, 1, zero))
  SHOW(__shfl_xor_sync(~0u, (signed char)(t * 9), 1) & 0xfff) SHOW(__shfl_down_sync(~0u, (long long)t << 31, 16)) SHOW(__double2hiint(__shfl_up_sync(~0u, t * 0.5, 30))) SHOW(__shfl_xor_sync(~0u, t % 3 == 0, 1))
  SHOW(__half_as_ushort(__shfl_xor_sync(~0u, __half((float)t), 31))) SHOW(__float_as_uint(__shfl_sync(~0u, __uint_as_float(0x7f800001 + t), 3)))
  SHOW(__shfl_sync(t < 16 ? 0xffff : 0xffff0000, t, t ^ 1)) SHOW(__ballot_sync(t & 1 ? 0xaaaaaaaa : 0x55555555, t < 20)) SHOW(__ballot_sync(~0u, t & 6)) SHOW(__any_sync(~0u, t << 8)) SHOW(__all_sync(~0u, minus)) SHOW(__uni_sync(~0u, t + 1))
  SHOW(__match_any_sync(~0u, t & 1 ? -0.f : 0.f)) SHOW(__match_any_sync(~0u, __int_as_float(0x7fc00000 + t / 16))) SHOW(__match_any_sync(~0u, (long long)(t / 8) << 32)) SHOW(__match_all_sync(~0u, t / 31, &same) + 2ull * same) SHOW(__match_all_sync(0xffu << (t & 24), t / 8, &same) + 2ull * same)
  SHOW((unsigned)__reduce_add_sync(~0u, INT_MAX - t)) SHOW((unsigned)__reduce_min_sync(~0u, t - 5)) SHOW(__reduce_min_sync(~0u, t - 5u)) SHOW(__reduce_xor_sync(0xfu << (t & 28), 1u << t)) SHOW(__reduce_and_sync(1u << t, t))
}
int main() { probe<<<1, 32>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
