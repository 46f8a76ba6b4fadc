// cuSOLVER's sparse API. Its functions work on a copy, on the calling thread, and none uses its workspace.
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "cuda/libs/solver/sparse/factors.h"
#include "cuda/libs/solver/sparse/orderings.h"

namespace lockstep::libs::sparse_solver {

/// What the steps of a factorisation leave for the later ones.
struct Steps {
  Matrix matrix;
  std::shared_ptr<const Factors> factors{};
};

}  // namespace lockstep::libs::sparse_solver

struct csrqrInfo : lockstep::libs::sparse_solver::Steps {};
struct csrqrInfoHost : lockstep::libs::sparse_solver::Steps {};
struct csrcholInfo : lockstep::libs::sparse_solver::Steps {};
struct csrcholInfoHost : lockstep::libs::sparse_solver::Steps {};
struct csrluInfoHost : lockstep::libs::sparse_solver::Steps {};

namespace lockstep::libs::sparse_solver {
namespace {

using Handle = cusolverSpContext;
using Description = cusparseMatDescr_t;

constexpr bool kHost = true, kDevice = false;
/// Less than a GPU asks for.
constexpr size_t kWorkBytes = 16;

Handle& handle_of(Handle* handle) {
  demand(handle != nullptr, CUSOLVER_STATUS_NOT_INITIALIZED, "the handle is null");
  return *handle;
}

Matrix read_matrix(const Memory& memory, cudaDataType type, int rows, int columns, int count, Description description,
                   const void* values, const int* offsets, const int* indices) {
  return memory.with_values(memory.read_pattern(rows, columns, count, base_of(description), offsets, indices), type,
                            values);
}

std::unique_ptr<Factors> factor_with_pivots(const Matrix& matrix) { return factor_lu(matrix, {.threshold = 1}); }

template <bool kIsOnHost, auto kFactor>
void solve_system(cudaDataType type, Handle* handle, int size, int count, Description description, const void* values,
                  const int* offsets, const int* indices, const void* side, double tolerance, int reordering,
                  void* solution, int* singularity) {
  const Memory memory(kIsOnHost, handle);
  const bool is_cholesky = kFactor == factor_cholesky;
  Matrix matrix = read_matrix(memory, type, size, size, count, description, values, offsets, indices);
  if (is_cholesky) matrix = completed(matrix);
  int& place = pointee(abi::visible(singularity));
  place = 0;
  demand(reordering >= 0 && reordering <= 3, CUSOLVER_STATUS_INVALID_VALUE, "there is no such reordering");
  Indices order(size);
  std::iota(order.begin(), order.end(), 0);
  // Pivots and rotations fill in across a separator, but stay within a band.
  if (reordering != 0)
    order = reordering > 1 && is_cholesky ? nested_dissection(matrix) : reverse_cuthill_mckee(matrix);
  const auto factors = kFactor(permuted(matrix, order, order));
  // Only there does a GPU count from 1.
  const int indefinite = is_cholesky && !kIsOnHost ? factors->zero_pivot(0) : -1;
  place = indefinite >= 0 ? indefinite + 1 : factors->zero_pivot(tolerance);
  Values b = gathered(memory.read(type, side, size), order);
  memory.write(type, solution, scattered(factors->solve(b), order));
}

void is_symmetric(Handle* handle, int size, int count, Description description, const int* starts, const int* ends,
                  const int* indices, int* answer) {
  const Memory memory(kHost, handle);
  const int base = base_of(description);
  demand(size > 0 && count > 0, CUSOLVER_STATUS_INVALID_VALUE, "a size is not positive");
  const Indices first = memory.read(starts, size), end = memory.read(ends, size);
  std::set<std::pair<int, int>> places;
  for (int row = 0; row < size; ++row) {
    for (const int column : memory.read(indices + first[row] - base, std::max(end[row] - first[row], 0)))
      places.emplace(row, column - base);
  }
  pointee(answer) = std::ranges::all_of(places, [&](auto at) { return places.contains({at.second, at.first}); });
}

template <auto kOrdering>
void reorder(Handle* handle, int size, int count, Description description, const int* offsets, const int* indices,
             int* order) {
  const Memory memory(kHost, handle);
  memory.write(order, kOrdering(memory.read_pattern(size, size, count, base_of(description), offsets, indices)));
}

void dissect(Handle* handle, int size, int count, Description description, const int* offsets, const int* indices,
             const int64_t*, int* order) {
  reorder<nested_dissection>(handle, size, count, description, offsets, indices, order);
}

void permute(Handle* handle, int rows, int columns, int count, Description description, int* offsets, int* indices,
             const int* row_order, const int* column_order, int* map, void*) {
  const Memory memory(kHost, handle);
  Matrix matrix = memory.read_pattern(rows, columns, count, base_of(description), offsets, indices);
  Indices labels = memory.read(map, count);
  for (int at = 0; at < count; ++at) matrix.entries[at].value = labels[at];
  matrix = permuted(matrix, memory.read_permutation(row_order, rows), memory.read_permutation(column_order, columns));
  memory.write_pattern(matrix, base_of(description), offsets, indices);
  std::ranges::transform(values_of(matrix), labels.begin(), narrowed<int>);
  memory.write(map, labels);
}

template <bool kIsOnHost>
void analyse(Handle* handle, int rows, int columns, int count, Description description, const int* offsets,
             const int* indices, Steps* steps) {
  const Memory memory(kIsOnHost, handle);
  demand(rows >= columns, CUSOLVER_STATUS_INVALID_VALUE, "the matrix has more columns than rows");
  pointee(steps) = {memory.read_pattern(rows, columns, count, base_of(description), offsets, indices)};
}

template <bool kIsOnHost>
void analyse_square(Handle* handle, int size, int count, Description description, const int* offsets,
                    const int* indices, Steps* steps) {
  analyse<kIsOnHost>(handle, size, size, count, description, offsets, indices, steps);
}

Steps& analysed(Steps* steps) {
  demand(pointee(steps).matrix.rows != 0, CUSOLVER_STATUS_INVALID_VALUE, "the analysis must come first");
  return *steps;
}

const Factors& factors_of(Steps* steps) {
  demand(analysed(steps).factors != nullptr, CUSOLVER_STATUS_INVALID_VALUE, "the factorisation must come first");
  return *steps->factors;
}

/// The last arguments are the steps and the two sizes.
constexpr auto kGetSizes = [](Handle* handle, auto... rest) {
  const std::tuple arguments(rest...);
  handle_of(handle);
  analysed(std::get<sizeof...(rest) - 3>(arguments));
  pointee(std::get<sizeof...(rest) - 2>(arguments)) = pointee(std::get<sizeof...(rest) - 1>(arguments)) = kWorkBytes;
};

template <bool kIsOnHost>
void solve_square(cudaDataType type, Handle* handle, int, const void* side, void* solution, Steps* steps, void*) {
  const Memory memory(kIsOnHost, handle);
  Values b = memory.read(type, side, analysed(steps).matrix.rows);
  memory.write(type, solution, factors_of(steps).solve(b));
}

/// As on a GPU, it overwrites the side.
template <bool kIsOnHost>
void solve_tall(cudaDataType type, Handle* handle, int, int, void* side, void* solution, Steps* steps, void*) {
  const Memory memory(kIsOnHost, handle);
  Values b = memory.read(type, side, analysed(steps).matrix.rows);
  const Values x = factors_of(steps).solve(b);
  memory.write(type, side, b);
  memory.write(type, solution, x);
}

void find_zero_pivot(Handle* handle, Steps* steps, double tolerance, int* position) {
  handle_of(handle);
  pointee(position) = factors_of(steps).zero_pivot(tolerance);
}

template <bool kIsOnHost>
void cholesky_step(cudaDataType type, Handle* handle, int size, int count, Description description, const void* values,
                   const int* offsets, const int* indices, Steps* steps, void*) {
  analysed(steps).factors =
      factor_cholesky(read_matrix({kIsOnHost, handle}, type, size, size, count, description, values, offsets, indices));
}

void lu_step(cudaDataType type, Handle* handle, int size, int count, Description description, const void* values,
             const int* offsets, const int* indices, Steps* steps, double threshold, void*) {
  analysed(steps).factors = factor_lu(
      read_matrix({kHost, handle}, type, size, size, count, description, values, offsets, indices), {threshold});
}

const LuFactors& lu_of(csrluInfoHost* steps) { return static_cast<const LuFactors&>(factors_of(steps)); }

void count_lu(Handle* handle, int* lower, int* upper, csrluInfoHost* steps) {
  handle_of(handle);
  pointee(lower) = static_cast<int>(lu_of(steps).lower().entries.size());
  pointee(upper) = static_cast<int>(lu_of(steps).upper().entries.size());
}

void extract_lu(cudaDataType type, Handle* handle, int* rows, int* columns, Description l, void* l_values,
                int* l_offsets, int* l_indices, Description u, void* u_values, int* u_offsets, int* u_indices,
                csrluInfoHost* steps, void*) {
  const Memory memory(kHost, handle);
  const auto write = [&](Matrix matrix, Description description, void* values, int* offsets, int* indices) {
    memory.write_pattern(matrix, base_of(description), offsets, indices);
    memory.write(type, values, values_of(matrix));
  };
  const LuFactors& lu = lu_of(steps);
  memory.write(rows, lu.rows);
  std::iota(columns, columns + lu.rows.size(), 0);
  write(lu.lower(), l, l_values, l_offsets, l_indices);
  write(lu.upper(), u, u_values, u_offsets, u_indices);
}

std::complex<double> widened(double value) { return value; }
std::complex<double> widened(cuComplex value) { return {value.x, value.y}; }
std::complex<double> widened(cuDoubleComplex value) { return {value.x, value.y}; }

template <bool kIsOnHost>
void set_up_qr(cudaDataType type, Handle* handle, int rows, int columns, int count, Description description,
               const void* values, const int* offsets, const int* indices, auto shift, Steps* steps) {
  analysed(steps).matrix =
      read_matrix({kIsOnHost, handle}, type, rows, columns, count, description, values, offsets, indices);
  for (int at = 0; at < columns; ++at) steps->matrix.entries.push_back({at, at, -widened(shift)});
}

template <bool kIsOnHost>
void qr_step(cudaDataType type, Handle* handle, int rows, int columns, int, void* side, void* solution, Steps* steps,
             void* work) {
  handle_of(handle);
  steps->factors = factor_qr(analysed(steps).matrix);
  if (side && solution) solve_tall<kIsOnHost>(type, handle, rows, columns, side, solution, steps, work);
}

void solve_batch(cudaDataType type, Handle* handle, int rows, int columns, int count, Description description,
                 const void* values, const int* offsets, const int* indices, const void* sides, void* solutions,
                 int batch, Steps* steps, void*) {
  const Memory memory(kDevice, handle);
  analysed(steps);
  demand(batch > 0, CUSOLVER_STATUS_EXECUTION_FAILED, "the batch is empty");
  Matrix matrix = read_matrix(memory, type, rows, columns, count, description, values, offsets, indices);
  const Values a = memory.read(type, values, Index{count} * batch), b = memory.read(type, sides, Index{rows} * batch);
  Values all;
  for (Index item = 0; item < batch; ++item) {
    for (int at = 0; at < count; ++at) matrix.entries[at].value = a[item * count + at];
    Values side(b.begin() + item * rows, b.begin() + (item + 1) * rows);
    const Values x = factor_qr(matrix)->solve(side);
    all.insert(all.end(), x.begin(), x.end());
  }
  memory.write(type, solutions, all);
}

constexpr auto kCreate = []<class T>(T** made) { pointee(made), *made = new T; };

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STEPS(Name)                                \
  LOCKSTEP_EXPORT(cusolverSpCreate##Name, kCreate) \
  LOCKSTEP_EXPORT(cusolverSpDestroy##Name, [](auto* steps) { delete steps; })

#define TYPED_AT(P, type, W, where)                                                                 \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrlsvqr##W, (solve_system<where, factor_qr>), type)         \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrlsvchol##W, (solve_system<where, factor_cholesky>), type) \
  LOCKSTEP_EXPORT(cusolverSp##P##csrqrBufferInfo##W, kGetSizes)                                     \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrqrSetup##W, set_up_qr<where>, type)                       \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrqrFactor##W, qr_step<where>, type)                        \
  LOCKSTEP_EXPORT(cusolverSp##P##csrqrZeroPivot##W, find_zero_pivot)                                \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrqrSolve##W, solve_tall<where>, type)                      \
  LOCKSTEP_EXPORT(cusolverSp##P##csrcholBufferInfo##W, kGetSizes)                                   \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrcholFactor##W, cholesky_step<where>, type)                \
  LOCKSTEP_EXPORT(cusolverSp##P##csrcholZeroPivot##W, find_zero_pivot)                              \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrcholSolve##W, solve_square<where>, type)

#define TYPED(P, type)                                                                                \
  TYPED_AT(P, type, , kDevice)                                                                        \
  TYPED_AT(P, type, Host, kHost)                                                                      \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrlsvluHost, (solve_system<kHost, factor_with_pivots>), type) \
  LOCKSTEP_EXPORT(cusolverSp##P##csrluBufferInfoHost, kGetSizes)                                      \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrluFactorHost, lu_step, type)                                \
  LOCKSTEP_EXPORT(cusolverSp##P##csrluZeroPivotHost, find_zero_pivot)                                 \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrluSolveHost, solve_square<kHost>, type)                     \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrluExtractHost, extract_lu, type)                            \
  LOCKSTEP_EXPORT(cusolverSp##P##csrqrBufferInfoBatched, kGetSizes)                                   \
  LOCKSTEP_EXPORT_TYPED(cusolverSp##P##csrqrsvBatched, solve_batch, type)
// NOLINTEND(bugprone-macro-parentheses)

LOCKSTEP_EXPORT(cusolverSpCreate, kCreate)
LOCKSTEP_EXPORT(cusolverSpDestroy, [](auto handle) { delete &handle_of(handle); })
LOCKSTEP_EXPORT(cusolverSpSetStream, [](auto handle, auto stream) { handle_of(handle).stream = stream; })
LOCKSTEP_EXPORT(cusolverSpGetStream, [](auto handle, auto stream) { pointee(stream) = handle_of(handle).stream; })
LOCKSTEP_EXPORT(cusolverSpXcsrissymHost, is_symmetric)
LOCKSTEP_EXPORT(cusolverSpXcsrsymrcmHost, reorder<reverse_cuthill_mckee>)
LOCKSTEP_EXPORT(cusolverSpXcsrsymmdqHost, reorder<nested_dissection>)
LOCKSTEP_EXPORT(cusolverSpXcsrsymamdHost, reorder<nested_dissection>)
LOCKSTEP_EXPORT(cusolverSpXcsrmetisndHost, dissect)
LOCKSTEP_EXPORT(cusolverSpXcsrperm_bufferSizeHost, [](auto handle, auto... rest) {
  handle_of(handle);
  pointee(std::get<sizeof...(rest) - 1>(std::tuple(rest...))) = kWorkBytes;
})
LOCKSTEP_EXPORT(cusolverSpXcsrpermHost, permute)
STEPS(CsrqrInfo)
STEPS(CsrqrInfoHost)
STEPS(CsrcholInfo)
STEPS(CsrcholInfoHost)
STEPS(CsrluInfoHost)
LOCKSTEP_EXPORT(cusolverSpXcsrqrAnalysis, analyse<kDevice>)
LOCKSTEP_EXPORT(cusolverSpXcsrqrAnalysisBatched, analyse<kDevice>)
LOCKSTEP_EXPORT(cusolverSpXcsrqrAnalysisHost, analyse<kHost>)
LOCKSTEP_EXPORT(cusolverSpXcsrcholAnalysis, analyse_square<kDevice>)
LOCKSTEP_EXPORT(cusolverSpXcsrcholAnalysisHost, analyse_square<kHost>)
LOCKSTEP_EXPORT(cusolverSpXcsrluAnalysisHost, analyse_square<kHost>)
LOCKSTEP_EXPORT(cusolverSpXcsrluNnzHost, count_lu)
LOCKSTEP_FOR_EACH_NUMBER(TYPED)

__LOCKSTEP_SP_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
__LOCKSTEP_SP_STEPS_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)

}  // namespace lockstep::libs::sparse_solver
