#include "generator/kernels/expressions.h"

#include <span>

#include "generator/kernels/memory.h"

namespace lockstep::generator {
namespace {

enum class Operand { Word, Wide, Real, Flag, Index, Edge, Divisor, Position, Shift };
using enum Operand;

/// A template in which `{0}` is one of the operations, and `{1}` is `s` or `u`.
struct Form {
  const char* text;
  std::vector<const char*> operations;
  std::vector<Operand> operands;
};

std::span<const Form> word_forms() {
  static const Form forms[] = {
      {"{0}.{1}32 $0, $1, $2", {"add", "sub"}, {Word, Word}},
      {"{0}.{1}32 $0, $1, $2", {"add", "sub", "mul.lo", "min", "max"}, {Word, Edge}},
      {"{0}.{1}32 $0, $1, $2", {"add", "sub"}, {Index, Edge}},
      {"{0}.{1}32 $0, $1, $2", {"sub", "mul.lo", "mul.hi", "min", "max"}, {Word, Word}},
      {"{0}.{1}32 $0, $1, $2", {"div", "rem", "mul.lo"}, {Word, Divisor}},
      {"add.s32 $r0, $1, $2; {0}.{1}32 $0, $r0, $3", {"div", "rem", "min", "max"}, {Index, Edge, Divisor}},
      {"add.s32 $r0, $1, $2; {0}.{1}32 $0, $r0, $3", {"shr"}, {Index, Edge, Shift}},
      {"and.b32 $r0, $2, 254; add.s32 $r0, $r0, 1; {0}.{1}32 $0, $1, $r0", {"div", "rem"}, {Word, Word}},
      {"{0}.s32 $0, $1, $2, $3", {"mad.lo"}, {Word, Edge, Word}},
      {"{0}.b32 $0, $1, $2", {"and", "or", "xor"}, {Word, Edge}},
      {"{0}.b32 $0, $1, $2", {"and", "or", "xor"}, {Word, Word}},
      {"{0}.b32 $0, $1, $2", {"shl"}, {Word, Shift}},
      {"{0}.{1}32 $0, $1, $2", {"shr"}, {Word, Shift}},
      {"and.b32 $r0, $2, 63; {0}32 $0, $1, $r0", {"shl.b", "shr.s", "shr.u"}, {Word, Word}},
      {"{0}32 $0, $1", {"neg.s", "abs.s", "not.b", "popc.b", "clz.b", "brev.b"}, {Word}},
      {"{0}.{1}32 $0, $1, $2, $3", {"bfe"}, {Word, Position, Shift}},
      {"mov.b32 $r0, $1; cvt.{1}32.{1}{0} $0, $r0", {"8", "16"}, {Word}},
      {"{0}.b32 $0, $1, $2, $3", {"selp"}, {Word, Word, Flag}},
      {"{0}.u64 $d0, $1, $2; cvt.u32.u64 $0, $d0", {"shr"}, {Wide, Shift}},
  };
  return forms;
}

std::span<const Form> wide_forms() {
  static const Form forms[] = {
      {"{0}.{1}64.{1}32 $0, $1", {"cvt"}, {Word}},
      {"add.s32 $r0, $1, $2; {0}.{1}64.{1}32 $0, $r0", {"cvt"}, {Index, Edge}},
      {"{0}.{1}32 $0, $1, $2", {"mul.wide"}, {Word, Edge}},
      {"{0}.{1}32 $0, $1, $2, $3", {"mad.wide"}, {Word, Word, Wide}},
      {"{0}.{1}64 $0, $1, $2", {"add", "sub", "mul.lo", "min", "max"}, {Wide, Wide}},
      {"{0}.b64 $0, $1, $2", {"and", "or", "xor"}, {Wide, Wide}},
      {"{0}64 $0, $1, $2", {"shl.b", "shr.s", "shr.u"}, {Wide, Shift}},
      {"cvt.u64.u32 $d0, $2; {0}.{1}64 $0, $1, $d0", {"div", "rem", "mul.lo"}, {Wide, Divisor}},
      {"{0}.b64 $0, $1, $2, $3", {"selp"}, {Wide, Wide, Flag}},
  };
  return forms;
}

std::span<const Form> real_forms() {
  static const Form forms[] = {
      {"{0}.f32 $0, $1, $2", {"add.rn", "sub.rn", "mul.rn", "div.rn", "min", "max"}, {Real, Real}},
      {"{0}.f32 $0, $1, $2, $3", {"fma.rn"}, {Real, Real, Real}},
      {"cvt.rn.f64.{1}32 $d0, $2; cvt.f64.f32 $d1, $1; {0}.rn.f64 $d0, $d0, $d1; cvt.rn.f32.f64 $0, $d0",
       {"add", "mul"},
       {Real, Word}},
      {"{0}.f32 $0, $1, $2, $3", {"selp"}, {Real, Real, Flag}},
  };
  return forms;
}

std::span<const Form> flag_forms() {
  static const std::vector<const char*> orders = {"lt", "le", "gt", "ge"};
  static const Form forms[] = {
      {"setp.{0}.{1}32 $0, $1, $2", orders, {Word, Word}},
      {"setp.{0}.{1}64 $0, $1, $2", orders, {Wide, Wide}},
      {"add.s32 $r0, $1, $2; setp.{0}.{1}32 $0, $r0, $2", orders, {Index, Edge}},
      {"and.b32 $r0, $1, $2; setp.{0}.b32 $0, $r0, 0", {"eq", "ne"}, {Word, Divisor}},
      {"rem.{1}32 $r0, $1, 3; setp.{0}.b32 $0, $r0, 0", {"eq", "ne"}, {Word}},
      {"{0}.pred $0, $1, $2", {"and", "or", "xor"}, {Flag, Flag}},
  };
  return forms;
}

/// A value near one at which some width of integer wraps, so that adding a thread's index crosses it.
uint32_t edge_value(Random& random) {
  if (random.percent(30)) return random.pick({1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64, 255});
  if (random.percent(10)) return random.next();
  const uint32_t edge = random.pick({0U, 0U, 0U, 1U << 31, 1U << 31, 1U << 31, 1U << 7, 1U << 8, 1U << 15, 1U << 16});
  return edge - random.below(random.pick({4, 40, 300}));
}

Node operand(const Scope& scope, Operand operand, Level level, int depth) {
  Random& random = scope.random();
  switch (operand) {
    case Word: return word(scope, level, depth);
    case Wide: return expression(scope, Kind::Wide, level, depth);
    case Real: return expression(scope, Kind::Real, level, depth);
    case Flag: return expression(scope, Kind::Flag, level, depth);
    case Index: return index(scope, level, depth).node;
    case Edge: return number(scope, edge_value(random));
    case Divisor: return number(scope, random.pick({1, 2, 3, 4, 5, 7, 8, 12, 16, 32, 33, 64}));
    // NVIDIA's assembler departs from the ISA for a `bfe.s32` whose position is the constant 32.
    case Position: return number(scope, random.pick({0, 1, 2, 3, 4, 5, 6, 8, 16, 28, 31}));
    case Shift: break;
  }
  return number(scope, random.pick({1, 1, 2, 2, 3, 4, 5, 6, 8, 16, 28, 31, 32}));
}

Node instantiate(const Scope& scope, Kind kind, std::span<const Form> forms, Level level, int depth) {
  const Form form = scope.random().pick(forms);
  const char* operation = scope.random().pick(form.operations);
  Node node = make(kind, fmt::format(fmt::runtime(form.text), operation, scope.random().pick({'s', 'u'})));
  for (const Operand each : form.operands) {
    node.children.push_back(operand(scope, each, level, scope.random().percent(60) ? depth - 1 : 0));
  }
  return node;
}

/// A variable or an induction of the kind, if one is in reach.
std::optional<Node> stored_value(const Scope& scope, Kind kind, Level level) {
  std::vector<Node> values;
  for (const LoopValue& value : scope.loop_values) {
    if (value.node.kind == kind && value.level <= level) values.push_back(value.node);
  }
  if (scope.has_variables && kind == Kind::Word) {
    const char* uniform = scope.random().pick({"%u0", "%u1"});
    values.push_back(make(kind, level == Level::Thread ? variable(scope) : level == Level::Warp ? "%w0" : uniform));
  } else if (scope.has_variables && level == Level::Thread) {
    values.push_back(make(kind, kind == Kind::Wide ? "%x0" : kind == Kind::Real ? "%f0" : "%q0"));
  }
  if (values.empty()) return std::nullopt;
  return scope.random().pick(values);
}

/// A comparison that usually splits the threads.
Node threshold(const Scope& scope, Level level, int depth) {
  const Bounded value = index(scope, level, depth);
  const char* order = scope.random().pick({"lt", "lt", "ge", "gt", "le", "eq", "ne"});
  const uint32_t limit = scope.random().below(std::min(value.max, scope.random().pick({8U, 40U, ~0U})) + 1);
  return make(Kind::Flag, fmt::format("setp.{}.{}32 $0, $1, $2", order, scope.random().pick({'s', 'u'})),
              {value.node, number(scope, limit)});
}

Node word_from_real(const Scope& scope, Level level, int depth) {
  const char* text = scope.random().pick({"testp.notanumber.f32 $p0, $1; selp.f32 $0, 0f00000000, $1, $p0",
                                          "setp.gt.f32 $p0, $1, 0f42000000; selp.b32 $0, 5, 9, $p0"});
  return make(Kind::Word, text, {expression(scope, Kind::Real, level, depth)});
}

Node fresh_word(const Scope& scope, Level level, int depth) {
  Random& random = scope.random();
  if (depth <= 0 || random.percent(15)) {
    Node node = index(scope, level, depth).node;
    node.kind = Kind::Word;
    return node;
  }
  if (random.percent(20)) return load(scope, level);
  if (scope.features().floats && random.percent(20)) return word_from_real(scope, level, depth - 1);
  return instantiate(scope, Kind::Word, word_forms(), level, depth);
}

Node fresh_wide(const Scope& scope, Level level, int depth) {
  Random& random = scope.random();
  if (depth > 0) return instantiate(scope, Kind::Wide, wide_forms(), level, depth);
  if (random.percent(75)) return instantiate(scope, Kind::Wide, wide_forms().first(3), level, depth);
  const uint64_t edge = random.pick<uint64_t>({0, 1ULL << 31, 1ULL << 32, 1ULL << 63});
  return make(Kind::Wide, fmt::format("{:#x}", edge - random.below(40)));
}

}  // namespace

Node expression(const Scope& scope, Kind kind, Level level, int depth) {
  Random& random = scope.random();
  if (random.percent(depth <= 0 && kind != Kind::Flag ? 50 : 10)) {
    if (std::optional<Node> value = stored_value(scope, kind, level)) return *value;
  }
  if (kind == Kind::Word) return fresh_word(scope, level, depth);
  if (kind == Kind::Wide) return fresh_wide(scope, level, depth);
  if (kind == Kind::Real) {
    if (depth > 0) return instantiate(scope, kind, real_forms(), level, depth);
    return make(kind, "cvt.rn.f32.s32 $0, $1", {word(scope, level, 0)});
  }
  if (depth <= 0 || random.percent(45)) return threshold(scope, level, depth);
  return instantiate(scope, kind, flag_forms(), level, depth);
}

Node number(const Scope& scope, uint32_t value) {
  if (scope.in_device_function || scope.random().percent(65)) {
    return fixed(make(Kind::Word, std::to_string(static_cast<int32_t>(value))));
  }
  std::vector<uint32_t>& numbers = scope.plan->setup.numbers;
  numbers.push_back(value);
  return fixed(make(Kind::Word, fmt::format("ld.param.u32 $0, [numbers+{}]", 4 * (numbers.size() - 1))));
}

Level random_level(const Scope& scope) {
  // Barriers and warp operations need uniform control flow around them.
  const uint32_t block = scope.features().barriers && scope.level == Level::Block ? 7 : 2;
  const uint32_t warp = scope.members ? 3 : 1;
  return scope.random().pick_weighted<Level>({{block, Level::Block}, {warp, Level::Warp}, {6, Level::Thread}});
}

std::string variable(const Scope& scope) { return fmt::format("%v{}", scope.random().below(3)); }

}  // namespace lockstep::generator
