// cuSOLVER's refactorisation. It keeps the pivots that it is given, and finds the factors' pattern again.
#include <cusolverRf.h>

#include "cuda/libs/solver/sparse/factors.h"

struct cusolverRfCommon {
  cusolverRfMatrixFormat_t format = CUSOLVERRF_MATRIX_FORMAT_CSR;
  cusolverRfUnitDiagonal_t diagonal = CUSOLVERRF_UNIT_DIAGONAL_STORED_L;
  cusolverRfFactorization_t factoring = CUSOLVERRF_FACTORIZATION_ALG0;
  cusolverRfTriangularSolve_t solving = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1;
  cusolverRfResetValuesFastMode_t fast_mode = CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF;
  lockstep::libs::sparse_solver::Pivoting pivoting;
  /// With its rows and columns in the order of the pivots.
  lockstep::libs::sparse_solver::Matrix matrix;
  std::unique_ptr<lockstep::libs::sparse_solver::LuFactors> factors;
};

namespace lockstep::libs::sparse_solver::refactorisation {
namespace {

using State = cusolverRfCommon;

State& state_of(State* handle) {
  demand(handle != nullptr, CUSOLVER_STATUS_NOT_INITIALIZED, "the handle is null");
  return *handle;
}

State& with_matrix(State* handle) {
  demand(state_of(handle).matrix.rows != 0, CUSOLVER_STATUS_INVALID_VALUE, "the set-up must come first");
  return *handle;
}

template <bool kIsOnHost>
void set_values(int size, int count, const int* offsets, const int* indices, const double* values, const int* rows,
                const int* columns, State* handle) {
  const Memory memory(kIsOnHost, cudaStream_t{});
  State& state = state_of(handle);
  const Matrix pattern = memory.read_pattern(size, size, count, 0, offsets, indices);
  state.matrix = permuted(memory.with_values(pattern, CUDA_R_64F, values), memory.read_permutation(rows, size),
                          memory.read_permutation(columns, size));
  state.factors.reset();
}

template <bool kIsOnHost>
void set_up(int size, int count, int* offsets, int* indices, double* values, int, int*, int*, double*, int, int*, int*,
            double*, int* rows, int* columns, State* handle) {
  if (state_of(handle).format != CUSOLVERRF_MATRIX_FORMAT_CSR) refuse_unsupported("CUSOLVERRF_MATRIX_FORMAT_CSC");
  set_values<kIsOnHost>(size, count, offsets, indices, values, rows, columns, handle);
  handle->factors = factor_lu(handle->matrix, handle->pivoting);
}

void refactor(State* handle) {
  State& state = with_matrix(handle);
  state.factors = factor_lu(state.matrix, state.pivoting);
  demand(state.factors->is_boosted || state.factors->zero_pivot(state.pivoting.zero) < 0, CUSOLVER_STATUS_ZERO_PIVOT);
}

void solve_again(State* handle, const int* rows, const int* columns, int sides, double*, int room, double* x,
                 int stride) {
  const Memory memory(/*is_on_host=*/false, cudaStream_t{});
  const int size = with_matrix(handle).matrix.rows;
  demand(sides == 1 && room >= size && stride >= size, CUSOLVER_STATUS_INVALID_VALUE,
         "it takes one right-hand side, with room for all its rows");
  demand(handle->factors != nullptr, CUSOLVER_STATUS_INVALID_VALUE, "new values need cusolverRfRefactor");
  Values side = gathered(memory.read(CUDA_R_64F, x, size), memory.read_permutation(rows, size));
  memory.write(CUDA_R_64F, x, scattered(handle->factors->solve(side), memory.read_permutation(columns, size)));
}

template <auto... kFields>
constexpr auto kSet = [](State* handle, auto... values) { ((state_of(handle).*kFields = values), ...); };
template <auto... kFields>
constexpr auto kGet = [](State* handle, auto*... values) { ((pointee(values) = state_of(handle).*kFields), ...); };

void set_boost(State* handle, double zero, double boost) { state_of(handle).pivoting = {0, zero, boost}; }

void get_boost(State* handle, double* zero, double* boost) {
  pointee(zero) = state_of(handle).pivoting.zero;
  pointee(boost) = handle->pivoting.boost;
}

void report_boost(State* handle, cusolverRfNumericBoostReport_t* report) {
  const bool is_boosted = state_of(handle).factors && handle->factors->is_boosted;
  pointee(report) = is_boosted ? CUSOLVERRF_NUMERIC_BOOST_USED : CUSOLVERRF_NUMERIC_BOOST_NOT_USED;
}

}  // namespace

LOCKSTEP_EXPORT(cusolverRfCreate, [](State** handle) { pointee(handle), *handle = new State; })
LOCKSTEP_EXPORT(cusolverRfDestroy, [](State* handle) { delete &state_of(handle); })
LOCKSTEP_EXPORT(cusolverRfSetMatrixFormat, kSet<&State::format, &State::diagonal>)
LOCKSTEP_EXPORT(cusolverRfGetMatrixFormat, kGet<&State::format, &State::diagonal>)
LOCKSTEP_EXPORT(cusolverRfSetAlgs, kSet<&State::factoring, &State::solving>)
LOCKSTEP_EXPORT(cusolverRfGetAlgs, kGet<&State::factoring, &State::solving>)
LOCKSTEP_EXPORT(cusolverRfSetResetValuesFastMode, kSet<&State::fast_mode>)
LOCKSTEP_EXPORT(cusolverRfGetResetValuesFastMode, kGet<&State::fast_mode>)
LOCKSTEP_EXPORT(cusolverRfSetNumericProperties, set_boost)
LOCKSTEP_EXPORT(cusolverRfGetNumericProperties, get_boost)
LOCKSTEP_EXPORT(cusolverRfGetNumericBoostReport, report_boost)
LOCKSTEP_EXPORT(cusolverRfSetupHost, set_up<true>)
LOCKSTEP_EXPORT(cusolverRfSetupDevice, set_up<false>)
LOCKSTEP_EXPORT(cusolverRfResetValues, set_values<false>)
LOCKSTEP_EXPORT(cusolverRfAnalyze, with_matrix)
LOCKSTEP_EXPORT(cusolverRfRefactor, refactor)
LOCKSTEP_EXPORT(cusolverRfSolve, solve_again)

__LOCKSTEP_RF_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)

}  // namespace lockstep::libs::sparse_solver::refactorisation
