// What cuSOLVER's functions have in common: a stream, a workspace, and an `info` in device memory.
#pragma once

#include <cusolverDn.h>

#include <tuple>

#include "cuda/libs/common/lapack.h"

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t mode = CUSOLVER_DETERMINISTIC_RESULTS;
};

struct cusolverDnParams {};

namespace lockstep::libs::solver {

using Handle = cusolverDnContext;
using Part = cublasFillMode_t;
using Mode = cusolverEigMode_t;

/// LAPACK stands in for Jacobi's method, so its settings have no effect.
struct JacobiInfo {
  bool has_run = false, was_batched = false;
};

/// Lockstep does not use the workspace. It asks for less than a GPU ever does, and checks that so much is there.
inline constexpr int kWorkElements = 16;
inline constexpr size_t kWorkBytes = 128;

Handle& handle_of(Handle* handle);

inline bool is_legal(cublasOperation_t operation) { return static_cast<unsigned>(operation) <= CUBLAS_OP_C; }
inline bool is_legal(Part part) { return static_cast<unsigned>(part) <= CUBLAS_FILL_MODE_UPPER; }
inline bool is_legal(Mode mode) { return static_cast<unsigned>(mode) <= CUSOLVER_EIG_MODE_VECTOR; }
inline bool holds(const Block& matrix) { return matrix.stride >= std::max<Index>(matrix.rows, 1); }

/// For the forms that name their operands' types.
void check_types(cudaDataType type, std::initializer_list<cudaDataType> same,
                 std::initializer_list<cudaDataType> real = {});

struct Parameter {
  /// What `info` is set to, without its minus sign. 0 leaves it alone.
  int number;
  bool is_legal;
};

class Call {
 public:
  /// Without a workspace, with one of elements, and with one of bytes.
  Call(Handle* handle, int* info) : stream_(handle_of(handle).stream), info_(info) {}
  Call(Handle* handle, cudaDataType type, const void* work, int* info) : Call(handle, info) {
    work_ = {work, kWorkElements * size_of(type)};
  }
  Call(Handle* handle, const void* work, int* info) : Call(handle, CUDA_R_32F, work, info) {}

  /// For the functions that a GPU lets go without an `info`.
  Call with_optional_info() const {
    Call call = *this;
    call.needs_info_ = false;
    return call;
  }

  /// Refuses the first that is illegal.
  void check(std::initializer_list<Parameter> parameters) const;
  void set_info(int value) const;

  /// `declare` tells the device what an item uses. `compute` returns the item's `info`.
  void run(std::initializer_list<Block> operands, double cost, Index batch,
           std::function<void(LibraryDevice&, Index)> declare, std::function<int(Index)> compute) const;
  void run(std::initializer_list<Block> operands, double cost, std::function<int(LibraryDevice&)> work) const;
  void wait() const;

 private:
  bool has_info() const { return info_ || needs_info_; }

  cudaStream_t stream_;
  int* info_;
  Region work_{};
  bool needs_info_ = true;
};

void use_triangle(LibraryDevice& device, void (LibraryDevice::*access)(const Region&), Part part, const Block& a,
                  bool has_diagonal = true);
void update_triangle(LibraryDevice& device, Part part, const Block& a, bool has_diagonal = true);

/// LAPACK's iterations may not end on other numbers.
bool is_finite(const Block& a, Part part = CUBLAS_FILL_MODE_FULL);

/// The body of a query for a workspace's size, whose answers go to the arguments at that distance from the end.
template <size_t kFromEnd = 0>
inline constexpr auto kGetWorkSize = [](Handle* handle, auto... rest) {
  const std::tuple arguments(rest...);
  auto* const last = std::get<sizeof...(rest) - 1 - kFromEnd>(arguments);
  handle_of(handle);
  if constexpr (std::is_same_v<decltype(last), int* const>) {
    pointee(last) = kWorkElements;
  } else {
    pointee(std::get<sizeof...(rest) - 2 - kFromEnd>(arguments)) = kWorkBytes;
    pointee(last) = 0;
  }
};

}  // namespace lockstep::libs::solver

struct syevjInfo : lockstep::libs::solver::JacobiInfo {};
struct gesvdjInfo : lockstep::libs::solver::JacobiInfo {};

/// A function, and the query for its workspace.
#define LOCKSTEP_EXPORT_WITH_QUERY(name, from_end, body, type) \
  LOCKSTEP_EXPORT(name##_bufferSize, kGetWorkSize<from_end>)   \
  LOCKSTEP_EXPORT_TYPED(name, body, type)
#define LOCKSTEP_EXPORT_WIDE(name, from_end, body)           \
  LOCKSTEP_EXPORT(name##_bufferSize, kGetWorkSize<from_end>) \
  LOCKSTEP_EXPORT(name, body)
