// Logic, shifts, bit fields and byte permutations.
#include <array>

#include "compiler/lift/integer_math.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

void lift_logic(Step& step) {
  const Value a = step.read(1), b = step.read(2);
  step.write(step.is("and") ? a & b : step.is("or") ? a | b : a ^ b);
}

void lift_not(Step& step) { step.write(~step.read(1)); }
void lift_cnot(Step& step) { step.write((step.read(1) == 0).to(step.type())); }

/// The function of the inputs whose truth table is given. The first input chooses between the table's halves.
Value apply_truth_table(const Step& step, uint64_t table, std::span<const Value> inputs) {
  if (inputs.empty()) return step.constant(Type::B32, table & 1 ? ones(32) : 0);
  const uint64_t if_clear = table, if_set = table >> (1U << (inputs.size() - 1));
  const auto others = inputs.subspan(1);
  return apply_truth_table(step, if_clear, others) ^ (inputs[0] & apply_truth_table(step, if_clear ^ if_set, others));
}

void lift_lop3(Step& step) {
  const std::array inputs = {step.read(1), step.read(2), step.read(3)};
  const Value result = apply_truth_table(step, step.read_constant(4), inputs);
  if (!step.which({"and", "or"})) {
    step.write(result);
    return;
  }
  const Value other = step.read(5, Type::Pred);
  step.write_pair(result, step.has("and") ? (result != 0) & other : (result != 0) | other);
}

void lift_shift(Step& step) {
  const Value a = step.read(1), amount = step.read(2, Type::U32);
  step.write(step.is("shl") ? shift_left(a, amount) : shift_right(a, amount));
}

void lift_funnel_shift(Step& step) {
  const Value low = step.read(1), high = step.read(2), amount = step.read(3, Type::U32);
  const bool left = step.has("l");
  const Value wrapped = left ? funnel_left(high, low, amount) : funnel_right(high, low, amount);
  step.write(step.has("clamp") ? replace_if(amount >= 32, left ? low : high, wrapped) : wrapped);
}

void lift_popc(Step& step) { step.write(count_ones(step.read(1)).to(Type::U32)); }
void lift_clz(Step& step) { step.write(count_leading_zeros(step.read(1)).to(Type::U32)); }
void lift_brev(Step& step) { step.write(reverse_bits(step.read(1))); }

void lift_bfind(Step& step) {
  Value a = step.read(1);
  if (is_signed(a.type())) a = a ^ (a >> (a.bits() - 1));
  const Value zeros = count_leading_zeros(a).to(Type::U32);
  step.write(step.has("shiftamt") ? replace_if(a == 0, -1, zeros) : subtract_from(a.bits() - 1, zeros));
}

/// A position or length of a bit field. The H100 looks past the low byte only in the 64-bit forms.
Value read_field_bound(Step& step, size_t index) {
  const Value bound = step.read(index, Type::U32);
  return bits_of(step.type()) == 32 ? bound & 0xff : bound;
}

void lift_bfe(Step& step) {
  const Value shifted = shift_right(step.read(1), read_field_bound(step, 2));
  step.write(extend_low_bits(shifted, read_field_bound(step, 3)));
}

void lift_bfi(Step& step) {
  const Value position = read_field_bound(step, 3);
  const Value field = shift_left(low_bits(step.type(), read_field_bound(step, 4)), position);
  step.write((step.read(2) & ~field) | (shift_left(step.read(1), position) & field));
}

Value read_bit_count(Step& step, size_t index) {
  const Value count = step.read(index, Type::U32);
  return step.has("wrap") ? count & 31 : count;
}

void lift_bmsk(Step& step) {
  step.write(shift_left(low_bits(Type::B32, read_bit_count(step, 2)), read_bit_count(step, 1)));
}

void lift_szext(Step& step) { step.write(extend_low_bits(step.read(1), read_bit_count(step, 2))); }

/// The position of the set bit that has `rank` set bits below it, by binary search.
Value position_of_set_bit(Value bits, Value rank) {
  Value position = Term(0).like(rank);
  for (unsigned width = 16; width > 0; width /= 2) {
    const Value further = position + width;
    position = select(count_ones(bits & low_bits(Type::U32, further)) <= rank, further, position);
  }
  return position;
}

void lift_fns(Step& step) {
  const Value mask = step.read(1), base = step.read(2), offset = step.read(3, Type::S32);
  const Value downward = offset < 0;
  const Value mirror = replace_if(downward, 31, step.u32(0));
  const Value range = shift_left(replace_if(offset == 0, 1, step.u32(~0U)), base ^ mirror);
  const Value candidates = select(downward, reverse_bits(mask), mask) & range;
  const Value rank = max(abs(offset).as(Type::U32), 1) - 1;
  step.write(select(rank < count_ones(candidates), position_of_set_bit(candidates, rank) ^ mirror, -1));
}

/// Four selectors of four bits each. A mode has four such words, and the operand's two low bits pick one.
Value byte_selectors(Step& step) {
  constexpr std::array<uint64_t, 6> kModeSelectors = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                                      0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                                      0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  const Value control = step.read(3);
  const auto mode = step.which({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  if (!mode) return control;
  return (step.constant(Type::U64, kModeSelectors.at(*mode)) >> ((control & 3) << 4)).to(Type::B32);
}

void lift_prmt(Step& step) {
  const Value a = step.read(1), b = step.read(2), selectors = byte_selectors(step);
  Value result = step.constant(Type::B32, 0);
  for (unsigned index = 0; index < 4; ++index) {
    const Value selector = selectors >> 4 * index;
    const Value byte = select((selector & 4) == 0, a, b) >> ((selector & 3) << 3);
    const Value sign = -((byte >> 7) & 1);
    result = result | (select((selector & 8) == 0, byte, sign) & 0xff) << 8 * index;
  }
  step.write(result);
}

constexpr auto kForms = std::to_array<Form>({
    {"and|or|xor.pred|BITS", lift_logic},
    {"not.pred|BITS", lift_not},
    {"cnot.BITS", lift_cnot},
    {"lop3{.and|or}.b32", lift_lop3},
    {"shl.BITS", lift_shift},
    {"shr.BITS|INT", lift_shift},
    {"shf.l|r.wrap|clamp.b32", lift_funnel_shift},
    {"popc.b32|b64", lift_popc},
    {"clz.b32|b64", lift_clz},
    {"brev.b32|b64", lift_brev},
    {"bfind{.shiftamt}.LONG", lift_bfind},
    {"bfe.LONG", lift_bfe},
    {"bfi.b32|b64", lift_bfi},
    {"bmsk.wrap|clamp.b32", lift_bmsk},
    {"szext.wrap|clamp.INT32", lift_szext},
    {"fns.b32", lift_fns},
    {"prmt.b32{.f4e|b4e|rc8|ecl|ecr|rc16}", lift_prmt},
});

}  // namespace

Forms bit_forms() { return kForms; }

}  // namespace lockstep::lift
