// cuBLAS's handles, statuses and copies.
#include <cublasXt.h>

#include "cuda/backend/backend.h"
#include "cuda/libs/blas/operands.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::blas;

namespace {

void create(cublasHandle_t* handle) {
  demand(cudaFree(nullptr) == cudaSuccess, CUBLAS_STATUS_NOT_INITIALIZED);
  pointee(handle) = new Handle;
}

void get_property(libraryPropertyType property, int* value) {
  valid(property <= PATCH_LEVEL);
  pointee(value) = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[property];
}

template <auto kMember>
void get(cublasHandle_t handle, std::remove_reference_t<decltype(handle->*kMember)>* value) {
  pointee(value) = handle_of(handle).*kMember;
}

/// The mode may have only these bits.
template <auto kMember, unsigned kBits>
void set(cublasHandle_t handle, unsigned mode) {
  auto& member = handle_of(handle).*kMember;
  valid((mode & ~kBits) == 0);
  member = static_cast<std::remove_reference_t<decltype(member)>>(mode);
}

void set_multiprocessors(cublasHandle_t handle, int count) {
  handle_of(handle);
  int device = 0, most = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&most, cudaDevAttrMultiProcessorCount, device);
  valid(count >= 0 && count <= most);
  handle->multiprocessors = count;
}

/// Waits, unless there is a stream.
template <cudaMemcpyKind kKind>
constexpr auto kCopyMatrix = [](Index rows, Index columns, Index bytes, const void* from, Index from_stride, void* to,
                                Index to_stride, auto... stream) {
  valid(rows >= 0 && columns >= 0 && bytes > 0 && from_stride > 0 && to_stride > 0);
  if (rows == 0 || columns == 0) return;
  const size_t element = bytes;
  const auto copy = [](auto... all) {
    if constexpr (sizeof...(stream) == 0) {
      return cudaMemcpy2D(all...);
    } else {
      return cudaMemcpy2DAsync(all...);
    }
  };
  demand(copy(abi::visible(to), to_stride * element, abi::visible(from), from_stride * element, rows * element, columns,
              kKind, stream...) == cudaSuccess,
         CUBLAS_STATUS_MAPPING_ERROR);
};

template <cudaMemcpyKind kKind>
constexpr auto kCopyVector =
    [](Index count, Index bytes, const void* from, Index from_step, void* to, Index to_step, auto... stream) {
      valid(bytes > 0 && from_step > 0 && to_step > 0);
      demand(count >= 0, CUBLAS_STATUS_MAPPING_ERROR);
      if (from_step == 1 && to_step == 1 && count > 0)
        return kCopyMatrix<kKind>(count, 1, bytes, from, count, to, count, stream...);
      kCopyMatrix<kKind>(1, count, bytes, from, from_step, to, to_step, stream...);
    };

}  // namespace

void* Library::open_vendors(std::string_view) {
  // Its search also covers cuBLASLt, which it needs.
  static void* const library = open_vendor_library({"libcublas.so.13", "libcublas.so.12", "libcublas.so.11"});
  return library;
}

int Library::status_for(int code) {
  switch (code) {
    case cudaErrorInvalidValue: return CUBLAS_STATUS_INVALID_VALUE;
    case cudaErrorNotSupported: return CUBLAS_STATUS_NOT_SUPPORTED;
    case cudaErrorMemoryAllocation: return CUBLAS_STATUS_ALLOC_FAILED;
    case cudaErrorSharedObjectSymbolNotFound: return CUBLAS_STATUS_NOT_INITIALIZED;
    default: return CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

#define NAME(name, number, text) \
  if (status == (number)) return "CUBLAS_STATUS_" #name;
#define TEXT(name, number, text) \
  if (status == (number)) return text;

const char* cublasGetStatusName(cublasStatus_t status) {
  LOCKSTEP_CUBLAS_STATUSES(NAME)
  return "<unknown>";
}

const char* cublasGetStatusString(cublasStatus_t status) {
  LOCKSTEP_CUBLAS_STATUSES(TEXT)
  return "<unknown>";
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }

LOCKSTEP_EXPORT(cublasCreate_v2, create)
LOCKSTEP_EXPORT(cublasDestroy_v2, [](auto handle) { delete &handle_of(handle), wait_for_device(); })
LOCKSTEP_EXPORT(cublasGetVersion_v2, [](auto, int* version) { pointee(version) = CUBLAS_VERSION; })
LOCKSTEP_EXPORT(cublasGetProperty, get_property)
LOCKSTEP_EXPORT(cublasSetStream_v2, [](auto handle, auto stream) { handle_of(handle).stream = stream; })
LOCKSTEP_EXPORT(cublasGetStream_v2, get<&Handle::stream>)
LOCKSTEP_EXPORT(cublasSetPointerMode_v2, set<&Handle::pointer_mode, 1>)
LOCKSTEP_EXPORT(cublasGetPointerMode_v2, get<&Handle::pointer_mode>)
LOCKSTEP_EXPORT(cublasSetMathMode, set<&Handle::math, 15 | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION>)
LOCKSTEP_EXPORT(cublasGetMathMode, get<&Handle::math>)
LOCKSTEP_EXPORT(cublasSetAtomicsMode, set<&Handle::atomics, 1>)
LOCKSTEP_EXPORT(cublasGetAtomicsMode, get<&Handle::atomics>)
LOCKSTEP_EXPORT(cublasSetWorkspace_v2, [](auto handle, void*, size_t) { handle_of(handle); })
LOCKSTEP_EXPORT(cublasSetSmCountTarget, set_multiprocessors)
LOCKSTEP_EXPORT(cublasGetSmCountTarget, get<&Handle::multiprocessors>)

#define COPIES(suffix)                                                          \
  LOCKSTEP_EXPORT(cublasSetVector##suffix, kCopyVector<cudaMemcpyHostToDevice>) \
  LOCKSTEP_EXPORT(cublasGetVector##suffix, kCopyVector<cudaMemcpyDeviceToHost>) \
  LOCKSTEP_EXPORT(cublasSetMatrix##suffix, kCopyMatrix<cudaMemcpyHostToDevice>) \
  LOCKSTEP_EXPORT(cublasGetMatrix##suffix, kCopyMatrix<cudaMemcpyDeviceToHost>)

COPIES()
COPIES(Async)
COPIES(_64)
COPIES(Async_64)

__LOCKSTEP_BLAS_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
__LOCKSTEP_XT_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
