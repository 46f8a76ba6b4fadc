// Math functions at zeros, infinities, NaN and the ends of their domains, and the types that their overloads return.
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <type_traits>
__device__ volatile double in[] = {0., -0., INFINITY, -INFINITY, NAN, 1, -1, 2, -2.5, 0.5, 1e30};
__device__ volatile int whole[] = {0, 2, -3, INT_MAX, INT_MIN};
__device__ void show(double x) { if (x != x) printf(" nan"); else printf(" %.4g", x); }
#define ONE(name) printf(#name ":"); for (int i = 0; i < 11; ++i) show(name##f((float)in[i])); printf(" |"); for (int i = 0; i < 11; ++i) show(name((double)in[i])); printf("\n");
#define SMALL(name) printf(#name ":"); for (int i = 0; i < 10; ++i) show(name##f((float)in[i])); printf(" |"); for (int i = 0; i < 10; ++i) show(name((double)in[i])); printf("\n");
#define WHOLE(name) printf(#name ":"); for (int i = 0; i < 11; ++i) printf(" %llx", (long long)name##f((float)in[i])); printf(" |"); for (int i = 0; i < 11; ++i) printf(" %llx", (long long)name((double)in[i])); printf("\n");
#define TWO(name) printf(#name ":"); for (int i = 0; i < 7; ++i) for (int j = 0; j < 7; ++j) { show(name##f((float)in[i], (float)in[j])); show(name((double)in[i], (double)in[j])); } printf("\n");
#define SIZE(e) printf(" %d", (int)sizeof(e));
__global__ void unary() {
  ONE(sqrt) ONE(rsqrt) ONE(cbrt) ONE(rcbrt) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p) ONE(logb)
  SMALL(sin) SMALL(tan) ONE(sinpi) ONE(cospi) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh)
}
__global__ void special() {
  ONE(erf) ONE(erfc) ONE(erfinv) ONE(erfcinv) ONE(erfcx) ONE(normcdf) ONE(normcdfinv) ONE(lgamma) ONE(tgamma) SMALL(j0) SMALL(j1) SMALL(y0) SMALL(y1) SMALL(cyl_bessel_i0) SMALL(cyl_bessel_i1)
  ONE(round) ONE(rint) WHOLE(ilogb) WHOLE(lrint) WHOLE(llrint) WHOLE(lround) WHOLE(llround)
}
__global__ void binary() {
  TWO(pow) TWO(atan2) TWO(fmod) TWO(remainder) TWO(fmin) TWO(fmax) TWO(fdim) TWO(hypot) TWO(rhypot) TWO(nextafter)
  printf("frexp:"); for (int i = 0; i < 11; ++i) { int e = 99; show(frexpf(in[i], &e)); printf(" %d", e); show(frexp((double)in[i], &e)); printf(" %d", e); } printf("\n");
  printf("modf:"); for (int i = 0; i < 11; ++i) { float f; double d; show(modff(in[i], &f)); show(f); show(modf((double)in[i], &d)); show(d); } printf("\n");
  printf("remquo:"); for (int i = 5; i < 10; ++i) { int q; show(remquof(100 * in[i], 3, &q)); printf(" %d", q); show(remquo(100 * in[i], 3., &q)); printf(" %d", q); } printf("\n");
  printf("ldexp:"); for (int i = 0; i < 6; ++i) for (int j = 0; j < 5; ++j) { show(ldexpf(in[i], whole[j])); show(scalbn((double)in[i], (int)whole[j])); } printf("\n");
  printf("pow of an int:"); for (int i = 0; i < 8; ++i) for (int j = 0; j < 5; ++j) { show(pow((float)in[i], (int)whole[j])); show(pow((double)in[i], (int)whole[j])); } printf("\n");
  printf("jn and yn of a negative order:"); show(jnf(whole[2], in[5])); show(jn((int)whole[2], (double)in[5])); show(ynf(whole[2], in[5])); show(yn((int)whole[2], (double)in[5])); printf("\n");
  printf("classes:"); for (int i = 0; i < 7; ++i) { const float f = in[i]; const double d = in[i]; printf(" %d%d%d%d/%d%d%d%d", (int)isnan(f), (int)isinf(f), (int)isfinite(f), (int)signbit(f), (int)isnan(d), (int)isinf(d), (int)isfinite(d), (int)signbit(d)); } printf("\n");
  printf("saturate:"); for (int i = 0; i < 11; ++i) show(__saturatef(in[i])); printf("\n");
  printf("bits of NaNs: %x %llx %x %llx\n", __float_as_int(nanf("")), __double_as_longlong(nan("")), __float_as_int(nanf("0x12")), __double_as_longlong(nan("18")));
  const float f = in[7]; const double d = in[7]; const int n = whole[1];
  printf("sizes of pow:"); SIZE(pow(f, n)) SIZE(pow(f, f)) SIZE(pow(n, f)) SIZE(pow(n, n)) SIZE(pow(f, d)) SIZE(pow(f, 2u)) SIZE(pow(f, 2ll)) SIZE(std::pow(f, n)) SIZE(std::pow(f, f)) SIZE(powf(f, n)) printf("\n");
  printf("sizes of an int's:"); SIZE(sqrt(n)) SIZE(exp(n)) SIZE(log2(n)) SIZE(fabs(n)) SIZE(floor(n)) SIZE(abs(n)) SIZE(abs((short)n)) SIZE(abs((long)n)) SIZE(std::sqrt(n)) SIZE(round(n)) printf("\n");
  printf("sizes of a float's:"); SIZE(sqrt(f)) SIZE(rsqrt(f)) SIZE(exp10(f)) SIZE(abs(f)) SIZE(sinpi(f)) SIZE(erfinv(f)) SIZE(j0(f)) SIZE(normcdf(f)) SIZE(ldexp(f, n)) SIZE(lgamma(f)) SIZE(rcbrt(f)) SIZE(rhypot(f, f)) SIZE(norm3d(f, f, f)) printf("\n");
  printf("sizes of mixed:"); SIZE(fmin(f, n)) SIZE(fmax(f, d)) SIZE(atan2(f, n)) SIZE(fmod(f, n)) SIZE(hypot(f, n)) SIZE(copysign(f, d)) SIZE(copysign(f, n)) SIZE(fma(f, f, n)) SIZE(min(f, d)) SIZE(max(n, 1u)) SIZE(min((char)n, (short)n)) printf("\n");
  printf("sizes of tests:"); SIZE(isnan(f)) SIZE(isinf(d)) SIZE(isfinite(f)) SIZE(signbit(d)) SIZE(std::isnan(f)) printf("\n");
  printf("powers of integers: %d %d %d %d %d\n", (int)pow(n, 10), (int)pow(10, n), (int)pow(5, n + 1), (int)powf(n, 20), (int)pow(3., n + 3));
  printf("min of mixed signs: %u %u %llu\n", min((int)whole[2], 1u), max((int)whole[2], 1u), max((long long)whole[2], 1ull));
}
int main() { unary<<<1, 1>>>(); cudaDeviceSynchronize(); special<<<1, 1>>>(); cudaDeviceSynchronize(); binary<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
