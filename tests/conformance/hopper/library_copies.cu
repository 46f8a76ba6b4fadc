// flags: -arch=sm_90a -lcuda
// Bulk and tensor copies by way of libcu++: a barrier that counts bytes, a multicast, and a copy between blocks.
#include <cooperative_groups.h>

#include <cuda/barrier>
#include <cuda/ptx>

#include "common.h"

namespace ptx = cuda::ptx;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr int kWords = 256, kBytes = 4 * kWords;

__global__ void add_one(unsigned* data) {
  __shared__ alignas(16) unsigned tile[kWords];
  __shared__ alignas(Barrier) char room[sizeof(Barrier)];
  Barrier& full = *reinterpret_cast<Barrier*>(room);
  if (threadIdx.x == 0) init(&full, blockDim.x);
  __syncthreads();
  unsigned* const own = data + blockIdx.x * kWords;
  if (threadIdx.x == 0) cuda::memcpy_async(tile, own, cuda::aligned_size_t<16>(kBytes), full);
  full.arrive_and_wait();
  ++tile[threadIdx.x];
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x != 0) return;
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, own, tile, kBytes);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

// Each block gets a tile from the first of its pair, a second one from its neighbour, and adds both to the tensor's end.
__global__ void __cluster_dims__(4) exchange(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(1024) unsigned tiles[2][kWords];
  __shared__ uint64_t full[2];
  const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
  const int rank = cluster.block_rank();
  for (uint64_t& each : full) {
    ptx::mbarrier_init(&each, 1);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cluster, ptx::space_shared, &each, kBytes);
  }
  cluster.sync();
  const int from[] = {0, 4 * rank};
  if (rank % 2 == 0)
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tiles[0], &map, from, &full[0], uint16_t(3 << rank));
  while (!ptx::mbarrier_try_wait_parity(&full[0], 0)) {
  }
  const int next = (rank + 1) % 4;
  ptx::cp_async_bulk(ptx::space_cluster, ptx::space_shared, cluster.map_shared_rank(tiles[1], next), tiles[0], kBytes,
                     cluster.map_shared_rank(&full[1], next));
  while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &full[1], 0)) {
  }
  const int to[] = {0, 32 + 8 * rank};
  for (const unsigned* tile : tiles) ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_add, &map, to, tile);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  cluster.sync();
}

int main() {
  unsigned* data = device_array<unsigned>(8 * kWords, [](unsigned i) { return mix(i); });
  add_one<<<8, kWords>>>(data);
  show("bulk", data, 8 * kWords);
  CUtensorMap map;
  const cuuint64_t sizes[] = {32, 64}, pitch = 128;
  const cuuint32_t box[] = {32, 8}, steps[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, data, sizes, &pitch, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                         CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  exchange<<<4, 1>>>(map);
  show("multicast", data + 4 * kWords, 4 * kWords);
  cudaFree(data);
}
