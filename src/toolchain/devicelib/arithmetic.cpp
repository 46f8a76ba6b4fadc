// Functions that are one PTX instruction, or little more.
#include "toolchain/devicelib/options.h"
#include "toolchain/devicelib/real.h"

using namespace lockstep::devicelib;

namespace {

template <class T>
T round_half_away(T x) {
  // A whole half would carry the largest number below one half up to 1.
  constexpr T kAlmostHalf = from_bits<T>(to_bits<T>(0.5) - 1);
  return __builtin_elementwise_trunc(x + copysign(kAlmostHalf, x));
}

template <class T>
int sign_bit(T x) {
  return to_bits(x) >> (8 * sizeof(T) - 1);
}

/// The payload is written as an integer in C is.
[[gnu::noinline]] uint64_t payload_of(const signed char* tag) {
  const unsigned base = tag[0] != '0' ? 10 : (tag[1] | ' ') == 'x' ? 16 : 8;
  uint64_t payload = 0;
  for (tag += base == 16 ? 2 : 0; *tag; ++tag) {
    const unsigned digit = *tag > '9' ? (*tag | ' ') - 'a' + 10 : *tag - '0';
    if (digit >= base) return 0;
    payload = payload * base + digit;
  }
  return payload;
}

template <class T>
T nan_with(const signed char* tag) {
  const uint64_t payload = tag && *tag ? payload_of(tag) : 0;
  return from_bits<T>(to_bits<T>(__builtin_nan("")) | (payload & kFractionMask<T>));
}

}  // namespace

#define ROUNDED_ARITHMETIC(cuda, ptx)                                                               \
  float __nv_fadd_##cuda(float a, float b) { return F32_INSTRUCTION(add_##ptx, a, b); }             \
  float __nv_fsub_##cuda(float a, float b) { return F32_INSTRUCTION(add_##ptx, a, -b); }            \
  float __nv_fmul_##cuda(float a, float b) { return F32_INSTRUCTION(mul_##ptx, a, b); }             \
  float __nv_fdiv_##cuda(float a, float b) { return F32_INSTRUCTION(div_##ptx, a, b); }             \
  float __nv_frcp_##cuda(float a) { return F32_INSTRUCTION(rcp_##ptx, a); }                         \
  float __nv_fsqrt_##cuda(float a) { return F32_INSTRUCTION(sqrt_##ptx, a); }                       \
  float __nv_fmaf_##cuda(float a, float b, float c) { return F32_INSTRUCTION(fma_##ptx, a, b, c); } \
  float __nv_fmaf_ieee_##cuda(float a, float b, float c) { return __nvvm_fma_##ptx##_f(a, b, c); }  \
  double __nv_dadd_##cuda(double a, double b) { return __nvvm_add_##ptx##_d(a, b); }                \
  double __nv_dsub_##cuda(double a, double b) { return __nvvm_add_##ptx##_d(a, -b); }               \
  double __nv_dmul_##cuda(double a, double b) { return __nvvm_mul_##ptx##_d(a, b); }                \
  double __nv_ddiv_##cuda(double a, double b) { return __nvvm_div_##ptx##_d(a, b); }                \
  double __nv_drcp_##cuda(double a) { return __nvvm_rcp_##ptx##_d(a); }                             \
  double __nv_dsqrt_##cuda(double a) { return __nvvm_sqrt_##ptx##_d(a); }                           \
  double __nv_fma_##cuda(double a, double b, double c) { return __nvvm_fma_##ptx##_d(a, b, c); }

#define UNARY(name, function)                           \
  float __nv_##name##f(float x) { return function(x); } \
  double __nv_##name(double x) { return function(x); }

#define BINARY(name, function)                                      \
  float __nv_##name##f(float a, float b) { return function(a, b); } \
  double __nv_##name(double a, double b) { return function(a, b); }

extern "C" {

FOR_EACH_ROUNDING(ROUNDED_ARITHMETIC)

// The back end adds .ftz to these by itself.
UNARY(fabs, abs)
UNARY(floor, __builtin_elementwise_floor)
UNARY(ceil, __builtin_elementwise_ceil)
UNARY(trunc, __builtin_elementwise_trunc)
UNARY(rint, rint)
UNARY(nearbyint, rint)
UNARY(round, round_half_away)
BINARY(copysign, copysign)

// LLVM's minnum may pick either of two zeros, and PTX's min may not.
float __nv_fminf(float a, float b) { return __builtin_fminimum_numf(a, b); }
float __nv_fmaxf(float a, float b) { return __builtin_fmaximum_numf(a, b); }
double __nv_fmin(double a, double b) { return __builtin_fminimum_num(a, b); }
double __nv_fmax(double a, double b) { return __builtin_fmaximum_num(a, b); }

float __nv_fmaf(float a, float b, float c) { return __nv_fmaf_rn(a, b, c); }
double __nv_fma(double a, double b, double c) { return fma(a, b, c); }

// Unlike __fsqrt_rn, this follows --prec-sqrt.
float __nv_sqrtf(float x) { return __builtin_sqrtf(x); }
double __nv_sqrt(double x) { return __builtin_sqrt(x); }
float __nv_rsqrtf(float x) { return F32_INSTRUCTION(rsqrt_approx, x); }
double __nv_rsqrt(double x) { return 1 / __builtin_sqrt(x); }
float __nv_frsqrt_rn(float x) { return static_cast<float>(__nv_rsqrt(x)); }
double __nv_rcp64h(double x) { return __nvvm_rcp_approx_ftz_d(x); }

float __nv_saturatef(float x) { return F32_INSTRUCTION(saturate, x); }

int __nv_finitef(float x) { return abs(x) < kInfinity; }
int __nv_isfinited(double x) { return abs(x) < kInfinity; }
int __nv_isinff(float x) { return abs(x) == kInfinity; }
int __nv_isinfd(double x) { return abs(x) == kInfinity; }
int __nv_isnanf(float x) { return is_nan(x); }
int __nv_isnand(double x) { return is_nan(x); }
int __nv_signbitf(float x) { return sign_bit(x); }
int __nv_signbitd(double x) { return sign_bit(x); }

float __nv_nanf(const signed char* tag) { return nan_with<float>(tag); }
double __nv_nan(const signed char* tag) { return nan_with<double>(tag); }
}
