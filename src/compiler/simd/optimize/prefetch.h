// A GPU hides memory's latency behind other warps. Here a gang asks for what the same gang of a later block, or a later
// trip of its loop, will need: the CPU's own prefetcher stops at each page and follows few streams.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/simd/analysis/strides.h"
#include "compiler/simd/prepare/gangs.h"
#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {

class Prefetcher {
 public:
  /// Chooses the accesses that are worth it.
  Prefetcher(Widener& widener, const Divergence& divergence, const Gangs& gangs);

  /// Emits the prefetches that go with the instruction, if any.
  void emit(llvm::Instruction& instruction);

 private:
  struct Plan {
    Stride stride;
    /// How many strides ahead.
    int64_t steps;
    /// A long stride means that much else is read before the data is needed.
    bool only_near;
    /// If not null, the first trip also asks for the next block's first trips, which no earlier trip can. It is the one
    /// on which the counter has its start.
    llvm::PHINode* counter = nullptr;
    llvm::Value* start = nullptr;
  };

  std::optional<Plan> plan_for(llvm::Instruction& instruction, const Access& access);
  bool is_known_at(const Stride& stride, const llvm::Instruction& instruction) const;
  void find_first_trip(const llvm::Loop& loop, Plan& plan) const;
  llvm::Value* bytes_of(const Stride& stride);
  llvm::Value* distance(const Plan& plan);
  void prefetch_lines(llvm::Instruction& instruction, llvm::Value* ahead);

  Widener& widener_;
  const Divergence& divergence_;
  const Gangs& gangs_;
  llvm::DenseMap<const llvm::Instruction*, Plan> plans_;
};

}  // namespace lockstep::simd
