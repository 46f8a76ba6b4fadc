// The four types in which the libraries compute, chosen at run time.
#pragma once

#include <library_types.h>

#include <complex>

namespace lockstep::libs {

template <class T>
inline constexpr cudaDataType kDataType = std::is_same_v<T, float>                 ? CUDA_R_32F
                                          : std::is_same_v<T, double>              ? CUDA_R_64F
                                          : std::is_same_v<T, std::complex<float>> ? CUDA_C_32F
                                                                                   : CUDA_C_64F;

inline bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
inline bool is_number(cudaDataType type) { return type == CUDA_R_32F || type == CUDA_R_64F || is_complex(type); }

inline cudaDataType real_type_of(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

/// In bytes. 0 if there is no such type.
inline size_t size_of(cudaDataType type) {
  constexpr unsigned char kBytes[] = {4, 8, 2, 1, 8, 16, 4, 2, 1, 2, 4,  8, 4,  8, 2,
                                      4, 1, 1, 1, 1, 2,  4, 2, 4, 8, 16, 8, 16, 1, 1};
  return static_cast<size_t>(type) < std::size(kBytes) ? kBytes[type] : 0;
}

/// Calls the function with a value of the type. Any other type is taken as double, which holds the values of all.
template <class Function>
void with_number(cudaDataType type, const Function& function) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type.
  switch (type) {
    case CUDA_R_32F: return function(float());
    case CUDA_C_32F: return function(std::complex<float>());
    case CUDA_C_64F: return function(std::complex<double>());
    default: return function(double());
  }
  // NOLINTEND(bugprone-branch-clone)
}

template <class T>
T conjugated(T value, bool conjugates = true) {
  if constexpr (std::is_class_v<T>) return conjugates ? std::conj(value) : value;
  return value;
}

}  // namespace lockstep::libs

/// X(letter, type) for each of them.
#define LOCKSTEP_FOR_EACH_NUMBER(X) X(S, CUDA_R_32F) X(D, CUDA_R_64F) X(C, CUDA_C_32F) X(Z, CUDA_C_64F)

/// Exports a function for one type, whose body takes that type before the arguments.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LOCKSTEP_EXPORT_TYPED(name, body, type) LOCKSTEP_EXPORT(name, [](auto... each) { body(type, each...); })
