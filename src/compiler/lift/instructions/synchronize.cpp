// Barriers, fences and waiting.
#include <array>

#include "abi/asynchronous.h"
#include "base/error.h"
#include "compiler/lift/instructions/memory.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

using abi::Primitive;

constexpr uint32_t kBarriers = 16;

Value read_barrier(Step& step, size_t index) {
  const Value barrier = step.read(index, Type::U32);
  if (barrier.constant() >= kBarriers) fail(Blame::User, "barriers are numbered from 0 to {}", kBarriers - 1);
  return barrier & (kBarriers - 1);
}

abi::Semantics barrier_semantics(const Step& step) { return {.aligned = step.is("bar") || step.has("aligned")}; }

void lift_sync(Step& step) {
  const Value threads = step.operand_count() > 1 ? step.read(1, Type::U32) : step.u32(0);
  step.call(Primitive::Barrier, {read_barrier(step, 0), threads, step.truth(false)}, barrier_semantics(step));
}

void lift_arrive(Step& step) {
  step.call(Primitive::BarrierArrive, {read_barrier(step, 0), step.read(1, Type::U32)}, barrier_semantics(step));
}

void lift_reduce(Step& step) {
  const bool has_count = step.operand_count() > 3;
  const Value threads = has_count ? step.read(2, Type::U32) : step.u32(0);
  const Value vote = step.read(has_count ? 3 : 2, Type::Pred);
  const Value count = step.call(Primitive::Barrier, {read_barrier(step, 1), threads, step.has("and") ? !vote : vote},
                                barrier_semantics(step));
  step.write(step.has("popc") ? count : step.has("and") ? count == 0 : count != 0);
}

void lift_sync_warp(Step& step) { step.call(Primitive::SyncWarp, {step.read(0, Type::U32)}); }

/// On a GPU even the weaker fences order an earlier store before a later load.
void lift_fence(Step& step) {
  if (step.which({"async", "async::generic"}) && !step.has("global")) step.note(note_for(abi::Async::FenceProxy));
  fence(step.function().builder(), scoped_semantics_of(step));
}

void lift_nanosleep(Step& step) {
  step.read(0);
  step.call(Primitive::Sleep);
}

/// A launch starts only after the one before it in its stream has ended.
void lift_grid_dependency(Step&) {}

/// A thread has all the registers that it needs.
void lift_register_count(Step& step) {
  const uint64_t count = step.read_constant(0);
  if (count < 24 || count > 256 || count % 8 != 0)
    fail(Blame::User, "the count must be a multiple of 8 from 24 to 256");
}

constexpr auto kForms = std::to_array<Form>({
    {"bar|barrier{.cta}.sync{.aligned}", lift_sync, Guarding::Branch},
    {"bar|barrier{.cta}.arrive{.aligned}", lift_arrive, Guarding::Branch},
    {"bar|barrier{.cta}.red.popc{.aligned}.u32", lift_reduce, Guarding::Branch},
    {"bar|barrier{.cta}.red.and|or{.aligned}.pred", lift_reduce, Guarding::Branch},
    {"bar.warp.sync", lift_sync_warp, Guarding::Branch},
    {"membar.cta|gl|sys", lift_fence, Guarding::Branch},
    {"fence{.sc|acq_rel|acquire|release}.SCOPE", lift_fence, Guarding::Branch},
    {"fence.proxy.async::generic.release.sync_restrict::shared::cta.cluster", lift_fence, Guarding::Branch},
    {"fence.proxy.async::generic.acquire.sync_restrict::shared::cluster.cluster", lift_fence, Guarding::Branch},
    {"fence|membar.proxy.alias|async{.global|SHARED}", lift_fence, Guarding::Branch},
    {"fence.mbarrier_init.release.cluster", lift_fence, Guarding::Branch},
    {"fence.release.sync_restrict::shared::cta.cluster", lift_fence, Guarding::Branch},
    {"fence.acquire.sync_restrict::shared::cluster.cluster", lift_fence, Guarding::Branch},
    {"setmaxnreg.inc|dec.sync.aligned.u32", lift_register_count},
    {"nanosleep.u32", lift_nanosleep, Guarding::Branch},
    {"griddepcontrol.launch_dependents|wait", lift_grid_dependency},
});

}  // namespace

Forms synchronize_forms() { return kForms; }

}  // namespace lockstep::lift
