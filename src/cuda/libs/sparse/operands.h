// What cuSPARSE's functions take: a handle, and descriptions of vectors and matrices whose types are known at run time.
#pragma once

#include <cusparse.h>

#include <tuple>

#include "cuda/libs/common/numbers.h"
#include "cuda/libs/common/operands.h"

struct cusparseContext {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
};

struct cusparseMatDescr {
  cusparseMatrixType_t type;
  cusparseFillMode_t part;
  cusparseDiagType_t diagonal;
  cusparseIndexBase_t base;
};

namespace lockstep::libs::sparse {

using Handle = cusparseContext;
using Operation = cusparseOperation_t;

/// Lockstep does not use a work buffer, but asks for one wherever a GPU fails without.
inline constexpr size_t kBufferBytes = 16;

inline void valid(bool condition, std::string_view reason) { demand(condition, CUSPARSE_STATUS_INVALID_VALUE, reason); }
inline void supported(bool condition, std::string_view reason) {
  demand(condition, CUSPARSE_STATUS_NOT_SUPPORTED, reason);
}
inline void among(unsigned value, unsigned last, unsigned first = 0) {
  valid(value >= first && value <= last, "an enumerator is out of range");
}
void check_sizes(std::initializer_list<Index> sizes);

template <class T>
T& given(T* pointer) {
  valid(pointer != nullptr, "a pointer is null");
  return *pointer;
}

/// The older functions have another status for it.
template <class T>
T& created(T* pointer) {
  demand(pointer != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED, "the handle is null");
  return *pointer;
}

struct Elements {
  template <class T>
  T get(Index at) const {
    if (type == kDataType<T>) [[likely]]
      return static_cast<const T*>(data)[at];
    if constexpr (std::is_class_v<T>) return T(widened(at));
    return static_cast<T>(widened(at));
  }

  template <class T>
  void set(Index at, T value) const {
    if (type != kDataType<T>) [[unlikely]]
      return narrow(at, std::real(value));
    static_cast<T*>(data)[at] = value;
  }

  std::byte* address(Index at) const { return static_cast<std::byte*>(data) + at * size_of(type); }
  void copy(Index at, const Elements& source, Index from) const {
    std::memcpy(address(at), source.address(from), size_of(type));
  }
  bool is_zero(Index at) const;
  Region region(Index count) const { return {data, count * size_of(type)}; }

  /// For the real types.
  double widened(Index at) const;
  void narrow(Index at, double value) const;

  void* data;
  cudaDataType type;
};

/// Refuses a type that does not exist, and a misaligned array.
Elements elements(const void* data, cudaDataType type);

/// They are read and written as if they counted from 0.
struct Indices {
  Index operator[](Index at) const {
    return (is_wide() ? static_cast<const int64_t*>(data)[at] : static_cast<const int32_t*>(data)[at]) - base;
  }
  void set(Index at, Index value) const {
    if (is_wide()) {
      static_cast<int64_t*>(data)[at] = value + base;
    } else {
      static_cast<int32_t*>(data)[at] = static_cast<int32_t>(value + base);
    }
  }

  bool is_wide() const { return type == CUSPARSE_INDEX_64I; }
  size_t width() const { return is_wide() ? sizeof(int64_t) : sizeof(int32_t); }
  Region region(Index count) const { return {data, count * width()}; }

  void* data = nullptr;
  cusparseIndexType_t type = CUSPARSE_INDEX_64I;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

Indices indices(const void* data, cusparseIndexBase_t base, cusparseIndexType_t type = CUSPARSE_INDEX_32I);

struct Dense {
  Index row_step() const { return order == CUSPARSE_ORDER_ROW ? stride : 1; }
  Index column_step() const { return order == CUSPARSE_ORDER_ROW ? 1 : stride; }
  Index place(Index row, Index column) const { return row * row_step() + column * column_step(); }
  Region region() const;
  Dense item(Index number) const;
  /// Transposed, unless the operation is none. Conjugating is left to whoever reads it.
  Dense after(Operation operation) const;

  Index rows, columns, stride;
  Elements values;
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
  int batch = 1;
  Index batch_stride = 0;
};

struct Sparse {
  /// The length of `outer`.
  Index outer_count() const { return format == CUSPARSE_FORMAT_COO ? count : lines() + 1; }
  Index lines() const { return format == CUSPARSE_FORMAT_CSC ? columns : rows; }
  Sparse item(Index number) const;

  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  Index rows, columns, count;
  /// Offsets and indices, or else rows and columns.
  Indices outer, inner;
  Elements values;
  int batch = 1;
  Index outer_stride = 0, inner_stride = 0;
  cusparseFillMode_t part = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
};

/// From the arguments of an older function.
Sparse general_csr(Index rows, Index columns, Index count, const cusparseMatDescr* description, cudaDataType type,
                   const void* values, const int* offsets, const int* column_indices);

/// alpha, beta and the like.
class Factor {
 public:
  Factor(const Handle& handle, const void* value, cudaDataType type);

  template <class T>
  T get(LibraryDevice& device) const {
    return Elements{const_cast<void*>(scalar_.read(device)), type_}.get<T>(0);
  }

 private:
  Scalar scalar_;
  cudaDataType type_;
};

/// A long sum in single precision would drift further than a GPU's, which shares it among threads.
template <class T>
using Total = std::conditional_t<std::is_class_v<T>, std::complex<double>, double>;

/// Only a beta of 0 hides a NaN.
template <class T>
void blend(T alpha, T sum, T beta, const Elements& result, Index place) {
  result.set(place, beta == T() ? alpha * sum : alpha * sum + beta * result.get<T>(place));
}

inline bool is_plain(Operation operation) { return operation == CUSPARSE_OPERATION_NON_TRANSPOSE; }
inline bool conjugates(Operation operation) { return operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE; }
void check_operation(Operation operation, cudaDataType type);

inline bool is_half(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
/// Refuses the complex halves, which cuSPARSE has deprecated, and what is no type.
void check_types(std::initializer_list<cudaDataType> types);

/// What work on a stream is given.
struct Run {
  LibraryDevice& device;
  const char* function;
};

/// A null buffer is one that the work does not need.
void enqueue(const Handle& handle, double cost, const void* buffer, std::function<void(const Run&)> work);
/// For work that leaves a result on the host.
void wait_for(const Handle& handle);

template <class Class, class... Last, class... Arguments>
void take_step(void (Class::*member)(Last...) const, Arguments... arguments) {
  const std::tuple all(arguments...);
  [&]<size_t... kFirst, size_t... kLast>(std::index_sequence<kFirst...>, std::index_sequence<kLast...>) {
    (Class(std::get<kFirst>(all)...).*member)(std::get<sizeof...(kFirst) + kLast>(all)...);
  }(std::make_index_sequence<sizeof...(Arguments) - sizeof...(Last)>(), std::index_sequence_for<Last...>());
}

}  // namespace lockstep::libs::sparse

struct cusparseDnMatDescr : lockstep::libs::sparse::Dense {};
/// One column.
struct cusparseDnVecDescr : lockstep::libs::sparse::Dense {};
struct cusparseSpMatDescr : lockstep::libs::sparse::Sparse {};

struct cusparseSpVecDescr {
  int64_t size, count;
  lockstep::libs::sparse::Indices inner;
  lockstep::libs::sparse::Elements values;
};

/// Exports the step of an operation that a member of its class takes. The class is made from the function's first
/// arguments, and checks them. The member is given the rest.
#define LOCKSTEP_EXPORT_STEP(name, Class, member) \
  LOCKSTEP_EXPORT(name, [](auto... each) { lockstep::libs::sparse::take_step(&Class::member, each...); })

/// The same for one of the older functions, whose class first takes the type.
#define LOCKSTEP_EXPORT_TYPED_STEP(name, Class, member, ...) \
  LOCKSTEP_EXPORT(name, [](auto... each) { lockstep::libs::sparse::take_step(&Class::member, __VA_ARGS__, each...); })
