// __expf and its kin, made of PTX's approximate instructions as the programming guide describes them.
#include "toolchain/devicelib/options.h"
#include "toolchain/devicelib/real.h"

extern "C" {

float __nv_fast_fdividef(float a, float b) { return F32_INSTRUCTION(div_approx, a, b); }

float __nv_fast_sinf(float x) { return F32_INSTRUCTION(sin_approx, x); }
float __nv_fast_cosf(float x) { return F32_INSTRUCTION(cos_approx, x); }
float __nv_fast_tanf(float x) { return __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x)); }
void __nv_fast_sincosf(float x, float* sine, float* cosine) {
  *sine = __nv_fast_sinf(x);
  *cosine = __nv_fast_cosf(x);
}

float __nv_fast_log2f(float x) { return F32_INSTRUCTION(lg2_approx, x); }
float __nv_fast_logf(float x) { return __nv_fast_log2f(x) * 0.693147181f; }
float __nv_fast_log10f(float x) { return __nv_fast_log2f(x) * 0.301029996f; }

float __nv_fast_expf(float x) { return F32_INSTRUCTION(ex2_approx, x * 1.442695041f); }
float __nv_fast_exp10f(float x) { return F32_INSTRUCTION(ex2_approx, x * 3.321928095f); }
float __nv_fast_powf(float x, float y) { return F32_INSTRUCTION(ex2_approx, y * __nv_fast_log2f(x)); }
}
