#include "compiler/lift/matrix_product.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "base/error.h"
#include "compiler/lift/kernel_lifter.h"

namespace lockstep::lift {
namespace {

using abi::Element;
using abi::Primitive;

/// In the order of the enumeration.
constexpr auto kElementNames = std::to_array<std::string_view>(
    {"f16", "bf16", "tf32", "e4m3", "e5m2", "f32", "f64", "s8", "u8", "s4", "u4", "b1", "s32"});

/// The number after that letter of a shape such as m16n8k16.
unsigned extent(std::string_view shape, char letter) {
  unsigned number = 0;
  std::from_chars(shape.begin() + shape.find(letter) + 1, shape.end(), number);
  return number;
}

}  // namespace

MatrixModifiers::MatrixModifiers(const Step& step) {
  for (const std::string_view modifier : step.modifiers()) {
    if (const auto* name = std::ranges::find(kElementNames, modifier); name != kElementNames.end())
      types.push_back(static_cast<Element>(name - kElementNames.begin()));
    if (modifier.starts_with('m') && extent(modifier, 'm') != 0)
      m = extent(modifier, 'm'), n = extent(modifier, 'n'), k = extent(modifier, 'k');
  }
}

Values read_fragments(Step& step, size_t index, Element element, unsigned count) {
  if (element != Element::F64) return step.read_all(index, Type::B32, count);
  Values words;
  for (const Value& value : step.read_all(index, Type::F64, count / 2))
    std::ranges::copy(split(value.as_unsigned(), Type::B32), std::back_inserter(words));
  return words;
}

void write_fragments(Step& step, Element element, const Values& words) {
  if (element != Element::F64) return step.write_all(words, Type::B32);
  Values doubles;
  for (size_t index = 0; index < words.size(); index += 2)
    doubles.push_back(join(std::span(words).subspan(index, 2), Type::B64).as(Type::F64));
  step.write_all(doubles, Type::F64);
}

MatrixProduct::MatrixProduct(Step& step, const MatrixModifiers& modifiers) : step_(step) {
  const auto& [m, n, k, types] = modifiers;
  if (n == 0 || n % 8 != 0 || n > 256) fail(Blame::User, "N must be a multiple of 8, up to 256");
  form.sum = types.at(0), form.a = types.at(1), form.b = types.at(2);
  form.row_groups = std::min(m / 8, 2U);
  form.column_groups = n / 8;
  form.depth = k * bits_of(form.a) / 128 / form.words();
  form.sums = step.function().kernel().device().tensor_sums;
  form.of_warpgroup = step.is("wgmma");
  form.saturates = step.has("satfinite");
  form.is_sparse = step.which({"sp", "sp::ordered_metadata"}).has_value();
  form.xors = step.has("xor");
  form.rounding = step.which({"rn", "rz", "rm", "rp"}).value_or(0);
}

void MatrixProduct::put(unsigned row, const Values& words) {
  for (const Value& word : words) words_.emplace_back(row++, word);
}

void MatrixProduct::put_metadata(size_t index) {
  put(abi::Tile::kMetadata, {step_.read(index, Type::B32)});
  const unsigned selectors = (bits_of(form.a) >= 16 ? 8 : 4) / form.a_fragments();
  const uint64_t selector = step_.read_constant(index + 1);
  if (selector >= selectors) fail(Blame::User, "the selector of this shape is at most {}", selectors - 1);
  form.selector = selector;
}

Values MatrixProduct::multiply(const std::function<void()>& once_met) {
  step_.call(Primitive::SyncWarp, {step_.u32(~0U)});
  once_met();
  for (const auto& [row, word] : words_) step_.call(Primitive::PutFragment, {step_.u32(row), word});
  step_.call(Primitive::MultiplyTiles, {step_.constant(Type::U64, std::bit_cast<uint64_t>(form))});
  Values words;
  for (unsigned index = 0; index < form.sum_fragments(); ++index)
    words.push_back(step_.call(Primitive::GetFragment, {step_.u32(abi::Tile::kSums + index)}).as(Type::B32));
  return words;
}

}  // namespace lockstep::lift
