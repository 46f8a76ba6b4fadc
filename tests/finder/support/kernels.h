// What generated kernels use: inputs at their extremes, a hash for each type, and memory for results.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

using i128 = __int128;
using u128 = unsigned __int128;
using f32 = float;
using f64 = double;
using f16 = __half;
using b16 = __nv_bfloat16;

// A real GPU may be shared, so there a wait gives up. Elsewhere it stays as programs write it.
#ifdef BOUND_SPINS
#define SPINS u32 spins = 0
#define SPIN (++spins >> 21 ? __trap() : (void)0)
#else
#define SPINS
#define SPIN (void)0
#endif

struct alignas(16) Inputs {
  u64 u64s[64];
  f64 f64s[64];
  u32 u32s[64];
  f32 f32s[64];
  u16 u16s[64];
  u8 u8s[64];
  bool bools[64];
};

static Inputs extremes() {
  // clang-format off
  const f64 reals[64] = {
      0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, -0.9, 3, 7.25, 100, 127.5, 128, -128.5, -129, 255.5, 256, 300, -300, 2049,
      32767.5, 32768, -32769, 65504, 65520, 65536, 70000, -70000, 16777217, 2147483520, 2147483647.5, 0x1p31, -0x1p31,
      -2147483649, 3e9, 4294967295.5, 0x1p32, 0x1p53, 0x1p63, -0x1p63, -1e19, 0x1p64, 1e20, -1e30, 0x1p126, 0x1.fffffep127,
      1e300, -1e300, INFINITY, -INFINITY, NAN, -NAN, 0x1p-14, 0x1.8p-24, 0x1p-126, -0x1p-130, 0x1p-149, 0x1p-1074,
      0x1.000001p0, 0x1.0020000001p0, 0x1.fffffffffffffp-2};
  const u16 halves[16] = {0x3c00, 0xbc00, 0x7c00, 0xfc00, 0x7e00, 0x7bff, 0x5cb0, 0xdcb0,
                          0x3f80, 0x7f80, 0xff80, 0x4396, 0x4f00, 0xcf01, 0x5f00, 0x0400};
  // clang-format on
  Inputs in;
  u64 noise = 1;
  const auto integer = [&](int i, int bits) -> u64 {
    noise = noise * 6364136223846793005 + 1442695040888963407;
    const u64 top = 1ull << (bits - 1), any = noise >> (64 - bits);
    const u64 edges[] = {0, 1, ~0ull, top, top - 1, top + 1, 2, ~1ull, 31, 32, 33, 63, 64, 255, 256, 1ull << bits / 2};
    return i % 2 ? edges[i / 2 % 16] : i % 4 ? any : any >> (noise >> 20) % bits;
  };
  for (int i = 0; i < 64; i++) {
    in.f32s[i] = in.f64s[i] = reals[i * 27 % 64];
    in.u64s[i] = integer(i, 64);
    in.u32s[i] = integer(i, 32);
    in.u16s[i] = i % 4 == 0 ? halves[i / 4] : integer(i, 16);
    in.u8s[i] = integer(i, 8);
    const u8 bytes[] = {0, 1, 0xff, 0, 2, 0x80, 0};
    memcpy(in.bools + i, bytes + i % 7, 1);
  }
  return in;
}

static const Inputs* inputs() {
  static Inputs* device;
  if (!device) {
    const Inputs host = extremes();
    OK(cudaMalloc(&device, sizeof host));
    OK(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice));
  }
  return device;
}

constexpr int kMostWords = 1 << 21;
static u32* results;

static u32* zeroed_memory(int words) {
  if (!results) OK(cudaMalloc(&results, kMostWords * 4));
  OK(cudaMemset(results, 0, words * 4));
  return results;
}

static void show_memory(int words) {
  static u32 host[kMostWords];
  OK(cudaGetLastError());
  OK(cudaMemcpy(host, results, words * 4, cudaMemcpyDeviceToHost));
  for (int i = 0; i < words; i++) show(host[i]);
}

// All NaNs hash alike.
template <class T>
__device__ u32 bits(T x) {
  if constexpr (sizeof x == 16) return bits((u64)x) + bits((u64)(x >> 64)) * 5;
  if constexpr (sizeof x == 8) return (u32)x + (u32)(x >> 32) * 3;
  return x;
}
__device__ inline u32 bits(f32 x) { return x != x ? 0x7fc00000 : __float_as_uint(x); }
__device__ inline u32 bits(f64 x) { return x != x ? 0x7ff80000 : bits(__double_as_longlong(x)); }
__device__ inline u32 bits(f16 x) { return bits((f32)x); }
__device__ inline u32 bits(b16 x) { return bits((f32)x); }

template <class T>
__device__ void put(u32& h, T x) {
  h = (h << 7 | h >> 25) + bits(x);
}

template <class To, class From>
__device__ To copied(From x) {
  To copy;
  memcpy(&copy, &x, sizeof copy);
  return copy;
}

template <class T>
__device__ T divisor(T x) {
  return x == 0 || x == (T)-1 ? (T)3 : x;
}

template <class T>
__device__ T with_sign(T x, T sign) {
  return sign != sign ? x : copysign(x, sign);
}

__device__ __noinline__ static u32 peek(u32* p) { return *(volatile u32*)p; }

__device__ inline u32 acquire(u32* p) {
  u32 value;
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
  return value;
}

__device__ inline void release(u32* p, u32 value) {
  asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(p), "r"(value) : "memory");
}
