#include <cuComplex.h>
#include <math_constants.h>

#include <algorithm>

#include "expect.h"

#define EXPECT_FLOAT_FORM(name, ...)                        \
  static_assert(kSame<decltype(name(__VA_ARGS__)), float>); \
  EXPECT(name(__VA_ARGS__) == name##f(__VA_ARGS__))

__host__ __device__ void check_both_sides(float half) {
  EXPECT_FLOAT_FORM(exp, half);
  EXPECT_FLOAT_FORM(exp2, half);
  EXPECT_FLOAT_FORM(std::round, half);
  EXPECT_FLOAT_FORM(std::erf, half);
  EXPECT_FLOAT_FORM(rsqrt, half);
  EXPECT_FLOAT_FORM(hypot, half, half);
  EXPECT_FLOAT_FORM(fma, half, half, half);
  static_assert(kSame<decltype(sqrt(2)), double> && kSame<decltype(max(half, 1.0)), double>);
  EXPECT(rsqrtf(half * half) == 2 && sinpi(half) == 1 && cospi(half) == 0 && sinpi(1e9 + half * 2) == 0);
  EXPECT(max(-1, 1u) == ~0u && min(size_t(3), size_t(2)) == 2 && min(short(-1), char(1)) == -1);
  EXPECT(max(nanf(""), half) == half && min(half, CUDART_NAN_F) == half && isinf(CUDART_INF) && isfinite(half));

  const cuComplex large = make_cuComplex(half * 6e30f, 4e30f);
  EXPECT(fabsf(cuCrealf(cuCdivf(large, large)) - 1) < 1e-6f && fabsf(cuCabsf(large) / 5e30f - 1) < 1e-6f);
  EXPECT(cuCreal(cuCmul(make_cuDoubleComplex(0, half), make_cuDoubleComplex(0, 2))) == -1);
}

__global__ void check(float half) {
  check_both_sides(half);
  EXPECT_FLOAT_FORM(erfinv, half);
  float sine, cosine;
  sincos(half, &sine, &cosine);
  EXPECT(fabsf(sine * sine + cosine * cosine - 1) < 1e-6f && fabsf(__tanhf(half) - tanhf(half)) < 1e-3f);
}

using namespace std;

int main() {
  check_both_sides(opaque(0.5f));
  EXPECT(min(1, 2) == 1 && max<long>(1, 2) == 2 && max(1.5f, 2.0f) == 2);
  check<<<1, 1>>>(0.5f);
  return cudaDeviceSynchronize();
}
