// Calls OpenBLAS's Fortran routines, which take everything by address, for any of the four element types.
#pragma once

#include <cublas_api.h>
#include <f77blas.h>

#include <bit>
#include <complex>
#include <tuple>

namespace lockstep::libs::blas {

template <class T>
inline constexpr bool kIsComplex = std::is_class_v<T>;

template <class T>
using Real = std::conditional_t<sizeof(T) == (kIsComplex<T> ? 8 : 4), float, double>;

/// The same number, with arithmetic.
template <class T>
using Number = std::conditional_t<kIsComplex<T>, std::complex<Real<T>>, T>;

template <class T>
bool is_zero(T value) {
  return std::bit_cast<Number<T>>(value) == Number<T>();
}

template <class T>
auto pick(auto single, auto twice, auto complex, auto twice_complex) {
  return std::get<(kIsComplex<T> ? 2 : 0) + (sizeof(Real<T>) == 8)>(std::tuple(single, twice, complex, twice_complex));
}

inline char in_fortran(cublasOperation_t operation) { return "NTC"[operation]; }
inline char in_fortran(cublasFillMode_t part) { return "LU"[part]; }
inline char in_fortran(cublasDiagType_t diagonal) { return "NU"[diagonal]; }
inline char in_fortran(cublasSideMode_t side) { return "LR"[side]; }
inline blasint in_fortran(int64_t number) { return number; }
template <class T>
T in_fortran(T value) {
  return value;
}

template <class Result, class... Parameters, class... Arguments>
Result call(Result (*routine)(Parameters...), Arguments... arguments) {
  const auto address = []<class T>(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      return const_cast<void*>(static_cast<const void*>(value));
    } else {
      return const_cast<void*>(static_cast<const void*>(&value));
    }
  };
  return routine(static_cast<Parameters>(address(in_fortran(arguments)))...);
}

}  // namespace lockstep::libs::blas

/// The routine of that name for the type T.
#define FOR_T(name) pick<T>(s##name##_, d##name##_, c##name##_, z##name##_)
