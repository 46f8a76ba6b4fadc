// nvcc's floating-point options. Each becomes a constant once the library is linked into a program.
#pragma once

namespace lockstep::devicelib {

inline bool flushes_subnormals() { return __nvvm_reflect("__CUDA_FTZ") != 0; }

inline bool uses_fast_math() { return __nvvm_reflect("__CUDA_FAST_MATH") != 0; }

/// Applies --ftz to an argument or a result. The arithmetic between the two never flushes, which is cheaper on a CPU.
inline float flushed(float x) { return flushes_subnormals() ? __nvvm_add_rn_ftz_f(x, -0.0f) : x; }
inline double flushed(double x) { return x; }

}  // namespace lockstep::devicelib

/// The f32 instruction __nvvm_NAME_f, or its .ftz form under --ftz.
#define F32_INSTRUCTION(name, ...) \
  (lockstep::devicelib::flushes_subnormals() ? __nvvm_##name##_ftz_f(__VA_ARGS__) : __nvvm_##name##_f(__VA_ARGS__))

/// Expands `define` for each rounding mode, with CUDA's name for it and then PTX's.
#define FOR_EACH_ROUNDING(define) define(rn, rn) define(rz, rz) define(ru, rp) define(rd, rm)
