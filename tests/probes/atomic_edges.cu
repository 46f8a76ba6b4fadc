// Atomics of each type, in global and shared memory, with wrapping, NaN, zeros and subnormal numbers.
#include <climits>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
typedef unsigned long long ull;
template <class T> __device__ T from(ull b) { T x; memcpy(&x, &b, sizeof x); return x; }
template <class T> __device__ ull bits(T x) { ull b = 0; memcpy(&b, &x, sizeof x); return b; }
__device__ ull cell[2];
__device__ volatile ull hidden;
// Prints the old and the new value in global memory, then in shared memory.
#define CASE(name, T, start, operand, call) { \
  hidden = operand; const T x = from<T>(hidden); hidden = start; ull seen[4]; \
  { T* p = (T*)cell; cell[0] = hidden; seen[0] = bits(call); seen[1] = *(volatile ull*)cell; } \
  { T* p = (T*)near; near[0] = hidden; seen[2] = bits(call); seen[3] = *(volatile ull*)near; } \
  printf("%s: %llx %llx, shared %llx %llx\n", name, seen[0], seen[1], seen[2], seen[3]); }
__global__ void one() {
  __shared__ ull near[2];
  CASE("int add wraps", int, 0x7fffffff, 1, atomicAdd(p, x)) CASE("unsigned add keeps its neighbour", unsigned, 0x5ffffffff, 2, atomicAdd(p, x))
  CASE("sub of the least", int, 1, 0x80000000, atomicSub(p, x)) CASE("64-bit add carries", ull, 0xffffffff, 1, atomicAdd(p, x))
  CASE("signed min", int, 1, 0xffffffff, atomicMin(p, x)) CASE("unsigned min", unsigned, 1, 0xffffffff, atomicMin(p, x))
  CASE("signed 64-bit max", long long, 1ull << 63, 5, atomicMax(p, x)) CASE("unsigned 64-bit max", ull, 1ull << 63, 5, atomicMax(p, x))
  CASE("inc at the limit", unsigned, 5, 5, atomicInc(p, x)) CASE("inc past the limit", unsigned, 9, 5, atomicInc(p, x)) CASE("inc with limit 0", unsigned, 0, 0, atomicInc(p, x))
  CASE("inc of the most", unsigned, 0xffffffff, 0xffffffff, atomicInc(p, x)) CASE("dec at 0", unsigned, 0, 5, atomicDec(p, x)) CASE("dec past the limit", unsigned, 9, 5, atomicDec(p, x))
  CASE("64-bit xor", ull, 0xff00ff00ff00ff00, ~0ull, atomicXor(p, x)) CASE("cas that fails", int, 3, 4, atomicCAS(p, x, 9)) CASE("16-bit cas", unsigned short, 0x77770004, 4, atomicCAS(p, x, (unsigned short)0xffff))
  CASE("exchange of a signalling NaN", float, 0x7f800001, 0xff800002, atomicExch(p, x))
  CASE("float subnormals", float, 1, 2, atomicAdd(p, x)) CASE("float subnormal plus zero", float, 0x80000005, 0, atomicAdd(p, x)) CASE("float sum is subnormal", float, 0x00800001, 0x80800000, atomicAdd(p, x))
  CASE("float subnormals, block", float, 1, 2, atomicAdd_block(p, x)) CASE("float subnormals, system", float, 1, 2, atomicAdd_system(p, x))
  CASE("float negative zeros", float, 0x80000000, 0x80000000, atomicAdd(p, x)) CASE("float plus known zero", float, 0x80000000, 0, atomicAdd(p, 0.f + 0 * sizeof x))
  CASE("float subnormal plus known -0", float, 5, 0, atomicAdd(p, -0.f))
  CASE("float NaN", float, 0xffc12345, 0x3f800000, atomicAdd(p, x)) CASE("float infinities", float, 0x7f800000, 0xff800000, atomicAdd(p, x)) CASE("float tie", float, 0x4b800000, 0x3f800000, atomicAdd(p, x))
  CASE("double subnormals", double, 1, 2, atomicAdd(p, x)) CASE("double NaN", double, 0xfff8000000012345, 0x3ff0000000000000, atomicAdd(p, x)) CASE("double infinities", double, 0x7ff0000000000000, 0xfff0000000000000, atomicAdd(p, x))
  CASE("half subnormals", __half, 0x12340001, 2, atomicAdd(p, x)) CASE("half overflow", __half, 0x7bff, 0x7bff, atomicAdd(p, x)) CASE("half NaN", __half, 0xfe01, 0x3c00, atomicAdd(p, x))
  CASE("upper half", __half, 0x3c008000, 0x3c00, atomicAdd(p + 1, x))
  CASE("bfloat16 subnormals", __nv_bfloat16, 1, 2, atomicAdd(p, x)) CASE("bfloat16 tie", __nv_bfloat16, 0x4380, 0x3f80, atomicAdd(p, x))
  cell[0] = 0x7c000001; atomicAdd((__half2*)cell, from<__half2>(0xfc000001)); printf("half pair: %llx\n", *(volatile ull*)cell);
  cell[0] = 0x7f7f8000; atomicAdd((__nv_bfloat162*)cell, from<__nv_bfloat162>(0x7f7f8000)); printf("bfloat16 pair: %llx\n", *(volatile ull*)cell);
  cell[0] = 0x3f80000000000001; atomicAdd((float2*)cell, make_float2(from<float>(2), 1)); printf("float2: %llx\n", *(volatile ull*)cell);
}
struct Totals { unsigned ring, down, most; int least; float ones, tiny; double large; __half halves; __nv_bfloat16 brains; };
__device__ void gather(Totals* t) {
  const int i = threadIdx.x;
  atomicInc(&t->ring, 6); atomicDec(&t->down, 9); atomicMax(&t->most, i * 2654435761u); atomicMin(&t->least, (int)(i * 2654435761u));
  atomicAdd(&t->ones, 1.f); atomicAdd(&t->tiny, 1e-40f); atomicAdd(&t->large, 1.); atomicAdd(&t->halves, __half(1.f)); atomicAdd(&t->brains, __nv_bfloat16(1.f));
}
__device__ void start(Totals* t) { *t = {0, 0, 0, 0, 16777000.f, 0, 9007199254740900., __half(2000.f), __nv_bfloat16(0.f)}; }
__device__ void report(const char* where, Totals* t) {
  printf("%s integers: %u %u %x %x\n", where, t->ring, t->down, t->most, t->least);
  printf("%s sums that stall: %.1f %.1f %g %g\n", where, t->ones, t->large, (float)t->halves, (float)t->brains);
  printf("%s sum of subnormals: %llx\n", where, bits(t->tiny));
}
__device__ Totals totals;
__global__ void in_shared() { __shared__ Totals t; if (threadIdx.x == 0) start(&t); __syncthreads(); gather(&t); __syncthreads(); if (threadIdx.x == 0) report("shared", &t); }
__global__ void begin() { start(&totals); }
__global__ void in_global() { gather(&totals); }
__global__ void end() { report("global", &totals); }
int main() {
  one<<<1, 1>>>(); cudaDeviceSynchronize(); in_shared<<<1, 500>>>(); cudaDeviceSynchronize();
  begin<<<1, 1>>>(); in_global<<<4, 125>>>(); end<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
