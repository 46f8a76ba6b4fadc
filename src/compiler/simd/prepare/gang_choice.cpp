#include "compiler/simd/prepare/gang_choice.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <algorithm>
#include <bit>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/optimize/axes.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// Rows of about this many threads are long enough for the CPU's prefetcher.
constexpr unsigned kRowThreads = 4096;
/// Where a gang keeps nothing for later, most grids' rows stay whole, so that prefetching runs on into the next.
constexpr unsigned kWholeRowThreads = 16384;
/// Beyond this many machine instructions on vectors, a wider gang only spills more and compiles more slowly.
constexpr unsigned kVectorInstructions = 1200;
/// A short kernel waits on its own results unless a gang has four vectors, which for AVX-512 is two warps.
constexpr unsigned kWideGang = 2 * abi::kWarpSize;
constexpr unsigned kWideGangInstructions = 150;
constexpr int kWideGangNarrowStores = 4;
constexpr unsigned kManySums = 8;
/// Half a cache line of words.
constexpr uint32_t kPatchSide = 8;

/// Roughly how many instructions will work on vectors: those that depend on data that differs between threads.
/// Indices mostly become patterns, and are not counted.
unsigned vector_instructions(Function& kernel) {
  SmallPtrSet<Instruction*, 32> indices;
  SmallPtrSet<Instruction*, 32> data;
  SmallVector<std::pair<Instruction*, bool>> work;
  for (Primitive primitive : {Primitive::ThreadIndex, Primitive::LaneId}) {
    for (CallInst* call : calls_of(kernel, primitive)) work.emplace_back(call, false);
  }
  unsigned count = 0;
  while (!work.empty()) {
    auto [instruction, is_data] = work.pop_back_val();
    is_data |= instruction->mayReadOrWriteMemory() || instruction->getType()->isFloatingPointTy();
    if (!(is_data ? data : indices).insert(instruction).second) continue;
    if (is_data && !isa<BitCastInst, PHINode>(instruction))
      count += instruction->getType()->getScalarSizeInBits() > 32 ? 2 : 1;
    for (User* user : instruction->users()) work.emplace_back(cast<Instruction>(user), is_data);
  }
  return count;
}

/// Each becomes a store for every lane, and LLVM's code generator takes seconds over a long run of those.
bool has_many_narrow_local_stores(Function& kernel) {
  return count_if(instructions(kernel), [](Instruction& each) {
           const auto access = access_of(each);
           return isa<StoreInst>(each) && access->space() == abi::Space::Local &&
                  each.getDataLayout().getTypeStoreSize(access->type) < sizeof(uint32_t);
         }) > kWideGangNarrowStores;
}

/// The most sums that one loop carries.
unsigned carried_sums(Function& kernel) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(kernel, back_edges);
  const auto is_sum = [](const PHINode& variable) {
    return any_of(variable.incoming_values(), [](const Value* next) {
      const auto* cast = dyn_cast<BitCastInst>(next);
      return (cast ? cast->getSrcTy() : next->getType())->isFloatingPointTy();
    });
  };
  unsigned most = 0;
  for (const BasicBlock* header : make_second_range(back_edges))
    most = std::max<unsigned>(most, count_if(header->phis(), is_sum));
  return most;
}

/// Then a warp has four vectors already.
bool computes_in_doubles(Function& kernel) {
  const auto count = [&](Type::TypeID type) {
    return count_if(instructions(kernel), [&](Instruction& each) { return each.getType()->getTypeID() == type; });
  };
  return count(Type::DoubleTyID) * 2 > count(Type::FloatTyID);
}

/// Those bits of the thread's x on which the wanted bits of an index depend, or all where that is not plain.
uint32_t bits_of_x(Value* index, uint64_t wanted, unsigned depth = 0) {
  using namespace PatternMatch;
  constexpr unsigned kMaxDepth = 12;
  auto* instruction = dyn_cast<Instruction>(index);
  if (!instruction || wanted == 0) return 0;
  if (is(index, Primitive::ThreadIndex)) return match(instruction->getOperand(0), m_Zero()) ? wanted : UINT32_MAX;
  if (depth == kMaxDepth) return UINT32_MAX;
  uint64_t constant = 0;
  if (match(index, m_And(m_Value(), m_ConstantInt(constant)))) {
    wanted &= constant;
  } else if (match(index, m_Shl(m_Value(), m_ConstantInt(constant)))) {
    wanted >>= constant;
  } else if (!isa<CastInst>(index) && !is_contained({Instruction::Add, Instruction::Or}, instruction->getOpcode())) {
    return UINT32_MAX;
  }
  uint32_t bits = 0;
  for (Value* operand : instruction->operands())
    bits |= bits_of_x(operand, maskTrailingOnes<uint64_t>(std::bit_width(wanted)), depth + 1);
  return bits;
}

/// Whether each run of that many threads reads the same words of shared memory, with gaps between the lanes. Gangs of
/// that width gather them once for all.
bool share_strided_loads(Function& kernel, const abi::Dim3& block, unsigned width) {
  constexpr uint64_t kTwoWords = 2 * sizeof(uint32_t) - 1;
  return block.x % width == 0 && any_of(instructions(kernel), [&](Instruction& each) {
           const auto access = isa<LoadInst>(each) ? access_of(each) : std::nullopt;
           return access && access->space() == abi::Space::Shared && access->type->getScalarSizeInBits() == 32 &&
                  bits_of_x(access->address(), kTwoWords) == 0 &&
                  (bits_of_x(access->address(), UINT32_MAX) & (std::bit_ceil(block.x) - 1)) == width - 1;
         });
}

unsigned choose_width(Function& kernel, const abi::Dim3& block, const VectorUnit& unit) {
  const unsigned count = vector_instructions(kernel);
  const bool fills_wide_gangs = block.volume() != 0 && (block.x % kWideGang == 0 || block.x <= abi::kWarpSize);
  if (4 * unit.lanes() == kWideGang && fills_wide_gangs && count <= kWideGangInstructions &&
      !has_many_narrow_local_stores(kernel) && !computes_in_doubles(kernel)) {
    return kWideGang;
  }
  unsigned width = abi::kWarpSize;
  while (width > unit.lanes() && count * (width / unit.lanes()) > kVectorInstructions) width /= 2;
  return width;
}

uint32_t pitch_for(uint32_t block_x, unsigned width) {
  return block_x < width ? std::bit_ceil(block_x) : alignTo(block_x, width);
}

}  // namespace

Gangs choose_gangs(Function& kernel, const Survey& survey, const abi::Variant& variant, const Options& options) {
  Gangs gangs = Gangs::warps(variant);
  if (survey.needs_warps) return gangs;
  const bool any_width = options.enabled(Optimization::GangWidth);
  // Lanes soon part on a stack, and all that they keep there is gathered.
  if (any_width)
    gangs.width = survey.has_stack ? options.unit.lanes() : choose_width(kernel, variant.block, options.unit);
  // Many sums hide each other's latency, and should stay in registers.
  const unsigned sums = any_width ? carried_sums(kernel) : 0;
  while (gangs.width > options.unit.lanes() && sums >= kManySums &&
         sums * (gangs.width / options.unit.lanes()) >= options.unit.registers) {
    gangs.width /= 2;
  }
  if (!gangs.knows_block()) return gangs;
  const abi::Dim3& block = variant.block;
  if (sums >= kManySums && gangs.width == options.unit.lanes() && gangs.width < abi::kWarpSize / 2 &&
      share_strided_loads(kernel, block, 2 * gangs.width))
    gangs.width *= 2;

  const auto takes_patches = [&](uint32_t side) {
    const uint32_t height = gangs.width / side;
    return options.enabled(Optimization::SwapAxes) && height > 1 && block.x % side == 0 && block.y % height == 0;
  };
  if (block.x > kPatchSide && takes_patches(kPatchSide) && runs_along_both_axes(kernel)) {
    gangs.patch_width = kPatchSide;
    return gangs;
  }
  if (takes_patches(options.unit.lanes()) && walks_rows_of_x(kernel)) {
    gangs.patch_width = options.unit.lanes();
    return gangs;
  }
  if (!survey.needs_blocks && !survey.may_poll && variant.wide_grid && options.enabled(Optimization::MergeBlocks)) {
    gangs.pitch = pitch_for(block.x, gangs.width);
    gangs.max_blocks = std::max((survey.has_loops ? kRowThreads : kWholeRowThreads) / gangs.pitch, 1U);
    return gangs;
  }
  if (!any_width) return gangs;
  // A gang within one row of the block touches one run of memory. Loops gain more from having several rows in flight.
  const uint32_t span = survey.has_loops && std::has_single_bit(block.x) ? block.volume() : block.x;
  // But one vector leaves the CPU waiting for its own results.
  const bool has_two_rows = std::has_single_bit(block.x) && block.volume() >= 2 * options.unit.lanes();
  gangs.width = std::min(gangs.width, std::max(std::bit_ceil(span), (has_two_rows ? 2 : 1) * options.unit.lanes()));
  if (!std::has_single_bit(block.x) && block.x % gangs.width != 0 && block.x > gangs.width / 2) {
    gangs.pitch = alignTo(block.x, gangs.width);
  }
  return gangs;
}

}  // namespace lockstep::simd
