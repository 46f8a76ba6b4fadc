// Index and Distinct expressions. A maximum never falls from an operand to its user, so the shrinker may put one in
// the other's place.
#include <bit>

#include "generator/kernels/expressions.h"

namespace lockstep::generator {
namespace {

/// Operations apply only to operands below this, so that no maximum overflows.
constexpr uint32_t kLargestOperand = 1U << 20;

uint32_t all_ones_above(uint32_t value) { return std::bit_ceil(value + 1) - 1; }

Bounded special(const char* name, unsigned axis, uint32_t max) {
  return {make(Kind::Index, fmt::format("mov.u32 $0, %{}.{}", name, "xyz"[axis])), max};
}

/// The thread's position in the whole grid along one axis.
Bounded coordinate(const Setup& setup, unsigned axis) {
  const char* text =
      "mov.u32 $r0, %ctaid.{0}; mov.u32 $r1, %ntid.{0}; mov.u32 $r2, %tid.{0};"
      "mad.lo.s32 $0, $r0, $r1, $r2";
  return {make(Kind::Index, fmt::format(fmt::runtime(text), "xyz"[axis])), setup.grid[axis] * setup.block[axis] - 1};
}

Bounded position(const Scope& scope, Level level) {
  const Plan& plan = *scope.plan;
  Random& random = scope.random();
  unsigned axis = random.pick({0, 0, 1, 1, 2});
  if (plan.setup.grid[axis] * plan.setup.block[axis] == 1 && random.percent(90)) axis = 0;

  if (level == Level::Thread && random.percent(85)) {
    return random.pick_weighted<Bounded>({{5, special("tid", axis, plan.setup.block[axis] - 1)},
                                          {2, coordinate(plan.setup, axis)},
                                          {2, {make(Kind::Index, "%lin"), plan.block_threads() - 1}},
                                          {3, {make(Kind::Index, "%gid"), plan.grid_threads() - 1}},
                                          {1, {make(Kind::Index, "mov.u32 $0, %laneid"), 31}}});
  }
  if (level != Level::Block && random.percent(70)) {
    return {make(Kind::Index, "shr.u32 $0, %lin, 5"), (plan.block_threads() - 1) / 32};
  }
  const uint32_t constant = random.below(9);
  return random.pick_weighted<Bounded>(
      {{5, special("ctaid", axis, plan.setup.grid[axis] - 1)},
       {1, special("ntid", axis, plan.setup.block[axis])},
       {1, special("nctaid", axis, plan.setup.grid[axis])},
       {2, {make(Kind::Index, "mov.u32 $0, $1", {number(scope, constant)}), constant}}});
}

/// The loops' Distinct values and, unless `kind` is that, their Index values.
std::vector<Bounded> loop_indices(const Scope& scope, Kind kind, Level level) {
  std::vector<Bounded> indices;
  for (const LoopValue& value : scope.loop_values) {
    if ((value.node.kind != kind && value.node.kind != Kind::Distinct) || value.level > level) continue;
    indices.push_back({value.node, value.max});
    indices.back().node.kind = kind;
  }
  return indices;
}

Bounded apply(const Scope& scope, const Bounded& x, std::string text, std::initializer_list<uint32_t> numbers,
              uint32_t max) {
  Node node = make(x.node.kind, std::move(text), {x.node});
  for (const uint32_t value : numbers) node.children.push_back(number(scope, value));
  return {node, max};
}

/// A map that keeps different values different.
Bounded injection(const Scope& scope, const Bounded& x) {
  enum class Map { Shift, Scale, Reverse, Flip, Rotate, RotateBits, Pitch, Transpose };
  Random& random = scope.random();
  const uint32_t k = random.pick({1, 2, 3, 4, 5, 8, 16, 17, 32});
  const uint32_t ones = all_ones_above(x.max | k);
  const uint32_t rows = x.max / k + 1;
  switch (static_cast<Map>(random.below(static_cast<unsigned>(Map::Transpose) + 1))) {
    case Map::Shift: return apply(scope, x, "add.s32 $0, $1, $2", {k}, x.max + k);
    case Map::Scale: return apply(scope, x, "mul.lo.s32 $0, $1, $2", {k % 4 + 1}, x.max * (k % 4 + 1));
    case Map::Reverse: return apply(scope, x, "sub.s32 $0, $2, $1", {x.max}, x.max);
    case Map::Flip: return apply(scope, x, "xor.b32 $0, $1, $2", {k}, ones);
    case Map::Rotate: return apply(scope, x, "add.s32 $r0, $1, $2; rem.u32 $0, $r0, $3", {k, x.max + 1}, x.max);
    case Map::RotateBits: return apply(scope, x, "sub.s32 $r0, $1, $2; and.b32 $0, $r0, $3", {k, ones}, ones);
    case Map::Pitch: {
      const uint32_t pitch = k + random.below(4);
      return apply(scope, x, "div.u32 $r0, $1, $2; rem.u32 $r1, $1, $2; mad.lo.s32 $0, $r0, $3, $r1", {k, pitch},
                   rows * pitch);
    }
    case Map::Transpose: break;
  }
  return apply(scope, x, "div.s32 $r0, $1, $2; rem.s32 $r1, $1, $2; mad.lo.s32 $0, $r1, $3, $r0", {k, rows}, rows * k);
}

/// A map that gives several threads the same value.
Bounded contraction(const Scope& scope, const Bounded& x) {
  Random& random = scope.random();
  if (random.percent(20)) return apply(scope, x, "shr.u32 $0, $1, $2", {random.between(1, 6)}, x.max);
  const char* operation = random.pick({"div.u32", "div.s32", "rem.u32", "rem.s32", "and.b32", "min.u32", "min.s32"});
  const uint32_t k = random.pick({2, 3, 4, 7, 8, 10, 15, 16, 24, 31, 32, 64});
  return apply(scope, x, fmt::format("{} $0, $1, $2", operation), {k}, x.max);
}

Bounded combination(const Scope& scope, const Bounded& x, const Bounded& y, Level level) {
  Random& random = scope.random();
  if (random.percent(50)) {
    const uint32_t pitch = random.pick({1U, 2U, 4U, 16U, 33U, 100U, std::min(y.max + 1, 1024U)});
    return {make(Kind::Index, "mad.lo.s32 $0, $1, $3, $2", {x.node, y.node, number(scope, pitch)}),
            x.max * pitch + y.max};
  }
  if (random.percent(20)) {
    return {make(Kind::Index, "selp.b32 $0, $1, $2, $3", {x.node, y.node, expression(scope, Kind::Flag, level, 0)}),
            std::max(x.max, y.max)};
  }
  const char* operation = random.pick({"add.s32", "add.s32", "add.s32", "or.b32", "xor.b32", "max.s32"});
  return {make(Kind::Index, fmt::format("{} $0, $1, $2", operation), {x.node, y.node}), x.max + y.max};
}

/// The thread's number in the grid, counted in one of several orders.
Bounded thread_number(const Scope& scope) {
  const Setup& setup = scope.plan->setup;
  Random& random = scope.random();
  if (setup.grid.z * setup.block.z > 1 || random.percent(50)) {
    return {make(Kind::Distinct, "%gid"), scope.plan->grid_threads() - 1};
  }
  Bounded column = coordinate(setup, 0);
  Bounded row = coordinate(setup, 1);
  if (row.max > 0 && random.percent(25)) std::swap(column, row);
  const uint32_t pitch = column.max + 1 + random.pick({0, 0, 1, 5});
  return {
      make(Kind::Distinct, "mad.lo.s32 $0, $1, $3, $2", {fixed(row.node), fixed(column.node), number(scope, pitch)}),
      row.max * pitch + column.max};
}

}  // namespace

Bounded index(const Scope& scope, Level level, int depth) {
  Random& random = scope.random();
  if (depth <= 0 || random.percent(20)) {
    const std::vector<Bounded> counters = loop_indices(scope, Kind::Index, level);
    return !counters.empty() && random.percent(40) ? random.pick(counters) : position(scope, level);
  }
  Bounded x = index(scope, level, depth - 1);
  if (x.max >= kLargestOperand) return x;
  if (random.percent(35)) return combination(scope, x, index(scope, level, 0), level);
  return random.percent(55) ? injection(scope, x) : contraction(scope, x);
}

Bounded index_below(const Scope& scope, Level level, uint32_t count) {
  Random& random = scope.random();
  Bounded x = index(scope, level, random.between(1, 2));
  if (x.max < count && random.percent(85)) return x;

  // As a Word, the operand can no longer take the place of what confines it.
  Node unconfined = random.percent(50) ? word(scope, level, 1) : x.node;
  unconfined.kind = Kind::Word;
  struct Confinement {
    const char* text;
    uint32_t operand;
  };
  const auto how = random.pick<Confinement>({{"rem.u32 $0, $1, $2", count},
                                             {"and.b32 $0, $1, $2", std::bit_floor(count) - 1},
                                             {"max.s32 $r0, $1, 0; min.s32 $0, $r0, $2", count - 1}});
  return {make(Kind::Index, how.text, {unconfined, number(scope, how.operand)}), count - 1};
}

Bounded distinct_index(const Scope& scope) {
  Random& random = scope.random();
  const std::vector<Bounded> strides = loop_indices(scope, Kind::Distinct, Level::Thread);
  Bounded x = !strides.empty() && random.percent(80) ? random.pick(strides) : thread_number(scope);
  for (int maps = random.pick({0, 0, 1, 1, 2}); maps > 0; --maps) x = injection(scope, x);
  return x;
}

}  // namespace lockstep::generator
