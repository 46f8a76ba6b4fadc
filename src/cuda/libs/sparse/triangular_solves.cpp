// Solves with a sparse triangle. As on a GPU, the analysis takes a copy of it, which later changes do not reach.
#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

/// The rows of op(A), without the diagonal.
struct Triangle {
  void take_values(const Elements& source) {
    const Elements own = {values.data(), source.type};
    for (Index entry = 0; entry < std::ssize(places); ++entry) own.copy(entry, source, places[entry]);
    for (Index row = 0; row < std::ssize(diagonal_places); ++row) take_diagonal(row, source, diagonal_places[row]);
  }

  void take_diagonal(Index row, const Elements& source, Index place) {
    if (diagonal_places[row] >= 0) Elements{diagonal.data(), source.type}.copy(row, source, place);
  }

  bool is_lower = true, is_conjugated = false;
  std::vector<Index> starts, columns;
  /// Where the values came from. A diagonal entry that is missing has none, and counts as 1.
  std::vector<Index> places, diagonal_places;
  /// Of the matrix's type.
  std::vector<std::byte> values, diagonal;
};

struct Analysis {
  Sparse matrix{};
  /// Null until the analysis. Work on a stream fills it, and may outlive the descriptor.
  std::shared_ptr<Triangle> triangle;
  /// A GPU keeps the copy there, so it must last.
  const void* buffer = nullptr;
};

}  // namespace

struct cusparseSpSVDescr : Analysis {};
struct cusparseSpSMDescr : Analysis {};

namespace {

Triangle triangle_of(const Run& run, const Sparse& matrix, Operation operation) {
  const Rows rows(run, matrix, !is_plain(operation));
  run.device.read(matrix.values.region(matrix.count));
  Triangle triangle = {.is_lower = (matrix.part == CUSPARSE_FILL_MODE_LOWER) == is_plain(operation),
                       .is_conjugated = conjugates(operation),
                       .starts = {0}};
  triangle.diagonal_places.assign(rows.size(), -1);
  for (Index row = 0; row < rows.size(); ++row) {
    for (const Index entry : rows.entries(row)) {
      const Index column = rows.column(entry);
      if (column == row && matrix.diagonal == CUSPARSE_DIAG_TYPE_NON_UNIT)
        triangle.diagonal_places[row] = rows.place(entry);
      if (column == row || (column < row) != triangle.is_lower) continue;
      triangle.columns.push_back(column);
      triangle.places.push_back(rows.place(entry));
    }
    triangle.starts.push_back(std::ssize(triangle.columns));
  }
  triangle.values.resize(triangle.places.size() * size_of(matrix.values.type));
  triangle.diagonal.resize(rows.size() * size_of(matrix.values.type));
  triangle.take_values(matrix.values);
  return triangle;
}

template <class T>
void substitute(const Triangle& triangle, T* x) {
  const auto* const values = reinterpret_cast<const T*>(triangle.values.data());
  const auto* const diagonal = reinterpret_cast<const T*>(triangle.diagonal.data());
  const Index size = std::ssize(triangle.diagonal_places);
  for (Index step = 0; step < size; ++step) {
    const Index row = triangle.is_lower ? step : size - 1 - step;
    T rest = x[row];
    for (Index entry = triangle.starts[row]; entry < triangle.starts[row + 1]; ++entry)
      rest -= conjugated(values[entry], triangle.is_conjugated) * x[triangle.columns[entry]];
    x[row] = triangle.diagonal_places[row] < 0 ? rest : rest / conjugated(diagonal[row], triangle.is_conjugated);
  }
}

/// op(A) C = alpha op(B).
class TriangularSolve {
 public:
  TriangularSolve(Handle* handle, Operation op_a, Operation op_b, const void* alpha, const Sparse* a, const Dense* b,
                  const Dense* c, cudaDataType type, unsigned algorithm, Analysis* analysis)
      : handle_(given(handle)),
        op_a_(op_a),
        op_b_(op_b),
        alpha_(alpha),
        a_(given(a)),
        b_(b),
        c_(c),
        analysis_(given(analysis)) {
    valid(alpha != nullptr, "a scalar's pointer is null");
    among(algorithm, 0);
    among(op_b, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
    check_types({type});
    supported(a_.format != CUSPARSE_FORMAT_CSC && a_.batch == 1, "A must be one matrix in CSR or COO");
    supported(
        is_number(type) && a_.values.type == type && (!b || b->values.type == type) && (!c || c->values.type == type),
        "the types do not go together");
    supported(!conjugates(op_b), "B cannot be conjugated");
    check_operation(op_a, type);
    valid(a_.rows == a_.columns, "A is not square");
    valid(!b || !c || (b->after(op_b).rows == a_.rows && c->rows == a_.rows && b->after(op_b).columns == c->columns),
          "the operands' sizes do not fit each other");
  }

  TriangularSolve(Handle* handle, Operation op_a, const void* alpha, const Sparse* a, const Dense* x, const Dense* y,
                  cudaDataType type, unsigned algorithm, Analysis* analysis)
      : TriangularSolve(handle, op_a, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, y, type, algorithm, analysis) {}

  void get_buffer_size(size_t* bytes) const { given(bytes) = kBufferBytes; }

  void analyze(void* buffer) const {
    analysis_ = {a_, std::make_shared<Triangle>(), buffer};
    if (a_.rows == 0) return;
    enqueue(handle_, 32.0 * (a_.count + a_.rows), nullptr, [analysis = analysis_, operation = op_a_](const Run& run) {
      run.device.write({analysis.buffer, kBufferBytes});
      *analysis.triangle = triangle_of(run, analysis.matrix, operation);
    });
  }

  void solve() const {
    const Dense b = given(b_).after(op_b_), c = given(c_);
    const cudaDataType type = a_.values.type;
    demand(analysis_.triangle != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED, "the matrix has not been analysed");
    valid(analysis_.matrix.rows == a_.rows && analysis_.matrix.values.type == type, "another matrix was analysed");
    if (c.rows == 0 || c.columns == 0) return;
    enqueue(handle_, 8.0 * (a_.count + c.rows) * c.columns, nullptr,
            [=, analysis = analysis_, alpha = Factor(handle_, alpha_, type)](const Run& run) {
              run.device.read({analysis.buffer, kBufferBytes});
              run.device.read(b.region());
              run.device.write(c.region());
              with_number(type, [&]<class T>(T) {
                // B and C may be one matrix, in different orders.
                std::vector<T> x(c.rows * c.columns);
                const T factor = alpha.get<T>(run.device);
                run.device.for_each(c.columns, [&](Index column) {
                  for (Index row = 0; row < c.rows; ++row)
                    x[column * c.rows + row] = factor * b.values.get<T>(b.place(row, column));
                  substitute(*analysis.triangle, &x[column * c.rows]);
                });
                for (Index column = 0; column < c.columns; ++column) {
                  for (Index row = 0; row < c.rows; ++row) c.values.set(c.place(row, column), x[column * c.rows + row]);
                }
              });
            });
  }

 private:
  Handle handle_;
  Operation op_a_, op_b_;
  const void* alpha_;
  Sparse a_;
  /// Only the solve needs them.
  const Dense *b_, *c_;
  Analysis& analysis_;
};

void update_triangle(Handle* handle, Analysis* descriptor, void* values, unsigned part) {
  const Analysis analysis = given(descriptor);
  among(part, CUSPARSE_SPSV_UPDATE_DIAGONAL);
  valid(values != nullptr, "the values are null");
  demand(analysis.triangle != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED, "the matrix has not been analysed");
  const Elements source = elements(values, analysis.matrix.values.type);
  if (analysis.matrix.rows == 0) return;
  enqueue(given(handle), 8.0 * analysis.matrix.count, analysis.buffer, [=](const Run& run) {
    const bool is_general = part == CUSPARSE_SPSV_UPDATE_GENERAL;
    run.device.read(source.region(is_general ? analysis.matrix.count : analysis.matrix.rows));
    if (is_general) return analysis.triangle->take_values(source);
    for (Index row = 0; row < std::ssize(analysis.triangle->diagonal_places); ++row)
      analysis.triangle->take_diagonal(row, source, row);
  });
}

}  // namespace

#define SOLVES(name)                                                                                             \
  LOCKSTEP_EXPORT(name##_createDescr, [](auto descriptor) { given(descriptor), *descriptor = new name##Descr; }) \
  LOCKSTEP_EXPORT(name##_destroyDescr, [](auto descriptor) { delete descriptor; })                               \
  LOCKSTEP_EXPORT_STEP(name##_bufferSize, TriangularSolve, get_buffer_size)                                      \
  LOCKSTEP_EXPORT_STEP(name##_analysis, TriangularSolve, analyze)                                                \
  LOCKSTEP_EXPORT_STEP(name##_solve, TriangularSolve, solve)                                                     \
  LOCKSTEP_EXPORT(name##_updateMatrix, update_triangle)

SOLVES(cusparseSpSV)
SOLVES(cusparseSpSM)
