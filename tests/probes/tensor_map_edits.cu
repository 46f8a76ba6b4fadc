// flags: -std=c++20 -gencode=arch=compute_90a,code=sm_90a -lcuda
// Maps that a kernel changes or builds, maps in each kind of memory, and bulk reductions with no map.
#include <vector>

#include "tensor_maps.h"

#define REPLACE(field, type, operands, ...) \
  asm volatile("tensormap.replace.tile." field ".b1024." type " [%0], " operands ";" ::"l"(map), __VA_ARGS__ : "memory")
#define EDIT(field, operands) \
  if (number-- == 0) REPLACE(field, "b32", operands, "r"(unsigned(value)))
#define EDIT_WIDE(field, operands) \
  if (number-- == 0) REPLACE(field, "b64", operands, "l"(value))
#define EACH_AXIS(edit, field) edit(field, "0, %1"); edit(field, "1, %1"); edit(field, "2, %1"); edit(field, "3, %1")

constexpr int kEdits = 43;

__global__ void edit(CUtensorMap* maps, uint64_t value) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  CUtensorMap* const map = maps + blockIdx.x;
  int number = blockIdx.x;
  EDIT_WIDE("global_address", "%1");
  EDIT("rank", "%1");
  EACH_AXIS(EDIT, "box_dim"); EDIT("box_dim", "4, %1");
  EACH_AXIS(EDIT, "global_dim"); EDIT("global_dim", "4, %1");
  EACH_AXIS(EDIT_WIDE, "global_stride");
  EACH_AXIS(EDIT, "element_stride"); EDIT("element_stride", "4, %1");
  EDIT("elemtype", "0"); EDIT("elemtype", "1"); EDIT("elemtype", "2"); EDIT("elemtype", "3"); EDIT("elemtype", "4");
  EDIT("elemtype", "5"); EDIT("elemtype", "6"); EDIT("elemtype", "7"); EDIT("elemtype", "8"); EDIT("elemtype", "9");
  EDIT("elemtype", "10"); EDIT("elemtype", "11"); EDIT("elemtype", "12");
  EDIT("interleave_layout", "0"); EDIT("interleave_layout", "1"); EDIT("interleave_layout", "2");
  EDIT("swizzle_mode", "0"); EDIT("swizzle_mode", "1"); EDIT("swizzle_mode", "2"); EDIT("swizzle_mode", "3");
  EDIT("fill_mode", "0"); EDIT("fill_mode", "1");
#endif
}

void try_edits() {
  CUtensorMap *maps, found[kEdits];
  cudaMalloc(&maps, sizeof found);
  for (int start : {0, 0xff}) {
    for (uint64_t value : {0ULL, 1ULL, 3ULL, 8ULL, 0x100ULL, 0x123456789abcdef7ULL}) {
      cudaMemset(maps, start, sizeof found);
      edit<<<kEdits, 1>>>(maps, value);
      cudaMemcpy(found, maps, sizeof found, cudaMemcpyDefault);
      printf("edits of %02x to %llx: %08x\n", start, (unsigned long long)value, hash_of(found, sizeof found));
      for (int each = 0; verbose && each < kEdits; ++each) printf("%d:", each), dump(found + each, 128), printf("\n");
    }
  }
}

/// A tile of 8 words by 4.
__device__ void load(const CUtensorMap* map, unsigned* out) {
  __shared__ __align__(1024) unsigned tile[32];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) {
    init_barrier(shared_address(&full), 1);
    expect_bytes(shared_address(&full), sizeof tile);
    asm volatile("prefetch.tensormap [%0];" ::"l"(map));
    asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {60, 14}];" ::"l"(map));
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cta.global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1, {60, 14}], [%2], %3;"
        ::"r"(shared_address(tile)), "l"(map), "r"(shared_address(&full)), "l"(0x1000000000000000) : "memory");
  }
  __syncthreads();
  while (!has_ended(shared_address(&full))) {
  }
  out[threadIdx.x] = tile[threadIdx.x];
}

__device__ void acquire(const CUtensorMap* map) {
  asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map) : "memory");
}

struct Arguments {
  int before;
  CUtensorMap maps[2];
};
__constant__ CUtensorMap constant_map;
__global__ void from_argument(const __grid_constant__ Arguments arguments, int which, unsigned* out) { load(&arguments.maps[which], out); }
__global__ void from_constant(unsigned* out) { load(&constant_map, out); }
__global__ void from_global(const CUtensorMap* map, unsigned* out) { acquire(map), load(map, out); }

#define SET(field, operands) \
  asm volatile("tensormap.replace.tile." field " [%0], " operands ";" ::"r"(shared_address(&draft)), "l"(tensor) : "memory")

/// From nothing, as Triton does.
__global__ void build(CUtensorMap* map, unsigned* tensor, unsigned* out) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ __align__(128) CUtensorMap draft;
  reinterpret_cast<unsigned*>(&draft)[threadIdx.x] = 0;
  __syncwarp();
  if (threadIdx.x == 0) {
    SET("global_address.shared::cta.b1024.b64", "%1");
    SET("rank.shared::cta.b1024.b32", "1");
    SET("box_dim.shared::cta.b1024.b32", "0, 8");
    SET("box_dim.shared::cta.b1024.b32", "1, 4");
    SET("global_dim.shared::cta.b1024.b32", "0, 64");
    SET("global_dim.shared::cta.b1024.b32", "1, 16");
    SET("global_stride.shared::cta.b1024.b64", "0, 256");
    SET("element_stride.shared::cta.b1024.b32", "0, 1");
    SET("element_stride.shared::cta.b1024.b32", "1, 1");
    SET("elemtype.shared::cta.b1024.b32", "2");
  }
  __syncwarp();
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
               ::"l"(map), "r"(shared_address(&draft)) : "memory");
  acquire(map);
  load(map, out);
#endif
}

__global__ void narrow(CUtensorMap* map, unsigned* out) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  if (threadIdx.x == 0) {
    REPLACE("global_dim.global", "b32", "1, %1", "r"(15));
    asm volatile("fence.proxy.tensormap::generic.release.gpu;" ::: "memory");
    acquire(map);
  }
  load(map, out);
#endif
}

void show(const char* name, const unsigned* device, unsigned words = 32) {
  std::vector<unsigned> found(words);
  const cudaError_t error = cudaMemcpy(found.data(), device, 4 * words, cudaMemcpyDefault);
  printf("%s: %d %08x", name, error, hash_of(found.data(), 4 * words));
  if (verbose) dump(found.data(), 4 * words);
  printf("\n");
}

void try_places() {
  unsigned *tensor, *out;
  Arguments arguments;
  CUtensorMap* map;
  cudaMallocManaged(&tensor, 4096);
  cudaMalloc(&out, 128);
  cudaMalloc(&map, 128);
  for (int each = 0; each < 1024; ++each) tensor[each] = each + 1;
  Tensor{.address = uintptr_t(tensor)}.encode(&arguments.maps[1]);
  from_argument<<<1, 32>>>(arguments, 1, out), show("in a struct of arguments", out);
  cudaMemcpyToSymbol(constant_map, &arguments.maps[1], 128);
  from_constant<<<1, 32>>>(out), show("in constant memory", out);
  cudaMemcpy(map, &arguments.maps[1], 128, cudaMemcpyDefault);
  from_global<<<1, 32>>>(map, out), show("in global memory", out);
  narrow<<<1, 32>>>(map, out), show("changed in place", out);
  build<<<1, 32>>>(map, tensor, out), show("built by a kernel", out);
}

constexpr unsigned kWords = 512;

/// Zeros, subnormal numbers, infinities and NaNs of each format, among ordinary numbers.
__device__ unsigned special(unsigned index) {
  const unsigned bits = mix(index), masks[] = {0x807f807f, 0x80008000, 0x80000000, 0x80ff03ff, 7, ~0u, 0x83ff83ff, 0x83ff83ff};
  const unsigned added[] = {0, 0, 0, 0, 0x3c003c00, 0x3c003c00, 0x7ff07f80, 0x7f807c00};
  return (bits & masks[mix(bits) % 8]) | added[mix(bits) / 8 % 8];
}

#define REDUCTIONS(each)                                                                                               \
  each("add.u32") each("add.s32") each("add.u64") each("min.u32") each("min.s32") each("max.u32") each("max.s32")      \
  each("inc.u32") each("dec.u32") each("and.b32") each("or.b32") each("xor.b32")
#define GLOBAL_REDUCTIONS(each)                                                                                        \
  REDUCTIONS(each) each("min.u64") each("min.s64") each("max.u64") each("max.s64") each("and.b64") each("or.b64")      \
  each("xor.b64") each("add.f32") each("add.f64") each("add.noftz.f16") each("add.noftz.bf16") each("min.f16")         \
  each("max.f16") each("min.bf16") each("max.bf16")
#define TO_GLOBAL(name) \
  if (number-- == 0) asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." name " [%0], [%1], %2;" ::"l"(out), "r"(shared_address(from)), "n"(sizeof from) : "memory");
#define TO_SHARED(name) \
  if (number-- == 0) asm volatile("cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes." name " [%0], [%1], %2, [%3];" ::"r"(shared_address(to)), "r"(shared_address(from)), "n"(sizeof from), "r"(shared_address(&full)) : "memory");
#define NAME(name) name,

__global__ void __cluster_dims__(1) reduce(int number, bool in_shared, unsigned* out) {
  __shared__ __align__(16) unsigned from[kWords], to[kWords];
  __shared__ uint64_t full;
  for (unsigned each = 0; each < kWords; ++each) from[each] = special(each), out[each] = to[each] = special(each + kWords);
  init_barrier(shared_address(&full), 1);
  if (!in_shared) {
    GLOBAL_REDUCTIONS(TO_GLOBAL)
    return commit_and_wait();
  }
  expect_bytes(shared_address(&full), sizeof from);
  REDUCTIONS(TO_SHARED)
  while (!has_ended(shared_address(&full))) {
  }
  for (unsigned each = 0; each < kWords; ++each) out[each] = to[each];
}

int main(int argc, char**) {
  verbose = argc > 1;
  setvbuf(stdout, nullptr, _IOLBF, 0);
  try_edits();
  unsigned* out;
  cudaMalloc(&out, 4 * kWords);
  for (int number = 0; const char* name : {GLOBAL_REDUCTIONS(NAME)}) reduce<<<1, 1>>>(number++, false, out), show(name, out, kWords);
  try_places();
  printf("in shared memory\n");
  for (int number = 0; const char* name : {REDUCTIONS(NAME)}) reduce<<<1, 1>>>(number++, true, out), show(name, out, kWords);
}
