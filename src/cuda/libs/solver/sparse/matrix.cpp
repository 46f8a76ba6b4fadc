#include "cuda/libs/solver/sparse/matrix.h"

#include <algorithm>
#include <numeric>

namespace lockstep::libs::sparse_solver {
namespace {

Indices inverse_of(const Indices& order) {
  Indices inverse(order.size());
  for (int at = 0; at < std::ssize(order); ++at) inverse[order[at]] = at;
  return inverse;
}

}  // namespace

Matrix permuted(Matrix matrix, const Indices& rows, const Indices& columns) {
  const Indices row_of = inverse_of(rows), column_of = inverse_of(columns);
  for (Element& entry : matrix.entries) entry = {row_of[entry.row], column_of[entry.column], entry.value};
  return matrix;
}

Values gathered(const Values& values, const Indices& order) {
  Values result(order.size());
  std::ranges::transform(order, result.begin(), [&](int at) { return values[at]; });
  return result;
}

Values scattered(const Values& values, const Indices& order) { return gathered(values, inverse_of(order)); }

Values values_of(const Matrix& matrix) {
  Values values(matrix.entries.size());
  std::ranges::transform(matrix.entries, values.begin(), &Element::value);
  return values;
}

int base_of(cusparseMatDescr_t description) {
  demand(description != nullptr, CUSOLVER_STATUS_INVALID_VALUE, "the matrix's descriptor is null");
  demand(cusparseGetMatType(description) == CUSPARSE_MATRIX_TYPE_GENERAL, CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
         "it takes only CUSPARSE_MATRIX_TYPE_GENERAL");
  return cusparseGetMatIndexBase(description);
}

Memory::Memory(bool is_on_host, const cusolverSpContext* handle) : Memory(is_on_host, cudaStream_t{}) {
  demand(handle != nullptr, CUSOLVER_STATUS_NOT_INITIALIZED, "the handle is null");
  stream_ = handle->stream;
}

void Memory::copy(void* to, const void* from, size_t bytes, bool writes) const {
  if (bytes == 0) return;
  if (is_on_host_) {
    std::memcpy(abi::visible(to), abi::visible(from), bytes);
    return;
  }
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(stream_, &capture);
  if (capture != cudaStreamCaptureStatusNone) refuse_unsupported("capturing cuSOLVER's sparse functions in a graph");
  submit(stream_, bytes, [=](LibraryDevice& device) {
    writes ? device.write({to, bytes}) : device.read({from, bytes});
    std::memcpy(to, from, bytes);
  });
  demand(cudaStreamSynchronize(stream_) == cudaSuccess, CUSOLVER_STATUS_EXECUTION_FAILED);
}

Indices Memory::read(const int* from, size_t count) const {
  Indices indices(count);
  copy(indices.data(), from, count * sizeof *from, /*writes=*/false);
  return indices;
}

Values Memory::read(cudaDataType type, const void* from, size_t count) const {
  Values values;
  with_number(type, [&]<class T>(T) {
    std::vector<T> typed(count);
    copy(typed.data(), from, count * sizeof(T), /*writes=*/false);
    values.assign(typed.begin(), typed.end());
  });
  return values;
}

Indices Memory::read_permutation(const int* from, int count) const {
  Indices order = read(from, count), sorted = order;
  std::ranges::sort(sorted);
  for (int at = 0; at < count; ++at)
    demand(sorted[at] == at, CUSOLVER_STATUS_INVALID_VALUE, "a permutation must hold each index once, counting from 0");
  return order;
}

void Memory::write(int* to, const Indices& indices) const {
  copy(to, indices.data(), indices.size() * sizeof *to, /*writes=*/true);
}

void Memory::write(cudaDataType type, void* to, const Values& values) const {
  with_number(type, [&]<class T>(T) {
    std::vector<T> typed(values.size());
    std::ranges::transform(values, typed.begin(), narrowed<T>);
    copy(to, typed.data(), typed.size() * sizeof(T), /*writes=*/true);
  });
}

Matrix Memory::read_pattern(int rows, int columns, int count, int base, const int* offsets, const int* indices) const {
  demand(rows > 0 && columns > 0 && count > 0, CUSOLVER_STATUS_INVALID_VALUE, "a size is not positive");
  const Indices starts = read(offsets, size_t{1} + rows);
  demand(starts.front() == base && starts.back() - base == count && std::ranges::is_sorted(starts),
         CUSOLVER_STATUS_INVALID_VALUE, "the offsets must rise from the index base, by the number of entries in all");
  const Indices places = read(indices, count);
  Matrix matrix = {rows, columns};
  for (int row = 0; row < rows; ++row) {
    for (const int place : std::span(places).subspan(starts[row] - base, starts[row + 1] - starts[row])) {
      demand(place >= base && place - base < columns, CUSOLVER_STATUS_INVALID_VALUE, "an index is out of range");
      matrix.entries.push_back({row, place - base});
    }
  }
  return matrix;
}

Matrix Memory::with_values(Matrix pattern, cudaDataType type, const void* values) const {
  const Values all = read(type, values, pattern.entries.size());
  for (size_t at = 0; at < all.size(); ++at) pattern.entries[at].value = all[at];
  pattern.is_complex = is_complex(type);
  return pattern;
}

void Memory::write_pattern(Matrix& matrix, int base, int* offsets, int* indices) const {
  std::ranges::sort(matrix.entries, {}, [](const Element& entry) { return std::pair(entry.row, entry.column); });
  Indices starts(size_t{1} + matrix.rows), places;
  starts[0] = base;
  for (const Element& entry : matrix.entries) ++starts[entry.row + 1], places.push_back(entry.column + base);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  write(offsets, starts);
  write(indices, places);
}

}  // namespace lockstep::libs::sparse_solver
