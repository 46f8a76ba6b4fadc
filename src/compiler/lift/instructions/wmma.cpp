// The older matrix instructions. PTX does not say what each lane holds: here it is what an H100's do, as in mma.h. That
// is the fragments of abi/matrix.h, but a product of 8 by 32 is made as its transpose, and one of 32 by 8 as two.
#include <array>

#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/float_math.h"
#include "compiler/lift/matrix_product.h"

namespace lockstep::lift {
namespace {

using abi::Element;
using abi::Primitive;

constexpr unsigned kQuad = 4, kGroup = 8;
/// A and B have so many registers of halves, whatever the shape. They repeat those that they need.
constexpr unsigned kHalfRegisters = 8;

/// A matrix in memory, as lines of elements.
class Lines {
 public:
  /// Unless the lines lie along memory, they are across it. The stride may be left out.
  Lines(Step& step, size_t address, Element element, unsigned lines, unsigned length, bool lie_along)
      : start_(read_address(step, address, space_of(step))),
        stride_(step.operand_count() > 2 ? step.read(2, Type::U32) : step.u32(lie_along ? length : lines)),
        lane_(step.call(Primitive::LaneId)),
        bits_(bits_of(element)),
        lie_along_(lie_along) {
    step.call(Primitive::SyncWarp, {step.u32(~0U)});
  }

  /// A lane has `run` neighbours in its line of each group, and again after its quad's.
  Address at(unsigned group, unsigned run, unsigned stretch, unsigned element) const {
    const Type type = start_.location.type();
    const Value line = (lane_ / kQuad).to(type) + group * kGroup;
    const Value along = (lane_ % kQuad * run).to(type) + (stretch * kQuad * run + element);
    const Value index = (lie_along_ ? line : along) * stride_.to(type) + (lie_along_ ? along : line);
    return {start_.space, start_.location + (bits_ >= 8 ? index * (bits_ / 8) : index / (8 / bits_))};
  }

  /// Appends the words of a run.
  void read(unsigned group, unsigned run, unsigned stretch, Values& words) const {
    const bool is_packed = bits_ < 32 && lie_along_ && run * bits_ == 32;
    const Type piece = integer_type(is_packed ? 32 : bits_, false);
    Values pieces;
    for (unsigned element = 0; element < (is_packed ? 1 : run); ++element)
      pieces.push_back(load(at(group, run, stretch, element), piece, 1).front());
    if (bits_ < 32) return words.push_back(join(pieces, Type::B32));
    for (const Value& each : pieces) std::ranges::copy(split(each, Type::B32), std::back_inserter(words));
  }

 private:
  Address start_;
  Value stride_, lane_;
  unsigned bits_;
  bool lie_along_;
};

void lift_load_operand(Step& step) {
  const auto [m, n, k, types] = MatrixModifiers(step);
  const Element element = types.front();
  const bool is_a = step.has("a"), is_along_k = is_a == step.has("row");
  if (bits_of(element) < 8 && !is_along_k) fail(Blame::User, "A must be .row, and B .col");
  const unsigned groups = (is_a ? m : n) / kGroup, run = std::max(32 / bits_of(element), 1U);
  const unsigned paired = is_a == (m >= n) ? std::min(groups, 2U) : 1;
  const Lines lines(step, 1, element, groups * kGroup, k, is_along_k);
  Values words;
  for (unsigned first = 0; first < groups; first += paired) {
    for (unsigned stretch = 0; stretch < k / kQuad / run; ++stretch) {
      for (unsigned group = first; group < first + paired; ++group) lines.read(group, run, stretch, words);
    }
  }
  for (size_t index = 0; element == Element::F16 && words.size() < kHalfRegisters; ++index)
    words.push_back(Value(words[index]));
  write_fragments(step, element, words);
}

/// Calls `visit(lines, group, stretch)` for each pair of a lane's sums.
void for_each_pair(Step& step, size_t address, const std::function<void(const Lines&, unsigned, unsigned)>& visit) {
  const auto [m, n, k, types] = MatrixModifiers(step);
  const Lines lines(step, address, types.front(), std::max(m, n), std::min(m, n), step.has("row") == (m >= n));
  for (unsigned stretch = 0; stretch < std::min(m, n) / kGroup; ++stretch) {
    for (unsigned group = 0; group < std::max(m, n) / kGroup; ++group) visit(lines, group, stretch);
  }
}

unsigned sum_words(const MatrixModifiers& shape, Element element) {
  return shape.m * shape.n * bits_of(element) / 32 / abi::kWarpSize;
}

void lift_load_sums(Step& step) {
  Values words;
  for_each_pair(step, 1,
                [&](const Lines& lines, unsigned group, unsigned stretch) { lines.read(group, 2, stretch, words); });
  write_fragments(step, MatrixModifiers(step).types.front(), words);
}

void lift_store(Step& step) {
  const MatrixModifiers shape(step);
  const Element element = shape.types.front();
  Values sums;
  if (element == Element::F64) {
    sums = step.read_all(1, Type::F64, 2);
  } else {
    for (const Value& word : read_fragments(step, 1, element, sum_words(shape, element)))
      std::ranges::copy(split(word, integer_type(bits_of(element), false)), std::back_inserter(sums));
  }
  const Value* next = sums.data();
  for_each_pair(step, 0, [&](const Lines& lines, unsigned group, unsigned stretch) {
    for (const unsigned which : {0, 1}) store(lines.at(group, 2, stretch, which), {next++, 1});
  });
  step.call(Primitive::SyncWarp, {step.u32(~0U)});
}

Values converted(const Values& words, Element from, Element to) {
  if (from == to) return words;
  Values result;
  for (size_t index = 0; index < words.size() && to == Element::F32; ++index) {
    for (const Value& half : split(words[index], Type::F16)) result.push_back(widen(half).as(Type::B32));
  }
  const auto narrow = [&](size_t index) { return round_to(Type::F16, words[index].as(Type::F32), Rounding::Nearest); };
  for (size_t index = 0; index < words.size() && to == Element::F16; index += 2)
    result.push_back(join(Values{narrow(index), narrow(index + 1)}, Type::B32));
  return result;
}

void lift_product(Step& step) {
  const MatrixModifiers shape(step);
  const bool of_halves = shape.types.size() == 2;
  const Element d = shape.types.front(), c = shape.types.back(), sum = d == c ? d : Element::F32;
  const Element a = of_halves ? Element::F16 : shape.types[1];
  if (!of_halves && a != shape.types[2]) fail(Blame::User, "A and B must have the same type");
  const auto read = [&](size_t index, unsigned lines) {
    return read_fragments(step, index, a,
                          of_halves ? kHalfRegisters : lines * shape.k * bits_of(a) / 32 / abi::kWarpSize);
  };
  Values left = read(1, shape.m), right = read(2, shape.n);
  if (shape.m < shape.n) std::swap(left, right);
  Values sums = converted(read_fragments(step, 3, c, sum_words(shape, c)), c, sum);

  MatrixModifiers part = shape;
  part.types = {sum, a, a};
  if (shape.m != shape.n) part.m = 2 * kGroup, part.n = kGroup;
  const auto slice = [](const Values& words, unsigned index, unsigned count) {
    return Values(words.begin() + index * count, words.begin() + (index + 1) * count);
  };
  // The hardware takes the two halves of k in turn.
  const unsigned rounds = a == Element::TF32 ? 2 : 1;
  part.k /= rounds;
  if (rounds == 2) std::swap(right[1], right[2]);
  for (unsigned round = 0; round < rounds; ++round) {
    Values results;
    for (unsigned tile = 0; results.size() < sums.size(); ++tile) {
      MatrixProduct product(step, part);
      product.put(abi::Tile::kA, slice(left, tile + round, product.form.a_fragments()));
      product.put(abi::Tile::kB, slice(right, round, product.form.b_fragments()));
      product.put(abi::Tile::kSums, slice(sums, tile, product.form.sum_fragments()));
      std::ranges::copy(product.multiply(), std::back_inserter(results));
    }
    sums = std::move(results);
  }
  write_fragments(step, d, converted(sums, sum, d));
}

constexpr auto kForms = std::to_array<Form>({
    {"wmma.load.a|b.sync{.aligned}.row|col.TILE{.global|shared|shared::cta}.f16|bf16|BYTE", lift_load_operand,
     Guarding::Branch},
    {"wmma.load.a|b.sync{.aligned}.row|col.m16n16k8{.global|shared|shared::cta}.tf32", lift_load_operand,
     Guarding::Branch},
    {"wmma.load.a|b.sync{.aligned}.row|col.m8n8k4{.global|shared|shared::cta}.f64", lift_load_operand,
     Guarding::Branch},
    {"wmma.load.a|b.sync{.aligned}.row|col.m8n8k32{.global|shared|shared::cta}.u4|s4", lift_load_operand,
     Guarding::Branch},
    {"wmma.load.a|b.sync{.aligned}.row|col.m8n8k128{.global|shared|shared::cta}.b1", lift_load_operand,
     Guarding::Branch},
    {"wmma.load.c.sync{.aligned}.row|col.TILE{.global|shared|shared::cta}.f16|f32|s32", lift_load_sums,
     Guarding::Branch},
    {"wmma.load.c.sync{.aligned}.row|col.m16n16k8{.global|shared|shared::cta}.f32", lift_load_sums, Guarding::Branch},
    {"wmma.load.c.sync{.aligned}.row|col.m8n8k4{.global|shared|shared::cta}.f64", lift_load_sums, Guarding::Branch},
    {"wmma.load.c.sync{.aligned}.row|col.m8n8k32|m8n8k128{.global|shared|shared::cta}.s32", lift_load_sums,
     Guarding::Branch},
    {"wmma.store.d.sync{.aligned}.row|col.TILE{.global|shared|shared::cta}.f16|f32|s32", lift_store, Guarding::Branch},
    {"wmma.store.d.sync{.aligned}.row|col.m16n16k8{.global|shared|shared::cta}.f32", lift_store, Guarding::Branch},
    {"wmma.store.d.sync{.aligned}.row|col.m8n8k4{.global|shared|shared::cta}.f64", lift_store, Guarding::Branch},
    {"wmma.store.d.sync{.aligned}.row|col.m8n8k32|m8n8k128{.global|shared|shared::cta}.s32", lift_store,
     Guarding::Branch},
    {"wmma.mma.sync{.aligned}.row|col.row|col.TILE.f16|f32.f16|f32", lift_product, Guarding::Branch},
    {"wmma.mma.sync{.aligned}.row|col.row|col.TILE.f32.bf16.bf16.f32", lift_product, Guarding::Branch},
    {"wmma.mma.sync{.aligned}.row|col.row|col.m16n16k8.f32.tf32.tf32.f32", lift_product, Guarding::Branch},
    {"wmma.mma.sync{.aligned}.row|col.row|col.m8n8k4{.ROUND}.f64.f64.f64.f64", lift_product, Guarding::Branch},
    {"wmma.mma.sync{.aligned}.row|col.row|col.TILE.s32.BYTE.BYTE.s32{.satfinite}", lift_product, Guarding::Branch},
    {"wmma.mma.sync{.aligned}.row.col.m8n8k32.s32.u4|s4.u4|s4.s32{.satfinite}", lift_product, Guarding::Branch},
    {"wmma.mma.sync{.aligned}.row.col.m8n8k128.s32.b1.b1.s32.xor|and.popc", lift_product, Guarding::Branch},
});

}  // namespace

Forms wmma_forms() { return kForms; }

}  // namespace lockstep::lift
