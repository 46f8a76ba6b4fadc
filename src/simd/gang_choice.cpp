#include "simd/gang_choice.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace lockstep::simd {
namespace {

/// Rows of about this many threads are long enough for the CPU's prefetcher.
constexpr uint32_t kRowThreads = 4096;

uint32_t pitch_for(uint32_t block_x, unsigned width) {
  return block_x < width ? std::bit_ceil(block_x) : llvm::alignTo(block_x, width);
}

}  // namespace

Gangs choose_gangs(llvm::Function&, const Survey& survey, const abi::Variant& variant, const Options& options) {
  Gangs gangs = Gangs::warps(variant);
  if (survey.needs_warps || !gangs.knows_block()) return gangs;
  const abi::Dim3& block = variant.block;
  const bool narrow = options.enabled(Optimization::NarrowGangs);
  if (const char* w = getenv("W")) gangs.width = atoi(w);
  const unsigned native = options.unit.lanes();

  if (!survey.needs_blocks && !survey.may_poll && variant.wide_grid && options.enabled(Optimization::MergeBlocks)) {
    gangs.pitch = pitch_for(block.x, gangs.width);
    gangs.max_blocks = std::max(gangs.width / gangs.pitch, 1U);
    if (!survey.has_loops) gangs.max_blocks = std::max(gangs.max_blocks, kRowThreads / gangs.pitch);
    return gangs;
  }
  if (!narrow) return gangs;
  // A gang within one row of the block touches one run of memory.
  gangs.width = std::min(gangs.width, std::max(std::bit_ceil(block.x), native));
  if (!std::has_single_bit(block.x) && block.x % gangs.width != 0 && block.x > gangs.width / 2) {
    gangs.pitch = llvm::alignTo(block.x, gangs.width);
  }
  return gangs;
}

}  // namespace lockstep::simd
