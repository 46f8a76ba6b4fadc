// The whole tree of each scan and reduction of cooperative groups, shown by an operator that neither commutes nor associates.
#include <cstdio>
#include <initializer_list>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__device__ unsigned results[256];
__device__ __noinline__ void report(const char* name, unsigned value) {
  results[threadIdx.x] = value; __syncthreads();
  if (threadIdx.x == 0) { unsigned h = 0; for (int i = 0; i < 256; ++i) h = h * 31 + results[i]; printf("%s:", name); for (int i : {0, 1, 2, 3, 4, 5, 31, 32, 33, 64, 65, 96, 255}) printf(" %x", results[i]); printf(", hash %08x\n", h); }
  __syncthreads();
}
#define SHOW(...) report(#__VA_ARGS__, (__VA_ARGS__));
struct Mix { __device__ unsigned operator()(unsigned a, unsigned b) const { return (a * 3 ^ a >> 7) + b * 16; } };
#define ALL(g) SHOW(cg::reduce(g, v, Mix())) SHOW(cg::inclusive_scan(g, v, Mix())) SHOW(cg::exclusive_scan(g, v, Mix()))
__global__ void probe() {
  auto block = cg::this_thread_block(); auto warp = cg::tiled_partition<32>(block); auto four = cg::tiled_partition<4>(block);
  auto t64 = cg::tiled_partition<64>(block); auto t128 = cg::tiled_partition<128>(block); auto t256 = cg::tiled_partition<256>(block);
  const unsigned t = threadIdx.x, v = t + 1;
  auto thirds = cg::binary_partition(warp, t % 3 == 0); auto whole = cg::labeled_partition(warp, 1); auto first = cg::binary_partition(warp, t % 32 < 5); auto all = cg::binary_partition(warp, true); auto none = cg::binary_partition(warp, false);
  ALL(four) ALL(warp) ALL(t64) ALL(t128) ALL(t256) ALL(thirds) ALL(whole) ALL(first)
  const float n = t % 4 == 1 ? __int_as_float(0x7fc00000) : t % 4 == 2 ? -0.f : 0.f;
  SHOW(__float_as_uint(cg::reduce(four, n, cg::less<float>()))) SHOW(__float_as_uint(cg::reduce(four, n, cg::greater<float>()))) SHOW(__float_as_uint(cg::inclusive_scan(four, n, cg::less<float>())))
  SHOW(all.meta_group_rank()) SHOW(all.meta_group_size()) SHOW(none.meta_group_rank()) SHOW(none.meta_group_size()) SHOW(thirds.meta_group_rank()) SHOW(whole.meta_group_size())
  SHOW(cg::tiled_partition(thirds, 32).meta_group_rank()) SHOW(cg::tiled_partition(thirds, 4).meta_group_rank()) SHOW(cg::tiled_partition(thirds, 4).meta_group_size()) SHOW(cg::tiled_partition(thirds, 16).meta_group_size()) SHOW(cg::tiled_partition(first, 8).meta_group_rank()) SHOW(cg::tiled_partition(whole, 32).meta_group_size()) SHOW(cg::tiled_partition(cg::tiled_partition(whole, 8), 8).meta_group_rank())
  SHOW(cg::this_thread().meta_group_size()) SHOW(cg::tiled_partition<1>(block).meta_group_rank()) SHOW(cg::tiled_partition<32>(t64).meta_group_rank()) SHOW(cg::tiled_partition<64>(t128).meta_group_size())
  SHOW(whole.shfl_up(t, 33)) SHOW(whole.shfl_down(t, 33)) SHOW(thirds.shfl_up(t, 3)) SHOW(first.shfl_down(t, 4)) SHOW(four.shfl_down(t, 33)) SHOW(t64.shfl(t, 37)) SHOW(warp.shfl_xor(t, 33))
}
int main() { probe<<<1, 256>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
