// wgmma, dense and sparse, in each type and with operands in each kind of layout. It needs sm_90a.
#include "harness.h"

// Where the units of an operand lie. All of shared memory holds elements, so any layout has some.
enum Layout {
  Packed,     // Core matrices one after another.
  Swizzled,   // Any mode, with its atoms aligned, and a start that has moved along k.
  Unaligned,  // Any multiples of 16 bytes.
  Offset,     // Likewise, and with a base offset.
};

__device__ u64 descriptor(const u32* start, Layout layout, u32 seed) {
  for (int round = 0; round < 2; ++round) seed = (seed ^ seed >> 15) * 0x846ca68bu + 1;
  const u32 address = u32(__cvta_generic_to_shared(start)) / 16, mode = seed >> 30, atom = mode ? 128 >> mode : 8;
  u64 first = 0, leading = 8, stride = 32, base = 0;
  if (layout == Swizzled) first = (seed >> 8 & 3) * 2 % (atom / 8), leading = atom * (1 + (seed >> 12 & 1)), stride = atom * (1 + (seed >> 14 & 1));
  if (layout >= Unaligned) first = seed >> 8 & 63, leading = seed >> 14 & 63, stride = seed >> 20 & 63;
  if (layout == Offset) base = seed >> 26 & 7;
  return (address + first) | leading << 16 | stride << 32 | base << 49 | u64(layout == Packed ? 0 : mode) << 62;
}

// How many words each thread brings to shared memory, for that many groups of 8 rows or columns.
constexpr int words_for(Layout layout, int groups) { return layout == Packed ? groups : 4 * std::max(groups, 8) + 4; }

template <int as, int bs>
struct Operands {
  __device__ Operands(const u32* in, Counts counts, Layout layout) {
    __shared__ __align__(1024) u32 a_tile[128 * as], b_tile[128 * bs];
    in += (blockIdx.x * 128 + threadIdx.x) * counts.inputs();
    for (int at = 0; at < counts.a; ++at) a_tile[128 * at + threadIdx.x] = in[at];
    for (int at = 0; at < counts.b; ++at) b_tile[128 * at + threadIdx.x] = in[counts.a + at];
    for (int at = 0; at < 4; ++at) registers[at] = in[at];
    a = descriptor(a_tile, layout, 2 * blockIdx.x), b = descriptor(b_tile, layout, 2 * blockIdx.x + 1);
    sums = in + counts.a + counts.b;
    metadata = in[counts.inputs() - 1];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
  }
  u64 a, b;
  u32 registers[4], metadata;
  const u32* sums;
};

// The sums are registers of the statement's own, so that their number can vary.
#define EACH2(F, G, x) F(x##0) G F(x##1)
#define EACH4(F, G, x) EACH2(F, G, x##0) G EACH2(F, G, x##1)
#define EACH8(F, G, x) EACH4(F, G, x##0) G EACH4(F, G, x##1)
#define EACH12(F, G, x) EACH8(F, G, x##0) G EACH4(F, G, x##1)
#define EACH16(F, G, x) EACH8(F, G, x##0) G EACH8(F, G, x##1)
#define EACH32(F, G, x) EACH16(F, G, x##0) G EACH16(F, G, x##1)
#define EACH128(F, G, x) EACH32(F, G, x##0) G EACH32(F, G, x##1) G EACH32(F, G, x##2) G EACH32(F, G, x##3)
#define NAME(x) #x
#define LOAD(x) "ld.u32 " #x ", [at]; add.u64 at, at, 4;"
#define STORE(x) "st.u32 [at], " #x "; add.u64 at, at, 4;"
#define SHARED "%0"
#define REGISTERS "{%2,%3,%4,%5}"
#define DEFINE(...) DEFINE_AT(__COUNTER__, __VA_ARGS__)
#define DEFINE_AT(...) DEFINE_NUMBERED(__VA_ARGS__)
// Every fourth block drops its C.
#define DEFINE_NUMBERED(number, kind, n, k, suffix, sum, left, right, count, source, tail, name, layout, million)      \
  constexpr Counts counts##number = {words_for(layout, 8), words_for(layout, n / 8), count};                           \
  extern "C" __global__ void variant##number(const u32* in, u32* out, Counts counts) {                                 \
    const Operands<counts##number.a, counts##number.b> o(in, counts, layout);                                          \
    asm volatile("{ .reg .pred keeps; .reg .u64 at; .reg .b32 " EACH##count(NAME, ",", d) ";\n"                         \
                 "setp.ne.u32 keeps, %7, 3; mov.u64 at, %8;" EACH##count(LOAD, "\n", d) "wgmma.fence.sync.aligned;\n"  \
                 "wgmma.mma_async" kind ".sync.aligned.m64n" #n "k" #k "." #sum "." #left "." #right suffix            \
                 " {" EACH##count(NAME, ",", d) "}, " source ", %1, " tail ";\n"                                        \
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n"                                 \
                 "mov.u64 at, %9;" EACH##count(STORE, "\n", d) "}"                                                     \
                 ::"l"(o.a), "l"(o.b), "r"(o.registers[0]), "r"(o.registers[1]), "r"(o.registers[2]),                  \
                   "r"(o.registers[3]), "r"(o.metadata), "r"(blockIdx.x % 4), "l"(o.sums),                             \
                   "l"(out + (blockIdx.x * 128 + threadIdx.x) * count) : "memory");                                    \
  }                                                                                                                    \
  static int enrolled##number = enrol({"wgmma" kind ".n" #n "." #sum "." #left "." #right suffix ":" name,             \
                                       variant##number, 128, left, right, sum, counts##number, million});
// After the types come how many registers the sums have, where A is, and the scales and transpositions.
#define DENSE(n, k, suffix, sum, a, b, count, source, scales, layout, million) \
  DEFINE("", n, k, suffix, sum, a, b, count, source, "keeps" scales, #source scales ":" #layout, layout, million)
#define SPARSE(n, k, suffix, sum, a, b, count, source, selector, scales, layout, million)  \
  DEFINE(".sp", n, k, suffix, sum, a, b, count, source, "%6, " #selector ", keeps" scales, \
         #source scales ":" #selector ":" #layout, layout, million)

DENSE(16, 16, "", f32, f16, f16, 8, SHARED, ",1,1,0,0", Packed, true)
DENSE(16, 16, "", f16, f16, f16, 4, REGISTERS, ",-1,1,0", Packed, true)
DENSE(16, 16, "", f32, bf16, bf16, 8, REGISTERS, ",1,-1,0", Packed, true)
DENSE(16, 8, "", f32, tf32, tf32, 8, REGISTERS, ",-1,-1", Packed, true)
DENSE(16, 32, "", f32, e4m3, e4m3, 8, REGISTERS, ",1,1", Packed, true)
DENSE(16, 32, "", f32, e5m2, e5m2, 8, REGISTERS, ",1,-1", Packed, true)
DENSE(16, 32, "", f16, e5m2, e4m3, 4, REGISTERS, ",1,1", Packed, true)
DENSE(16, 32, ".satfinite", s32, s8, u8, 8, REGISTERS, "", Packed, true)
DENSE(8, 32, "", s32, u8, s8, 4, SHARED, "", Swizzled, false)
DENSE(24, 256, ".and.popc", s32, b1, b1, 12, SHARED, "", Swizzled, false)
DENSE(256, 16, "", f32, bf16, bf16, 128, SHARED, ",1,1,0,1", Packed, false)

DENSE(24, 8, "", f32, tf32, tf32, 12, SHARED, ",1,1", Swizzled, false)
DENSE(128, 16, "", f16, f16, f16, 32, REGISTERS, ",1,1,1", Packed, false)
DENSE(64, 16, "", f32, f16, f16, 32, SHARED, ",-1,1,1,1", Swizzled, false)
DENSE(32, 16, "", f32, f16, f16, 16, SHARED, ",1,1,1,0", Unaligned, false)
DENSE(32, 16, "", f32, f16, f16, 16, SHARED, ",1,1,0,1", Offset, false)

SPARSE(16, 32, "", f32, f16, f16, 8, REGISTERS, 1, ",1,1,0", Packed, true)
SPARSE(16, 32, "", f32, bf16, bf16, 8, SHARED, 0, ",1,1,1,1", Swizzled, false)
SPARSE(8, 32, "", f16, f16, f16, 2, SHARED, 0, ",-1,1,0,0", Swizzled, false)
SPARSE(16, 16, "", f32, tf32, tf32, 8, REGISTERS, 1, ",1,1", Packed, false)
SPARSE(16, 64, "", f32, e4m3, e5m2, 8, REGISTERS, 0, ",1,1", Packed, true)
SPARSE(16, 64, ".satfinite", s32, s8, s8, 8, SHARED, 0, "", Packed, false)
