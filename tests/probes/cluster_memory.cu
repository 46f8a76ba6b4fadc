// Addresses of other blocks' shared memory, and what ends a kernel that uses them or the cluster's barrier.
#include <cooperative_groups.h>

#include <cstdint>

#include "api_cases.h"
namespace cg = cooperative_groups;

__device__ unsigned out[16];
extern __shared__ unsigned words[];

__device__ unsigned own() { return __cvta_generic_to_shared(words); }
__device__ unsigned map(unsigned address, unsigned rank) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  return address;
}
__device__ unsigned load_far(unsigned address) {
  asm volatile("ld.shared::cluster.u32 %0, [%0];" : "+r"(address)::"memory");
  return address;
}
__device__ unsigned load_near(unsigned address) {
  asm volatile("ld.shared.u32 %0, [%0];" : "+r"(address)::"memory");
  return address;
}
__device__ void linger() {
  for (int round = 0; round < 100; ++round) __nanosleep(10000);
}

// Each block's first word is 100 plus its rank. The last block runs the case.
template <class Case>
__global__ void in_cluster(Case run, unsigned zero, bool others_stay) {
  const cg::cluster_group cluster = cg::this_cluster();
  words[threadIdx.x] = 100 + cluster.block_rank();
  cluster.sync();
  if (threadIdx.x == 0 && cluster.block_rank() == cluster.num_blocks() - 1) {
    if (!others_stay) linger();
    run(zero);
  }
  if (others_stay) cluster.sync();
}

template <class... Arguments>
void launch(unsigned blocks, unsigned threads, int shown, void (*kernel)(Arguments...), Arguments... arguments) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t config{dim3(blocks ? blocks : 1), dim3(threads), 1024, 0, &attribute, blocks != 0};
  cudaLaunchKernelEx(&config, kernel, arguments...);
  unsigned got[16] = {};
  printf("%s", cudaGetErrorName(cudaMemcpyFromSymbol(got, out, sizeof got)));
  for (int index = 0; index < shown; ++index) printf(" %#x", got[index]);
  puts("");
}

#define CASE(name, blocks, others_stay, shown, ...)                  \
  struct name {                                                      \
    __device__ void operator()(unsigned zero) const { __VA_ARGS__; } \
    static void run() { launch(blocks, 32, shown, in_cluster<name>, name{}, 0u, others_stay); } \
  };

__device__ void show_addresses(unsigned zero) {
  const char* const far = (char*)__cluster_map_shared_rank(words, zero);
  unsigned long long wide = own() + 8;
  asm("mapa.shared::cluster.u64 %0, %0, %1;" : "+l"(wide) : "r"(zero + 1));
  out[0] = own(), out[1] = map(own(), zero), out[2] = map(map(own() + 4, zero + 1), zero + 2), out[3] = wide;
  out[4] = (char*)words - far, out[5] = __cvta_generic_to_shared(far);
  out[6] = __isShared(far), out[7] = __isClusterShared(far), out[8] = __isGlobal(far), out[9] = __isCtaShared(words);
  out[10] = __cluster_query_shared_rank(far), out[11] = __cluster_query_shared_rank(words);
  asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(out[12]) : "r"(map(own(), zero + 1)));
  asm("mov.u32 %0, %%aggr_smem_size;" : "=r"(out[13]));
  out[14] = __isClusterShared(out + zero), out[15] = map(own(), zero + 300);
}

CASE(addresses, 4, true, 16, show_addresses(zero))
CASE(addresses_with_no_cluster, 0, true, 16, show_addresses(zero))
CASE(a_read, 4, true, 1, out[0] = load_far(map(own(), zero + 1)))
CASE(a_rank_put_in_by_hand, 4, true, 1, out[0] = load_far((own() & 0xffffff) | (zero + 2) << 24))
CASE(a_far_read_of_its_own, 4, true, 1, out[0] = load_far(own() + zero))
CASE(a_near_read_of_another_block, 4, true, 1, out[0] = load_near(map(own(), zero + 1)))
CASE(a_near_read_with_no_rank, 4, true, 1, out[0] = load_near(own() & (0xffffff + zero)))
CASE(a_far_address_made_generic, 4, true, 1, out[0] = *(volatile unsigned*)__cvta_shared_to_generic(map(own(), zero + 1)))
CASE(a_read_of_rank_4_of_4, 4, true, 1, out[0] = load_far(map(own(), zero + 4)))
CASE(a_read_of_rank_17, 4, true, 1, out[0] = load_far(map(own(), zero + 17)))
CASE(a_read_of_rank_100, 4, true, 1, out[0] = load_far(map(own(), zero + 100)))
CASE(a_read_of_rank_200, 4, true, 1, out[0] = load_far(map(own(), zero + 200)))
CASE(a_read_of_rank_minus_1, 4, true, 1, out[0] = *(volatile unsigned*)__cluster_map_shared_rank(words, zero - 1))
CASE(a_write_to_rank_4_of_4, 4, true, 0, *(volatile unsigned*)__cluster_map_shared_rank(words, zero + 4) = 1)
CASE(a_read_of_rank_0_with_no_cluster, 0, true, 1, out[0] = load_far(map(own(), zero)))
CASE(a_read_of_rank_1_with_no_cluster, 0, true, 1, out[0] = load_far(map(own(), zero + 1)))
CASE(a_generic_read_of_rank_1_with_no_cluster, 0, true, 1, out[0] = *(volatile unsigned*)__cluster_map_shared_rank(words, zero + 1))
CASE(a_read_of_rank_1_of_1, 1, true, 1, out[0] = load_far(map(own(), zero + 1)))
CASE(a_read_past_the_end, 4, true, 0, out[0] = load_far(map(own() + 1024, zero)))
CASE(a_read_far_past_the_end, 4, true, 0, out[0] = load_far(map(own() + 100000, zero)))
CASE(a_write_past_the_end, 4, true, 0, ((volatile unsigned*)__cluster_map_shared_rank(words, zero))[256] = 1)
CASE(a_misaligned_read, 4, true, 0, out[0] = load_far(map(own() + 2 + zero, zero)))
CASE(a_read_of_a_block_that_has_exited, 4, false, 1, out[0] = load_far(map(own(), zero)))
CASE(a_write_to_a_block_that_has_exited, 4, false, 0, *(volatile unsigned*)__cluster_map_shared_rank(words, zero) = 1)
CASE(an_atomic_on_a_block_that_has_exited, 4, false, 0, atomicAdd((unsigned*)__cluster_map_shared_rank(words, zero), 1))
CASE(an_arrival_at_a_block_that_has_exited, 4, false, 0,
     asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(map(own(), zero)) : "memory"))
CASE(an_arrival_at_rank_4_of_4, 4, true, 0,
     asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(map(own(), zero + 4)) : "memory"))
CASE(a_subnormal_sum, 4, true, 2, float* const far = (float*)__cluster_map_shared_rank(words, zero);
     atomicAdd(far, __uint_as_float(3 + zero)); out[0] = *(volatile unsigned*)far;
     asm volatile("red.shared::cluster.add.f32 [%0], %1;" ::"r"(map(own(), zero + 1)), "f"(__uint_as_float(3 + zero)) : "memory");
     out[1] = load_far(map(own(), zero + 1)))

__device__ void arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
__device__ void wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

__global__ void barriers(int which) {
  const unsigned rank = __clusterRelativeBlockRank();
  if (which == 0 && rank == 0) return;
  if (which == 1 && threadIdx.x >= 40) return;
  if (which == 2 && rank == 0) return arrive();
  if (which == 3 && threadIdx.x % 2) {
    arrive();
    wait();
  } else if (which == 4) {
    arrive();
    __syncthreads();
    wait();
  } else {
    arrive(), wait();
  }
  arrive(), wait();
  atomicAdd(out, 1);
}
template <int kWhich, int kBlocks = 4>
void meet() { launch(kBlocks, 96, 1, barriers, kWhich); }

#define RUN(name) run_section(#name, name::run)

int main() {
  RUN(addresses), RUN(addresses_with_no_cluster), RUN(a_read), RUN(a_rank_put_in_by_hand), RUN(a_far_read_of_its_own);
  RUN(a_near_read_of_another_block), RUN(a_near_read_with_no_rank), RUN(a_far_address_made_generic);
  RUN(a_read_of_rank_4_of_4), RUN(a_read_of_rank_17), RUN(a_read_of_rank_100), RUN(a_read_of_rank_200);
  RUN(a_read_of_rank_minus_1), RUN(a_write_to_rank_4_of_4);
  RUN(a_read_of_rank_0_with_no_cluster), RUN(a_read_of_rank_1_with_no_cluster);
  RUN(a_generic_read_of_rank_1_with_no_cluster), RUN(a_read_of_rank_1_of_1);
  RUN(a_read_past_the_end), RUN(a_read_far_past_the_end), RUN(a_write_past_the_end), RUN(a_misaligned_read);
  RUN(a_read_of_a_block_that_has_exited), RUN(a_write_to_a_block_that_has_exited);
  RUN(an_atomic_on_a_block_that_has_exited), RUN(an_arrival_at_a_block_that_has_exited), RUN(an_arrival_at_rank_4_of_4);
  RUN(a_subnormal_sum);
  run_section("a block exits before the barrier", meet<0>);
  run_section("some threads exit before it", meet<1>);
  run_section("a block arrives and exits", meet<2>);
  run_section("a warp's lanes come apart", meet<3>);
  run_section("the block's barrier in between", meet<4>);
  run_section("no cluster", meet<5, 0>);
}
