#include "generator/kernels/memory.h"

#include "generator/kernels/addresses.h"
#include "generator/kernels/expressions.h"

namespace lockstep::generator {
namespace {

struct Access {
  const char* type;
  uint32_t element_bytes;
  uint32_t elements = 1;

  uint32_t bytes() const { return element_bytes * elements; }
  bool is_wide() const { return element_bytes == 8; }
  std::string suffix() const {
    return elements == 1 ? fmt::format(".{}", type) : fmt::format(".v{}.{}", elements, type);
  }
  std::string data_register(uint32_t element) const { return fmt::format("${}{}", is_wide() ? 'd' : 'r', element + 2); }

  std::string data() const {
    std::string list = data_register(0);
    for (uint32_t element = 1; element < elements; ++element) list += ", " + data_register(element);
    return elements == 1 ? list : "{" + list + "}";
  }
};

Access random_access(Random& random, uint32_t max_bytes) {
  for (;;) {
    const auto access = random.pick_weighted<Access>({{10, {"u32", 4}},
                                                      {1, {"u8", 1}},
                                                      {1, {"s8", 1}},
                                                      {1, {"u16", 2}},
                                                      {1, {"s16", 2}},
                                                      {3, {"u64", 8}},
                                                      {1, {"u8", 1, 4}},
                                                      {1, {"u16", 2, 2}},
                                                      {2, {"u32", 4, 2}},
                                                      {2, {"u32", 4, 4}},
                                                      {1, {"u64", 8, 2}}});
    if (access.bytes() <= max_bytes) return access;
  }
}

/// Runs the instructions only where the place's guard holds, by a predicate or by a branch.
std::string under_guard(Random& random, const Place& place, const std::string& instructions) {
  if (!place.guarded) return instructions;
  if (instructions.find(';') == std::string::npos && random.percent(50)) return "@$p0 " + instructions;
  return fmt::format("@!$p0 bra $L0; {}; $L0:", instructions);
}

Node load_from(const Scope& scope, const Place& place, const Access& access) {
  const bool is_direct = access.elements == 1 && !access.is_wide();
  std::string text =
      fmt::format("ld{}{} {}, [{}]", place.space, access.suffix(), is_direct ? "$0" : access.data(), place.address);
  for (uint32_t element = 0; !is_direct && element < access.elements; ++element) {
    std::string part = access.data_register(element);
    if (access.is_wide()) {
      text += fmt::format("; mov.b64 {{$r2, $r3}}, {}; sub.s32 $r2, $r2, $r3", part);
      part = "$r2";
    }
    text += element == 0 ? "; mov.b32 $0, " + part : "; mad.lo.s32 $0, $0, 31, " + part;
  }
  text = place.setup + (place.guarded ? "mov.b32 $0, 77;" : "") + under_guard(scope.random(), place, text);
  return needing(place.needs, make(Kind::Word, text, place.operands));
}

/// A statement that runs `before`, then `instruction` under the guard. Both find the value at value_of(place).
Node write_to(const Scope& scope, Place place, const std::string& before, const std::string& instruction, Node value) {
  place.operands.push_back(std::move(value));
  const std::string text = place.setup + before + under_guard(scope.random(), place, instruction);
  return needing(place.needs, statement(text, place.operands));
}

/// The placeholder of the value that write_to adds.
std::string value_of(const Place& place) { return fmt::format("${}", place.operands.size() + 1); }

Node store_to(const Scope& scope, const Place& place, const Access& access) {
  std::string values;
  for (uint32_t element = 0; element < access.elements; ++element) {
    values += fmt::format("add.s{} {}, {}, {};", access.is_wide() ? 64 : 32, access.data_register(element),
                          value_of(place), element);
  }
  const Level level = scope.random().percent(85) ? Level::Thread : Level::Block;
  return write_to(scope, place, values,
                  fmt::format("st{}{} [{}], {}", place.space, access.suffix(), place.address, access.data()),
                  expression(scope, access.is_wide() ? Kind::Wide : Kind::Word, level, scope.random().below(2)));
}

Node update(const Scope& scope, const Place& place, const std::string& operation) {
  const bool is_wide = operation.ends_with("64");
  const std::string opcode = place.space + "." + operation;
  const std::string instruction =
      scope.random().percent(50) ? "red" + opcode : fmt::format("atom{} {},", opcode, is_wide ? "$d2" : "$r2");
  return write_to(scope, place, "", fmt::format("{} [{}], {}", instruction, place.address, value_of(place)),
                  expression(scope, is_wide ? Kind::Wide : Kind::Word, random_level(scope), 1));
}

/// The size of a struct that has the access as a field.
uint32_t random_stride(Random& random, const Access& access) {
  return access.bytes() * random.pick({1, 1, 1, 1, 2, 3, 4});
}

uint32_t random_field(Random& random, uint32_t struct_bytes, const Access& access) {
  return random.below(struct_bytes / access.bytes()) * access.bytes();
}

Array output_array(const Scope& scope, uint32_t count, uint32_t stride) {
  return {.base = "%out",
          .space = scope.random().percent(85) ? ".global" : "",
          .offset = scope.plan->reserve_output(count * stride),
          .stride = stride};
}

Node load_from_input(const Scope& scope, Level level) {
  Random& random = scope.random();
  const Access access = random_access(random, 16);
  Array input = {.base = "%in",
                 .space = random.pick({".global", ".global", ".global", ".global.nc", ".global.nc", ""}),
                 .stride = random_stride(random, access)};
  const uint32_t count = kInputBytes / input.stride;
  input.offset = random_field(random, input.stride, access);
  if (random.percent(15)) return load_from(scope, guarded_element(scope, input, word(scope, level, 1), count), access);

  // An array at either end of the input shows a vector load that reaches too far.
  const Bounded at = index_below(scope, level, count);
  const uint32_t spare = count - 1 - at.max;
  input.offset += random.pick({0U, spare, random.below(spare + 1)}) * input.stride;
  return load_from(scope, element(scope, input, at), access);
}

Place private_place(const Scope& scope, const Access& access) {
  Random& random = scope.random();
  const bool in_frame = scope.features().locals && random.percent(65);
  const uint32_t bytes = in_frame ? kFrameBytes : kPointeeBytes;
  Place place = {.operands = {in_frame ? fixed(make(Kind::Wide, "%frame")) : pointer(scope)},
                 .space = in_frame ? ".local" : ""};
  if (random.percent(35)) {
    place.address = fmt::format("$1+{}", random_field(random, bytes, access));
    return place;
  }
  place.setup =
      fmt::format("and.b32 $r0, $2, {}; mad.wide.u32 $d0, $r0, {}, $1;", bytes / access.bytes() - 1, access.bytes());
  place.operands.push_back(word(scope, random_level(scope), 0));
  place.address = "$d0";
  return place;
}

Place slot(const Scope& scope, const Access& access) {
  const uint32_t threads = scope.plan->block_threads();
  Array slots = scope.plan->slots;
  slots.offset += random_field(scope.random(), slots.stride, access);
  Place place;
  switch (scope.phase.use) {
    case Phase::Use::Own: return {.address = fmt::format("%slots_own+{}", slots.offset), .space = slots.space};
    case Phase::Use::ReadBlock:
    case Phase::Use::Update: place = element(scope, slots, index_below(scope, random_level(scope), threads)); break;
    case Phase::Use::Write: place = plain_element(scope, slots, fixed(make(Kind::Word, scope.phase.detail))); break;
    case Phase::Use::ReadWarp: {
      const Node lane = index_below(scope, Level::Thread, 32).node;
      const Node thread = fixed(make(Kind::Word, "and.b32 $r0, %lin, -32; add.s32 $0, $r0, $1", {lane}));
      place = guarded_element(scope, slots, thread, threads);
      break;
    }
  }
  place.needs = scope.phase.scope;
  return place;
}

/// An atomic whose result is used, on memory that no other thread touches.
Node private_atomic(const Scope& scope) {
  const char* text = scope.random().pick(
      {"atom.global.exch.b32 {0}, [%scratch], $1", "atom.add.u32 {0}, [%scratch+4], $1",
       "atom.global.inc.u32 {0}, [%scratch+8], $1", "atom.global.cas.b32 {0}, [%scratch], {0}, $1"});
  return statement(fmt::format(fmt::runtime(text), variable(scope)), {word(scope, Level::Thread, 1)});
}

/// The sums stay small whole numbers, so their order does not matter.
Node float_atomic(const Scope& scope) {
  const Array sums = {.base = "%out", .space = ".global", .stride = 4};
  const Place place = element(scope, sums, index_below(scope, random_level(scope), kZeroedBytes / 4));
  return write_to(scope, place, fmt::format("and.b32 $r2, {}, 1; cvt.rn.f32.u32 $r2, $r2;", value_of(place)),
                  fmt::format("red.global.add.f32 [{}], $r2", place.address), word(scope, Level::Thread, 0));
}

Node compare_and_swap_loop(const Scope& scope) {
  // Few threads share a counter, as the number of retries grows with their square.
  const Array counters = output_array(scope, scope.plan->grid_threads() / 4 + 1, 4);
  const Place place = plain_element(scope, counters, fixed(make(Kind::Word, "shr.u32 $0, %gid, 2")));
  return write_to(scope, place, fmt::format("mov.b32 $r2, 0; mov.b32 $r4, {};", value_of(place)),
                  fmt::format("$L1:; mov.b32 $r3, $r2; add.s32 $r5, $r3, $r4; atom{}.cas.b32 $r2, [{}], $r3, $r5;"
                              "setp.ne.b32 $p1, $r2, $r3; @$p1 bra $L1",
                              place.space, place.address),
                  word(scope, Level::Thread, 0));
}

Node contended_atomic(const Scope& scope) {
  Random& random = scope.random();
  const bool is_wide = random.percent(25);
  const std::string operation =
      is_wide ? random.pick({"add.u64", "max.s64", "xor.b64"}) : commutative_operation(random);
  const Bounded at = index_below(scope, random_level(scope), random.pick({1, 7, 64, 4096}));
  return update(scope, element(scope, output_array(scope, at.max + 1, is_wide ? 8 : 4), at), operation);
}

}  // namespace

Node load(const Scope& scope, Level level) {
  Random& random = scope.random();
  if (level != Level::Thread || !scope.has_variables) return load_from_input(scope, level);
  if (scope.cursor != 0 && random.percent(60)) {
    const Place place = {.address = fmt::format("%a{}", scope.cursor), .space = ".global", .needs = scope.cursor};
    return load_from(scope, place, random_access(random, 4));
  }
  if (scope.has_slots() && scope.phase.use == Phase::Use::Own && random.percent(25)) return load_from_slots(scope);
  if (random.percent(scope.features().locals ? 35 : 5)) return load_from_private_memory(scope);
  return load_from_input(scope, level);
}

Node load_from_slots(const Scope& scope) {
  const Access access = random_access(scope.random(), scope.plan->slots.stride);
  return load_from(scope, slot(scope, access), access);
}

Node load_from_private_memory(const Scope& scope) {
  const Access access = random_access(scope.random(), kPointeeBytes);
  return load_from(scope, private_place(scope, access), access);
}

Node store_to_output(const Scope& scope) {
  Random& random = scope.random();
  const Access access = random_access(random, 16);
  const Bounded at = distinct_index(scope);
  Array array = output_array(scope, at.max + 1, random_stride(random, access));
  array.offset += random_field(random, array.stride, access);
  return store_to(scope, element(scope, array, at), access);
}

Node store_to_private_memory(const Scope& scope) {
  const Access access = random_access(scope.random(), kPointeeBytes);
  return store_to(scope, private_place(scope, access), access);
}

Node store_to_slots(const Scope& scope) {
  if (scope.phase.use == Phase::Use::Update) return update(scope, slot(scope, {"u32", 4}), scope.phase.detail);
  const Access access = random_access(scope.random(), scope.plan->slots.stride);
  return store_to(scope, slot(scope, access), access);
}

Node store_variable(const Scope& scope, const std::string& name, uint32_t bytes) {
  const uint32_t offset = scope.plan->reserve_output(scope.plan->grid_threads() * bytes);
  return statement(
      fmt::format("mad.wide.u32 $d0, %gid, {}, %out; st.global.b{} [$d0+{}], {}", bytes, 8 * bytes, offset, name));
}

Node atomic(const Scope& scope) {
  return scope.random().pick_weighted<Node (*)(const Scope&)>(
      {{6, contended_atomic}, {2, private_atomic}, {1, float_atomic}, {1, compare_and_swap_loop}})(scope);
}

std::string commutative_operation(Random& random) {
  return random.pick({"add.u32", "add.u32", "add.s32", "min.s32", "max.u32", "and.b32", "or.b32", "xor.b32"});
}

Node pointer(const Scope& scope) {
  Random& random = scope.random();
  if (random.percent(25)) {
    return make(Kind::Pointer, "selp.b64 $0, $1, $2, $3",
                {pointer(scope), pointer(scope), expression(scope, Kind::Flag, random_level(scope), 0)});
  }
  if (scope.in_device_function && random.percent(60)) return make(Kind::Pointer, "%pointer");
  if (scope.features().locals && random.percent(70)) {
    return make(Kind::Pointer, fmt::format("cvta.local.u64 $d0, %frame; add.s64 $0, $d0, {}",
                                           random.below(kFrameBytes / kPointeeBytes) * kPointeeBytes));
  }
  const Array& slots = scope.plan->slots;
  if (scope.has_slots() && scope.phase.use == Phase::Use::Own && slots.stride == kPointeeBytes) {
    if (slots.space.empty()) return make(Kind::Pointer, "%slots_own");
    return make(Kind::Pointer, fmt::format("{} $d0, %slots_own; cvta{}.u64 $0, $d0",
                                           slots.narrow ? "cvt.u64.u32" : "mov.u64", slots.space));
  }
  return make(Kind::Pointer, "%scratch");
}

}  // namespace lockstep::generator
