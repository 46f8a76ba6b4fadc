#pragma once

#include <set>
#include <string>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/optimize/deferral.h"
#include "compiler/simd/widen/layout.h"
#include "compiler/simd/widen/streaming.h"

namespace lockstep::simd {

/// Turns one thread's instructions into a gang's. The schedules own the control flow, and share this.
struct Widener {
  Widener(llvm::Function& kernel, const Divergence& divergence, const abi::Variant& variant, const Options& options)
      : builder(kernel, divergence.width(), options),
        values(builder, divergence),
        layouts(divergence, options),
        exact_loads(variant.exact_loads),
        translation(variant.translation) {}

  /// Handles all but phis, terminators, barriers and yields.
  void widen(llvm::Instruction& instruction);

  bool is_known_idle(unsigned lane) const {
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(mask);
    return known && !known->getValue()[lane];
  }

  GangBuilder builder;
  LaneValues values;
  Layouts layouts;
  bool exact_loads;
  abi::Translation translation;

  /// The active lanes, of which there is at least one.
  llvm::Value* mask = nullptr;
  llvm::Value* column = nullptr;
  llvm::Value* row = nullptr;
  Deferral deferral;
  /// The abi::PendingRange, once an access has needed it.
  llvm::Value* pending = nullptr;
  Streams streams;
  /// By RowWalk::repeats_from, the lanes whose rows each tile holds.
  llvm::SmallDenseMap<const llvm::Value*, llvm::AllocaInst*, 2> filled_tiles;
  /// The abi::Tile, once a product has needed it.
  llvm::AllocaInst* tile = nullptr;
  /// How many calls of Primitive::Reach have been widened.
  unsigned reaches = 0;
  unsigned near_gathers = 0;
  /// How much of abi::BlockContext::tallies has been given out.
  uint32_t tally_bytes = 0;
  std::set<std::string> notes;
};

// The parts of Widener::widen, each in its own file.
void widen_arithmetic(Widener& widener, llvm::Instruction& instruction);
void widen_load(Widener& widener, llvm::LoadInst& load);
void widen_row_mark(Widener& widener, llvm::Instruction& mark);
void widen_store(Widener& widener, llvm::StoreInst& store);
void widen_quad_load(Widener& widener, llvm::LoadInst& load);
void widen_quad_store(Widener& widener, llvm::StoreInst& store);
void widen_atomic(Widener& widener, llvm::Instruction& atomic);
void widen_event(Widener& widener, llvm::CallInst& call);
void widen_tallied_event(Widener& widener, llvm::CallInst& call);
void widen_screen(Widener& widener, llvm::CallInst& call);
void widen_guard(Widener& widener, llvm::CallInst& call);
void widen_reach(Widener& widener, llvm::CallInst& call);
void widen_product(Widener& widener, llvm::CallInst& call);
void widen_warp_sync(Widener& widener, llvm::CallInst& call);

}  // namespace lockstep::simd
