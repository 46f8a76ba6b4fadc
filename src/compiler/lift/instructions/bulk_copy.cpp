// Bulk copies, with and without a tensor map. One happens at once, so the waits are only notes.
#include "abi/bulk_copy.h"

#include <array>

#include "abi/asynchronous.h"
#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/instructions/mbarrier.h"
#include "compiler/lift/instructions/memory.h"

namespace lockstep::lift {
namespace {

using abi::Async;
using abi::BulkCopy;
using abi::Space;
using abi::TensorMap;

constexpr std::string_view kCompletes = "mbarrier::complete_tx::bytes";

BulkCopy copy_of(const Step& step) {
  BulkCopy how = {step.has("prefetch")    ? BulkCopy::Prefetch
                  : !step.has(kCompletes) ? BulkCopy::Store
                  : step.has("global")    ? BulkCopy::Load
                                          : BulkCopy::WithinCluster};
  if (const auto operation = step.which({"add", "min", "max", "inc", "dec", "and", "or", "xor"}))
    how.reduction = static_cast<abi::BulkReduction>(*operation + 1);
  // In the order of abi::TensorElement.
  const auto element = step.which({"", "", "u32", "s32", "u64", "s64", "f16", "f32", "", "f64", "bf16"});
  how.element =
      element.value_or(static_cast<size_t>(step.has("b64") ? abi::TensorElement::U64 : abi::TensorElement::U32));
  if (const auto last_axis = step.which({"1d", "2d", "3d", "4d", "5d"})) how.rank = *last_axis + 1;
  how.is_im2col = step.which({"im2col", "im2col_no_offs"}).has_value();
  return how;
}

Value bits_of(const Step& step, BulkCopy how) { return step.constant(Type::U16, std::bit_cast<uint16_t>(how)); }

/// Takes a generic address in shared memory and the bits of a BulkCopy. Returns how many bytes it has moved.
using Mover = std::function<Value(Value, Value)>;

/// For a copy into shared memory, whose barrier is that operand and whose mask and policy come last.
void deliver(Step& step, size_t barrier_index, size_t next, const Mover& move) {
  const bool is_remote = step.has("shared::cluster");
  const auto read = [&](size_t index) {
    return is_remote ? read_cluster_address(step, index) : read_address(step, index, Space::Shared);
  };
  const auto send = [&](Address to, Address barrier, Value how) {
    const Value bytes = move(to_generic(to), how).to(Type::U64);
    step.note(note_for(Async::AttachCopy), {to_generic(barrier)});
    change_barrier(barrier, -(bytes << abi::mbarrier::kBytesShift));
  };
  const BulkCopy first = copy_of(step);
  BulkCopy further = first;
  further.repeats = 1;
  const Address to = read(0), barrier = read(barrier_index);
  if (step.has("multicast::cluster")) {
    const Value blocks = step.read(next++, Type::U16).to(Type::U32);
    repeat(count_ones(blocks), {blocks}, [&](Value index, const Values& left) {
      const Value rank = count_trailing_zeros(left[0]);
      send(in_block(step, to, rank), in_block(step, barrier, rank),
           select(index == 0, bits_of(step, first), bits_of(step, further)));
      return Values{left[0] & (left[0] - 1)};
    });
  } else {
    send(to, barrier, bits_of(step, first));
  }
  skip_cache_policy(step, next);
}

void lift_copy(Step& step) {
  const BulkCopy how = copy_of(step);
  const size_t source = how.route == BulkCopy::Prefetch ? 0 : 1;
  const bool is_from_global = how.route == BulkCopy::Load || how.route == BulkCopy::Prefetch;
  const Value from = to_generic(read_address(step, source, is_from_global ? Space::Global : Space::Shared));
  const Value bytes = step.read(source + 1, Type::U32);
  const Mover move = [&](Value to, Value bits) {
    call(to.builder(), abi::Service::Copy, std::array{to, from, bytes, bits});
    return bytes & -abi::kBulkUnit;
  };
  if (step.has(kCompletes)) return deliver(step, 3, 4, move);
  move(source == 0 ? from : to_generic(read_address(step, 0, Space::Global)), bits_of(step, how));
  skip_cache_policy(step, source + 2);
}

/// A vector of that many, which needs no braces if it is one.
Values read_list(Step& step, const ptx::Operand& list, size_t count, Type type) {
  const auto parts = list.kind == ptx::OperandKind::Vector ? step.parts_of(list) : std::span(&list, 1);
  if (parts.size() != count)
    fail(Blame::User, "there are {} values in braces, where {} are needed", parts.size(), count);
  Values values;
  for (const ptx::Operand& part : parts) values.push_back(step.read(part, type));
  return values;
}

/// The operand `[map, {coordinates}]`, as the map's address and then a word for each of the most coordinates.
std::pair<Value, Values> read_tensor(Step& step, size_t index, unsigned rank) {
  const ptx::Operand& operand = step.operand(index);
  if (operand.kind != ptx::OperandKind::Address || operand.parts.count != 2)
    fail(Blame::User, "operand {} must be a tensor map and its coordinates, in brackets", index + 1);
  const auto parts = step.parts_of(operand);
  const Value map = parts[0].kind == ptx::OperandKind::Variable
                        ? to_generic(variable_address(step.function(), parts[0]))
                        : step.read(parts[0], Type::U64);
  Values coordinates = read_list(step, parts[1], rank, Type::U32);
  coordinates.resize(TensorMap::kMaxRank, step.u32(0));
  return {map + operand.value, coordinates};
}

/// As abi::TensorCopy::offsets.
Value read_offsets(Step& step, size_t index, unsigned rank) {
  Value packed = step.constant(Type::U16, 0);
  const unsigned bits = TensorMap::corner_bits(rank);
  for (unsigned shift = 0; const Value offset : read_list(step, step.operand(index), rank - 2, Type::U16)) {
    packed = packed | (offset & ones(bits)) << shift;
    shift += bits;
  }
  return packed;
}

void lift_tensor_copy(Step& step) {
  const BulkCopy how = copy_of(step);
  if (how.is_im2col && how.rank < 3) fail(Blame::User, "im2col needs at least three dimensions");
  const auto [map, at] = read_tensor(step, how.route == BulkCopy::Load, how.rank);
  size_t next = how.route == BulkCopy::Load ? 3 : how.route == BulkCopy::Store ? 2 : 1;
  const Value offsets = step.has("im2col") ? read_offsets(step, next++, how.rank) : step.constant(Type::U16, 0);
  const auto pair = [](Value low, Value high) { return join(std::array{low, high}, Type::U64); };
  const Mover move = [&](Value tile, Value bits) {
    return call(tile.builder(), abi::Service::TensorCopy,
                std::array{map, tile, pair(at[0], at[1]), pair(at[2], at[3]),
                           pair(at[4], join(std::array{offsets, bits}, Type::U32))});
  };
  if (how.route == BulkCopy::Load) return deliver(step, 2, next, move);
  move(how.route == BulkCopy::Store ? to_generic(read_address(step, 1, Space::Shared)) : step.constant(Type::U64, 0),
       bits_of(step, how));
  skip_cache_policy(step, next);
}

void lift_commit(Step& step) { step.note(note_for(Async::CommitCopies)); }

void lift_wait(Step& step) { step.note(note_for(Async::AwaitCopies), {step.u32(step.read_constant(0))}); }

#define LANDS ".mbarrier::complete_tx::bytes"
#define HINT "{.L2::cache_hint}"
#define REDUCES "cp.reduce.async.bulk.global.shared::cta.bulk_group" HINT
#define REDUCES_IN_CLUSTER "cp.reduce.async.bulk.shared::cluster.shared::cta" LANDS
#define STORES_TENSOR ".async.bulk.tensor.RANK.global.shared::cta{.tile|im2col_no_offs}.bulk_group" HINT

constexpr auto kForms = std::to_array<Form>({
    {"cp.async.bulk.shared::cta.global" LANDS HINT, lift_copy, Guarding::Branch},
    {"cp.async.bulk.shared::cluster.global" LANDS "{.multicast::cluster}" HINT, lift_copy, Guarding::Branch},
    {"cp.async.bulk.shared::cluster.shared::cta" LANDS, lift_copy, Guarding::Branch},
    {"cp.async.bulk.global.shared::cta.bulk_group" HINT, lift_copy, Guarding::Branch},
    {"cp.async.bulk.prefetch.L2.global" HINT, lift_copy, Guarding::Branch},
    {REDUCES ".add.INT32|u64|f32|f64", lift_copy, Guarding::Branch},
    {REDUCES ".add.noftz.f16|bf16", lift_copy, Guarding::Branch},
    {REDUCES ".min|max.LONG|f16|bf16", lift_copy, Guarding::Branch},
    {REDUCES ".inc|dec.u32", lift_copy, Guarding::Branch},
    {REDUCES ".BOOL.b32|b64", lift_copy, Guarding::Branch},
    {REDUCES_IN_CLUSTER ".add.INT32|u64", lift_copy, Guarding::Branch},
    {REDUCES_IN_CLUSTER ".min|max.INT32", lift_copy, Guarding::Branch},
    {REDUCES_IN_CLUSTER ".inc|dec.u32", lift_copy, Guarding::Branch},
    {REDUCES_IN_CLUSTER ".BOOL.b32", lift_copy, Guarding::Branch},
    {"cp.async.bulk.tensor.RANK.shared::cta.global{.tile|im2col}" LANDS HINT, lift_tensor_copy, Guarding::Branch},
    {"cp.async.bulk.tensor.RANK.shared::cluster.global{.tile|im2col}" LANDS "{.multicast::cluster}" HINT,
     lift_tensor_copy, Guarding::Branch},
    {"cp" STORES_TENSOR, lift_tensor_copy, Guarding::Branch},
    {"cp.reduce" STORES_TENSOR ".add|min|max|inc|dec|BOOL", lift_tensor_copy, Guarding::Branch},
    {"cp.async.bulk.prefetch.tensor.RANK.L2.global{.tile|im2col}" HINT, lift_tensor_copy, Guarding::Branch},
    {"cp.async.bulk.commit_group", lift_commit, Guarding::Branch},
    {"cp.async.bulk.wait_group{.read}", lift_wait, Guarding::Branch},
});

}  // namespace

Forms bulk_copy_forms() { return kForms; }

}  // namespace lockstep::lift
