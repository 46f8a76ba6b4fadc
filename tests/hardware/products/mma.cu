// mma.sync, dense and sparse, in each shape and type.
#include "harness.h"

template <class Word, int as, int bs, int sums>
struct Registers {
  __device__ Registers(const u32* in, Counts counts) {
    in += (blockIdx.x * 32 + threadIdx.x) * counts.inputs();
    read(a, as, in), read(b, bs, in + counts.a), read(d, sums, in + counts.a + counts.b);
    metadata = in[counts.inputs() - 1];
  }
  __device__ static void read(Word* to, int count, const u32* from) {
    for (int at = 0; at < count; ++at) to[at] = sizeof(Word) == 4 ? from[at] : from[2 * at] | u64(from[2 * at + 1]) << 32;
  }
  __device__ void write(u32* out) const {
    constexpr int words = sizeof(Word) / 4;
    for (int at = 0; at < sums * words; ++at)
      out[(blockIdx.x * 32 + threadIdx.x) * sums * words + at] = u32(u64(d[at / words]) >> at % words * 32);
  }
  Word a[8] = {}, b[4] = {}, d[8] = {};
  u32 metadata;
};

#define D2 "{%0,%1}"
#define D4 "{%0,%1,%2,%3}"
#define D8 "{%0,%1,%2,%3,%4,%5,%6,%7}"
#define A1 "{%8}"
#define A2 "{%8,%9}"
#define A4 "{%8,%9,%10,%11}"
#define A8 "{%8,%9,%10,%11,%12,%13,%14,%15}"
#define B1 "{%16}"
#define B2 "{%16,%17}"
#define B4 "{%16,%17,%18,%19}"
#define FOUR(letter, x, i) letter(x[i]), letter(x[i + 1]), letter(x[i + 2]), letter(x[i + 3])
#define DEFINE(...) DEFINE_AT(__COUNTER__, __VA_ARGS__)
#define DEFINE_AT(...) DEFINE_NUMBERED(__VA_ARGS__)
#define DEFINE_NUMBERED(n, Word, letter, name, opcode, tail, sum, left, right, as, bs, sums, million)  \
  extern "C" __global__ void variant##n(const u32* in, u32* out, Counts counts) {                      \
    Registers<Word, as, bs, sums> r(in, counts);                                                       \
    asm volatile(opcode " " D##sums ", " A##as ", " B##bs ", " D##sums tail ";"                        \
                 : FOUR("+" letter, r.d, 0), FOUR("+" letter, r.d, 4)                                  \
                 : FOUR(letter, r.a, 0), FOUR(letter, r.a, 4), FOUR(letter, r.b, 0), "r"(r.metadata)); \
    r.write(out);                                                                                      \
  }                                                                                                    \
  static int enrolled##n = enrol({name, variant##n, 32, left, right, sum,                              \
                                  {as * sizeof(Word) / 4, bs * sizeof(Word) / 4, sums * sizeof(Word) / 4}, million});
#define TYPES(sum, a, b) "." #sum "." #a "." #b "." #sum
// After the types come how many registers A, B and the sums have, and whether the variant is also run at length.
#define DENSE(shape, sum, a, b, ...)                                                                          \
  DEFINE(u32, "r", shape TYPES(sum, a, b), "mma.sync.aligned.row.col." shape TYPES(sum, a, b), "", sum, a, b, __VA_ARGS__)
#define BITS(shape, operation, ...)                                                                                \
  DEFINE(u32, "r", shape "." operation, "mma.sync.aligned.row.col." shape ".s32.b1.b1.s32." operation ".popc", "", \
         s32, b1, b1, __VA_ARGS__)
#define DOUBLE(shape, ...)                                                                                           \
  DEFINE(u64, "l", shape ".f64", "mma.sync.aligned.row.col." shape TYPES(f64, f64, f64), "", f64, f64, f64, __VA_ARGS__)
#define SPARSE(shape, selector, sum, a, b, ...)                                                                  \
  DEFINE(u32, "r", "sp." shape TYPES(sum, a, b) ":" #selector,                                                   \
         "mma.sp::ordered_metadata.sync.aligned.row.col." shape TYPES(sum, a, b), ", %20, " #selector, sum, a, b, \
         __VA_ARGS__)
#define UNORDERED(shape, sum, a, b, ...)                                                                           \
  DEFINE(u32, "r", "sp.unordered." shape TYPES(sum, a, b), "mma.sp.sync.aligned.row.col." shape TYPES(sum, a, b), \
         ", %20, 0", sum, a, b, __VA_ARGS__)
// Each of four groups of eight lanes makes its own product.
#define QUAD_PAIRS(layouts, sum, sums)                                                                              \
  DEFINE(u32, "r", "m8n8k4." layouts "." #sum, "mma.sync.aligned.m8n8k4." layouts TYPES(sum, f16, f16), "", sum, f16, \
         f16, 2, 2, sums, false)

DENSE("m16n8k16", f32, f16, f16, 4, 2, 4, true)
DENSE("m16n8k16", f16, f16, f16, 4, 2, 2, true)
DENSE("m16n8k8", f32, f16, f16, 2, 1, 4, false)
DENSE("m16n8k8", f16, f16, f16, 2, 1, 2, false)
DENSE("m16n8k16", f32, bf16, bf16, 4, 2, 4, true)
DENSE("m16n8k8", f32, bf16, bf16, 2, 1, 4, false)
DENSE("m16n8k8", f32, tf32, tf32, 4, 2, 4, true)
DENSE("m16n8k4", f32, tf32, tf32, 2, 1, 4, false)
DENSE("m16n8k32", f32, e4m3, e4m3, 4, 2, 4, true)
DENSE("m16n8k32", f32, e5m2, e5m2, 4, 2, 4, true)
DENSE("m16n8k32", f16, e4m3, e5m2, 4, 2, 2, true)
DENSE("m16n8k16", f32, e5m2, e4m3, 2, 1, 4, false)
DENSE("m16n8k16", f16, e4m3, e4m3, 2, 1, 2, false)

DOUBLE("m8n8k4", 1, 1, 2, false)
DOUBLE("m8n8k4.rz", 1, 1, 2, false)
DOUBLE("m16n8k4.rm", 2, 1, 4, false)
DOUBLE("m16n8k8.rp", 4, 2, 4, false)
DOUBLE("m16n8k16", 8, 4, 4, true)

DENSE("m8n8k16", s32, u8, s8, 1, 1, 2, false)
DENSE("m16n8k16.satfinite", s32, s8, u8, 2, 1, 4, false)
DENSE("m16n8k32", s32, u8, u8, 4, 2, 4, true)
DENSE("m16n8k32.satfinite", s32, s8, s8, 4, 2, 4, true)
DENSE("m8n8k32.satfinite", s32, s4, u4, 1, 1, 2, false)
DENSE("m16n8k32.satfinite", s32, u4, s4, 2, 1, 4, false)
DENSE("m16n8k64", s32, u4, u4, 4, 2, 4, true)
DENSE("m16n8k64.satfinite", s32, s4, s4, 4, 2, 4, true)
BITS("m8n8k128", "xor", 1, 1, 2, false)
BITS("m16n8k128", "and", 2, 1, 4, false)
BITS("m16n8k256", "xor", 4, 2, 4, true)

SPARSE("m16n8k16", 2, f32, f16, f16, 2, 2, 4, false)
SPARSE("m16n8k16", 1, f16, f16, f16, 2, 2, 2, false)
SPARSE("m16n8k32", 1, f32, f16, f16, 4, 4, 4, true)
SPARSE("m16n8k32", 0, f32, bf16, bf16, 4, 4, 4, false)
SPARSE("m16n8k8", 3, f32, tf32, tf32, 2, 2, 4, false)
SPARSE("m16n8k16", 1, f32, tf32, tf32, 4, 4, 4, false)
SPARSE("m16n8k64", 0, f32, e4m3, e5m2, 4, 4, 4, false)
SPARSE("m16n8k32", 1, s32, s8, u8, 2, 2, 4, false)
SPARSE("m16n8k64.satfinite", 0, s32, s8, s8, 4, 4, 4, false)
SPARSE("m16n8k64", 1, s32, u4, s4, 2, 2, 4, false)
SPARSE("m16n8k128.satfinite", 0, s32, s4, s4, 4, 4, 4, false)
UNORDERED("m16n8k32", f16, f16, f16, 4, 4, 2, false)
UNORDERED("m16n8k64", s32, u8, s8, 4, 4, 4, false)

QUAD_PAIRS("row.col", f32, 8)
QUAD_PAIRS("col.row", f16, 4)
