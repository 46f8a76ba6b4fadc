#include "generator/kernels/shrink.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lockstep::generator {
namespace {

bool is_well_scoped(const Node& node, std::set<int> open = {0}) {
  open.insert(node.opens);
  return open.contains(node.needs) &&
         std::ranges::all_of(node.children, [&](const Node& child) { return is_well_scoped(child, open); });
}

bool can_stand_for(Kind child, Kind parent) {
  if (parent == Kind::Statement) return child == Kind::Block;
  if (parent == Kind::Word && (child == Kind::Index || child == Kind::Distinct)) return true;
  return child == parent && parent != Kind::Block;
}

/// The constants of a kind. For a statement that is the empty block.
std::vector<Node> trivial_nodes(Kind kind) {
  switch (kind) {
    case Kind::Word:
    case Kind::Wide:
    case Kind::Index: return {{.kind = kind, .text = "0"}};
    case Kind::Real: return {{.kind = kind, .text = "0f00000000"}};
    case Kind::Flag: return {{.kind = kind, .text = "mov.pred $0, 0"}, {.kind = kind, .text = "mov.pred $0, 1"}};
    case Kind::Statement: return {Node{}};
    case Kind::Distinct:
    case Kind::Pointer:
    case Kind::Block:
    case Kind::Definition:
    case Kind::Function: break;
  }
  return {};
}

/// What may replace the node, the smallest first.
std::vector<Node> replacements(const Node& node) {
  std::vector<Node> nodes = trivial_nodes(node.kind);
  const auto is_node = [&](const Node& trivial) { return trivial.text == node.text; };
  if (node.fixed || std::ranges::any_of(nodes, is_node)) return {};
  for (const Node& child : node.children) {
    if (child.fixed || !can_stand_for(child.kind, node.kind)) continue;
    nodes.push_back(child);
    // An Index that stands for a Word must not rise further, past what confines that Word.
    if (node.kind == Kind::Word) nodes.back().kind = Kind::Word;
  }
  return nodes;
}

class Shrinker {
 public:
  Shrinker(Kernel& kernel, const StillFails& still_fails)
      : kernel_(kernel), still_fails_(still_fails), ptx_(print(kernel)) {}

  void run() {
    for (std::string before; before != ptx_;) {
      before = ptx_;
      shrink_grid();
      // Statements go first, as each one dropped saves trying all its expressions.
      shrink_tree(kernel_.entry, /*statements_only=*/true);
      shrink_tree(kernel_.entry, /*statements_only=*/false);
    }
  }

 private:
  void shrink_grid() {
    abi::Dim3& grid = kernel_.setup.grid;
    for (uint32_t* extent : {&grid.z, &grid.y, &grid.x}) {
      while (*extent > 1 && (try_edit(*extent, 1U) || try_edit(*extent, (*extent + 1) / 2))) {
      }
    }
  }

  void shrink_tree(Node& node, bool statements_only) {
    if (!statements_only || node.kind == Kind::Statement) {
      while (std::ranges::any_of(replacements(node), [&](const Node& other) { return try_edit(node, other); })) {
      }
    }
    for (Node& child : node.children) shrink_tree(child, statements_only);
  }

  template <class T>
  bool try_edit(T& part, T replacement) {
    std::swap(part, replacement);
    if (is_well_scoped(kernel_.entry) && fails_now()) return true;
    std::swap(part, replacement);
    return false;
  }

  bool fails_now() {
    std::string ptx = print(kernel_);
    if (passing_.contains(ptx)) return false;
    if (ptx != ptx_ && !still_fails_(ptx)) {
      passing_.insert(std::move(ptx));
      return false;
    }
    ptx_ = std::move(ptx);
    return true;
  }

  Kernel& kernel_;
  const StillFails& still_fails_;
  std::string ptx_;
  std::set<std::string> passing_;
};

}  // namespace

Kernel shrink(Kernel kernel, const StillFails& still_fails) {
  Shrinker(kernel, still_fails).run();
  return kernel;
}

}  // namespace lockstep::generator
