#include "compiler/simd/optimize/axes.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/analysis/strides.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr uint32_t kShortestSide = 4;
constexpr int64_t kDenseBytes = 16;
/// An access in a loop counts this many times for each level, up to a few.
constexpr int64_t kTrips = 8;
constexpr unsigned kDeepestLoop = 3;

bool is_dense(const Value* address, unsigned axis) {
  const Stride stride = stride_between_threads(address, axis);
  return stride.is_constant() && stride.amount >= -kDenseBytes && stride.amount <= kDenseBytes;
}

bool is_denser_along_y(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  int64_t gain = 0;
  for (BasicBlock& block : kernel) {
    int64_t weight = 1;
    for (unsigned depth = std::min(loops.getLoopDepth(&block), kDeepestLoop); depth > 0; --depth) weight *= kTrips;
    for (Instruction& instruction : block) {
      const auto access = access_of(instruction);
      if (!access || access->space() == abi::Space::Param) continue;
      // It takes a clear gain to make up for not merging blocks.
      const bool along_x = is_dense(access->address(), 0), along_y = is_dense(access->address(), 1);
      if (along_x != along_y) gain += along_y ? weight : -2 * weight;
    }
  }
  return gain > 0;
}

}  // namespace

bool runs_along_both_axes(Function& kernel) {
  const auto runs_only_along = [&](unsigned axis) {
    return any_of(instructions(kernel), [&](Instruction& each) {
      const auto access = global_access(each);
      return access && is_dense(access->address(), axis) && !is_dense(access->address(), 1 - axis) &&
             !stride_between_threads(access->address(), axis).is_zero();
    });
  };
  return runs_only_along(0) && runs_only_along(1);
}

bool walks_rows_of_x(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  return any_of(instructions(kernel), [&](Instruction& each) {
    const Loop* loop = loops.getLoopFor(each.getParent());
    const auto access = loop && loop->isInnermost() && isa<LoadInst>(each) ? global_access(each) : std::nullopt;
    if (!access) return false;
    const Value* address = access->address();
    const Stride trip = stride_in_loop(address, *loop);
    return trip.is_constant() && std::abs(trip.amount) * 8 == int64_t{access->type->getScalarSizeInBits()} &&
           !is_dense(address, 0) && !stride_between_threads(address, 0).irregular &&
           stride_between_threads(address, 1).is_zero();
  });
}

std::optional<abi::Variant> swap_axes(Function& kernel, const Survey& survey, const abi::Variant& variant,
                                      const Options& options) {
  const abi::Dim3& block = variant.block;
  if (!options.enabled(Optimization::SwapAxes) || survey.needs_warps || block.volume() == 0 ||
      block.y < kShortestSide || !calls_of(kernel, Primitive::LaneId).empty() ||
      !calls_of(kernel, Primitive::WarpId).empty() || !is_denser_along_y(kernel)) {
    return std::nullopt;
  }
  replace_calls(kernel, Primitive::BlockSize, [&](IRBuilder<>& builder, CallInst& call) {
    return builder.getInt32(block[ir::constant_argument<unsigned>(call, 0)]);
  });
  for (CallInst* index : calls_of(kernel, Primitive::ThreadIndex)) {
    const auto axis = ir::constant_argument<unsigned>(*index, 0);
    if (axis < 2) index->setArgOperand(0, ConstantInt::get(index->getType(), 1 - axis));
  }
  abi::Variant swapped = variant;
  std::swap(swapped.block.x, swapped.block.y);
  // These say how the block's x and the grid's go together.
  swapped.small_grid = swapped.wide_grid = false;
  return swapped;
}

}  // namespace lockstep::simd
