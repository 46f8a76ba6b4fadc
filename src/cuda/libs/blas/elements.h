// The types that a matrix's elements may have.
#pragma once

#include <cublas_api.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <vector>

#include "cuda/libs/common/library.h"

namespace lockstep::libs::blas {

template <class T, class... Others>
inline constexpr bool kIsAmong = (std::is_same_v<T, Others> || ...);

/// OpenBLAS has routines for it.
template <class T>
inline constexpr bool kIsNative = kIsAmong<T, float, double, cuComplex, cuDoubleComplex>;

template <class T>
inline constexpr cudaDataType kTypeOf = std::is_same_v<T, float>       ? CUDA_R_32F
                                        : std::is_same_v<T, double>    ? CUDA_R_64F
                                        : std::is_same_v<T, __half>    ? CUDA_R_16F
                                        : std::is_same_v<T, cuComplex> ? CUDA_C_32F
                                                                       : CUDA_C_64F;

/// Calls the function with a value of the type.
template <class Function>
auto with_element(cudaDataType type, const Function& function) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type.
  switch (type) {
    case CUDA_R_32F: return function(float());
    case CUDA_R_64F: return function(double());
    case CUDA_C_32F: return function(cuComplex());
    case CUDA_C_64F: return function(cuDoubleComplex());
    case CUDA_R_16F: return function(__half());
    case CUDA_R_16BF: return function(__nv_bfloat16());
    case CUDA_R_8I: return function(int8_t());
    case CUDA_R_32I: return function(int32_t());
    default: refuse_unsupported("cuBLAS on this type of element");
  }
  // NOLINTEND(bugprone-branch-clone)
}

inline size_t bytes_of(cudaDataType type) {
  return with_element(type, [](auto element) { return sizeof element; });
}

template <class To, class From>
To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (kIsAmong<To, cuComplex, cuDoubleComplex> || kIsAmong<From, cuComplex, cuDoubleComplex>) {
    // No product mixes these with other types.
    std::abort();
  } else if constexpr (std::is_same_v<From, __half>) {
    // Scaling the fields moves the exponent, and normalises a subnormal number.
    const uint32_t magnitude = (value.__x & 0x7fffU) << 13, sign = (value.__x & 0x8000U) << 16;
    const uint32_t finite = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
    return convert<To>(std::bit_cast<float>(sign | (magnitude >= 0x0f800000 ? magnitude | 0x7f800000 : finite)));
  } else if constexpr (std::is_integral_v<To>) {
    return static_cast<To>(std::llrint(static_cast<double>(value)));
  } else {
    return static_cast<To>(static_cast<std::conditional_t<std::is_class_v<From>, float, From>>(value));
  }
}

/// To nearest, and a tie to even, as cuBLAS does before it gives floats to a tensor core.
inline float rounded_to_tf32(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::isnan(value) ? value : std::bit_cast<float>((bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU);
}

/// As a conversion to __half and back, but it can be vectorised.
inline float rounded_to_half(float value) {
  const float power = std::bit_cast<float>(std::bit_cast<uint32_t>(value) & 0x7f800000);
  // Adding this pushes out the bits that a half lacks.
  const float shift = std::clamp(power, 0x1p-14F, 0x1p16F) * 0x1.8p13F;
  // The scaling overflows where a half would.
  return (value + shift - shift) * 0x1p112F * 0x1p-112F;
}

}  // namespace lockstep::libs::blas
