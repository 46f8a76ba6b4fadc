// Guesses about addresses. They ignore wrap-around, so they may only guide the order of work.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <cstdint>
#include <random>

namespace lockstep::simd {

/// How far an integer moves when something else takes one step.
struct Stride {
  /// A constant times values that are only known at run time, such as a pitch.
  struct Term {
    int64_t constant;
    llvm::SmallVector<llvm::Value*, 2> factors;
  };

  int64_t amount = 0;
  /// These add to the amount.
  llvm::SmallVector<Term, 1> terms;
  bool irregular = false;

  bool is_constant() const { return terms.empty() && !irregular; }
  bool is_run_time() const { return !terms.empty() && !irregular; }
  bool is_zero() const { return is_constant() && amount == 0; }
};

/// From one trip of the loop to the next.
Stride stride_in_loop(const llvm::Value* value, const llvm::Loop& loop);

/// From one block to the next along x, at the start of any loops.
Stride stride_between_blocks(const llvm::Value* value);

/// From one thread of a block to the next along that axis, before coordinates are bound.
Stride stride_between_threads(const llvm::Value* value, unsigned axis);

/// Whether the value differs between the gangs of a row, or between rows of gangs.
bool differs_between_gangs(const llvm::Value* value, bool rows);

/// Evaluates integers for arbitrary inputs, at the start of any loops. Those that are always close get close samples.
class Sampler {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a kernel must compile the same each time.
  explicit Sampler(const llvm::LoopInfo& loops) : loops_(loops) {}

  uint64_t of(const llvm::Value* value, unsigned depth = 0);

 private:
  const llvm::LoopInfo& loops_;
  std::mt19937_64 random_;  // NOLINT(bugprone-random-generator-seed): a kernel must compile the same way each time.
  llvm::DenseMap<const llvm::Value*, uint64_t> known_;
};

}  // namespace lockstep::simd
