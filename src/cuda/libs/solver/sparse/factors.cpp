#include "cuda/libs/solver/sparse/factors.h"

#include <algorithm>
#include <cmath>
#include <queue>

namespace lockstep::libs::sparse_solver {
namespace {

template <class T>
using Line = std::vector<std::pair<int, T>>;

/// The rows or the columns, each sorted and with one entry for a place.
template <class T>
std::vector<Line<T>> lines_of(Matrix matrix, bool are_rows) {
  const auto place = [=](const Element& entry) {
    return are_rows ? std::pair(entry.row, entry.column) : std::pair(entry.column, entry.row);
  };
  std::ranges::sort(matrix.entries, {}, place);
  std::vector<Line<T>> lines(are_rows ? matrix.rows : matrix.columns);
  for (const Element& entry : matrix.entries) {
    const auto [line, index] = place(entry);
    if (lines[line].empty() || lines[line].back().first != index) lines[line].emplace_back(index, 0);
    lines[line].back().second += narrowed<T>(entry.value);
  }
  return lines;
}

/// Gaussian elimination, one column after another. Its time is proportional to its arithmetic.
template <class T>
class Lu final : public LuFactors {
 public:
  Lu(const Matrix& matrix, const Pivoting& pivoting)
      : size_(matrix.rows),
        lower_(size_),
        upper_(size_),
        step_of_(size_, kNone),
        column_(size_),
        met_in_(size_, kNone) {
    for (const Line<T>& entries : lines_of<T>(matrix, /*are_rows=*/false))
      choose_pivot(eliminate(entries, pivoting.threshold == 0), pivoting);
    for (Line<T>& line : lower_) {
      for (auto& [row, value] : line) row = step_of_[row];
    }
  }

  Values solve(Values& side) const override {
    Values x = gathered(side, rows);
    for (int step = 0; step < size_; ++step) {
      for (const auto& [row, value] : lower_[step]) x[row] -= value * x[step];
    }
    for (int step = size_ - 1; step >= 0; --step) {
      x[step] /= diagonal(step);
      for (const auto& [row, value] : std::span(upper_[step]).first(upper_[step].size() - 1)) x[row] -= value * x[step];
    }
    return x;
  }

  Matrix lower() const override { return matrix_of(lower_); }
  Matrix upper() const override { return matrix_of(upper_); }
  T diagonal(int step) const { return upper_[step].back().second; }

 private:
  static constexpr int kNone = -1;

  /// Applies the earlier steps to the next column. Returns its rows that have been no pivot yet.
  Indices eliminate(const Line<T>& entries, bool keeps_diagonal) {
    const int now = static_cast<int>(rows.size());
    Indices candidates;
    std::priority_queue<int, Indices, std::greater<>> steps;
    const auto at = [&](int row) -> T& {
      if (met_in_[row] != now) {
        met_in_[row] = now, column_[row] = 0;
        step_of_[row] == kNone ? candidates.push_back(row) : steps.push(step_of_[row]);
      }
      return column_[row];
    };
    for (const auto& [row, value] : entries) at(row) = value;
    while (!steps.empty()) {
      const int step = steps.top();
      steps.pop();
      const T factor = column_[rows[step]];
      upper_[now].emplace_back(step, factor);
      for (const auto& [row, value] : lower_[step]) at(row) -= value * factor;
    }
    while (step_of_[first_unused_] != kNone) ++first_unused_;
    if (keeps_diagonal || candidates.empty()) at(first_unused_);
    return candidates;
  }

  void choose_pivot(const Indices& candidates, const Pivoting& pivoting) {
    const int now = static_cast<int>(rows.size());
    const auto magnitude = [&](int row) { return std::abs(column_[row]); };
    int chosen = *std::ranges::max_element(candidates, {}, magnitude);
    const bool has_diagonal = step_of_[now] == kNone && met_in_[now] == now;
    if (has_diagonal && !(magnitude(now) < pivoting.threshold * magnitude(chosen))) chosen = now;
    if (pivoting.boost > 0 && magnitude(chosen) <= pivoting.zero) column_[chosen] = pivoting.boost, is_boosted = true;
    step_of_[chosen] = now;
    rows.push_back(chosen);
    pivots.push_back(magnitude(chosen));
    upper_[now].emplace_back(now, column_[chosen]);
    for (const int row : candidates) {
      if (row != chosen) lower_[now].emplace_back(row, column_[row] == T() ? T() : column_[row] / column_[chosen]);
    }
  }

  Matrix matrix_of(const std::vector<Line<T>>& columns) const {
    Matrix matrix = {size_, size_};
    for (int column = 0; column < size_; ++column) {
      for (const auto& [row, value] : columns[column]) matrix.entries.push_back({row, column, value});
    }
    return matrix;
  }

  int size_, first_unused_ = 0;
  /// By columns. Each of the upper ones ends with its pivot.
  std::vector<Line<T>> lower_, upper_;
  Indices step_of_;
  /// The column in hand. An element counts only if its row has been met in this step.
  std::vector<T> column_;
  Indices met_in_;
};

/// Without pivoting, elimination of a Hermitian matrix finds the squares of Cholesky's pivots.
template <class T>
std::unique_ptr<Factors> cholesky(const Matrix& hermitian) {
  auto factors = std::make_unique<Lu<T>>(hermitian, Pivoting());
  for (int step = 0; step < hermitian.rows; ++step)
    factors->pivots[step] = std::sqrt(std::max(0., std::real(factors->diagonal(step))));
  return factors;
}

/// George and Heath's: each row in turn is rotated into the triangle.
template <class T>
class Qr final : public Factors {
 public:
  explicit Qr(const Matrix& matrix) : triangle_(matrix.columns), home_(matrix.columns) {
    std::vector<Line<T>> lines = lines_of<T>(matrix, /*are_rows=*/true);
    Indices order;
    for (int row = 0; row < matrix.rows; ++row) {
      if (!lines[row].empty()) order.push_back(row);
    }
    std::ranges::sort(order, {}, [&](int row) { return lines[row].front().first; });
    for (const int row : order) absorb(row, std::move(lines[row]));
    for (const Line<T>& line : triangle_) pivots.push_back(line.empty() ? 0 : std::abs(line.front().second));
  }

  Values solve(Values& side) const override {
    Values x(triangle_.size());
    for (const Rotation& rotation : rotations_) rotation.apply(side[rotation.kept], side[rotation.cleared]);
    for (int step = static_cast<int>(x.size()) - 1; step >= 0; --step) {
      const Line<T>& line = triangle_[step];
      if (line.empty()) continue;
      std::complex<double> sum = side[home_[step]];
      for (const auto& [column, value] : std::span(line).subspan(1)) sum -= value * x[column];
      x[step] = sum / line.front().second;
    }
    return x;
  }

 private:
  struct Rotation {
    template <class U>
    void apply(U& x, U& y) const {
      std::tie(x, y) = std::pair(conjugated(cosine) * x + conjugated(sine) * y, cosine * y - sine * x);
    }

    int kept, cleared;
    T cosine, sine;
  };

  void absorb(int row, Line<T> line) {
    for (Line<T> upper, rest; !line.empty(); line.swap(rest), upper.clear(), rest.clear()) {
      const auto [column, lead] = line.front();
      Line<T>& old = triangle_[column];
      if (lead == T()) {
        rest.assign(line.begin() + 1, line.end());
        continue;
      }
      if (old.empty()) {
        old = std::move(line), home_[column] = row;
        return;
      }
      const double norm = std::hypot(std::abs(old.front().second), std::abs(lead));
      const Rotation rotation = {home_[column], row, old.front().second / norm, lead / norm};
      rotations_.push_back(rotation);
      for (auto a = old.begin(), b = line.begin(); a != old.end() || b != line.end();) {
        const int at = std::min(a == old.end() ? INT32_MAX : a->first, b == line.end() ? INT32_MAX : b->first);
        T x = a != old.end() && a->first == at ? a++->second : T();
        T y = b != line.end() && b->first == at ? b++->second : T();
        rotation.apply(x, y);
        upper.emplace_back(at, x);
        if (at != column) rest.emplace_back(at, y);
      }
      old.swap(upper);
    }
  }

  /// By rows, and the matrix's row that became each.
  std::vector<Line<T>> triangle_;
  Indices home_;
  std::vector<Rotation> rotations_;
};

using Complex = std::complex<double>;

}  // namespace

int Factors::zero_pivot(double tolerance) const {
  const auto found = std::ranges::find_if(pivots, [&](double pivot) { return pivot <= std::max(tolerance, 0.); });
  return found == pivots.end() ? -1 : static_cast<int>(found - pivots.begin());
}

std::unique_ptr<LuFactors> factor_lu(const Matrix& matrix, const Pivoting& pivoting) {
  if (matrix.is_complex) return std::make_unique<Lu<Complex>>(matrix, pivoting);
  return std::make_unique<Lu<double>>(matrix, pivoting);
}

Matrix completed(const Matrix& matrix) {
  Matrix hermitian = {matrix.rows, matrix.columns, matrix.is_complex};
  for (const auto& [row, column, value] : matrix.entries) {
    if (row == column) hermitian.entries.push_back({row, row, value.real()});
    if (row > column)
      hermitian.entries.insert(hermitian.entries.end(), {{row, column, value}, {column, row, std::conj(value)}});
  }
  return hermitian;
}

std::unique_ptr<Factors> factor_cholesky(const Matrix& matrix) {
  return matrix.is_complex ? cholesky<Complex>(completed(matrix)) : cholesky<double>(completed(matrix));
}

std::unique_ptr<Factors> factor_qr(const Matrix& matrix) {
  if (matrix.is_complex) return std::make_unique<Qr<Complex>>(matrix);
  return std::make_unique<Qr<double>>(matrix);
}

}  // namespace lockstep::libs::sparse_solver
