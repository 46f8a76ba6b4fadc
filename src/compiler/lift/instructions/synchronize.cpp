// Barriers, fences and waiting.
#include <array>

#include "base/error.h"
#include "compiler/lift/events.h"
#include "compiler/lift/instructions/memory.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

using abi::Primitive;

constexpr uint32_t kBarriers = 16;

Value read_barrier(Step& step, size_t index) {
  const Value barrier = step.read(index, Type::U32);
  if (barrier.constant() >= kBarriers) fail(Blame::User, "barriers are numbered from 0 to {}", kBarriers - 1);
  tell_checker({abi::EventKind::Barrier}, step.truth(step.is("bar") || step.has("aligned")));
  return barrier & (kBarriers - 1);
}

void lift_sync(Step& step) {
  const Value threads = step.operand_count() > 1 ? step.read(1, Type::U32) : step.u32(0);
  step.call(Primitive::Barrier, {read_barrier(step, 0), threads, step.truth(false)});
}

void lift_arrive(Step& step) { step.call(Primitive::BarrierArrive, {read_barrier(step, 0), step.read(1, Type::U32)}); }

void lift_reduce(Step& step) {
  const bool has_count = step.operand_count() > 3;
  const Value threads = has_count ? step.read(2, Type::U32) : step.u32(0);
  const Value vote = step.read(has_count ? 3 : 2, Type::Pred);
  const Value count = step.call(Primitive::Barrier, {read_barrier(step, 1), threads, step.has("and") ? !vote : vote});
  step.write(step.has("popc") ? count : step.has("and") ? count == 0 : count != 0);
}

void lift_sync_warp(Step& step) {
  const Value members = step.read(0, Type::U32);
  tell_checker({abi::EventKind::WarpOperation}, members);
  step.call(Primitive::SyncWarp, {members});
}

/// On a GPU even the weaker fences order an earlier store before a later load.
void lift_fence(Step& step) {
  tell_checker(event_for(step, abi::EventKind::Fence), step.u32(0));
  fence(step.function().builder(), Ordering::Sequential, step.has("cta"));
}

void lift_nanosleep(Step& step) {
  step.read(0);
  step.call(Primitive::Sleep);
}

/// A launch starts only after the one before it in its stream has ended.
void lift_grid_dependency(Step&) {}

constexpr auto kForms = std::to_array<Form>({
    {"bar|barrier{.cta}.sync{.aligned}", lift_sync, Guarding::Branch},
    {"bar|barrier{.cta}.arrive{.aligned}", lift_arrive, Guarding::Branch},
    {"bar|barrier{.cta}.red.popc{.aligned}.u32", lift_reduce, Guarding::Branch},
    {"bar|barrier{.cta}.red.and|or{.aligned}.pred", lift_reduce, Guarding::Branch},
    {"bar.warp.sync", lift_sync_warp, Guarding::Branch},
    {"membar.cta|gl|sys", lift_fence, Guarding::Branch},
    {"fence{.sc|acq_rel|acquire|release}.SCOPE", lift_fence, Guarding::Branch},
    {"fence|membar.proxy.alias|async{.global|SHARED}", lift_fence, Guarding::Branch},
    {"fence.mbarrier_init.release.cluster", lift_fence, Guarding::Branch},
    {"nanosleep.u32", lift_nanosleep, Guarding::Branch},
    {"griddepcontrol.launch_dependents|wait", lift_grid_dependency},
});

}  // namespace

Forms synchronize_forms() { return kForms; }

}  // namespace lockstep::lift
