// Each form of mma.sync on small integers, and the matrix loads and stores.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include "../common.h"

#define D2 "{%0,%1}"
#define D4 "{%0,%1,%2,%3}"
#define A1 "{%4}"
#define A2 "{%4,%5}"
#define A4 "{%4,%5,%6,%7}"
#define A8 "{%4,%5,%6,%7,%12,%13,%14,%15}"
#define B1 "{%8}"
#define B2 "{%8,%9}"
#define B4 "{%8,%9,%10,%11}"

#define FORM(name, form, In, least, most, Word, in, Element, Sum, out, D, A, B)                                      \
  __global__ void name##_kernel(const Word* words, Sum* sums) {                                                      \
    const Word* w = words + 12 * threadIdx.x;                                                                        \
    Sum* d = sums + 4 * threadIdx.x;                                                                                 \
    asm volatile("mma.sync.aligned." form " " D "," A "," B "," D ";"                                                \
                 : "+" out(d[0]), "+" out(d[1]), "+" out(d[2]), "+" out(d[3])                                        \
                 : in(w[0]), in(w[1]), in(w[2]), in(w[3]), in(w[4]), in(w[5]), in(w[6]), in(w[7]), in(w[8]),         \
                   in(w[9]), in(w[10]), in(w[11]));                                                                  \
  }                                                                                                                  \
  void name() {                                                                                                      \
    const size_t count = 64 * 4 * sizeof(Sum) / sizeof(Element);                                                     \
    Element* sums = managed<Element>(count, -9, 9);                                                                  \
    name##_kernel<<<1, 64>>>((Word*)managed<In>(64 * 12 * sizeof(Word) / sizeof(In), least, most), (Sum*)sums);      \
    show_numbers(form, sums, count);                                                                                 \
  }
#define TO_FLOAT(name, form, In, A, B) FORM(name, form, In, -4, 4, unsigned, "r", float, float, "f", D4, A, B)
#define TO_HALF(name, form, A, B) FORM(name, form, half, -4, 4, unsigned, "r", half, unsigned, "r", D2, A, B)
#define TO_INT(name, form, D, A, B) FORM(name, form, unsigned char, 0, 255, unsigned, "r", int, int, "r", D, A, B)
#define TO_DOUBLE(name, shape, D, A, B) \
  FORM(name, shape ".row.col.f64.f64.f64.f64", double, -9, 9, double, "d", double, double, "d", D, A, B)

TO_HALF(a, "m16n8k8.row.col.f16.f16.f16.f16", A2, B1)
TO_HALF(b, "m16n8k16.row.col.f16.f16.f16.f16", A4, B2)
TO_FLOAT(c, "m16n8k8.row.col.f32.f16.f16.f32", half, A2, B1)
TO_FLOAT(d, "m16n8k16.row.col.f32.bf16.bf16.f32", nv_bfloat16, A4, B2)
TO_FLOAT(e, "m16n8k4.row.col.f32.tf32.tf32.f32", float, A2, B1)
TO_FLOAT(f, "m16n8k8.row.col.f32.tf32.tf32.f32", float, A4, B2)
TO_FLOAT(g, "m16n8k32.row.col.f32.e4m3.e4m3.f32", __nv_fp8_e4m3, A4, B2)
TO_FLOAT(h, "m16n8k32.row.col.f32.e5m2.e5m2.f32", __nv_fp8_e5m2, A4, B2)
TO_INT(i, "m8n8k16.row.col.s32.u8.s8.s32", D2, A1, B1)
TO_INT(j, "m16n8k16.row.col.satfinite.s32.s8.s8.s32", D4, A2, B1)
TO_INT(k, "m8n8k32.row.col.s32.s4.u4.s32", D2, A1, B1)
TO_INT(l, "m16n8k64.row.col.s32.u4.s4.s32", D4, A4, B2)
TO_INT(m, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2, A1, B1)
TO_INT(n, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", D4, A4, B2)
TO_DOUBLE(o, "m8n8k4", D2, A1, B1)
TO_DOUBLE(p, "m16n8k8", D4, A4, B2)
TO_DOUBLE(q, "m16n8k16", D4, A8, B4)

__global__ void move_tiles(unsigned* data) {
  __shared__ uint4 rows[64];
  uint4& own = ((uint4*)data)[threadIdx.x];
  const unsigned row = __cvta_generic_to_shared(&rows[threadIdx.x / 32 * 32 + threadIdx.x * 5 % 32]);
  uint4 r = own;
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(row), "r"(r.x), "r"(r.y),
               "r"(r.z), "r"(r.w) : "memory");
  __syncwarp();
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(row), "r"(r.z) : "memory");
  __syncwarp();
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0,%1}, [%2];" : "=r"(r.x), "=r"(r.y) : "l"(&rows[threadIdx.x]) : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(r.z) : "r"(row) : "memory");
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(r.w));
  own = r;
}

int main() {
  for (auto test : {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q}) test();
  unsigned short* data = managed<unsigned short>(512, 0, 60000);
  move_tiles<<<1, 64>>>((unsigned*)data);
  show_bits("moved", data, 512);
}
