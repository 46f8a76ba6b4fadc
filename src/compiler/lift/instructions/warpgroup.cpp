// A warpgroup's matrix products. Each of its four warps makes its own 16 rows, and at once.
#include <array>
#include <bit>

#include "abi/asynchronous.h"
#include "abi/matrix_descriptor.h"
#include "abi/named_barriers.h"
#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/matrix_product.h"

namespace lockstep::lift {
namespace {

using abi::Async;
using abi::Primitive;
using abi::Source;
using abi::Tile;

constexpr unsigned kWarps = 4;

struct SharedOperand {
  /// A generic address.
  Value start;
  Value descriptor;
};

SharedOperand put_descriptor(Step& step, MatrixProduct& product, unsigned row, size_t index) {
  const Value descriptor = step.read(index, Type::B64).as_unsigned();
  const Value described = (descriptor.to(Type::U32) & 0x3fff) * abi::MatrixDescriptor::kUnitBytes;
  const Value start = to_generic({abi::Space::Shared, widen_shared_offset(step, described)});
  product.put(row, split(descriptor, Type::U32));
  product.put(row + 2, split(start, Type::U32));
  return {start, descriptor};
}

void note_product(Step& step, const abi::Product& form, const std::optional<SharedOperand>& a, const SharedOperand& b) {
  step.note(note_for(Async::Multiply), {step.constant(Type::U64, std::bit_cast<uint64_t>(form))});
  if (a) step.note(note_for(Async::ReadA), {a->start, a->descriptor});
  step.note(note_for(Async::ReadB), {b.start, b.descriptor});
}

bool read_negation(Step& step, size_t index) {
  const auto scale = static_cast<int32_t>(step.read_constant(index));
  if (scale != 1 && scale != -1) fail(Blame::User, "operand {} must be 1 or -1", index + 1);
  return scale < 0;
}

Source read_transposition(Step& step, size_t index) {
  const uint64_t transposes = step.read_constant(index);
  if (transposes > 1) fail(Blame::User, "operand {} must be 0 or 1", index + 1);
  return transposes ? Source::SharedTransposed : Source::Shared;
}

void check_columns(const abi::Product& form) {
  if (is_integer(form.a) && form.column_groups > 4 && form.column_groups % 2 != 0)
    fail(Blame::User, "beyond 32, a product of integers has a multiple of 16 columns");
}

void lift_product(Step& step) {
  MatrixProduct product(step);
  abi::Product& form = product.form;
  check_columns(form);
  product.put_sums(0);
  std::optional<SharedOperand> a;
  if (step.operand(1).kind == ptx::OperandKind::Vector) {
    product.put_operand(Tile::kA, 1, form.a_fragments());
  } else {
    form.a_source = Source::Shared;
    a = put_descriptor(step, product, Tile::kSharedA, 1);
    product.put(Tile::kQuarter, {step.call(Primitive::WarpId) % kWarps});
  }
  form.b_source = Source::Shared;
  const SharedOperand b = put_descriptor(step, product, Tile::kSharedB, 2);

  size_t next = 3;
  if (form.is_sparse) product.put_metadata(next), next += 2;
  product.put(Tile::kKeepsSums, {select(step.read(next++, Type::Pred), step.u32(1), 0)});
  if (!is_integer(form.a)) form.negates = read_negation(step, next) != read_negation(step, next + 1), next += 2;
  if (bits_of(form.a) == 16) {
    if (form.a_source == Source::Shared) form.a_source = read_transposition(step, next++);
    form.b_source = read_transposition(step, next);
  }
  product.write(product.multiply([&] { note_product(step, form, a, b); }));
}

/// Each product needs one of these before it. A GPU faults where the block has only part of the warpgroup.
void lift_fence(Step& step) {
  const auto size = [&](unsigned axis) { return step.call(Primitive::BlockSize, {step.u32(axis)}); };
  const Value warps = (size(0) * size(1) * size(2) + (abi::kWarpSize - 1)) / abi::kWarpSize;
  branch((warps % kWarps != 0) & (step.call(Primitive::WarpId) >= (warps & ~(kWarps - 1))),
         [&] { return trap(step.function().builder(), abi::FaultKind::IllegalInstruction), Values(); },
         [] { return Values(); });
  step.note(note_for(Async::FenceProducts));
}

/// The notes are for whole warps.
void lift_commit(Step& step) {
  step.call(Primitive::SyncWarp, {step.u32(~0U)});
  step.note(note_for(Async::CommitProducts));
}

/// The other warps must have read their operands too, since programs let one thread hand the buffers back.
void lift_wait(Step& step) {
  step.call(Primitive::SyncWarp, {step.u32(~0U)});
  step.note(note_for(Async::AwaitProducts), {step.u32(step.read_constant(0))});
  const Value barrier = step.call(Primitive::WarpId) / kWarps + abi::kFirstWarpgroupBarrier;
  step.call(Primitive::Barrier, {barrier, step.u32(kWarps * abi::kWarpSize), step.truth(false)});
}

constexpr auto kForms = std::to_array<Form>({
    {"wgmma.mma_async.sync.aligned.m64n*k16.f16|f32.f16.f16", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sync.aligned.m64n*k16.f32.bf16.bf16", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sync.aligned.m64n*k8.f32.tf32.tf32", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sync.aligned.m64n*k32.f16|f32.e4m3|e5m2.e4m3|e5m2", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sync.aligned.m64n*k32{.satfinite}.s32.BYTE.BYTE", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sync.aligned.m64n*k256.s32.b1.b1.and.popc", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sp.sync.aligned.m64n*k32.f16|f32.f16.f16", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sp.sync.aligned.m64n*k32.f32.bf16.bf16", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sp.sync.aligned.m64n*k16.f32.tf32.tf32", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sp.sync.aligned.m64n*k64.f16|f32.e4m3|e5m2.e4m3|e5m2", lift_product, Guarding::Branch},
    {"wgmma.mma_async.sp.sync.aligned.m64n*k64{.satfinite}.s32.BYTE.BYTE", lift_product, Guarding::Branch},
    {"wgmma.fence.sync.aligned", lift_fence, Guarding::Branch},
    {"wgmma.commit_group.sync.aligned", lift_commit, Guarding::Branch},
    {"wgmma.wait_group.sync.aligned", lift_wait, Guarding::Branch},
});

}  // namespace

Forms warpgroup_forms() { return kForms; }

}  // namespace lockstep::lift
