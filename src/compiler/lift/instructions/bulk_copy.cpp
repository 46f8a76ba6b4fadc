// Bulk copies. One happens at once, so the waits are only notes.
#include <array>

#include "compiler/lift/addresses.h"
#include "compiler/lift/instructions/mbarrier.h"
#include "compiler/lift/instructions/memory.h"

namespace lockstep::lift {
namespace {

using abi::Note;
using abi::Space;
using abi::mbarrier::kBytesShift;

constexpr unsigned kBulkUnit = 16;

void lift_bulk_copy(Step& step) {
  const bool to_shared = step.has("mbarrier::complete_tx::bytes");
  const Address destination = read_address(step, 0, to_shared ? Space::Shared : Space::Global);
  const Address source = read_address(step, 1, to_shared && step.has("global") ? Space::Global : Space::Shared);
  const Value bytes = step.read(2, Type::U32);
  skip_cache_policy(step, step.operand_count() - 1);
  call(bytes.builder(), abi::Service::Copy, std::array{to_generic(destination), to_generic(source), bytes & -kBulkUnit},
       {.asynchronous = to_shared});
  if (!to_shared) return;
  const Address barrier = read_address(step, 3, Space::Shared);
  step.note(Note::AttachCopies, {to_generic(barrier)});
  change_barrier(barrier, -(bytes.to(Type::U64) << kBytesShift));
}

void lift_bulk_group(Step& step) {
  if (step.has("wait_group")) step.read_constant(0);
}

constexpr auto kForms = std::to_array<Form>({
    {"cp.async.bulk.SHARED.global|shared::cta.mbarrier::complete_tx::bytes{.L2::cache_hint}", lift_bulk_copy,
     Guarding::Branch},
    {"cp.async.bulk.global.shared::cta.bulk_group{.L2::cache_hint}", lift_bulk_copy, Guarding::Branch},
    {"cp.async.bulk.commit_group|wait_group{.read}", lift_bulk_group},
});

}  // namespace

Forms bulk_copy_forms() { return kForms; }

}  // namespace lockstep::lift
