// The video instructions: arithmetic on bytes, half-words and words picked out of 32-bit registers.
#include <array>
#include <utility>

#include "base/error.h"
#include "compiler/lift/instructions/compare.h"
#include "compiler/lift/integer_math.h"

namespace lockstep::lift {
namespace {

/// A register operand such as `-a.b0`, taken apart.
struct Selected {
  ptx::Operand plain;
  /// The width of the parts that the selector numbers: 8, 16, or 32 if there is no selector.
  unsigned width = 32;
  /// As written, so the highest element comes first.
  std::string_view digits;

  explicit Selected(const ptx::Operand& operand) : plain(operand) {
    const size_t dot = operand.text.find('.');
    if (operand.kind != ptx::OperandKind::Register || dot == std::string_view::npos) return;
    const char letter = operand.text[dot + 1];
    width = letter == 'b' ? 8 : 16;
    digits = operand.text.substr(dot + 2);
    if ((letter != 'b' && letter != 'h') || digits.empty()) reject();
    plain.text = operand.text.substr(0, dot);
  }

  /// The part that a digit names, counting digits from the right.
  unsigned part(size_t position, unsigned parts) const {
    const unsigned number = digits[digits.size() - 1 - position] - '0';
    if (number >= parts) reject();
    return number;
  }

  /// For a scalar instruction, where the part starts in the register.
  unsigned first_bit() const {
    if (digits.size() > 1) reject();
    return digits.empty() ? 0 : width * part(0, 32 / width);
  }

  [[noreturn]] void reject() const { fail(Blame::User, "'{}' has an invalid selector", plain.text); }
};

bool compares(const Step& step) { return step.name().starts_with("vset"); }
bool result_is_signed(const Step& step) { return !compares(step) && is_signed(step.type(0)); }

/// Of operand 1 or 2. A comparison has no type for its result.
bool source_is_signed(const Step& step, size_t index) { return is_signed(step.type(index - compares(step))); }

/// On values that are wide enough for nothing to overflow.
Value operate(const Step& step, Value a, Value b) {
  const std::string_view name = step.name();
  if (compares(step)) return compare(step, a, b).to(a.type());
  if (name.starts_with("vadd")) return a + b;
  if (name.starts_with("vsub")) return a - b;
  if (name.starts_with("vabsdiff")) return abs(a - b);
  if (name.starts_with("vmin")) return min(a, b);
  if (name.starts_with("vmax")) return max(a, b);
  const Value sum = a + b;
  return (sum + (sum >= 0).to(sum.type())) >> 1;
}

/// The part of operand 1 or 2 that its selector picks, as an S64.
Value read_part(Step& step, size_t index, const Selected& source) {
  const Value shifted = step.read(source.plain, Type::U32) >> source.first_bit();
  return shifted.to(integer_type(source.width, source_is_signed(step, index))).to(Type::S64);
}

Value read_part(Step& step, size_t index) { return read_part(step, index, Selected(step.operand(index))); }

/// Saturates, applies the second operation or merges into operand 3, and writes.
void finish_scalar(Step& step, Value result) {
  const Selected destination(step.operand(0));
  if (step.has("sat")) result = clamp_to_width(result, destination.width, result_is_signed(step));
  if (step.which({"add", "min", "max"})) {
    if (destination.width != 32) destination.reject();
    const Value c = step.read(3, integer_type(32, result_is_signed(step))).to(Type::S64);
    result = step.has("add") ? result + c : step.has("min") ? min(result, c) : max(result, c);
  }
  result = result.to(Type::U32);
  if (destination.width != 32) {
    const uint64_t field = ones(destination.width) << destination.first_bit();
    result = ((result << destination.first_bit()) & field) | (step.read(3, Type::U32) & ~field);
  }
  step.write(destination.plain, result);
}

void lift_scalar(Step& step) { finish_scalar(step, operate(step, read_part(step, 1), read_part(step, 2))); }

void lift_shift(Step& step) {
  const Value a = read_part(step, 1), count = read_part(step, 2);
  const Value amount = step.has("wrap") ? count & 31 : min(count, 32);
  // The intermediate result has 34 bits.
  finish_scalar(step, step.is("vshr") ? a >> amount : extend_low_bits(a << amount, step.u32(34)));
}

void lift_vmad(Step& step) {
  Selected a(step.operand(1)), b(step.operand(2));
  ptx::Operand c = step.operand(3);
  const bool negates_product = std::exchange(a.plain.negated, false) != std::exchange(b.plain.negated, false);
  const bool negates_addend = std::exchange(c.negated, false);
  if (negates_product + negates_addend + step.has("po") > 1) {
    fail(Blame::User, "only one of .po, a negated product and a negated addend is allowed");
  }
  const bool product_is_signed = source_is_signed(step, 1) || source_is_signed(step, 2);
  const bool is_signed = product_is_signed || negates_product || negates_addend;
  const Type wide = integer_type(64, is_signed);

  Value product = read_part(step, 1, a) * read_part(step, 2, b);
  // An unsigned product may not fit in an S64, but saturates long before.
  if (step.has("sat") && !product_is_signed) product = min(product.as_unsigned(), ones(62));
  const Value addend = step.read(c, integer_type(32, is_signed)).to(wide);
  Value result = (negates_product ? -product : product).as(wide) + (negates_addend ? -addend : addend) + step.has("po");
  result = result >> (step.has("shr7") ? 7 : step.has("shr15") ? 15 : 0);
  step.write((step.has("sat") ? clamp_to_width(result, 32, is_signed) : result).to(Type::U32));
}

/// The S32 elements of operand 1 or 2, which its selector picks from the parts of both.
Values read_elements(Step& step, size_t index, unsigned width) {
  const unsigned count = 32 / width;
  const Selected source(step.operand(index));
  if (!source.digits.empty() && (source.width != width || source.digits.size() != count)) source.reject();
  Values elements;
  for (unsigned element = 0; element < count; ++element) {
    const unsigned part = source.digits.empty() ? (index - 1) * count + element : source.part(element, 2 * count);
    const Value word = step.read(Selected(step.operand(1 + part / count)).plain, Type::U32);
    elements.push_back(
        (word >> part % count * width).to(integer_type(width, source_is_signed(step, index))).to(Type::S32));
  }
  return elements;
}

/// A bit for each element that the destination's selector lists.
unsigned element_mask(const Selected& destination, unsigned width) {
  if (destination.digits.empty()) return ones(32 / width);
  if (destination.width != width) destination.reject();
  unsigned mask = 0;
  for (size_t digit = 0; digit < destination.digits.size(); ++digit) mask |= 1U << destination.part(digit, 32 / width);
  return mask;
}

void lift_packed(Step& step) {
  const unsigned width = step.name().ends_with('2') ? 16 : 8;
  const Values a = read_elements(step, 1, width), b = read_elements(step, 2, width);
  const Selected destination(step.operand(0));
  const unsigned mask = element_mask(destination, width);
  Value result = step.read(3, Type::S32);
  for (unsigned element = 0; element < a.size(); ++element) {
    if (!(mask >> element & 1)) continue;
    Value value = operate(step, a[element], b[element]);
    if (step.has("sat")) value = clamp_to_width(value, width, result_is_signed(step));
    const uint64_t field = ones(width) << element * width;
    result = step.has("add") ? result + value : (result & ~field) | ((value << element * width) & field);
  }
  step.write(destination.plain, result);
}

constexpr auto kForms = std::to_array<Form>({
    {"vadd|vsub|vabsdiff|vmin|vmax.INT32.INT32.INT32{.sat}{.add|min|max}", lift_scalar},
    {"vset.INT32.INT32.ORDER{.add|min|max}", lift_scalar},
    {"vshl|vshr.INT32.INT32.u32{.sat}.clamp|wrap{.add|min|max}", lift_shift},
    {"vmad.INT32.INT32.INT32{.po}{.sat}{.shr7|shr15}", lift_vmad},
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2.INT32.INT32.INT32{.sat|add}", lift_packed},
    {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4.INT32.INT32.INT32{.sat|add}", lift_packed},
    {"vset2|vset4.INT32.INT32.ORDER{.add}", lift_packed},
});

}  // namespace

Forms video_forms() { return kForms; }

}  // namespace lockstep::lift
