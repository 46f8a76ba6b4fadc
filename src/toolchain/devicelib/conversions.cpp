// Conversions between types, and reinterpretations of bits.
#include "toolchain/devicelib/options.h"
#include "toolchain/devicelib/real.h"

using namespace lockstep::devicelib;

#define CONVERSION(To, name, From, builtin) \
  To __nv_##name(From x) { return __nvvm_##builtin(x); }

#define FLUSHING_CONVERSION(To, name, From, builtin) \
  To __nv_##name(From x) { return flushes_subnormals() ? __nvvm_##builtin##_ftz(x) : __nvvm_##builtin(x); }

#define ROUNDED_CONVERSIONS(cuda, ptx)                                          \
  FLUSHING_CONVERSION(float, double2float_##cuda, double, d2f_##ptx)            \
  FLUSHING_CONVERSION(int, float2int_##cuda, float, f2i_##ptx)                  \
  FLUSHING_CONVERSION(unsigned, float2uint_##cuda, float, f2ui_##ptx)           \
  FLUSHING_CONVERSION(long long, float2ll_##cuda, float, f2ll_##ptx)            \
  FLUSHING_CONVERSION(unsigned long long, float2ull_##cuda, float, f2ull_##ptx) \
  CONVERSION(int, double2int_##cuda, double, d2i_##ptx)                         \
  CONVERSION(unsigned, double2uint_##cuda, double, d2ui_##ptx)                  \
  CONVERSION(long long, double2ll_##cuda, double, d2ll_##ptx)                   \
  CONVERSION(unsigned long long, double2ull_##cuda, double, d2ull_##ptx)        \
  CONVERSION(float, int2float_##cuda, int, i2f_##ptx)                           \
  CONVERSION(float, uint2float_##cuda, unsigned, ui2f_##ptx)                    \
  CONVERSION(float, ll2float_##cuda, long long, ll2f_##ptx)                     \
  CONVERSION(float, ull2float_##cuda, unsigned long long, ull2f_##ptx)          \
  CONVERSION(double, ll2double_##cuda, long long, ll2d_##ptx)                   \
  CONVERSION(double, ull2double_##cuda, unsigned long long, ull2d_##ptx)

extern "C" {

FOR_EACH_ROUNDING(ROUNDED_CONVERSIONS)

double __nv_int2double_rn(int x) { return x; }
double __nv_uint2double_rn(unsigned x) { return x; }

unsigned short __nv_float2half_rn(float x) { return __builtin_bit_cast(unsigned short, static_cast<_Float16>(x)); }
float __nv_half2float(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }

long long __nv_llrintf(float x) { return __nvvm_f2ll_rn(x); }
long long __nv_llrint(double x) { return __nvvm_d2ll_rn(x); }
long long __nv_llroundf(float x) { return __nvvm_f2ll_rn(__nv_roundf(x)); }
long long __nv_llround(double x) { return __nvvm_d2ll_rn(__nv_round(x)); }

int __nv_float_as_int(float x) { return to_bits(x); }
unsigned __nv_float_as_uint(float x) { return to_bits(x); }
float __nv_int_as_float(int bits) { return from_bits<float>(bits); }
float __nv_uint_as_float(unsigned bits) { return from_bits<float>(bits); }
unsigned long long __nv_double_as_longlong(double x) { return to_bits(x); }
double __nv_longlong_as_double(long long bits) { return from_bits<double>(bits); }

int __nv_double2hiint(double x) { return static_cast<int>(to_bits(x) >> 32); }
int __nv_double2loint(double x) { return static_cast<int>(to_bits(x)); }
double __nv_hiloint2double(int high, int low) {
  return from_bits<double>(static_cast<uint64_t>(high) << 32 | static_cast<uint32_t>(low));
}
}
