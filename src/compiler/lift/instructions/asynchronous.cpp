// `cp.async`. A copy happens at once, so the waits are only notes.
#include <array>

#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/instructions/mbarrier.h"
#include "compiler/lift/instructions/memory.h"
#include "compiler/lift/integer_math.h"

namespace lockstep::lift {
namespace {

using abi::Note;
using abi::Space;

/// How many bytes `cp.async` takes from its source. Zeros make up the rest.
Value copied_bytes(Step& step, uint32_t size) {
  if (step.operand_count() <= (step.has("L2::cache_hint") ? 4U : 3U)) return step.u32(size);
  const ptx::Operand& limit = step.operand(3);
  if (limit.kind == ptx::OperandKind::Register && limit.type == Type::Pred) {
    return select(step.read(limit, Type::Pred), step.u32(0), size);
  }
  return min(step.read(limit, Type::U32), size);
}

void lift_async_copy(Step& step) {
  const Address destination = read_address(step, 0, Space::Shared), source = read_address(step, 1, Space::Global);
  const uint64_t size = step.read_constant(2);
  if (size != 4 && size != 8 && size != 16) fail(Blame::User, "the size must be 4, 8 or 16");
  const Value copied = copied_bytes(step, size);
  skip_cache_policy(step, step.operand_count() - 1);
  // An aligned piece never crosses a page, so all of it can be read if any of it can.
  const auto read = [&] {
    const Value start =
        copied.constant() == size ? source.location : step.note(Note::Prefix, {source.location, copied});
    return load({source.space, start}, Type::B32, size / 4);
  };
  Values words = branch(copied > 0, read, [&] { return Values(size / 4, step.constant(Type::B32, 0)); });
  for (unsigned index = 0; index < words.size(); ++index) {
    words[index] = extend_low_bits(words[index], (max(copied, 4 * index) - 4 * index) << 3);
  }
  store(destination, words, {.asynchronous = 1});
}

void lift_commit(Step& step) { step.note(Note::CommitCopies); }

void lift_wait(Step& step) {
  if (step.has("wait_all")) lift_commit(step);
  step.note(Note::AwaitCopies, {step.u32(step.has("wait_all") ? 0 : step.read_constant(0))});
}

/// Without `.noinc` it also raises the count that it lowers.
void lift_arrive_after_copies(Step& step) {
  const Address barrier = read_address(step, 0, space_of(step));
  step.note(Note::AttachCopies, {to_generic(barrier)});
  change_barrier(barrier, -step.constant(Type::U64, uint64_t{step.has("noinc")} << abi::mbarrier::kPendingShift));
}

constexpr auto kForms = std::to_array<Form>({
    {"cp.async.ca|cg.SHARED.global{.L2::cache_hint}{.PREFETCH}", lift_async_copy, Guarding::Branch},
    {"cp.async.commit_group", lift_commit, Guarding::Branch},
    {"cp.async.wait_group|wait_all", lift_wait, Guarding::Branch},
    {"cp.async.mbarrier.arrive{.noinc}{.SHARED}.b64", lift_arrive_after_copies, Guarding::Branch},
});

}  // namespace

Forms asynchronous_forms() { return kForms; }

}  // namespace lockstep::lift
