#include "compiler/jit/passes.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>

#include "compiler/jit/compilation.h"
#include "compiler/lift/flushing.h"
#include "compiler/lift/lift.h"
#include "compiler/settings/pass_names.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/guard/alignment.h"
#include "compiler/simd/guard/bounds.h"
#include "compiler/simd/instrument/debugged_checks.h"
#include "compiler/simd/instrument/instrument.h"
#include "compiler/simd/instrument/screen.h"
#include "compiler/simd/instrument/undefined_bits.h"
#include "compiler/simd/instrument/waiting_events.h"
#include "compiler/simd/optimize/axes.h"
#include "compiler/simd/optimize/choices.h"
#include "compiler/simd/optimize/fields.h"
#include "compiler/simd/optimize/indices.h"
#include "compiler/simd/optimize/inductions.h"
#include "compiler/simd/optimize/locality.h"
#include "compiler/simd/optimize/lone_lanes.h"
#include "compiler/simd/optimize/product_chains.h"
#include "compiler/simd/optimize/rare_work.h"
#include "compiler/simd/optimize/register_tiles.h"
#include "compiler/simd/optimize/rows.h"
#include "compiler/simd/optimize/sums.h"
#include "compiler/simd/prepare/calls.h"
#include "compiler/simd/prepare/canonical.h"
#include "compiler/simd/prepare/early_arrivals.h"
#include "compiler/simd/prepare/gang_choice.h"
#include "compiler/simd/prepare/local_memory.h"
#include "compiler/simd/prepare/offsets.h"
#include "compiler/simd/prepare/static_safety.h"
#include "compiler/simd/prepare/waits.h"
#include "compiler/simd/schedule/schedules.h"

namespace lockstep::jit {
namespace {

using abi::Observation;
using abi::Schedule;

/// A checker watches the single schedule only in gdb.
bool is_checked_in_debugger(const Compilation& job) {
  return job.settings.observation == Observation::Check && job.settings.schedule == Schedule::Single;
}

bool is_for_debugger(const Compilation& job) {
  return job.settings.observation == Observation::Debug || is_checked_in_debugger(job);
}

void lift_kernel(Compilation& job) {
  const Settings& settings = job.settings;
  job.traits.flushes = settings.schedule != Schedule::Single && settings.observation == Observation::None &&
                       facts_of(settings.isa).can_flush && job.options.enabled(simd::Optimization::CpuFlush) &&
                       lift::suits_flushing_cpu(*job.program, job.interface.name);
  if (job.traits.flushes) job.codegen.expect_flushing();
  const bool host_moves_matrices = settings.schedule != Schedule::Single && settings.observation == Observation::None &&
                                   job.options.enabled(simd::Optimization::Transposes);
  job.kernel = lift::lift_kernel(
      *job.program, job.interface.name, job.module,
      {is_for_debugger(job), job.traits.flushes, host_moves_matrices, settings.device, job.variant.cluster});
  job.codegen.adopt(job.module);
}

void remove_calls(Compilation& job) {
  simd::remove_calls(*job.kernel, job.settings.observation == Observation::None &&
                                      job.traits.schedule == Schedule::Static &&
                                      job.options.enabled(simd::Optimization::PeelCalls));
}

void track_undefined_bits(Compilation& job) {
  if (is_checked_in_debugger(job)) return simd::prepare_checks_for_debugger(job.module);
  if (job.settings.observation == Observation::Check) simd::track_undefined_bits(*job.kernel);
}

void size_locals(Compilation& job) {
  job.has_stack =
      std::ranges::any_of(simd::calls_of(*job.kernel, abi::Primitive::ReserveLocal),
                          [](llvm::CallInst* call) { return !isa<llvm::Constant>(call->getArgOperand(0)); });
  job.traits.local_bytes_per_thread =
      simd::size_local_memory(job.module, job.variant.stack_bytes, is_for_debugger(job));
}

void complete_screen(Compilation& job) {
  uint32_t& bytes = job.traits.local_bytes_per_thread;
  if (job.settings.observation == Observation::Screen) bytes = simd::complete_screen(*job.kernel, bytes, job.has_stack);
}

void survey(Compilation& job) {
  job.survey = simd::survey(*job.kernel);
  job.survey.has_stack = job.has_stack;
}

bool is_guarded(const Compilation& job) { return job.variant.translation != abi::Translation::None; }

void guard_alignment(Compilation& job) {
  if (is_guarded(job))
    job.traits.argument_alignments = simd::guard_alignment(*job.kernel, job.variant.aligned_arguments);
}

void guard_locals(Compilation& job) {
  // A stack's frames are not a GPU's, and neither is its slack.
  if (is_guarded(job) && !job.has_stack) simd::guard_locals(*job.kernel, job.traits.local_bytes_per_thread);
}

void guard_bounds(Compilation& job) {
  if (is_guarded(job) && simd::guard_bounds(*job.kernel, job.interface.dynamic_shared_offset, job.variant.translation))
    job.forget_divergence();
}

void unroll_tiles(Compilation& job) {
  if (simd::unroll_for_tiles(*job.kernel, job.options)) simd::simplify(*job.kernel);
}

void swap_axes(Compilation& job) {
  job.gangs.variant = simd::swap_axes(*job.kernel, job.survey, job.variant, job.options).value_or(job.variant);
}

void choose_gangs(Compilation& job) {
  job.gangs = simd::choose_gangs(*job.kernel, job.survey, job.gangs.variant, job.options);
}

void place_locals(Compilation& job) {
  job.traits.local_bytes_per_block =
      simd::place_local_memory(*job.kernel, job.survey, job.gangs, job.traits.local_bytes_per_thread, job.options);
}

void mark_waits(Compilation& job) {
  if (job.settings.observation == Observation::Check) simd::mark_waiting_events(*job.kernel);
  if (job.settings.observation == Observation::Profile || job.settings.observation == Observation::Trace)
    simd::mark_spinning_events(*job.kernel);
}

void yield_in_waits(Compilation& job) {
  const bool mark_doubtful =
      job.traits.schedule == Schedule::Dynamic && job.settings.observation != Observation::Screen;
  const simd::Waits waits = simd::yield_in_waiting_loops(*job.kernel, mark_doubtful);
  // A tool may want other blocks to start, to see that they change nothing.
  const bool is_plain = job.traits.schedule == Schedule::Static && job.settings.observation == Observation::None;
  job.traits.may_wait = waits == simd::Waits::ForAnything || (waits == simd::Waits::WithinCluster && !is_plain);
}

void run_exits_first(Compilation& job) {
  if (simd::let_idle_lanes_arrive_first(*job.kernel, job.divergence())) job.restore_canonical_form();
  if (simd::run_exits_first(*job.kernel, job.divergence())) job.restore_canonical_form();
}

void split_inductions(Compilation& job) {
  if (simd::split_inductions(job.divergence(), job.options)) job.restore_canonical_form();
  if (simd::split_indices(job.divergence(), job.options)) job.forget_divergence();
}

void split_choices(Compilation& job) {
  if (simd::split_choices(job.divergence(), job.options)) job.restore_canonical_form();
}

void skip_rare(Compilation& job) {
  if (simd::skip_rare_work(job.divergence(), job.options)) job.restore_canonical_form();
}

void keep_sums(Compilation& job) {
  if (simd::keep_sums(job.divergence(), job.options)) job.restore_canonical_form();
}

void merge_loads(Compilation& job) {
  if (simd::mark_row_walks(job.divergence(), job.variant.exact_loads, job.options)) job.forget_divergence();
}

void finish_loops_alone(Compilation& job) {
  if (simd::finish_loops_alone(job.divergence(), job.options)) job.restore_canonical_form();
}

void merge_fields(Compilation& job) {
  if (job.settings.observation != Observation::None || job.variant.exact_loads) return;
  if (simd::merge_fields(job.divergence(), job.options)) job.forget_divergence();
}

void interleave_loops(Compilation& job) {
  const bool long_rows = simd::prefers_long_rows(job.divergence(), job.options);
  // Gangs that take turns could not share their local memory.
  const bool interleaved =
      job.traits.local_bytes_per_thread == 0 && simd::interleave_loops(job.divergence(), job.gangs, job.options);
  if (interleaved) job.restore_canonical_form();
  if (job.gangs.rows() > 1 && (!long_rows || interleaved)) job.gangs.shorten_rows();
}

simd::Scheduled schedule_statically(Compilation& job) {
  job.traits.max_blocks = job.gangs.max_blocks;
  job.traits.block_step = job.gangs.block_step();
  if (!job.survey.has_loops && !job.survey.calls_services) job.traits.max_instructions = job.survey.instructions;
  simd::Scheduled scheduled = simd::schedule_statically(*job.kernel, job.divergence(), job.gangs, job.options);
  job.forget_divergence();
  job.kernel->eraseFromParent();
  return scheduled;
}

void widen(Compilation& job) {
  job.traits.addresses_arguments = std::ranges::any_of(
      job.module, [](llvm::Function& each) { return !simd::calls_of(each, abi::Primitive::ParamBase).empty(); });
  simd::Scheduled scheduled;
  switch (job.traits.schedule) {
    case Schedule::Static: scheduled = schedule_statically(job); break;
    case Schedule::Dynamic: scheduled = simd::schedule_dynamically(*job.kernel, job.gangs, job.options); break;
    case Schedule::Single:
      simd::schedule_singly(*job.kernel, job.options.unit);
      job.traits.may_wait = true;
      break;
  }
  job.kernel = nullptr;
  job.traits.frame_bytes = scheduled.frame_bytes;
  job.traits.tally_bytes = scheduled.tally_bytes;
  job.notes = std::move(scheduled.notes);
}

void generate_code(Compilation& job) {
  // The code generator uses up a module.
  if (job.settings.dumps.contains("assembly")) llvm::errs() << job.codegen.assembly(*llvm::CloneModule(job.module));
  job.object = job.codegen.object(job.module);
}

constexpr unsigned kStatic = Pass::bit(Schedule::Static);
constexpr unsigned kDynamic = Pass::bit(Schedule::Dynamic);
constexpr unsigned kGangs = kStatic | kDynamic;
constexpr unsigned kAll = kGangs | Pass::bit(Schedule::Single);

constexpr auto kPasses = std::to_array<Pass>({
    {"lift", kAll, lift_kernel},
    {"instrument", kAll, [](Compilation& job) { simd::instrument(job.module, job.settings.observation); }},
    {"inline", kGangs, remove_calls},
    {"simplify", kGangs, [](Compilation& job) { simd::simplify(*job.kernel); }},
    {"undefined-bits", kAll, track_undefined_bits},
    {"size-locals", kAll, size_locals},
    {"screen", kGangs, complete_screen},
    {"chain-products", kGangs, [](Compilation& job) { simd::chain_products(*job.kernel); }},
    {"survey", kGangs, survey},
    {"guard-alignment", kGangs, guard_alignment},
    {"narrow-offsets", kGangs, [](Compilation& job) { simd::narrow_offsets(*job.kernel, job.options); }},
    {"guard-locals", kGangs, guard_locals},
    {"unroll-tiles", kStatic, unroll_tiles},
    {"swap-axes", kStatic, swap_axes},
    {"choose-gangs", kStatic, choose_gangs},
    {"place-locals", kGangs, place_locals},
    {"bind-coordinates", kGangs, [](Compilation& job) { simd::bind_coordinates(*job.kernel, job.gangs); }},
    {"canonical", kGangs, [](Compilation& job) { simd::canonicalize(*job.kernel); }},
    {"mark-waits", kGangs, mark_waits},
    {"yield-in-waits", kGangs, yield_in_waits},
    {"exits-first", kStatic, run_exits_first},
    {"static-safety", kStatic,
     [](Compilation& job) { job.obstacle = simd::static_obstacle(*job.kernel, job.divergence()); }},
    {"split-inductions", kStatic, split_inductions},
    {"split-choices", kStatic, split_choices},
    {"skip-rare", kStatic, skip_rare},
    {"keep-sums", kStatic, keep_sums},
    {"interleave-loops", kStatic, interleave_loops},
    {"register-tiles", kStatic, [](Compilation& job) { simd::tile_for_registers(job.divergence(), job.options); }},
    {"merge-loads", kStatic, merge_loads},
    {"lone-lanes", kStatic, finish_loops_alone},
    {"guard-bounds", kGangs, guard_bounds},
    {"merge-fields", kStatic, merge_fields},
    {"widen", kAll, widen},
    {"optimize", kAll, [](Compilation& job) { job.codegen.optimize(job.module, job.interface.parameter_bytes); }},
    {"assembly", kAll, generate_code},
});
static_assert(std::ranges::equal(kPasses, kPassNames, {}, &Pass::name));

}  // namespace

std::span<const Pass> passes() { return kPasses; }

}  // namespace lockstep::jit
