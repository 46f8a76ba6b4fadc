// Integer operations that C++ leaves undefined and a GPU answers all the same: wide shifts, division by zero, overflow.
#include <climits>
#include <cstdio>
#include <initializer_list>
typedef long long ll;
typedef unsigned long long ull;
__device__ volatile ll hidden;
template <class T> __device__ __noinline__ T v(T x) { hidden = (ll)x; return (T)hidden; }
__device__ unsigned low_mask(int n) { return (1u << n) - 1; }
__device__ ull low_mask64(int n) { return (1ull << n) - 1; }
__device__ unsigned rotate(unsigned x, int n) { return x << n | x >> (32 - n); }
__device__ ull rotate64(ull x, int n) { return x << n | x >> (64 - n); }
enum Colour { red, green, blue };
enum class Small : unsigned char { a, b };
__device__ __noinline__ int name(const Colour* c) { switch (*c) { case red: return 10; case green: return 20; case blue: return 35; } return -1; }
__device__ int bytes[4];
__global__ void probe() {
  for (int n : {31, 32, 33, 64, 255, 256, 257, -1}) {
    const int k = v(n);
    printf("shift 32 by %d: %x %x %x\n", n, v(0x80000003u) << k, v(0x80000003u) >> k, v(INT_MIN + 3) >> k);
    printf("shift 64 by %d: %llx %llx %llx\n", n, v(0x8000000000000003ull) << k, v(0x8000000000000003ull) >> k, v(LLONG_MIN + 3) >> k);
  }
  printf("shift by a 64-bit count: %x %llx\n", v(1u) << v(0x100000001ll), v(1ull) << v(0x100000001ll));
  printf("narrow shifts: %d %d %d\n", (unsigned char)(v<unsigned char>(255) << v(9)), (short)(v<short>(-4) >> v(17)), (unsigned short)(v<unsigned short>(65535) >> v(40)));
  printf("mask of 32 bits: %x, of 64: %llx\n", low_mask(v(32)), low_mask64(v(64)));
  printf("mask of 32 bits, known: %x, of 64: %llx\n", low_mask(32), low_mask64(64));
  printf("rotate by 0 and 32: %x %x\n", rotate(v(0x12345678u), v(0)), rotate(v(0x12345678u), v(32)));
  printf("rotate by 0 and 32, known: %x %x %llx\n", rotate(v(0x12345678u), 0), rotate(v(0x12345678u), 32), rotate64(v(0x123456789ull), 0));
  { unsigned sum = 0; for (int i = 28; i < 36; ++i) sum += v(1u) << i; printf("shifts of an unrolled loop: %x\n", sum); }
  { const int n = v(40); printf("is 1 << 40 zero: %d, bit 40 of all ones: %d\n", (1u << n) == 0, (v(~0u) >> n) & 1); }
  { const int n = v(35); printf("bit test at 35: %d\n", (v(~0u) & (1u << n)) != 0); }
  for (int x : {7, 0, -7}) {
    printf("%d / 0: %d %d, unsigned %x %x\n", x, v(x) / v(0), v(x) % v(0), v<unsigned>(x) / v(0u), v<unsigned>(x) % v(0u));
    printf("%d / 0 in 64 bits: %llx %llx, unsigned %llx %llx\n", x, v<ll>(x) / v(0ll), v<ll>(x) % v(0ll), v<ull>(x) / v(0ull), v<ull>(x) % v(0ull));
  }
  printf("short / 0: %d %d\n", (unsigned short)(v<unsigned short>(7) / v<unsigned short>(0)), (unsigned char)(v<unsigned char>(7) % v<unsigned char>(0)));
  { const int d = v(0), q = v(9) / d; printf("zero tested after dividing: %d\n", d == 0 ? 1234 : q); }
  { const int d = v(0); bytes[0] = v(9) / d; printf("zero tested after storing a quotient: %d\n", d == 0); }
  printf("INT_MIN / -1: %x %x\n", v(INT_MIN) / v(-1), v(INT_MIN) % v(-1));
  printf("LLONG_MIN / -1: %llx %llx\n", v(LLONG_MIN) / v(-1ll), v(LLONG_MIN) % v(-1ll));
  printf("abs of the least: %x %llx %x\n", abs(v(INT_MIN)), llabs(v(LLONG_MIN)), -v(INT_MIN));
  printf("abs of the least, widened: %lld, is negative: %d\n", (ll)abs(v(INT_MIN)), abs(v(INT_MIN)) < 0);
  printf("abs of the least, known: %x\n", abs(INT_MIN));
  printf("overflow: %x %x %x\n", v(INT_MAX) + v(1), v(INT_MIN) - v(1), v(65536) * v(65537));
  printf("overflow, widened: %lld %lld\n", (ll)(v(INT_MAX) + v(1)), (ll)(v(65536) * v(32768)));
  { int h = v(17); for (int i = 0; i < 20; ++i) h = h * 31 + i; printf("signed hash: %d, bucket %d\n", h, h % 1000); }
  { int h = 17; for (int i = 0; i < 20; ++i) h = h * 31 + i; printf("signed hash, known: %d, bucket %d\n", h, h % 1000); }
  { int s = v(1); for (int i = 0; i < 5; ++i) s = s * 1103515245 + 12345; printf("signed generator: %d %d\n", s, (s / 65536) % 32768); }
  { const int t = threadIdx.x + 3; const int h = t * 1103515245 + 12345; printf("hash of an index: %d %d %d %lld\n", h, h % 100, h < 0, (ll)h); }
  { const int x = v(50000); printf("square: %d, is negative: %d\n", x * x, x * x < 0); }
  { const int x = v(INT_MAX); printf("x + 1 > x: %d\n", x + 1 > x); }
  printf("of zero: clz %d %d ffs %d %d\n", __clz(v(0)), __clzll(v(0ll)), __ffs(v(0)), __ffsll(v(0ll)));
  printf("of zero, known: clz %d %d ffs %d %d\n", __clz(0), __clzll(0), __ffs(0), __ffsll(0));
  printf("24-bit products: %x %x\n", __mul24(v(0x1800001), v(3)), __umul24(v(0xff800001u), v(0x1000003u)));
  printf("high products: %x %x %llx %llx\n", __mulhi(v(INT_MIN), v(INT_MIN)), __umulhi(v(~0u), v(~0u)), __mul64hi(v(LLONG_MIN), v(3ll)), __umul64hi(v(~0ull), v(~0ull)));
  printf("averages: %x %x %x %x\n", __hadd(v(INT_MAX), v(INT_MAX)), __rhadd(v(INT_MIN), v(-1)), __uhadd(v(~0u), v(~0u)), __urhadd(v(~0u), v(0u)));
  printf("sad: %x %x\n", __sad(v(INT_MIN), v(INT_MAX), v(1u)), __usad(v(0u), v(~0u), v(2u)));
  printf("byte_perm with high selector bits: %x %x\n", __byte_perm(v(0x80f17f01u), v(0x44332211u), v(0xffff8b9au)), __byte_perm(v(0x80f17f01u), 0, 0x8b9a));
  bytes[1] = v(7); printf("enum beyond its names: %d %d\n", name((Colour*)&bytes[1]), (int)*(Colour*)&bytes[1]);
  printf("scoped enum beyond its names: %d\n", (int)*(Small*)&bytes[1]);
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
