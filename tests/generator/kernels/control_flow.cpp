#include "generator/kernels/expressions.h"
#include "generator/kernels/memory.h"
#include "generator/kernels/statements.h"

namespace lockstep::generator {
namespace {

constexpr uint32_t kMaxTrips = 4;

/// Opens a loop's scope. Its jumps may diverge more than its own condition does.
Scope loop_scope(const Scope& scope, Level condition, int id) {
  Scope inner = scope.nested(scope.random().percent(30) ? std::max(condition, random_level(scope)) : condition);
  inner.offer_target(fmt::format("BREAK{}", id), id);
  inner.offer_target(fmt::format("NEXT{}", id), id);
  return inner;
}

/// `test` sets $p9 while the loop goes on. The body is the first child.
std::string loop_text(Random& random, int id, const std::string& start, const std::string& test,
                      const std::string& step) {
  const char* text =
      random.percent(50)
          ? "{1}; LOOP{0}:; {2}; @!$p9 bra BREAK{0}; $1; NEXT{0}:; {3}; bra LOOP{0}; BREAK{0}:"
          : "{1}; {2}; @!$p9 bra BREAK{0}; LOOP{0}:; $1; NEXT{0}:; {3}; {2}; @$p9 bra LOOP{0}; BREAK{0}:";
  return fmt::format(fmt::runtime(text), id, start, test, step);
}

/// A value that a loop advances besides its counter. The templates find its start as $3 and its step as $4.
struct Induction {
  std::string start;
  std::string step;
  std::vector<Node> operands;
};

Induction integer_induction(const Scope& outer, Scope& inner, int id) {
  Random& random = outer.random();
  const bool is_wide = random.percent(30);
  const Kind kind = is_wide ? Kind::Wide : Kind::Word;
  const Level level = random_level(outer);
  const std::string name = fmt::format("%{}{}", is_wide ? 'a' : 'j', id);
  inner.loop_values.push_back({needing(id, make(kind, name)), level});
  const char* start = is_wide ? "mov.b64 {}, $3; cvt.s64.s32 $d0, $4" : "mov.b32 {}, $3; mov.b32 $r0, $4";
  const char* step =
      is_wide ? "add.s64 {0}, {0}, $d0"
              : random.pick({"add.s32 {0}, {0}, $r0", "add.s32 {0}, {0}, $r0", "mad.lo.s32 {0}, {0}, 2, $r0"});
  const Node stride =
      random.percent(25) ? word(outer, level, 0) : number(outer, random.pick({1, 2, 16, 32, -1, -7, 1 << 30}));
  return {fmt::format(fmt::runtime(start), name),
          fmt::format(fmt::runtime(step), name),
          {expression(outer, kind, level, 1), stride}};
}

/// Starts in the third quarter of the input, and cannot get far enough to leave it.
Induction pointer_induction(const Scope& outer, Scope& inner, int id) {
  inner.cursor = id;
  const Node start = index_below(outer, Level::Thread, kInputBytes / 16).node;
  return {fmt::format("mad.wide.u32 %a{0}, $3, 4, %in; add.s64 %a{0}, %a{0}, {1}; mul.wide.s32 $d0, $4, 4", id,
                      kInputBytes / 2),
          fmt::format("add.s64 %a{0}, %a{0}, $d0", id),
          {start, number(outer, outer.random().pick({1, 3, 32, 100, -1, -64}))}};
}

}  // namespace

Node branch(const Scope& scope) {
  const Level level = random_level(scope);
  const Scope inner = scope.nested(level);
  if (scope.random().percent(55)) return statement("@!$1 bra $L0; $2; $L0:", {flag(scope, level), block(inner)});
  return statement("@$1 bra $L0; $2; bra $L1; $L0:; $3; $L1:", {flag(scope, level), block(inner), block(inner)});
}

Node multiway_branch(const Scope& scope) {
  Random& random = scope.random();
  const Level level = random_level(scope);
  const char* dispatch =
      random.percent(65)
          ? "and.b32 $r0, $1, 3; $L4: .branchtargets $L0, $L1, $L2, $L3; brx.idx $r0, $L4"
          : "rem.u32 $r0, $1, 3; setp.eq.b32 $p0, $r0, 1; @$p0 bra $L1; setp.eq.b32 $p1, $r0, 2; @$p1 bra $L2";
  const char* leave_first = random.percent(70) ? "bra $L3" : "";
  const Scope inner = scope.nested(level);
  return statement(fmt::format("{}; $L0:; $2; {}; $L1:; $3; bra $L3; $L2:; $4; $L3:", dispatch, leave_first),
                   {word(scope, level, 1), block(inner), block(inner), block(inner)});
}

Node counted_loop(const Scope& scope) {
  Random& random = scope.random();
  const int id = ++scope.plan->last_scope;
  const Level level = random_level(scope);
  Scope inner = loop_scope(scope, level, id);
  // Threads that are in the loop together have made the same number of trips.
  inner.loop_values.push_back({needing(id, make(Kind::Index, fmt::format("%i{}", id))), Level::Block, kMaxTrips});

  Induction induction;
  if (random.percent(60)) induction = (random.percent(65) ? integer_induction : pointer_induction)(scope, inner, id);
  const Node trips =
      level == Level::Block && random.percent(60)
          ? number(scope, random.between(2, kMaxTrips))
          : fixed(make(Kind::Word, fmt::format("rem.u32 $0, $1, {}", kMaxTrips + 1), {word(scope, level, 1)}));
  Node loop = statement(loop_text(random, id, fmt::format("mov.b32 %i{}, 0; mov.b32 $r1, $2; {}", id, induction.start),
                                  fmt::format("setp.lt.s32 $p9, %i{}, $r1", id),
                                  fmt::format("add.s32 %i{0}, %i{0}, 1; {1}", id, induction.step)),
                        {block(inner), trips});
  loop.children.insert(loop.children.end(), induction.operands.begin(), induction.operands.end());
  return opening(id, loop);
}

Node strided_loop(const Scope& scope) {
  Random& random = scope.random();
  const Plan& plan = *scope.plan;
  const int id = ++scope.plan->last_scope;
  const bool over_grid = random.percent(75);
  const bool is_wide = random.percent(40);
  const uint32_t count = 1 + random.below(uint64_t{3} * (over_grid ? plan.grid_threads() : plan.block_threads()));

  std::string start = "mov.u32 $r0, %ntid.x;";
  const auto scale_step = [&](const char* extent, uint32_t value) {
    if (value > 1) start += fmt::format("mov.u32 $r1, %{}; mul.lo.s32 $r0, $r0, $r1;", extent);
  };
  scale_step("ntid.y", plan.setup.block.y);
  scale_step("ntid.z", plan.setup.block.z);
  if (over_grid) {
    scale_step("nctaid.x", plan.setup.grid.x);
    scale_step("nctaid.y", plan.setup.grid.y);
    scale_step("nctaid.z", plan.setup.grid.z);
  }
  const char* first = over_grid ? "%gid" : "%lin";
  const std::string name = fmt::format("%{}{}", is_wide ? 'a' : 'i', id);
  start += is_wide ? fmt::format("cvt.u64.u32 {}, {}; cvt.u64.u32 $d0, $r0; cvt.u64.u32 $d1, $2", name, first)
                   : fmt::format("mov.b32 {}, {}; mov.b32 $r1, $2", name, first);
  const char step_class = is_wide ? 'd' : 'r';
  const std::string type = fmt::format("{}{}", random.pick({'s', 'u'}), is_wide ? 64 : 32);

  Scope inner = loop_scope(scope, Level::Thread, id);
  const Node position = make(over_grid ? Kind::Distinct : Kind::Index, is_wide ? "cvt.u32.u64 $0, " + name : name);
  inner.loop_values.push_back({needing(id, position), Level::Thread, count - 1});
  Node body = block(inner);
  if (over_grid && is_wide) {
    const uint32_t offset = scope.plan->reserve_output(4 * count);
    const std::string copy = fmt::format(
        "shl.b64 $d0, {}, 2; add.s64 $d1, %in, $d0; ld.global.u32 $r0, [$d1]; add.s32 $r0, $r0, %v0;"
        "add.s64 $d1, %out, $d0; st.global.u32 [$d1+{}], $r0",
        name, offset);
    body.children.push_back(needing(id, statement(copy)));
  } else if (over_grid) {
    body.children.push_back(store_to_output(inner));
  }
  const std::string text = loop_text(random, id, start, fmt::format("setp.lt.{} $p9, {}, ${}1", type, name, step_class),
                                     fmt::format("add.{0} {1}, {1}, ${2}0", type, name, step_class));
  return opening(id, statement(text, {body, number(scope, count)}));
}

Node goto_region(const Scope& scope) {
  const int id = ++scope.plan->last_scope;
  const Level level = random_level(scope);
  Scope inner = scope.nested(level);
  inner.offer_target(fmt::format("END{}", id), id);
  if (scope.random().percent(35)) {
    // Two conditions that share their arms, which no nesting of `if` gives.
    const std::string text = fmt::format("@$1 bra $L0; $2; @$3 bra $L1; $L0:; $4; $L1:; $5; END{}:", id);
    return opening(id,
                   statement(text, {flag(scope, level), block(inner), flag(scope, level), block(inner), block(inner)}));
  }

  // A loop with two entries. Passing either label uses up one trip.
  inner.offer_target(fmt::format("FIRST{}", id), id);
  inner.offer_target(fmt::format("SECOND{}", id), id);
  const std::string trip =
      fmt::format("add.s32 $r0, $r0, 1; setp.gt.s32 $p0, $r0, {}; @$p0 bra END{}", kMaxTrips + 1, id);
  const std::string text = fmt::format(
      "mov.b32 $r0, 0; @$1 bra SECOND{0}; FIRST{0}:; {1}; $2; SECOND{0}:; {1}; $3; @$4 bra FIRST{0}; END{0}:", id,
      trip);
  return opening(id, statement(text, {flag(scope, level), block(inner), block(inner), flag(scope, level)}));
}

std::vector<Target> reachable_targets(const Scope& scope) {
  std::vector<Target> targets = scope.targets;
  std::erase_if(targets, [&](const Target& target) { return target.level < scope.level; });
  return targets;
}

Node jump(const Scope& scope) {
  const Target target = scope.random().pick(reachable_targets(scope));
  const Level level = scope.random().percent(75) ? target.level : std::min(target.level, random_level(scope));
  if (scope.plan->statements_left <= 0 || scope.random().percent(60)) {
    return needing(target.scope, statement("@$1 bra " + target.label, {flag(scope, level)}));
  }
  return needing(target.scope, statement(fmt::format("@!$1 bra $L0; $2; bra {}; $L0:", target.label),
                                         {flag(scope, level), block(scope.nested(level))}));
}

Node early_exit(const Scope& scope) {
  Random& random = scope.random();
  const char* leave = scope.in_device_function ? "exit" : random.pick({"ret", "ret", "exit"});
  // Lanes may leave a warp that still cooperates only if its mask is a variable.
  const bool updates_mask = scope.members && scope.members->text == "%members";
  const bool whole_warps = scope.features().warp_operations && !updates_mask;
  const Level level = std::min(random_level(scope), whole_warps ? Level::Warp : Level::Thread);
  const std::string vote = updates_mask ? "bar.warp.sync %members; vote.sync.ballot.b32 %members, !$1, %members;" : "";
  if (random.percent(30)) return statement(fmt::format("{} @$1 {}", vote, leave), {flag(scope, level)});
  return statement(fmt::format("{} @!$1 bra $L0; $2; {}; $L0:", vote, leave),
                   {flag(scope, level), make(Kind::Block, "", {store_variable(scope, variable(scope), 4)})});
}

}  // namespace lockstep::generator
