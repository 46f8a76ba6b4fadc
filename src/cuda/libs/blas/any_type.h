// The routines of level 1 that are told their operands' types.
#pragma once

#include "cuda/libs/blas/reductions.h"
#include "cuda/libs/blas/vectors.h"

namespace lockstep::libs::blas {

/// Calls the function with a value of the elements' type. Those of 16 bits are computed with as floats.
template <class Function>
void with_floating(cudaDataType type, std::initializer_list<cudaDataType> scalars, const Function& function) {
  with_element(type, [&]<class T>(T) {
    demand(
        !std::is_integral_v<T> && std::ranges::count(scalars, kIsNative<T> ? type : CUDA_R_32F) == std::ssize(scalars),
        CUBLAS_STATUS_NOT_SUPPORTED);
    if constexpr (!std::is_integral_v<T>) function(T());
  });
}

template <bool kConjugates>
void dot_ex(Handle& handle, Index n, const void* x, cudaDataType type, Index x_step, const void* y, cudaDataType y_type,
            Index y_step, void* result, cudaDataType result_type, cudaDataType execution) {
  demand(y_type == type && result_type == type, CUBLAS_STATUS_NOT_SUPPORTED);
  with_floating(type, {execution}, [&]<class T>(T) {
    dot<kConjugates && kIsNative<T> && kIsComplex<T>>(handle, n, static_cast<const T*>(x), x_step,
                                                      static_cast<const T*>(y), y_step, static_cast<T*>(result));
  });
}

/// y = alpha x + y, or without the second term.
template <class T>
void scale_halves(Handle& handle, Index n, const void* factor, const T* x, Index x_step, T* y, Index y_step,
                  bool adds) {
  if (n <= 0) return;
  submit(handle.stream, n, [=, scalar = TypedScalar(handle, static_cast<const float*>(factor))](LibraryDevice& device) {
    const float alpha = scalar(device);
    if (adds && alpha == 0) return;
    device.read(vector_region(x, n, x_step));
    update(device, vector_region(y, n, y_step));
    const Strided source(x, n, x_step);
    const Strided target(y, n, y_step);
    for (Index index = 0; index < n; ++index)
      target[index] =
          convert<T>(fused(alpha, convert<float>(source[index]), adds ? convert<float>(target[index]) : -0.F));
  });
}

inline void axpy_ex(Handle& handle, Index n, const void* alpha, cudaDataType alpha_type, const void* x,
                    cudaDataType type, Index x_step, void* y, cudaDataType y_type, Index y_step,
                    cudaDataType execution) {
  demand(y_type == type, CUBLAS_STATUS_NOT_SUPPORTED);
  with_floating(type, {alpha_type, execution}, [&]<class T>(T) {
    if constexpr (kIsNative<T>) {
      axpy(handle, n, static_cast<const T*>(alpha), static_cast<const T*>(x), x_step, static_cast<T*>(y), y_step);
    } else {
      scale_halves(handle, n, alpha, static_cast<const T*>(x), x_step, static_cast<T*>(y), y_step, /*adds=*/true);
    }
  });
}

inline void scal_ex(Handle& handle, Index n, const void* alpha, cudaDataType alpha_type, void* x, cudaDataType type,
                    Index step, cudaDataType execution) {
  with_floating(type, {alpha_type, execution}, [&]<class T>(T) {
    if constexpr (kIsNative<T>) {
      scal(handle, n, static_cast<const T*>(alpha), static_cast<T*>(x), step);
    } else if (step > 0) {
      scale_halves(handle, n, alpha, static_cast<T*>(x), step, static_cast<T*>(x), step, /*adds=*/false);
    }
  });
}

inline void nrm2_ex(Handle& handle, Index n, const void* x, cudaDataType type, Index step, void* result,
                    cudaDataType result_type, cudaDataType execution) {
  with_floating(type, {}, [&]<class T>(T) {
    if constexpr (kIsNative<T>) {
      demand(result_type == kTypeOf<Real<T>> && execution == result_type, CUBLAS_STATUS_NOT_SUPPORTED);
      nrm2(handle, n, static_cast<const T*>(x), step, static_cast<Real<T>*>(result));
    } else {
      demand(result_type == type && execution == CUDA_R_32F, CUBLAS_STATUS_NOT_SUPPORTED);
      reduce(handle, n, static_cast<const T*>(x), step, static_cast<T*>(result), [=](auto values) {
        return convert<T>(static_cast<float>(
            std::sqrt(tree_sum(0, n, [&](Index index) { return std::pow(convert<double>(values[index]), 2); }))));
      });
    }
  });
}

}  // namespace lockstep::libs::blas
