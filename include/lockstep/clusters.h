// Where a block is in its cluster, the cluster's barrier, and its other blocks' shared memory.
#pragma once

#define __LOCKSTEP_REGISTER(name)                   \
  __extension__({                                   \
    unsigned __value;                               \
    asm("mov.u32 %0, %%" name ";" : "=r"(__value)); \
    __value;                                        \
  })
#define __LOCKSTEP_REGISTERS(name) \
  dim3(__LOCKSTEP_REGISTER(name ".x"), __LOCKSTEP_REGISTER(name ".y"), __LOCKSTEP_REGISTER(name ".z"))

__LOCKSTEP_DEVICE dim3 __clusterDim() { return __LOCKSTEP_REGISTERS("cluster_nctaid"); }
__LOCKSTEP_DEVICE dim3 __clusterRelativeBlockIdx() { return __LOCKSTEP_REGISTERS("cluster_ctaid"); }
__LOCKSTEP_DEVICE dim3 __clusterGridDimInClusters() { return __LOCKSTEP_REGISTERS("nclusterid"); }
__LOCKSTEP_DEVICE dim3 __clusterIdx() { return __LOCKSTEP_REGISTERS("clusterid"); }
__LOCKSTEP_DEVICE unsigned __clusterRelativeBlockRank() { return __LOCKSTEP_REGISTER("cluster_ctarank"); }
__LOCKSTEP_DEVICE unsigned __clusterSizeInBlocks() { return __LOCKSTEP_REGISTER("cluster_nctarank"); }

#undef __LOCKSTEP_REGISTERS
#undef __LOCKSTEP_REGISTER

__LOCKSTEP_DEVICE unsigned __clusterDimIsSpecified() {
  unsigned __result;
  asm("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }" : "=r"(__result));
  return __result;
}

__LOCKSTEP_DEVICE void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
__LOCKSTEP_DEVICE void __cluster_barrier_arrive_relaxed() {
  asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
}
__LOCKSTEP_DEVICE void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }
__LOCKSTEP_DEVICE void __threadfence_cluster() { asm volatile("fence.sc.cluster;" ::: "memory"); }

__LOCKSTEP_DEVICE unsigned __isCtaShared(const void* __p) { return __isShared(__p); }

__LOCKSTEP_DEVICE unsigned __isClusterShared(const void* __p) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.shared::cluster p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__result) : "l"(__p));
  return __result;
}

__LOCKSTEP_DEVICE void* __cluster_map_shared_rank(const void* __p, unsigned __rank) {
  void* __result;
  asm("mapa.u64 %0, %1, %2;" : "=l"(__result) : "l"(__p), "r"(__rank));
  return __result;
}

__LOCKSTEP_DEVICE unsigned __cluster_query_shared_rank(const void* __p) {
  unsigned __result;
  asm("getctarank.u64 %0, %1;" : "=r"(__result) : "l"(__p));
  return __result;
}
