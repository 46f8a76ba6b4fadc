#include "cuda/libs/solver/sparse/orderings.h"

#include <algorithm>
#include <utility>

namespace lockstep::libs::sparse_solver {
namespace {

/// The pattern of a matrix plus its transpose, from which vertices are taken one by one.
class Graph {
 public:
  explicit Graph(const Matrix& matrix) : neighbours_(matrix.rows), is_gone_(matrix.rows) {
    for (const Element& entry : matrix.entries)
      neighbours_[entry.row].push_back(entry.column), neighbours_[entry.column].push_back(entry.row);
    for (Indices& each : neighbours_)
      std::ranges::sort(each, {}, [&](int vertex) { return neighbours_[vertex].size(); });
  }

  /// Takes what `choose` picks from the levels of a connected part, until nothing is left. The first taken comes last.
  Indices take_apart(Indices (*choose)(const std::vector<Indices>&)) {
    Indices order;
    for (int start = 0; start < std::ssize(neighbours_); ++start) {
      while (!is_gone_[start]) {
        // A search from the far end has many short levels.
        for (const int vertex : choose(levels_from(levels_from(start).back().front())))
          is_gone_[vertex] = true, order.push_back(vertex);
      }
    }
    std::ranges::reverse(order);
    return order;
  }

 private:
  std::vector<Indices> levels_from(int root) {
    std::vector<Indices> levels;
    is_gone_[root] = true;
    for (Indices next = {root}; !next.empty();) {
      levels.push_back(std::exchange(next, {}));
      for (const int vertex : levels.back()) {
        for (const int neighbour : neighbours_[vertex]) {
          if (!is_gone_[neighbour]) is_gone_[neighbour] = true, next.push_back(neighbour);
        }
      }
    }
    for (const Indices& level : levels) {
      for (const int vertex : level) is_gone_[vertex] = false;
    }
    return levels;
  }

  std::vector<Indices> neighbours_;
  std::vector<bool> is_gone_;
};

Indices all_levels(const std::vector<Indices>& levels) {
  Indices all;
  for (const Indices& level : levels) all.insert(all.end(), level.begin(), level.end());
  return all;
}

Indices middle_level(const std::vector<Indices>& levels) {
  return levels.size() < 3 ? all_levels(levels) : levels[levels.size() / 2];
}

}  // namespace

Indices reverse_cuthill_mckee(const Matrix& matrix) { return Graph(matrix).take_apart(all_levels); }
Indices nested_dissection(const Matrix& matrix) { return Graph(matrix).take_apart(middle_level); }

}  // namespace lockstep::libs::sparse_solver
