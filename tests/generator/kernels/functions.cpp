// The kernel's function, device functions and calls.
#include "generator/kernels/expressions.h"
#include "generator/kernels/memory.h"
#include "generator/kernels/statements.h"

namespace lockstep::generator {
namespace {

Node definition(std::string name, std::string text, std::vector<Node> children = {}) {
  Node node = make(Kind::Definition, std::move(text), std::move(children));
  node.name = std::move(name);
  return node;
}

/// Leaves in `result` the position `%index` within the shape `%extent`, counted along x first.
std::string linearize(const char* result, const char* index, const char* extent, abi::Dim3 shape) {
  const int last_axis = shape.z > 1 ? 2 : shape.y > 1 ? 1 : 0;
  std::string text = fmt::format("mov.u32 {}, %{}.{};", result, index, "xyz"[last_axis]);
  for (int axis = last_axis - 1; axis >= 0; --axis) {
    text += fmt::format("mov.u32 $r1, %{1}.{3}; mov.u32 $r2, %{2}.{3}; mad.lo.s32 {0}, {0}, $r1, $r2;", result, extent,
                        index, "xyz"[axis]);
  }
  return text;
}

/// What every function sets up once it has `%in` and `%out`.
std::vector<Node> common_definitions(const Scope& scope) {
  Plan& plan = *scope.plan;
  const std::string block_threads =
      plan.block_threads() == plan.setup.block.x ? "%ntid.x" : std::to_string(plan.block_threads());
  return {
      definition("%lin", linearize("%lin", "tid", "ntid", plan.setup.block)),
      definition("%gid", linearize("$r0", "ctaid", "nctaid", plan.setup.grid) +
                             fmt::format("mov.u32 $r1, {}; mad.lo.s32 %gid, $r0, $r1, %lin", block_threads)),
      definition("%scratch", fmt::format("mad.wide.u32 %scratch, %gid, {}, %out; add.s64 %scratch, %scratch, {}",
                                         kPointeeBytes, plan.reserve_output(plan.grid_threads() * kPointeeBytes))),
      definition("%frame", fmt::format(".local .align 16 .b8 frame[{}]; mov.u64 %frame, frame; mov.b32 $r0, 9;"
                                       "not.b32 $r1, %gid; st.local.v4.u32 [%frame], {{%gid, $r0, %lin, $r1}};"
                                       "st.local.v4.u32 [%frame+16], {{$r1, %lin, %gid, $r0}}",
                                       kFrameBytes)),
      definition("%u0", "mov.b32 %u0, $1", {word(scope, Level::Block, 1)}),
      definition("%u1", "mov.b32 %u1, $1", {word(scope, Level::Block, 0)}),
      definition("%w0", "mov.b32 %w0, $1", {word(scope, Level::Warp, 1)}),
      definition("%v1", "mov.b32 %v1, $1", {word(scope, random_level(scope), 1)}),
      definition("%v2", "mov.b32 %v2, $1", {word(scope, random_level(scope), 0)}),
      definition("%x0", "mov.b64 %x0, $1", {expression(scope, Kind::Wide, Level::Thread, 0)}),
      definition("%f0", "mov.f32 %f0, $1", {expression(scope, Kind::Real, Level::Thread, 0)}),
      definition("%q0", "mov.pred %q0, $1", {expression(scope, Kind::Flag, Level::Thread, 0)}),
  };
}

/// Sets `%slots` and `%slots_own`, and fills the thread's slot.
Node slots_definition(Plan& plan) {
  const Array& slots = plan.slots;
  const int bits = slots.narrow ? 32 : 64;
  std::string text = fmt::format(".reg .b{} %slots, %slots_own;", bits);
  if (slots.space == ".global") {
    text += fmt::format("sub.s32 $r0, %gid, %lin; mad.wide.u32 %slots, $r0, {}, %out; add.s64 %slots, %slots, {};",
                        slots.stride, plan.reserve_output(plan.grid_threads() * slots.stride));
  } else {
    text +=
        fmt::format("mov.u{} %slots, slots; {};", bits, slots.space.empty() ? "cvta.shared.u64 %slots, %slots" : "");
  }
  text += fmt::format("mad.{}.u32 %slots_own, %lin, {}, %slots;", slots.narrow ? "lo" : "wide", slots.stride);
  for (uint32_t offset = 0; offset < slots.stride; offset += 4) {
    text += fmt::format("st{}.u32 [%slots_own+{}], {};", slots.space, offset, offset % 8 == 0 ? "%gid" : "%lin");
  }
  return definition("%slots", text);
}

Node members_definition(const Plan& plan) {
  return definition("%members", fmt::format("and.b32 $r0, %lin, -32; sub.s32 $r0, {}, $r0; shl.b32 $r0, -1, $r0;"
                                            "not.b32 %members, $r0",
                                            plan.block_threads()));
}

bool mentions(const Node& node, std::string_view name) {
  return node.text.find(name) != std::string::npos ||
         std::ranges::any_of(node.children, [&](const Node& child) { return mentions(child, name); });
}

void append(Node& parent, const std::vector<Node>& children) {
  parent.children.insert(parent.children.end(), children.begin(), children.end());
}

/// Passes the Word $1, the Pointer $2 and the depth in $r0, and adds the result to the variable.
std::string call_text(const std::string& callee, bool is_indirect, const std::string& variable) {
  const char* prototype =
      "$L1: .callprototype (.param .b32 _) _ (.param .b64 _, .param .b64 _, .param .b64 _, .param .b32 _, .param .b32 "
      "_)";
  return fmt::format(
      "mov.b32 $r1, $1; mov.b64 $d1, $2; {{; .param .b64 arg0; .param .b64 arg1; .param .b64 arg2; .param .b32 arg3;"
      ".param .b32 arg4; .param .b32 returned; st.param.b64 [arg0], %in; st.param.b64 [arg1], %out;"
      "st.param.b64 [arg2], $d1; st.param.b32 [arg3], $r1; st.param.b32 [arg4], $r0; {0};"
      "call (returned), {1}, (arg0, arg1, arg2, arg3, arg4){2}; ld.param.b32 $r2, [returned]; }}; add.s32 {3}, {3}, "
      "$r2;",
      is_indirect ? prototype : "", callee, is_indirect ? ", $L1" : "", variable);
}

Node device_function(const Scope& caller, bool is_recursive) {
  const int id = ++caller.plan->last_scope;
  Scope scope = {.plan = caller.plan, .level = caller.level, .depth = caller.depth + 1, .in_device_function = true};
  if (scope.level == Level::Masked) scope.level = Level::Thread;
  if (scope.level <= Level::Warp && caller.members && caller.members->text == "-1") scope.members = caller.members;

  Node function = {.kind = Kind::Function, .name = fmt::format("function{}", id), .opens = id};
  function.text = fmt::format(
      ".func (.param .b32 result) {}(.param .b64 input, .param .b64 output, .param .b64 pointer, .param .b32 value,\n"
      "    .param .b32 depth)",
      function.name);
  append(function,
         {definition("%in", "ld.param.u64 %in, [input]"), definition("%out", "ld.param.u64 %out, [output]"),
          definition("%pointer", "ld.param.u64 %pointer, [pointer]"),
          definition("%depth", "ld.param.u32 %depth, [depth]"), definition("%v0", "ld.param.u32 %v0, [value]")});
  append(function, common_definitions(scope));

  scope.has_variables = true;
  scope.offer_target(fmt::format("RETURN{}", id), id);
  Node body = block(scope);
  if (is_recursive) {
    const std::string text = "setp.eq.b32 $p0, %depth, 0; @$p0 bra $L0; sub.s32 $r0, %depth, 1;" +
                             call_text(function.name, false, variable(scope)) + "$L0:";
    append(body, {statement(text, {word(scope, Level::Thread, 1), pointer(scope)}), block(scope)});
  }
  const std::string text = fmt::format(
      "$1; RETURN{}:; mad.lo.s32 $r0, %v0, 3, %v1; xor.b32 $r0, $r0, %v2; st.param.b32 [result], $r0; ret", id);
  function.children.push_back(fixed(statement(text, {body})));
  return function;
}

}  // namespace

Node call(const Scope& scope) {
  Random& random = scope.random();
  const std::string result = variable(scope);
  Node node = statement("", {word(scope, Level::Thread, 1), pointer(scope)});
  if (random.percent(65)) {
    const std::string once = call_text("$3", false, result);
    node.text = "mov.b32 $r0, 0;" + once + (random.percent(25) ? once : "");
    append(node, {device_function(scope, false)});
    return node;
  }
  const Scope divergent = scope.nested(Level::Thread);
  if (!scope.in_device_function && random.percent(50)) {
    node.text = "and.b32 $r0, $4, 3;" + call_text("$3", false, result);
    append(node, {device_function(divergent, true), word(scope, random_level(scope), 0)});
  } else {
    node.text = "mov.b32 $r0, 0; mov.u64 $d2, $3; mov.u64 $d3, $4; selp.b64 $d0, $d2, $d3, $5;" +
                call_text("$d0", true, result);
    append(node,
           {device_function(divergent, false), device_function(divergent, false), flag(scope, random_level(scope))});
  }
  return node;
}

Node entry_function(Plan& plan) {
  Scope scope = {.plan = &plan};
  Node function = {.kind = Kind::Function, .name = kKernelName};
  append(function, {definition("%in", "ld.param.u64 $d0, [input]; cvta.to.global.u64 %in, $d0"),
                    definition("%out", "ld.param.u64 $d0, [output]; cvta.to.global.u64 %out, $d0")});
  append(function, common_definitions(scope));
  append(function, {definition("%v0", "mov.b32 %v0, $1", {word(scope)}), members_definition(plan)});
  if (plan.features.slots) append(function, {slots_definition(plan)});
  if (plan.features.warp_operations) {
    const bool stays_full =
        plan.block_threads() % abi::kWarpSize == 0 && plan.random.percent(plan.features.exits ? 50 : 90);
    scope.members = fixed(make(Kind::Word, stays_full ? "-1" : "%members"));
  }

  scope.has_variables = true;
  Node body = block(scope);
  if (mentions(body, "%slots")) append(body, {accumulate(scope, load_from_slots(scope))});
  if (mentions(body, "%f0")) append(body, {statement("setp.num.f32 $p0, %f0, %f0; @$p0 xor.b32 %v1, %v1, %f0")});
  if (mentions(body, "%q0")) append(body, {statement("@%q0 not.b32 %v2, %v2")});
  if (mentions(body, "%x0")) append(body, {store_variable(scope, "%x0", 8)});
  for (const char* name : {"%v0", "%v1", "%v2"}) append(body, {store_variable(scope, name, 4)});
  append(function, {fixed(statement("$1; ret", {body}))});

  if (plan.setup.numbers.empty()) plan.setup.numbers.push_back(0);
  function.text =
      fmt::format(".visible .entry {}(.param .u64 input, .param .u64 output, .param .align 4 .b8 numbers[{}])",
                  kKernelName, 4 * plan.setup.numbers.size());
  return function;
}

}  // namespace lockstep::generator
