// Barriers, exchanges through memory, and warp operations.
#include <bit>

#include "generator/kernels/expressions.h"
#include "generator/kernels/memory.h"
#include "generator/kernels/statements.h"

namespace lockstep::generator {
namespace {

/// The body between two synchronizations. No jump may skip the second.
Node exchange(const Scope& scope, Phase phase, const std::string& synchronize, std::vector<Node> operands) {
  Scope inner = scope.nested(scope.level);
  phase.scope = ++scope.plan->last_scope;
  inner.phase = phase;
  inner.targets.clear();
  operands.insert(operands.begin(), {block(inner), make(Kind::Block, "", {store_to_slots(scope)})});
  return opening(phase.scope, statement(fmt::format("$2; {0}; $1; {0}", synchronize), std::move(operands)));
}

/// A template that gives each thread of the block a different slot.
std::string slot_permutation(const Scope& scope) {
  Random& random = scope.random();
  const uint32_t threads = scope.plan->block_threads();
  if (random.percent(30)) return fmt::format("sub.s32 $0, {}, %lin", threads - 1);
  if (std::has_single_bit(threads)) return fmt::format("xor.b32 $0, %lin, {}", random.below(threads));
  return fmt::format("add.s32 $r0, %lin, {}; rem.u32 $0, $r0, {}", random.below(threads), threads);
}

/// A lane that is not a member gives an undefined value, so the template reads the thread's own instead.
Node shuffle(const Scope& scope) {
  Random& random = scope.random();
  const std::string result = variable(scope);
  const Node value = word(scope, Level::Thread, 1);
  if (scope.members->text != "-1") {
    const char* lane = random.pick({"and.b32 $r1, $3, 31", "xor.b32 $r1, $r0, 1", "add.s32 $r1, $r0, 2"});
    return statement(fmt::format("mov.u32 $r0, %laneid; {}; shr.u32 $r2, $1, $r1; and.b32 $r2, $r2, 1;"
                                 "setp.ne.b32 $p0, $r2, 0; selp.b32 $r1, $r1, $r0, $p0;"
                                 "shfl.sync.idx.b32 {}, $2, $r1, 31, $1",
                                 lane, result),
                     {*scope.members, value, word(scope, random_level(scope), 0)});
  }
  const std::string mode = random.pick({"idx", "up", "down", "bfly"});
  const uint32_t width = random.pick({32, 32, 32, 16, 8, 2});
  const uint32_t bounds = (32 - width) << 8 | (mode == "up" ? 0 : 31);
  const Node lane = random.percent(65) ? number(scope, random.pick({0, 1, 2, 4, 5, 16, 31}))
                                       : index_below(scope, random_level(scope), 32).node;
  const char* text = random.percent(75) ? "shfl.sync.{0}.b32 {1}, $1, $2, {2}, -1"
                                        : "shfl.sync.{0}.b32 $r0|$p0, $1, $2, {2}, -1; @$p0 add.s32 {1}, {1}, $r0";
  return statement(fmt::format(fmt::runtime(text), mode, result, bounds), {value, lane});
}

/// Completes a template that leaves in $r0 a value on which all members agree.
Node agreed_result(const Scope& scope, const std::string& text, Node operand) {
  const bool is_uniform = scope.level <= Level::Warp && scope.random().percent(40);
  const char* finish =
      is_uniform ? "{0}; mov.b32 %w0, $r0; add.s32 {1}, {1}, $r0" : "{0}; mad.lo.s32 {1}, {1}, 33, $r0";
  return statement(fmt::format(fmt::runtime(finish), text, variable(scope)), {*scope.members, std::move(operand)});
}

Node vote(const Scope& scope) {
  Random& random = scope.random();
  const std::string text = random.percent(50) ? "vote.sync.ballot.b32 $r0, $2, $1"
                                              : fmt::format("vote.sync.{}.pred $p0, $2, $1; selp.b32 $r0, 3, 4, $p0",
                                                            random.pick({"all", "any", "uni"}));
  return agreed_result(scope, text, flag(scope, random_level(scope)));
}

Node reduction(const Scope& scope) {
  const std::string text = fmt::format("redux.sync.{} $r0, $2, $1", commutative_operation(scope.random()));
  return agreed_result(scope, text, word(scope, random_level(scope), 1));
}

Node match(const Scope& scope) {
  if (scope.random().percent(25)) {
    return agreed_result(scope, "match.all.sync.b32 $r0, $2, $1", word(scope, random_level(scope), 1));
  }
  const char* text = scope.random().pick({"and.b32 $r1, $2, 5; match.any.sync.b32 {}, $r1, $1",
                                          "mul.wide.u32 $d0, $2, 0x40000000; match.any.sync.b64 {}, $d0, $1"});
  return statement(fmt::format(fmt::runtime(text), variable(scope)), {*scope.members, word(scope, Level::Thread, 1)});
}

Node warp_barrier(const Scope& scope) { return statement("bar.warp.sync $1", {*scope.members}); }

}  // namespace

Node barrier(const Scope& scope) {
  Random& random = scope.random();
  if (random.percent(65)) return statement(random.pick({"bar.sync 0", "bar.sync 0", "barrier.sync 0", "bar.sync 1"}));
  const char* text = random.pick({"bar.red.popc.u32 %u0, 0, $1", "bar.red.and.pred $p0, 0, $1; selp.b32 %u0, 1, 6, $p0",
                                  "bar.red.or.pred $p0, 0, $1; selp.b32 %u0, 1, 6, $p0"});
  return statement(fmt::format("{0}; add.s32 {1}, {1}, %u0", text, variable(scope)), {flag(scope)});
}

Node block_exchange(const Scope& scope) {
  Random& random = scope.random();
  Phase phase = {.use = Phase::Use::ReadBlock};
  if (random.percent(20)) {
    phase = {.use = Phase::Use::Write, .detail = slot_permutation(scope)};
  } else if (random.percent(20)) {
    phase = {.use = Phase::Use::Update, .detail = commutative_operation(random)};
  }
  return exchange(scope, phase, "bar.sync 0", {});
}

Node warp_exchange(const Scope& scope) {
  return exchange(scope, {.use = Phase::Use::ReadWarp}, "bar.warp.sync $3", {*scope.members});
}

Node warp_operation(const Scope& scope) {
  return scope.random().pick_weighted<StatementMaker>(
      {{8, shuffle}, {5, vote}, {3, reduction}, {2, match}, {1, warp_barrier}})(scope);
}

Node masked_region(const Scope& scope) {
  Random& random = scope.random();
  const int id = ++scope.plan->last_scope;
  const std::string mask = fmt::format("%m{}", id);
  Scope inner = scope.nested(Level::Masked);
  inner.members = fixed(needing(id, make(Kind::Word, mask)));

  // Each template sets the mask from the outer one, $1, and has the condition $2 and the body $3.
  const char* one_arm = "vote.sync.ballot.b32 {0}, $2, $1; @!$2 bra $L0; $3; $L0:";
  const char* two_arms =
      "vote.sync.ballot.b32 {0}, $2, $1; @$2 bra $L0; xor.b32 {0}, {0}, $1; $3; bra $L1; $L0:; $4; $L1:";
  const char* loop =
      "mov.b32 {0}, $1; mov.b32 $r0, 0; $L0:; setp.lt.and.s32 $p0, $r0, 3, $2; vote.sync.ballot.b32 {0}, $p0, {0};"
      "@!$p0 bra $L1; $3; add.s32 $r0, $r0, 1; bra $L0; $L1:";
  const char* tiles = "mov.u32 $r0, %laneid; and.b32 $r0, $r0, 24; shl.b32 {0}, 255, $r0; and.b32 {0}, {0}, $1; $3";
  const char* text = random.pick({one_arm, one_arm, two_arms, loop, tiles});
  Node region = statement(fmt::format(fmt::runtime(text), mask), {*scope.members, flag(scope), block(inner)});
  if (text == two_arms) region.children.push_back(block(inner));
  return opening(id, region);
}

}  // namespace lockstep::generator
