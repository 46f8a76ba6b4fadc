// Blocks of a cluster hand each other data: by stores and atomics, by barriers in shared memory, and by st.async.
#include <cooperative_groups.h>

#include "common.h"
namespace cg = cooperative_groups;

__device__ unsigned map(const void* p, unsigned rank) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(p)), "r"(rank));
  return address;
}

#define READ(name) asm("mov.u32 %0, %%" name ";" : "=r"(value)); hash = mix(hash ^ value)
#define READ_ALL(name) READ(name ".x"); READ(name ".y"); READ(name ".z")

__global__ void __cluster_dims__(2, 1, 3) registers(unsigned* out) {
  unsigned value, hash = 0;
  READ_ALL("clusterid"); READ_ALL("nclusterid"); READ_ALL("cluster_ctaid"); READ_ALL("cluster_nctaid");
  READ("cluster_ctarank"); READ("cluster_nctarank");
  const cg::grid_group grid = cg::this_grid();
  const cg::cluster_group cluster = cg::this_cluster();
  for (const dim3 each : {grid.dim_clusters(), grid.cluster_index(), cluster.dim_blocks(), cluster.dim_threads(),
                          cluster.thread_index(), __clusterGridDimInClusters(), __clusterIdx(), __clusterRelativeBlockIdx()})
    hash = mix(hash ^ each.x ^ each.y << 8 ^ each.z << 16);
  hash = mix(hash ^ grid.num_clusters() ^ grid.cluster_rank() << 8 ^ cluster.num_threads() << 16);
  out[grid.thread_rank()] = mix(hash ^ cluster.thread_rank());
}

__device__ void meet(const cg::thread_group& group) { group.sync(); }

// Rows go round the ring of blocks, with work between arriving and waiting.
__global__ void __cluster_dims__(4, 1, 1) ring(uint4* out, int rounds) {
  __shared__ uint4 rows[2][72];
  const cg::cluster_group cluster = cg::this_cluster();
  const unsigned t = threadIdx.x, next = (cluster.block_rank() + 1) % 4;
  uint4 value = {blockIdx.x, t, 1, 2};
  meet(cluster);
  for (int round = 0; round < rounds; ++round) {
    cluster.map_shared_rank(rows[round % 2], next)[71 - t] = value;
    auto token = cluster.barrier_arrive();
    const unsigned salt = mix(value.x + round);
    cluster.barrier_wait(std::move(token));
    value = rows[round % 2][t];
    value = {value.y ^ salt, value.z, value.w + 1, value.x};
  }
  out[blockIdx.x * 72 + t] = value;
}

// A pointer to one block's memory means the same in the others.
__global__ void __cluster_dims__(3, 1, 1) atomics(unsigned* out) {
  __shared__ struct { unsigned largest, ticket; unsigned long long sum; float real; } all;
  __shared__ decltype(all)* last;
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0) all = {};
  cluster.sync();
  if (cluster.block_rank() == 2 && threadIdx.x < 3) *cluster.map_shared_rank(&last, threadIdx.x) = &all;
  cluster.sync();
  const unsigned own = mix(blockIdx.x * 64 + threadIdx.x);
  atomicMax(&last->largest, own), atomicAdd(&last->sum, own), atomicAdd(&last->real, own % 8);
  for (unsigned seen = 0, found; (found = atomicCAS(&last->ticket, seen, seen + 2)) != seen;) seen = found;
  cluster.sync();
  if (threadIdx.x == 0) out[blockIdx.x] = all.largest ^ all.ticket ^ all.sum >> 8 ^ unsigned(all.real);
}

// Each block streams to the next through one slot, which the reader gives back by a remote arrival.
__global__ void __cluster_dims__(2, 1, 1) stream(unsigned* out, int rounds) {
  __shared__ uint64_t full, empty;
  __shared__ __align__(16) unsigned slot[64][4], total;
  const unsigned t = threadIdx.x, other = __clusterRelativeBlockRank() ^ 1;
  if (t == 0) {
    barrier_init(&full, 1), barrier_init(&empty, 64), total = 0;
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  __syncthreads();
  __cluster_barrier_arrive(), __cluster_barrier_wait();
  unsigned hash = blockIdx.x;
  for (int round = 0; round < rounds; ++round) {
    if (t == 0) barrier_expect(&full, 64 * 20);
    asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%1, %2, %3, %4}, [%5];"
                 ::"r"(map(slot[t], other)), "r"(hash), "r"(t), "r"(round), "r"(other), "r"(map(&full, other)) : "memory");
    asm volatile("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %1, [%2];"
                 ::"r"(map(&total, other)), "r"(t + round), "r"(map(&full, other)) : "memory");
    barrier_wait(&full, round % 2);
    for (const unsigned word : slot[63 - t]) hash = mix(hash ^ word ^ total);
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(map(&empty, other)) : "memory");
    barrier_wait(&empty, round % 2);
  }
  out[blockIdx.x * 64 + t] = hash;
}

int main() {
  unsigned* out = device_zeros<unsigned>(4096);
  registers<<<dim3(4, 2, 6), dim3(3, 5, 2)>>>(out);
  show("registers", out, 48 * 30);
  ring<<<12, 72>>>(reinterpret_cast<uint4*>(out), 7);
  show("ring", out, 12 * 72 * 4);
  atomics<<<9, 64>>>(out);
  show("atomics", out, 9);
  stream<<<6, 64>>>(out, 9);
  show("stream", out, 6 * 64);
}
