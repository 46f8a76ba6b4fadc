// wmma in each shape and type, through mma.h and as PTX's own instructions.
#include <mma.h>

#include <type_traits>

#include "harness.h"

using namespace nvcuda::wmma;

// Each thread's words follow one another in the matrices.
struct Matrices {
  __device__ Matrices(const u32* in, Counts counts) {
    __shared__ __align__(32) u32 words[4][512];
    in += (blockIdx.x * 32 + threadIdx.x) * counts.inputs();
    const int sizes[] = {counts.a, counts.b, counts.sums};
    for (int matrix = 0; matrix < 3; ++matrix) {
      for (int at = 0; at < sizes[matrix]; ++at) words[matrix][threadIdx.x * sizes[matrix] + at] = *in++;
    }
    for (int at = threadIdx.x; at < 512; at += 32) words[3][at] = 0;
    a = words[0], b = words[1], c = words[2], d = words[3];
    __syncthreads();
  }
  __device__ void write(u32* out, Counts counts) const {
    __syncthreads();
    for (int at = threadIdx.x; at < 32 * counts.sums; at += 32) out[blockIdx.x * 32 * counts.sums + at] = d[at];
  }
  u32 *a, *b, *c, *d;
};

// A and C lie as `Layout` says, and B and D the other way, unless B is to be alike.
template <int m, int n, int k, class T, class C, class D, class Layout, bool is_b_alike>
__global__ void product(const u32* in, u32* out, Counts counts) {
  constexpr bool by_rows = std::is_same_v<Layout, row_major>, b_by_rows = by_rows == is_b_alike;
  using Stored = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;
  const Matrices matrices(in, counts);
  fragment<matrix_a, m, n, k, T, Layout> a;
  fragment<matrix_b, m, n, k, T, std::conditional_t<b_by_rows, row_major, col_major>> b;
  fragment<accumulator, m, n, k, C> c;
  fragment<accumulator, m, n, k, D> d;
  load_matrix_sync(a, (const Stored*)matrices.a, by_rows ? k : m);
  load_matrix_sync(b, (const Stored*)matrices.b, b_by_rows ? n : k);
  load_matrix_sync(c, (const C*)matrices.c, by_rows ? n : m, by_rows ? mem_row_major : mem_col_major);
  mma_sync(d, a, b, c);
  store_matrix_sync((D*)matrices.d, d, by_rows ? m : n, by_rows ? mem_col_major : mem_row_major);
  matrices.write(out, counts);
}

// The sums have room for the wider of C and D.
constexpr Counts counts_of(int m, int n, int k, Format format, int sum_bits) {
  return {m * k * format.bits / 1024, n * k * format.bits / 1024, m * n * sum_bits / 1024};
}
#define JOIN(x, y) x##y
#define ENROL(number, ...) static int JOIN(enrolled, number) = enrol({__VA_ARGS__});
#define HEADER(m, n, k, T, format, C, sum, D, Layout, is_b_alike)                                                  \
  ENROL(__COUNTER__, "wmma.m" #m "n" #n "k" #k "." #format "." #C "." #D, product<m, n, k, T, C, D, Layout, is_b_alike>, \
        32, format, format, sum, counts_of(m, n, k, format, 8 * std::max(sizeof(C), sizeof(D))), false)

HEADER(16, 16, 16, half, f16, float, f32, float, row_major, true)
HEADER(8, 32, 16, half, f16, half, f16, half, col_major, true)
HEADER(16, 16, 16, half, f16, half, f16, float, col_major, false)
HEADER(32, 8, 16, half, f16, float, f32, half, row_major, false)
HEADER(32, 8, 16, __nv_bfloat16, bf16, float, f32, float, col_major, false)
HEADER(16, 16, 8, precision::tf32, tf32, float, f32, float, row_major, true)
HEADER(8, 8, 4, double, f64, double, f64, double, col_major, true)

#define R1(x) "{" x "0}"
#define R2(x) "{" x "0," x "1}"
#define R4(x) "{" x "0," x "1," x "2," x "3}"
#define R8(x) "{" x "0," x "1," x "2," x "3," x "4," x "5," x "6," x "7}"
#define INSTRUCTIONS(...) INSTRUCTIONS_AT(__COUNTER__, __VA_ARGS__)
#define INSTRUCTIONS_AT(...) INSTRUCTIONS_NUMBERED(__VA_ARGS__)
// After the shape come the registers' width, and each matrix's layout, type and number of registers.
#define INSTRUCTIONS_NUMBERED(number, rows, columns, depth, width, job, types, la, format, as, lb, bs, lc, sum, cs, ld, result, ds) \
  extern "C" __global__ void variant##number(const u32* in, u32* out, Counts counts) {                              \
    const Matrices m(in, counts);                                                                                   \
    asm volatile("{ .reg .b" #width " a<8>, b<8>, c<8>, d<8>;\n"                                                    \
                 "wmma.load.a.sync.aligned." #la SHAPE(rows, columns, depth) "." #format R##as("a") ", [%0];\n"     \
                 "wmma.load.b.sync.aligned." #lb SHAPE(rows, columns, depth) ".shared." #format R##bs("b") ", [%1];\n" \
                 "wmma.load.c.sync.aligned." #lc SHAPE(rows, columns, depth) "." #sum R##cs("c") ", [%2];\n"        \
                 "wmma.mma" job ".sync.aligned." #la "." #lb SHAPE(rows, columns, depth) types                      \
                 R##ds("d") "," R##as("a") "," R##bs("b") "," R##cs("c") ";\n"                                      \
                 "wmma.store.d.sync.aligned." #ld SHAPE(rows, columns, depth) "." #result " [%3]," R##ds("d") ", %4; }" \
                 ::"l"(m.a), "r"(u32(__cvta_generic_to_shared(m.b))), "l"(m.c), "l"(m.d),                           \
                   "r"(#ld[0] == 'r' ? columns : rows) : "memory");                                                 \
    m.write(out, counts);                                                                                           \
  }                                                                                                                 \
  ENROL(number, "wmma.mma" job SHAPE(rows, columns, depth) types, variant##number, 32, format, format, sum,         \
        counts_of(rows, columns, depth, format, std::max(sum.bits, result.bits)), false)
#define SHAPE(rows, columns, depth) ".m" #rows "n" #columns "k" #depth

INSTRUCTIONS(16, 16, 16, 32, "", ".f32.f32", row, f16, 8, row, 8, col, f32, 8, row, f32, 8)
INSTRUCTIONS(8, 32, 16, 32, "", ".f32.f16", col, f16, 8, col, 8, row, f16, 4, col, f32, 8)
INSTRUCTIONS(32, 8, 16, 32, "", ".f16.f32", row, f16, 8, col, 8, row, f32, 8, row, f16, 4)
INSTRUCTIONS(8, 32, 16, 32, "", ".f32.bf16.bf16.f32", row, bf16, 2, row, 8, col, f32, 8, row, f32, 8)
INSTRUCTIONS(16, 16, 8, 32, "", ".f32.tf32.tf32.f32", col, tf32, 4, col, 4, row, f32, 8, col, f32, 8)
INSTRUCTIONS(8, 8, 4, 64, "", ".rz.f64.f64.f64.f64", row, f64, 1, row, 1, col, f64, 2, row, f64, 2)
INSTRUCTIONS(16, 16, 16, 32, "", ".s32.s8.s8.s32.satfinite", col, s8, 2, row, 2, row, s32, 8, row, s32, 8)
INSTRUCTIONS(32, 8, 16, 32, "", ".s32.u8.u8.s32", row, u8, 4, col, 1, col, s32, 8, col, s32, 8)
INSTRUCTIONS(8, 8, 32, 32, "", ".s32.s4.s4.s32", row, s4, 1, col, 1, row, s32, 2, col, s32, 2)
INSTRUCTIONS(8, 8, 128, 32, ".xor.popc", ".s32.b1.b1.s32", row, b1, 1, col, 1, col, s32, 2, row, s32, 2)
