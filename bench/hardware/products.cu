// What the matrix products that instructions.cu leaves out cost, in cycles. It needs sm_90a.
//   NAME.interval  of a warp's scheduler, for each 1024 multiply-adds that the shape stands for
//   NAME.latency   from a lone product to its result
#include "measure.h"

constexpr int kSchedulers = 4;

template <class Product, int chains>
__global__ void __launch_bounds__(1024) multiply_tiles(int trips, uint32_t operand, uint32_t metadata) {
  uint32_t sums[chains][4] = {};
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    // A lone chain's operands vary, or the assembler would widen them only once.
#pragma unroll
    for (int step = 0; step < 16; ++step)
      Product::apply(sums[step % chains], chains == 1 ? operand + step : operand, metadata);
  }
  unsigned all = 0;
  for (int c = 0; c < chains; ++c) all += sums[c][0] + sums[c][1] + sums[c][2] + sums[c][3];
  watch.stop(all);
}

#define PRODUCT(Name, opcode, b, tail)                                                            \
  struct Name {                                                                                   \
    __device__ static void apply(uint32_t (&d)[4], uint32_t operand, uint32_t metadata) {         \
      asm volatile(opcode " {%0, %1, %2, %3}, {%4, %4, %4, %4}, " b ", {%0, %1, %2, %3}" tail ";" \
                   : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                               \
                   : "r"(operand), "r"(metadata));                                                \
    }                                                                                             \
  }
PRODUCT(SmallFloats, "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32", "{%4, %4}", "");
PRODUCT(Nibbles, "mma.sync.aligned.m16n8k64.row.col.s32.s4.s4.s32", "{%4, %4}", "");
PRODUCT(Bits, "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc", "{%4, %4}", "");
PRODUCT(Sparse, "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32", "{%4, %4, %4, %4}",
        ", %5, 0");

/// With no multiply-adds it gives only the latency.
template <class Product>
void measure_product(const std::string& name, int multiply_adds = 0) {
  constexpr uint32_t kMetadata = 0x44444444;
  report(name + ".latency",
         cycles_per_trip([](int trips) { multiply_tiles<Product, 1><<<1, 32>>>(trips, 0, kMetadata); }) / 16);
  if (multiply_adds == 0) return;
  report(name + ".interval",
         cycles_per_trip([](int trips) { multiply_tiles<Product, 4><<<1, 1024>>>(trips, 0, kMetadata); }) / 16 /
             (32 / kSchedulers) * 1024 / multiply_adds);
}

/// Each trip waits for its products.
template <class Product, int products>
__global__ void __launch_bounds__(512) multiply_in_groups(int trips, uint32_t operand) {
  __shared__ __align__(1024) uint32_t tiles[8192];
  for (int at = threadIdx.x; at < 8192; at += blockDim.x) tiles[at] = operand;
  asm volatile("fence.proxy.async;" ::: "memory");
  // Swizzled by 128 bytes.
  const uint64_t descriptor = __cvta_generic_to_shared(tiles) / 16 | uint64_t{64} << 32 | uint64_t{1} << 62;
  uint32_t sums[64] = {};
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int step = 0; step < products; ++step) Product::apply(sums, descriptor, operand);
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  }
  unsigned all = 0;
  for (const uint32_t sum : sums) all += sum;
  watch.stop(all);
}

#define FOUR(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define TEN(x) "%" #x "0,%" #x "1,%" #x "2,%" #x "3,%" #x "4,%" #x "5,%" #x "6,%" #x "7,%" #x "8,%" #x "9,"
#define WIDE " {" TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) "%60,%61,%62,%63}, "
#define NARROW " {%0,%1,%2,%3}, "
#define GROUP_PRODUCT(Name, text)                                                            \
  struct Name {                                                                              \
    __device__ static void apply(uint32_t (&d)[64], uint64_t descriptor, uint32_t operand) { \
      asm volatile("wgmma.mma_async." text ";"                                               \
                   : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)                       \
                   : "l"(descriptor), "r"(operand), "r"(operand | 0x44444444));              \
    }                                                                                        \
  }
GROUP_PRODUCT(GroupHalves, "sync.aligned.m64n128k16.f32.f16.f16" WIDE "%64, %64, 1, 1, 1, 0, 0");
GROUP_PRODUCT(GroupTf32, "sync.aligned.m64n128k8.f32.tf32.tf32" WIDE "%64, %64, 1, 1, 1");
GROUP_PRODUCT(GroupSmallFloats, "sync.aligned.m64n128k32.f32.e4m3.e4m3" WIDE "%64, %64, 1, 1, 1");
GROUP_PRODUCT(GroupBytes, "sync.aligned.m64n128k32.s32.s8.s8" WIDE "%64, %64, 1");
GROUP_PRODUCT(GroupBits, "sync.aligned.m64n128k256.s32.b1.b1.and.popc" WIDE "%64, %64, 1");
GROUP_PRODUCT(GroupSparse, "sp.sync.aligned.m64n128k32.f32.f16.f16" WIDE "%64, %64, %66, 0, 1, 1, 1, 0, 0");
GROUP_PRODUCT(NarrowShared, "sync.aligned.m64n8k16.f32.f16.f16" NARROW "%64, %64, 1, 1, 1, 0, 0");
GROUP_PRODUCT(NarrowRegisters, "sync.aligned.m64n8k16.f32.f16.f16" NARROW "{%65,%65,%65,%65}, %64, 1, 1, 1, 0");

/// From one to the next, with four warpgroups at work.
template <class Product>
double group_interval() {
  return cycles_per_trip([](int trips) { multiply_in_groups<Product, 16><<<1, 512>>>(trips, 0); }) / 16 / 4;
}

template <class Product>
double group_latency() {
  return cycles_per_trip([](int trips) { multiply_in_groups<Product, 1><<<1, 128>>>(trips, 0); });
}

int main() {
  // Hopper makes these two of other products.
  measure_product<SmallFloats>("tensor_fp8");
  measure_product<Nibbles>("tensor_nibble");
  measure_product<Bits>("tensor_bit", 16 * 8 * 256);
  measure_product<Sparse>("tensor_sparse_half", 16 * 8 * 32);
  // A warp's share of these has 2 * k times 1024 multiply-adds.
  report("group_half.interval", group_interval<GroupHalves>() / 32);
  report("group_half.latency", group_latency<GroupHalves>());
  report("group_tf32.interval", group_interval<GroupTf32>() / 16);
  report("group_fp8.interval", group_interval<GroupSmallFloats>() / 64);
  report("group_byte.interval", group_interval<GroupBytes>() / 64);
  report("group_bit.interval", group_interval<GroupBits>() / 512);
  report("group_sparse_half.interval", group_interval<GroupSparse>() / 64);
  // Whole products of 8 columns, which take as long as to fetch A.
  report("group_narrow_shared.cycles", group_interval<NarrowShared>());
  report("group_narrow_shared.latency", group_latency<NarrowShared>());
  report("group_narrow_registers.cycles", group_interval<NarrowRegisters>());
}
