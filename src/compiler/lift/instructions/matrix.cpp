// A warp's matrix products.
#include <algorithm>
#include <array>

#include "base/error.h"
#include "compiler/lift/exchange.h"
#include "compiler/lift/float_math.h"
#include "compiler/lift/matrix_product.h"

namespace lockstep::lift {
namespace {

using abi::Tile;

void lift_mma(Step& step) {
  if (std::ranges::find(step.modifiers(), "col") < std::ranges::find(step.modifiers(), "row"))
    fail(Blame::User, "A must be .row, and B .col");
  MatrixProduct product(step);
  product.put_operand(Tile::kA, 1, product.form.a_fragments());
  product.put_operand(Tile::kB, 2, product.form.b_fragments());
  product.put_sums(3);
  if (product.form.is_sparse) product.put_metadata(4);
  product.write(product.multiply());
}

/// Volta's shape, which later GPUs make of ordinary arithmetic. Each quad of lanes has a product of its own, together
/// with the quad 16 lanes on. The one has the first four rows of A and columns of B, and the other the rest.
void lift_quad_pairs(Step& step) {
  constexpr unsigned kSide = 4, kSums = 8;
  const auto read_halves = [&](size_t index, unsigned count) {
    Values reals;
    for (const Value& word : step.read_all(index, Type::B32, count / 2)) {
      for (const Value& half : split(word, Type::F16)) reals.push_back(widen(half));
    }
    return reals;
  };
  const bool into_halves = step.type(0) == Type::F16;
  Values sums = step.type(3) == Type::F16 ? read_halves(3, kSums) : step.read_all(3, Type::F32, kSums);
  if (step.type(0) != step.type(3)) fail(Blame::Gap, "C and D must have the same type");

  const Exchange exchange(step);
  const Value quad = exchange.lane & 12, member = exchange.lane & 3, upper = exchange.lane >> 2 & kSide;
  const auto place = [&](unsigned operand, Value line, Value k) {
    return exchange.at(((quad * 2 + line) * kSide + k + operand * abi::kWarpSize * kSide) * sizeof(float));
  };
  auto layout = step.modifiers().begin();
  for (const unsigned operand : {0, 1}) {
    layout = std::find_if(layout, step.modifiers().end(), [](auto each) { return each == "row" || each == "col"; });
    const bool is_along_k = *layout++ == (operand == 0 ? "row" : "col");
    const Values reals = read_halves(1 + operand, kSide);
    for (unsigned index = 0; index < kSide; ++index) {
      store_internal(
          is_along_k ? place(operand, upper + member, step.u32(index)) : place(operand, upper + index, member),
          std::span(&reals[index], 1));
    }
  }
  exchange.meet();

  for (unsigned index = 0; index < kSums; ++index) {
    const Value row = upper + (into_halves ? member : (member & 1) + (index & 2));
    const Value column = into_halves ? step.u32(index) : (member & 2) + (index & 5);
    const auto add_products = [&](Value total, std::initializer_list<unsigned> ks) {
      for (const unsigned k : ks) {
        const auto element = [&](unsigned operand, Value line) {
          return load_internal(place(operand, line, step.u32(k)), Type::F32, 1).front();
        };
        total = fma(element(0, row), element(1, column), total);
      }
      return total;
    };
    // In an H100's order.
    const Value zero = step.constant(Type::F32, 0);
    sums[index] = into_halves ? add_products(sums[index], {1, 0}) + add_products(-zero, {2, 3})
                              : sums[index] + add_products(zero, {0, 1, 2, 3});
    sums[index] = into_halves ? round_to(Type::F16, sums[index], Rounding::Nearest)
                              : replace_if(is_nan(sums[index]), step.constant(Type::F32, 0x7fffffff), sums[index]);
  }
  if (!into_halves) return step.write_all(sums, Type::F32);
  Values pairs;
  for (unsigned index = 0; index < kSums; index += 2)
    pairs.push_back(join(std::span(sums).subspan(index, 2), Type::B32));
  step.write_all(pairs, Type::B32);
}

constexpr auto kForms = std::to_array<Form>({
    {"mma.sync.aligned.m8n8k4.row|col.row|col.f16|f32.f16.f16.f16|f32", lift_quad_pairs, Guarding::Branch},
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f16.f16.f16.f16", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f32.f16.f16.f32", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m16n8k8|m16n8k16.row.col.f32.bf16.bf16.f32", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m16n8k4|m16n8k8.row.col.f32.tf32.tf32.f32", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m16n8k16|m16n8k32.row.col.f32.e4m3|e5m2.e4m3|e5m2.f32", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m16n8k16|m16n8k32.row.col.f16.e4m3|e5m2.e4m3|e5m2.f16", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m8n8k4|m16n8k4|m16n8k8|m16n8k16.row.col{.ROUND}.f64.f64.f64.f64", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m8n8k16|m16n8k16|m16n8k32.row.col{.satfinite}.s32.BYTE.BYTE.s32", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m8n8k32|m16n8k32|m16n8k64.row.col{.satfinite}.s32.u4|s4.u4|s4.s32", lift_mma, Guarding::Branch},
    {"mma.sync.aligned.m8n8k128|m16n8k128|m16n8k256.row.col.s32.b1.b1.s32.xor|and.popc", lift_mma, Guarding::Branch},
    {"mma.SPARSE.sync.aligned.m16n8k16|m16n8k32.row.col.f16.f16.f16.f16", lift_mma, Guarding::Branch},
    {"mma.SPARSE.sync.aligned.m16n8k16|m16n8k32.row.col.f32.f16.f16.f32", lift_mma, Guarding::Branch},
    {"mma.SPARSE.sync.aligned.m16n8k16|m16n8k32.row.col.f32.bf16.bf16.f32", lift_mma, Guarding::Branch},
    {"mma.SPARSE.sync.aligned.m16n8k8|m16n8k16.row.col.f32.tf32.tf32.f32", lift_mma, Guarding::Branch},
    {"mma.SPARSE.sync.aligned.m16n8k64.row.col.f32.e4m3|e5m2.e4m3|e5m2.f32", lift_mma, Guarding::Branch},
    {"mma.SPARSE.sync.aligned.m16n8k32|m16n8k64.row.col{.satfinite}.s32.BYTE.BYTE.s32", lift_mma, Guarding::Branch},
    {"mma.SPARSE.sync.aligned.m16n8k64|m16n8k128.row.col{.satfinite}.s32.u4|s4.u4|s4.s32", lift_mma, Guarding::Branch},
});

}  // namespace

Forms matrix_forms() { return kForms; }

}  // namespace lockstep::lift
