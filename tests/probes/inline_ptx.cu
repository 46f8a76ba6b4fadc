// Inline PTX as programs write it: carries, predicates, labels, bit-fields, packing, and each kind of operand.
#include <cstdio>
typedef unsigned long long ull;
__device__ volatile unsigned in[] = {0, 1, 0xffffffff, 0x80000000, 0x12345678, 40, 8, 0x7fc00000};
__device__ unsigned words[4] = {0x11, 0x22, 0x80, 0x44};
#define R(i) "r"((unsigned)in[i])
#define WORD(name, text, ...) { unsigned r; asm(text : "=r"(r) : __VA_ARGS__); printf("%s: %x\n", name, r); }
template <int N> __device__ unsigned shifted(unsigned x) { asm("shl.b32 %0, %0, %1;" : "+r"(x) : "n"(N)); return x; }
__device__ __forceinline__ unsigned sum_to(unsigned n) {
  unsigned s;
  asm("{\n .reg .pred p;\n .reg .u32 i;\n mov.u32 i, %1;\n mov.u32 %0, 0;\nAGAIN:\n add.u32 %0, %0, i;\n sub.u32 i, i, 1;\n setp.ne.u32 p, i, 0;\n @p bra AGAIN;\n}" : "=r"(s) : "r"(n));
  return s;
}
__global__ void probe() {
  { unsigned a, b, c; asm("add.cc.u32 %0, %3, %4; addc.cc.u32 %1, %3, 0; addc.u32 %2, 0, 0;" : "=r"(a), "=r"(b), "=r"(c) : R(2), R(1)); printf("carry chain: %x %x %x\n", a, b, c); }
  { unsigned a, b; asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(a) : R(0), R(1)); asm volatile("subc.u32 %0, 5, 0;" : "=r"(b)); printf("borrow across statements: %x %x\n", a, b); }
  { ull lo = in[2], hi = 0, x = ~(ull)in[0]; asm("mad.lo.cc.u64 %0, %2, %2, %0; madc.hi.u64 %1, %2, %2, %1;" : "+l"(lo), "+l"(hi) : "l"(x)); printf("wide multiply-add: %llx %llx\n", hi, lo); }
  WORD("bfe past the end", "bfe.s32 %0, %1, 28, %2;", R(3), R(6)) WORD("bfe of nothing", "bfe.s32 %0, %1, 4, %2;", R(2), R(0)) WORD("bfe from 40", "bfe.u32 %0, %1, %2, 4;", R(2), R(5))
  WORD("bfi past the end", "bfi.b32 %0, %1, %2, 28, %3;", R(2), R(4), R(6)) WORD("bfind of 0", "bfind.u32 %0, %1;", R(0)) WORD("bfind of -1", "bfind.s32 %0, %1;", R(2)) WORD("bfind shift", "bfind.shiftamt.u32 %0, %1;", R(4))
  WORD("lop3", "lop3.b32 %0, %1, %2, %3, %4;", R(4), R(3), R(5), "n"((0xf0 & 0xcc) ^ 0xaa)) WORD("prmt with signs", "prmt.b32 %0, %1, %2, 0xb3f8;", R(3), R(4)) WORD("prmt f4e", "prmt.b32.f4e %0, %1, %2, %3;", R(4), R(2), R(1))
  WORD("shf clamp", "shf.l.clamp.b32 %0, %1, %2, %3;", R(4), R(3), R(5)) WORD("add.sat", "add.sat.s32 %0, %1, %2;", R(3), R(2)) WORD("mul24.hi", "mul24.hi.s32 %0, %1, %2;", R(4), R(2))
  WORD("bmsk", "bmsk.clamp.b32 %0, %1, %2;", R(6), R(5)) WORD("szext", "szext.wrap.s32 %0, %1, %2;", R(2), R(5)) WORD("cvt.sat to a byte", "cvt.sat.u8.s32 %0, %1;", R(4)) WORD("cvt.pack", "cvt.pack.sat.s16.s32 %0, %1, %2;", R(4), R(3))
  WORD("float to a byte", "cvt.rni.sat.s8.f32 %0, %1;", "f"(-300.f * in[1])) WORD("tf32", "cvt.rna.tf32.f32 %0, %1;", "f"(1.00049f * in[1])) WORD("two halves", "cvt.rn.relu.f16x2.f32 %0, %1, %2;", "f"(-1.f * in[1]), "f"(1e9f))
  WORD("set", "set.ltu.u32.f32 %0, %1, 0f3F800000;", "f"(__uint_as_float(in[7]))) WORD("slct", "slct.u32.s32 %0, 1, 2, %1;", R(3))
  WORD("predicate", "{ .reg .pred p, q; setp.lt.s32 p|q, %1, 0; mov.u32 %0, 1; @!q mov.u32 %0, 2; }", R(3))
  WORD("doubled percent", "{ .reg .u32 t; mov.u32 t, %%laneid; add.u32 %0, t, %1; }", R(6))
  { unsigned r; asm("mov.u32 %0, %lanemask_le;" : "=r"(r)); printf("single percent: %x\n", r); }
  WORD("comments", "// one\n mov.u32 %0, /* two */ %1;", R(4)) WORD("literals", "{ .reg .u32 t; add.u32 t, 0b101, 017; mad.lo.u32 %0, t, (1 << 4) + 1U, %1; }", R(0))
  WORD("signed byte load", "ld.s8 %0, [%1+8];", "l"(words)) WORD("negative offset", "ld.u32 %0, [%1+-4];", "l"(words + 2))
  { unsigned lo, hi; asm("mov.b64 {%0, %1}, %2;" : "=r"(lo), "=r"(hi) : "d"(1.1 * in[1])); printf("unpack: %x %x\n", hi, lo); }
  { unsigned short h; asm("mov.b32 {_, %0}, %1;" : "=h"(h) : R(4)); printf("unpack with a sink: %x\n", h); }
  { float f; asm("fma.rz.sat.f32 %0, %1, %1, 0fBF000000;" : "=f"(f) : "f"(1.1f * in[1])); printf("fma.rz.sat: %a\n", f); }
  { float f; asm("max.NaN.f32 %0, %1, 0f00000000;" : "=f"(f) : "f"(__uint_as_float(in[7]))); printf("max.NaN: %x\n", __float_as_uint(f)); }
  printf("immediate of a template: %x %x\n", shifted<4>(in[4]), shifted<33>(in[4]));
  printf("a label inlined twice: %u %u\n", sum_to(in[6]), sum_to(in[5]));
  { __shared__ uint4 s; const unsigned at = __cvta_generic_to_shared(&s); asm volatile("st.shared.v4.u32 [%0], {%1, 2, 3, %1};" ::"r"(at), R(6) : "memory"); printf("shared vector: %u %u %u\n", s.x, s.y, s.w); }
  { unsigned local = 1; asm volatile("st.u32 [%0], %1;" ::"l"(&local), R(5) : "memory"); printf("store to a local: %u\n", local); }
  { asm volatile("red.global.add.u32 [%0], %1;" ::"l"(__cvta_generic_to_global(words)), R(6) : "memory"); printf("red: %x\n", words[0]); }
  { asm volatile(".reg .u32 kept;"); asm volatile("mov.u32 kept, %0;" ::R(5)); unsigned r; asm volatile("add.u32 %0, kept, 1;" : "=r"(r)); printf("register across statements: %u\n", r); }
  { unsigned r = 7; asm("{ .reg .pred p; setp.eq.u32 p, %1, 1; @p mov.u32 %0, 9; }" : "+r"(r) : R(0)); printf("kept when not written: %u\n", r); }
  { unsigned r; const bool b = in[1]; asm("add.u32 %0, %1, 1;" : "=r"(r) : "r"((int)b)); printf("a bool: %u\n", r); }
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
