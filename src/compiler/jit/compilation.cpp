#include "compiler/jit/compilation.h"

#include <fmt/format.h>

#include "compiler/simd/prepare/canonical.h"

namespace lockstep::jit {

using abi::Schedule;

namespace {

/// These leave each access just after its event, and a warp's turn in one piece.
bool suits_screen(simd::Optimization optimization) {
  using enum simd::Optimization;
  return llvm::is_contained({Patterns, Layouts, RunTimeTests, ScalarCompares, Transposes, InterleaveLocals,
                             CombineAtomics, ShareSlots, SplitRegions, Prefetch, SkipRare},
                            optimization);
}

}  // namespace

Compilation::Compilation(const ptx::Program* program, const ptx::KernelInterface& interface,
                         const abi::Variant& variant, const Settings& settings)
    : program(program),
      interface(interface),
      variant(variant),
      settings(settings),
      options{.unit = facts_of(settings.isa).unit, .static_shared_bytes = interface.dynamic_shared_offset},
      codegen(settings.isa, /*optimize=*/settings.schedule != Schedule::Single),
      module(interface.name, context),
      gangs(simd::Gangs::warps(variant)),
      traits{.schedule = settings.schedule} {
  for (auto [index, name] : llvm::enumerate(simd::kOptimizationNames)) {
    options.disabled[index] =
        settings.disabled.contains(std::string(name)) ||
        (settings.observation == abi::Observation::Screen && !suits_screen(static_cast<simd::Optimization>(index)));
  }
  context.setDiscardValueNames(settings.dumps.empty());
  codegen.adopt(module);
}

const simd::Divergence& Compilation::divergence() {
  if (!divergence_) divergence_.emplace(*kernel, gangs.width, options);
  return *divergence_;
}

void Compilation::restore_canonical_form() {
  forget_divergence();
  simd::canonicalize_loops(*kernel);
}

std::string Compilation::explanation() const {
  std::string text;
  if (traits.schedule == Schedule::Single) {
    text = "single schedule, as LOCKSTEP_SCHEDULE asks";
  } else if (obstacle || traits.schedule == Schedule::Dynamic) {
    text = "dynamic schedule, because " + obstacle.value_or("LOCKSTEP_SCHEDULE asks for it");
  } else {
    text = fmt::format("static schedule, {} lanes", gangs.width);
    if (gangs.variant != variant) text += " along y";
    if (gangs.patch_width) text += fmt::format(" in patches {} wide", gangs.patch_width);
    if (gangs.max_blocks > 1) text += fmt::format(", up to {} blocks at a time", gangs.max_blocks);
  }
  for (const std::string& note : notes) text += "\n  " + note;
  if (traits.flushes) text += "\n  the CPU flushes subnormal numbers";
  return text;
}

}  // namespace lockstep::jit
