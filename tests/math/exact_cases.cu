// Results that have one right answer: the intrinsics, exact powers, and the effects of nvcc's floating-point options.
// FTZ and FAST_MATH say which options this file is being compiled with.
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <initializer_list>

__device__ int failures;

// Keeps the compiler from working out the answer itself.
template <class T>
__device__ T opaque(T value) {
  volatile T copy = value;
  return copy;
}

template <class T>
__device__ unsigned long long bits(T value) {
  unsigned long long result = 0;
  memcpy(&result, &value, sizeof value);
  return result;
}

template <class T, class U>
__device__ void expect(int line, T actual, U expected_value) {
  const T expected = expected_value;
  const bool both_nan = actual != actual && expected != expected;
  if (both_nan || bits(actual) == bits(expected)) return;
  printf("line %d: %llx, not %llx\n", line, bits(actual), bits(expected));
  atomicAdd(&failures, 1);
}

#define EXPECT(actual, expected) expect(__LINE__, actual, expected)
#define EXPECT_NEAR(actual, expected) EXPECT(fabsf((actual) - (expected)) <= 2e-6f * fabsf(expected), true)

// The results towards minus infinity, towards zero, to nearest and towards plus infinity.
#define EXPECT_ROUNDINGS(function, arguments, down, zero, nearest, up) \
  EXPECT(function##_rd arguments, down);                               \
  EXPECT(function##_rz arguments, zero);                               \
  EXPECT(function##_rn arguments, nearest);                            \
  EXPECT(function##_ru arguments, up)

// For a negative result that lies between `outer` and `inner`, the neighbour nearer zero.
#define EXPECT_BETWEEN(function, arguments, outer, inner, nearest) \
  EXPECT_ROUNDINGS(function, arguments, outer, inner, nearest, inner)

__global__ void integers() {
  EXPECT(__clz(opaque(0)), 32);
  EXPECT(__clz(opaque(0x00100000)), 11);
  EXPECT(__clzll(opaque(0LL)), 64);
  EXPECT(__clzll(opaque(1LL << 40)), 23);
  EXPECT(__ffs(opaque(0)), 0);
  EXPECT(__ffs(opaque(0x50)), 5);
  EXPECT(__ffsll(opaque(1LL << 40)), 41);
  EXPECT(__popc(opaque(0xf0000001u)), 5);
  EXPECT(__popcll(opaque(~0ULL)), 64);
  EXPECT(__brev(opaque(0x13u)), 0xc8000000u);
  EXPECT(__brevll(opaque(0x13ULL)), 0xc8ULL << 56);
  EXPECT(__byte_perm(opaque(0x83828180u), 0x87868584u, opaque(0x9407u)), 0x81848087u);
  EXPECT(__mul24(opaque(0x7ffffffe), 3), -6);
  EXPECT(__umul24(opaque(0xff000002u), 3), 6u);
  EXPECT(__mulhi(opaque(INT_MIN), 6), -3);
  EXPECT(__umulhi(opaque(1u << 31), 6), 3u);
  EXPECT(__mul64hi(opaque(LLONG_MIN), 6), -3);
  EXPECT(__umul64hi(opaque(1ULL << 63), 6), 3);
  EXPECT(__sad(opaque(-3), 4, 10), 17);
  EXPECT(__usad(opaque(1u), UINT_MAX, 1), UINT_MAX);
  EXPECT(__hadd(opaque(INT_MAX), INT_MAX - 1), INT_MAX - 1);
  EXPECT(__hadd(opaque(-3), 0), -2);
  EXPECT(__rhadd(opaque(-3), 0), -1);
  EXPECT(__uhadd(opaque(UINT_MAX), UINT_MAX - 1), UINT_MAX - 1);
  EXPECT(__urhadd(opaque(UINT_MAX), UINT_MAX - 1), UINT_MAX);
  EXPECT(abs(opaque(INT_MIN)), INT_MIN);
  EXPECT(llabs(opaque(-5LL)), 5);
  EXPECT(min(opaque(-1), 1) + max(opaque(-1), 3), 2);
  EXPECT(umin(opaque(UINT_MAX), 1) + umax(opaque(1u << 31), 3), (1u << 31) + 1);
  EXPECT(llmin(opaque(-1LL), 1) + llmax(opaque(-1LL), 3), 2);
  EXPECT(ullmin(opaque(~0ULL), 1) + ullmax(opaque(1ULL << 63), 3), (1ULL << 63) + 1);
}

__global__ void float_roundings() {
  const float one = opaque(1.0f);
  const float above_one = 0x1.000002p0f;
  EXPECT_BETWEEN(__fadd, (-one, -0x1.8p-24f), -above_one, -1, -above_one);
  EXPECT_ROUNDINGS(__fsub, (one, -0x1p-30f), 1, 1, 1, above_one);
  EXPECT_ROUNDINGS(__fsub, (one, one), -0.0f, 0, 0, 0);
  EXPECT_BETWEEN(__fmul, (opaque(-above_one), above_one), -0x1.000006p0f, -0x1.000004p0f, -0x1.000004p0f);
  EXPECT_BETWEEN(__fmaf, (-one, 1, -0x1p-30f), -above_one, -1, -1);
  EXPECT_BETWEEN(__fdiv, (-one, 3), -0x1.555556p-2f, -0x1.555554p-2f, -0x1.555556p-2f);
  EXPECT_BETWEEN(__frcp, (-3 * one), -0x1.555556p-2f, -0x1.555554p-2f, -0x1.555556p-2f);
  EXPECT_ROUNDINGS(__fsqrt, (2 * one), 0x1.6a09e6p0f, 0x1.6a09e6p0f, 0x1.6a09e6p0f, 0x1.6a09e8p0f);
  EXPECT(__frsqrt_rn(2 * one), 0x1.6a09e6p-1f);
  EXPECT(__fmul_rn(opaque(above_one), above_one) - 0x1.000004p0f, 0);
  EXPECT(__saturatef(2 * one) + __saturatef(-one) + __saturatef(one / 4) + __saturatef(opaque(NAN)), 1.25f);
}

__global__ void double_roundings() {
  const double one = opaque(1.0);
  const double above_one = 1 + 0x1p-52;
  const double third = 0x1.5555555555555p-2;
  const double root = 0x1.6a09e667f3bcdp0;
  EXPECT_BETWEEN(__dadd, (-one, -0x1.8p-53), -above_one, -1, -above_one);
  EXPECT_ROUNDINGS(__dsub, (one, -0x1p-60), 1, 1, 1, above_one);
  EXPECT_BETWEEN(__dmul, (opaque(-above_one), above_one), -1 - 0x3p-52, -1 - 0x2p-52, -1 - 0x2p-52);
  EXPECT_BETWEEN(__fma, (-one, 1, -0x1p-60), -above_one, -1, -1);
  EXPECT_BETWEEN(__ddiv, (-one, 3), -third - 0x1p-54, -third, -third);
  EXPECT_BETWEEN(__drcp, (-3 * one), -third - 0x1p-54, -third, -third);
  EXPECT_ROUNDINGS(__dsqrt, (2 * one), root - 0x1p-52, root - 0x1p-52, root, root);
  EXPECT(__dmul_rn(opaque(above_one), above_one) - (1 + 0x2p-52), 0);
}

__global__ void conversions() {
  EXPECT_BETWEEN(__float2int, (opaque(-1.5f)), -2, -1, -2);
  EXPECT_BETWEEN(__float2ll, (opaque(-2.5f)), -3, -2, -2);
  EXPECT_BETWEEN(__double2int, (opaque(-1.5)), -2, -1, -2);
  EXPECT_BETWEEN(__double2ll, (opaque(-2.5)), -3, -2, -2);
  EXPECT_ROUNDINGS(__float2uint, (opaque(1.5f)), 1, 1, 2, 2);
  EXPECT_ROUNDINGS(__float2ull, (opaque(2.5f)), 2, 2, 2, 3);
  EXPECT_ROUNDINGS(__double2uint, (opaque(1.5)), 1, 1, 2, 2);
  EXPECT_ROUNDINGS(__double2ull, (opaque(2.5)), 2, 2, 2, 3);
  EXPECT(__float2int_rz(opaque(1e20f)), INT_MAX);
  EXPECT(__float2int_rz(opaque(NAN)), 0);
  EXPECT(__float2uint_rz(opaque(-5.0f)), 0);

  EXPECT_BETWEEN(__double2float, (opaque(-1 - 0x1p-40)), -0x1.000002p0f, -1, -1);
  EXPECT_BETWEEN(__int2float, (opaque(-INT_MAX)), -0x1p31f, -0x1.fffffep30f, -0x1p31f);
  EXPECT_BETWEEN(__ll2float, (opaque(-LLONG_MAX)), -0x1p63f, -0x1.fffffep62f, -0x1p63f);
  EXPECT_BETWEEN(__ll2double, (opaque(-LLONG_MAX)), -0x1p63, -0x1p63 + 1024, -0x1p63);
  EXPECT_ROUNDINGS(__uint2float, (opaque(UINT_MAX)), 0x1.fffffep31f, 0x1.fffffep31f, 0x1p32f, 0x1p32f);
  EXPECT_ROUNDINGS(__ull2float, (opaque(~0ULL)), 0x1.fffffep63f, 0x1.fffffep63f, 0x1p64f, 0x1p64f);
  EXPECT_ROUNDINGS(__ull2double, (opaque(~0ULL)), 0x1p64 - 2048, 0x1p64 - 2048, 0x1p64, 0x1p64);
  EXPECT(__int2double_rn(opaque(-7)) + __uint2double_rn(opaque(UINT_MAX)), 0x1p32 - 8);

  EXPECT(__hiloint2double(opaque(0x3ff00000), -1), 0x1.00000ffffffffp0);
  EXPECT(__double2hiint(opaque(-2.0)), 0xc0000000);
  EXPECT(__double2loint(opaque(1 + 0x5p-52)), 5);
  EXPECT(__longlong_as_double(__double_as_longlong(opaque(1.0)) + 1), 1 + 0x1p-52);
  EXPECT(__int_as_float(__float_as_int(opaque(1.0f)) + 1), 0x1.000002p0f);
}

__global__ void classification() {
  EXPECT(isnan(opaque(nanf(""))) && isnan(opaque(nan(""))) && !isnan(opaque(INFINITY)), true);
  EXPECT(isinf(opaque(-INFINITY)) && isinf(opaque(HUGE_VAL)) && !isinf(opaque(NAN)), true);
  EXPECT(isfinite(opaque(3e38f)) && isfinite(opaque(1e308)) && !isfinite(opaque(NAN)), true);
  EXPECT(signbit(opaque(-0.0f)) && signbit(opaque(-0.0)) && !signbit(opaque(0.0)), true);
}

// Programs truncate these to integers, so one ulp too few is a wrong answer.
__global__ void exact_values() {
  const double base = threadIdx.x + 2;
  double power = 1;
  for (int n = 0; power < 0x1p53; ++n, power *= base) {
    EXPECT(pow(base, double(n)), power);
    EXPECT(pow(base, n), power);
    if (base == 2) EXPECT(log2(power) == n && log2f(power) == n && exp2(double(n)) == power && exp2f(n) == power, true);
    if (base == 10) EXPECT(log10(power) == n && exp10(double(n)) == power, true);
    if (power > 0x1p24) continue;
    EXPECT(powf(base, n), power);
    if (base == 10) EXPECT(log10f(power) == n && exp10f(n) == power, true);
  }
  EXPECT(pow(base * base, 0.5), base);
  EXPECT(cbrt(base * base * base), base);
  EXPECT(pow(opaque(1.0), base), 1);

  double factorial = 1;
  for (int n = 2; n < base; ++n) factorial *= n;
  if (base <= 23) EXPECT(tgamma(base), factorial);
}

__global__ void fast_intrinsics() {
  const float x = opaque(0.7f);
  float sine = 0;
  float cosine = 0;
  __sincosf(x, &sine, &cosine);
  EXPECT(sine == __sinf(x) && cosine == __cosf(x), true);
  EXPECT_NEAR(sine, 0.6442177f);
  EXPECT_NEAR(cosine, 0.7648422f);
  EXPECT_NEAR(__tanf(x), 0.8422884f);
  EXPECT_NEAR(__expf(x), 2.0137527f);
  EXPECT_NEAR(__exp10f(x), 5.0118723f);
  EXPECT_NEAR(__logf(x), -0.35667494f);
  EXPECT_NEAR(__log2f(x), -0.51457317f);
  EXPECT_NEAR(__log10f(x), -0.15490196f);
  EXPECT_NEAR(__powf(x, 2.5f), 0.40996341f);
  EXPECT_NEAR(__fdividef(x, 3), 0.23333333f);
}

__global__ void flushing() {
  const float subnormal = opaque(0x1p-140f);
  const float kept = FTZ ? 0 : 0x1p-140f;
  EXPECT(exp2f(opaque(-140.0f)), kept);
  EXPECT(ldexpf(opaque(1.0f), -140), kept);
  EXPECT(__fmul_rn(opaque(0x1p-70f), 0x1p-70f), kept);
  EXPECT(fmaf(opaque(0x1p-70f), 0x1p-70f, 0), kept);
  EXPECT(tanhf(subnormal), kept);
  EXPECT(asinf(subnormal), kept);
  EXPECT(log2f(subnormal), FTZ ? -INFINITY : -140);
  EXPECT(__float2int_ru(subnormal), FTZ ? 0 : 1);
  EXPECT(__fmaf_ieee_rn(subnormal, 1, 0), 0x1p-140f);
  EXPECT(exp2(opaque(-1060.0)), 0x1p-1060);
}

__global__ void fast_math() {
  const float x = 3 + 1.37f * threadIdx.x;
  const auto expect_intrinsic = [](int line, float accurate, float intrinsic) {
    expect(line, __all_sync(~0u, accurate == intrinsic) != 0, FAST_MATH != 0);
  };
  expect_intrinsic(__LINE__, expf(x), __expf(x));
  expect_intrinsic(__LINE__, exp10f(x / 2), __exp10f(x / 2));
  expect_intrinsic(__LINE__, powf(x, 7.7f), __powf(x, 7.7f));
  expect_intrinsic(__LINE__, logf(x), __logf(x));
  expect_intrinsic(__LINE__, log10f(x), __log10f(x));
  expect_intrinsic(__LINE__, tanf(x), __tanf(x));
}

int main() {
  for (const auto kernel :
       {integers, float_roundings, double_roundings, conversions, classification, fast_intrinsics, flushing}) {
    kernel<<<1, 1>>>();
  }
  if (!FAST_MATH) exact_values<<<1, 128>>>();
  fast_math<<<1, 32>>>();
  int count = 0;
  const cudaError_t error = cudaMemcpyFromSymbol(&count, failures, sizeof count);
  printf("%s, %d failures\n", cudaGetErrorString(error), count);
  return error != cudaSuccess || cudaGetLastError() != cudaSuccess || count != 0;
}
