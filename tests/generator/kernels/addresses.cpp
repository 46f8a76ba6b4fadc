#include "generator/kernels/addresses.h"

#include <bit>

#include "generator/kernels/expressions.h"

namespace lockstep::generator {
namespace {

/// Completes a template that leaves a byte offset in $d0.
Place at_offset(const Array& array, const std::string& setup, std::vector<Node> operands) {
  return {.setup = fmt::format("{}; add.s64 $d0, {}, $d0;", setup, array.base),
          .operands = std::move(operands),
          .address = fmt::format("$d0+{}", array.offset),
          .space = array.space};
}

Place reversed_element(const Scope& scope, Array array, const Bounded& index) {
  array.offset += index.max * array.stride;
  return at_offset(array, "mul.wide.s32 $d0, $1, $2", {index.node, number(scope, -array.stride)});
}

/// Adds a bias that carries some lanes' indices across 2^31 or 2^32, extends the sum, and takes the bias off again.
Place wrapping_element(const Scope& scope, const Array& array, const Bounded& index) {
  Random& random = scope.random();
  const bool is_signed = random.percent(50);
  const uint32_t edge = random.pick({0U, 1U << 31});
  const uint32_t bias = edge - 1 - random.below(std::min(index.max, random.pick({30U, ~0U})) + 1);
  const auto extend = [&](uint32_t value) { return is_signed ? int64_t{static_cast<int32_t>(value)} : int64_t{value}; };
  const char sign = is_signed ? 's' : 'u';

  std::string setup = fmt::format("add.s32 $r0, $1, $2; mul.wide.{}32 $d0, $r0, {};", sign, array.stride);
  int64_t origin = extend(bias);
  bool guarded = false;
  // Where the extension jumps at the edge, the lanes on one side must be left out or brought back.
  if (extend(edge) < origin) {
    const bool keep_wrapped = random.percent(65);
    setup += fmt::format("setp.{}.{}32 $p0, $r0, $2;", keep_wrapped ? "lt" : "ge", sign);
    guarded = !keep_wrapped || random.percent(65);
    if (!guarded) {
      setup += fmt::format("selp.b64 $d1, {}, 0, $p0; add.s64 $d0, $d0, $d1;", uint64_t{array.stride} << 32);
    } else if (keep_wrapped) {
      origin = extend(edge);
    }
  }
  setup += fmt::format("sub.s64 $d0, $d0, {}", origin * array.stride);
  Place place = at_offset(array, setup, {index.node, number(scope, bias)});
  place.guarded = guarded;
  return place;
}

}  // namespace

Place plain_element(const Scope& scope, const Array& array, Node index) {
  Random& random = scope.random();
  if (array.narrow) {
    return {.setup = fmt::format("mad.lo.s32 $r0, $1, {}, {};", array.stride, array.base),
            .operands = {std::move(index)},
            .address = fmt::format("$r0+{}", array.offset),
            .space = array.space};
  }
  const char sign = random.pick({'s', 'u'});
  if (std::has_single_bit(array.stride) && random.percent(25)) {
    return at_offset(
        array, fmt::format("cvt.{0}64.{0}32 $d0, $1; shl.b64 $d0, $d0, {1}", sign, std::countr_zero(array.stride)),
        {std::move(index)});
  }
  const char* text =
      random.percent(80) ? "mul.wide.{0}32 $d0, $1, {1}" : "mul.lo.s32 $r0, $1, {1}; cvt.{0}64.{0}32 $d0, $r0";
  return at_offset(array, fmt::format(fmt::runtime(text), sign, array.stride), {std::move(index)});
}

Place guarded_element(const Scope& scope, const Array& array, Node index, uint32_t count) {
  Place place = plain_element(scope, array, std::move(index));
  place.setup +=
      scope.random().pick({"setp.lt.u32 $p0, $1, $2;", "setp.ge.s32 $p1, $1, 0; setp.lt.and.s32 $p0, $1, $2, $p1;"});
  place.operands.push_back(number(scope, count));
  place.guarded = true;
  return place;
}

Place element(const Scope& scope, const Array& array, const Bounded& index) {
  Random& random = scope.random();
  if (random.percent(20)) {
    // A halo: the first few indices fall below the array.
    Node shifted = index.node;
    if (random.percent(40))
      shifted = fixed(make(Kind::Word, "sub.s32 $0, $1, $2", {shifted, number(scope, random.between(1, 9))}));
    return guarded_element(scope, array, shifted, index.max + 1 - random.below(index.max / 2 + 1));
  }
  if (array.narrow || random.percent(60)) return plain_element(scope, array, index.node);
  return random.percent(25) ? reversed_element(scope, array, index) : wrapping_element(scope, array, index);
}

}  // namespace lockstep::generator
