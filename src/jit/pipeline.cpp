#include "jit/pipeline.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "jit/backend.h"
#include "lift/flushing.h"
#include "lift/lift.h"
#include "simd/axes.h"
#include "simd/calls.h"
#include "simd/canonical.h"
#include "simd/gang_choice.h"
#include "simd/inductions.h"
#include "simd/local_memory.h"
#include "simd/locality.h"
#include "simd/pointer_arguments.h"
#include "simd/rare_work.h"
#include "simd/register_tiles.h"
#include "simd/schedules.h"
#include "simd/static_safety.h"
#include "simd/undefined_bits.h"
#include "simd/waits.h"
#include "support/error.h"

namespace lockstep::jit {
namespace {

using abi::Schedule;

simd::Options options_for(const ptx::KernelInterface& kernel, const Settings& settings) {
  simd::Options options{.unit = facts_of(settings.isa).unit, .static_shared_bytes = kernel.dynamic_shared_offset};
  for (auto [index, name] : llvm::enumerate(simd::kOptimizationNames)) {
    options.disabled[index] = settings.disabled.contains(std::string(name));
  }
  return options;
}

class Pipeline {
 public:
  Pipeline(const ptx::KernelInterface& interface, const abi::Variant& variant, const Settings& settings)
      : interface_(interface),
        variant_(variant),
        settings_(settings),
        options_(options_for(interface, settings)),
        backend_(settings.isa, /*optimize=*/settings.schedule != Schedule::Single),
        module_(interface.name, context_) {
    context_.setDiscardValueNames(settings.dumps.empty());
    backend_.adopt(module_);
  }

  Compiled run(const ptx::Program& program) {
    const bool flushes = settings_.schedule != Schedule::Single && settings_.observation == abi::Observation::None &&
                         facts_of(settings_.isa).can_flush && options_.enabled(simd::Optimization::CpuFlush) &&
                         lift::suits_flushing_cpu(program, interface_.name);
    result_.traits.flushes = flushes;
    if (flushes) backend_.expect_flushing();
    llvm::Function& kernel =
        *lift::lift_kernel(program, interface_.name, module_, {settings_.observation, flushes, settings_.device});
    backend_.adopt(module_);
    finish_stage("lift");
    if (settings_.schedule == Schedule::Single) {
      run_singly(kernel);
    } else {
      run_in_gangs(kernel);
    }
    if (flushes) result_.explanation += "\n  the CPU flushes subnormal numbers";
    finish_stage("widen");
    backend_.optimize(module_, interface_.parameter_bytes);
    finish_stage("optimize");
    if (settings_.dumps.contains("assembly")) llvm::errs() << backend_.assembly(*llvm::CloneModule(module_));
    result_.object = backend_.object(module_);
    return std::move(result_);
  }

 private:
  void run_singly(llvm::Function& kernel) {
    result_.traits = {.schedule = Schedule::Single, .may_wait = true};
    result_.traits.local_bytes_per_thread =
        simd::size_local_memory(module_, variant_.stack_bytes, settings_.observation == abi::Observation::Debug);
    result_.explanation = "single schedule, as LOCKSTEP_SCHEDULE asks";
    simd::schedule_singly(kernel);
  }

  void run_in_gangs(llvm::Function& kernel) {
    simd::remove_calls(kernel);
    simd::simplify(kernel);
    if (settings_.observation == abi::Observation::Check) simd::track_undefined_bits(kernel);
    result_.traits.local_bytes_per_thread = simd::size_local_memory(module_, variant_.stack_bytes);
    result_.traits.pointer_arguments = simd::find_pointer_arguments(kernel);
    simd::guard_pointer_arguments(kernel, variant_.guarded_arguments);
    survey_ = simd::survey(kernel);
    finish_stage("inline");
    if (settings_.observation != abi::Observation::None) return run_dynamically(kernel, "it is observed");
    if (settings_.schedule == Schedule::Dynamic) return run_dynamically(kernel, "LOCKSTEP_SCHEDULE asks for it");

    llvm::ValueToValueMapTy copies;
    llvm::Function& spare = *llvm::CloneFunction(&kernel, copies);
    if (const auto obstacle = try_statically(kernel)) {
      kernel.eraseFromParent();
      return run_dynamically(spare, *obstacle);
    }
    spare.eraseFromParent();
  }

  void prepare(llvm::Function& kernel, const simd::Gangs& gangs, Schedule schedule) {
    abi::KernelTraits& traits = result_.traits;
    traits.schedule = schedule;
    traits.local_bytes_per_block =
        simd::place_local_memory(kernel, survey_, gangs, traits.local_bytes_per_thread, options_);
    simd::bind_coordinates(kernel, gangs);
    simd::canonicalize(kernel);
    traits.may_wait = simd::yield_in_waiting_loops(kernel, /*mark_doubtful=*/schedule == Schedule::Dynamic);
  }

  std::optional<std::string> try_statically(llvm::Function& kernel) {
    if (simd::unroll_for_tiles(kernel, options_)) simd::simplify(kernel);
    const abi::Variant variant = simd::swap_axes(kernel, survey_, variant_, options_).value_or(variant_);
    simd::Gangs gangs = simd::choose_gangs(kernel, survey_, variant, options_);
    prepare(kernel, gangs, Schedule::Static);
    std::optional<simd::Divergence> divergence(std::in_place, kernel, gangs.width, options_);
    const auto analyze_again_if = [&](bool changed) {
      if (!changed) return false;
      simd::canonicalize_loops(kernel);
      divergence.emplace(kernel, gangs.width, options_);
      return true;
    };
    analyze_again_if(simd::run_leavers_first(kernel, *divergence));
    if (auto obstacle = simd::static_obstacle(kernel, *divergence)) return obstacle;
    analyze_again_if(simd::split_inductions(*divergence, options_));
    analyze_again_if(simd::skip_rare_work(*divergence, options_));
    const bool long_rows = simd::prefers_long_rows(*divergence, options_);
    // Gangs that take turns could not share their local memory.
    const bool interleaved = result_.traits.local_bytes_per_thread == 0 &&
                             analyze_again_if(simd::interleave_loops(*divergence, gangs, options_));
    if (gangs.rows() > 1 && (!long_rows || interleaved)) gangs.shorten_rows();
    simd::tile_for_registers(*divergence, options_);
    finish_stage("canonical");

    result_.traits.max_blocks = gangs.max_blocks;
    result_.traits.block_step = gangs.block_step();
    if (!survey_.has_loops && !survey_.calls_services) result_.traits.max_instructions = survey_.instructions;
    result_.explanation = fmt::format("static schedule, {} lanes", gangs.width);
    if (variant != variant_) result_.explanation += " along y";
    if (gangs.max_blocks > 1) result_.explanation += fmt::format(", up to {} blocks at a time", gangs.max_blocks);
    record(simd::schedule_statically(kernel, *divergence, gangs, options_));
    divergence.reset();
    kernel.eraseFromParent();
    return std::nullopt;
  }

  void run_dynamically(llvm::Function& kernel, std::string_view reason) {
    const simd::Gangs gangs = simd::Gangs::warps(variant_);
    prepare(kernel, gangs, Schedule::Dynamic);
    finish_stage("canonical");
    result_.explanation = fmt::format("dynamic schedule, because {}", reason);
    record(simd::schedule_dynamically(kernel, gangs, options_));
  }

  void record(const simd::Scheduled& scheduled) {
    result_.traits.frame_bytes = scheduled.frame_bytes;
    for (const std::string& note : scheduled.notes) result_.explanation += "\n  " + note;
  }

  void finish_stage(const std::string& stage) {
    if (settings_.dumps.contains(stage))
      llvm::errs() << "; " << interface_.name << " after " << stage << "\n" << module_;
    std::string problems;
    llvm::raw_string_ostream stream(problems);
    if (llvm::verifyModule(module_, &stream)) {
      fail(Blame::Bug, "the IR of {} is malformed after the stage '{}': {}", interface_.name, stage, problems);
    }
  }

  const ptx::KernelInterface& interface_;
  const abi::Variant& variant_;
  const Settings& settings_;
  simd::Options options_;
  Backend backend_;
  llvm::LLVMContext context_;
  llvm::Module module_;
  simd::Survey survey_;
  Compiled result_;
};

}  // namespace

Compiled compile(const ptx::Program& program, const ptx::KernelInterface& kernel, const abi::Variant& variant,
                 const Settings& settings) {
  return Pipeline(kernel, variant, settings).run(program);
}

}  // namespace lockstep::jit
