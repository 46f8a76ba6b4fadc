#include "compiler/simd/optimize/prefetch.h"

#include <map>
#include <set>

#include "compiler/simd/optimize/locality.h"
#include "compiler/simd/optimize/rows.h"
#include "compiler/simd/widen/translation.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr int64_t kLineBytes = 64;
/// Far enough ahead in one stream to cover memory's latency.
constexpr int64_t kAheadBytes = 2048;
/// Gangs take turns at up to this many trips of a grid-stride loop.
constexpr int64_t kAheadTrips = 8;
/// Blocks whose data do not adjoin form no stream, and each has much to ask for.
constexpr int64_t kAheadTiles = 2;
/// What a block may read from one array and still leave the next block's data in the cache.
constexpr int64_t kNearBytes = 128 * 1024;
constexpr unsigned kLanesPerLine = 2;
constexpr size_t kMaxAccesses = 40;

/// A lane of each cache line that the gang touches, if its groups start at lines.
SmallVector<unsigned> lanes_by_line(const Layout& layout) {
  std::set<std::pair<unsigned, int64_t>> lines;
  SmallVector<unsigned> lanes;
  for (unsigned lane : seq<unsigned>(layout.leaders.size())) {
    if (lines.emplace(layout.leaders[lane], layout.offsets[lane] / kLineBytes).second) lanes.push_back(lane);
  }
  return lanes;
}

void prefetch(GangBuilder& builder, Value* pointer) {
  constexpr unsigned kRead = 0, kIntoAllCaches = 3, kData = 1;
  builder.in_space(builder.CreateIntrinsic(
                       Intrinsic::prefetch, {builder.getPtrTy()},
                       {pointer, builder.getInt32(kRead), builder.getInt32(kIntoAllCaches), builder.getInt32(kData)}),
                   abi::Space::Global);
}

bool has_barrier(const Loop& loop) {
  return any_of(loop.blocks(), [](BasicBlock* block) {
    return any_of(*block, [](Instruction& each) { return is(&each, Primitive::Barrier); });
  });
}

size_t size_of(const Loop* loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop ? loop->getBlocks() : ArrayRef<BasicBlock*>()) size += block->size();
  return size;
}

}  // namespace

Prefetcher::Prefetcher(Widener& widener, const Divergence& divergence, const Gangs& gangs)
    : widener_(widener), divergence_(divergence), gangs_(gangs) {
  if (!widener.builder.options().enabled(Optimization::Prefetch)) return;
  const LoopInfo& loops = divergence.order().loops();
  Sampler sampler(loops);
  std::map<uint64_t, Instruction*> chosen;
  for (BasicBlock* block : divergence.order().blocks()) {
    for (Instruction& instruction : *block) {
      const auto access = global_access(instruction);
      auto plan = access && plans_.size() < kMaxAccesses ? plan_for(instruction, *access) : std::nullopt;
      if (!plan) continue;
      const uint64_t place = sampler.of(access->address());
      const auto same = chosen.upper_bound(place - kLineBytes);
      if (same == chosen.end() || same->first >= place + kLineBytes) {
        chosen[place] = &instruction;
      } else if (size_of(loops.getLoopFor(block)) > size_of(loops.getLoopFor(same->second->getParent()))) {
        // Of several passes over the same data, the longest has the most work to hide the wait behind.
        plans_.erase(std::exchange(same->second, &instruction));
      } else {
        continue;
      }
      plans_[&instruction] = std::move(*plan);
    }
  }
}

bool Prefetcher::is_known_at(const Stride& stride, const Instruction& instruction) const {
  const auto is_known = [&](const Value* factor) {
    return divergence_.shape(factor).is_uniform() && divergence_.order().dominators().dominates(factor, &instruction);
  };
  return !stride.irregular && !stride.is_zero() &&
         all_of(stride.terms, [&](const Stride::Term& term) { return all_of(term.factors, is_known); });
}

std::optional<Prefetcher::Plan> Prefetcher::plan_for(Instruction& instruction, const Access& access) {
  Value* address = access.address();
  const auto layout = widener_.layouts.of(address);
  if (!layout || divergence_.shape(address).is_uniform() || is_atomic(instruction) || instruction.isVolatile()) {
    return std::nullopt;
  }
  // A tile of rows asks ahead by itself.
  if (auto* load = dyn_cast<LoadInst>(&instruction); load && row_walk_of(*load)) return std::nullopt;
  if (lanes_by_line(*layout).size() > std::max(divergence_.width() / kLanesPerLine, 1U)) return std::nullopt;

  const bool merged = gangs_.max_blocks > 1;
  const abi::Dim3& block = gangs_.variant.block;
  const int64_t threads = std::max<int64_t>(merged ? block.x : block.volume(), 1);
  const int64_t bytes = threads * (access.type->getPrimitiveSizeInBits() / 8);
  Plan plan = {stride_between_blocks(address), divideCeilSigned(kAheadBytes, bytes), false};

  const Loop* loop = divergence_.order().loops().getLoopFor(instruction.getParent());
  if (loop) {
    const Stride trip = stride_in_loop(address, *loop);
    // What several gangs read is in the cache for all but the first.
    const bool own = differs_between_gangs(address, /*rows=*/false) &&
                     (gangs_.rows() == 1 || differs_between_gangs(address, /*rows=*/true));
    if (trip.is_zero() || (!own && gangs_.max_gangs() > 1)) return std::nullopt;
    if (has_barrier(*loop)) {
      plan.stride = trip;
    } else if (is_interleaved(*loop) && !trip.is_run_time()) {
      // The CPU follows a turn's few rows by itself. With a pitch of a power of two, more lines only push those out.
      return std::nullopt;
    } else if (trip.is_run_time() && merged && is_interleaved(*loop)) {
      // All other gangs have their turns before this one's next.
      plan = {trip, 1, false};
    } else if (trip.is_run_time() && !merged) {
      plan = {trip, std::max(plan.steps, kAheadTrips), false};
      if (is_known_at(stride_between_blocks(address), instruction)) find_first_trip(*loop, plan);
    } else {
      plan.only_near = !trip.is_run_time();
    }
  } else if (plan.stride.is_run_time() && !merged) {
    plan.steps = std::min(plan.steps, kAheadTiles);
  }
  return is_known_at(plan.stride, instruction) ? std::optional(plan) : std::nullopt;
}

void Prefetcher::find_first_trip(const Loop& loop, Plan& plan) const {
  if (!is_interleaved(loop)) return;
  // What is carried from turn to turn.
  for (PHINode& variable : loop.getHeader()->phis()) {
    auto* carried = dyn_cast<PHINode>(variable.getIncomingValueForBlock(loop.getLoopPreheader()));
    if (!carried || carried->getParent() != loop.getParentLoop()->getHeader() || !carried->getType()->isIntegerTy() ||
        divergence_.shape(&variable).is_varying()) {
      continue;
    }
    plan.counter = &variable;
    plan.start = carried->getIncomingValueForBlock(loop.getParentLoop()->getLoopPreheader());
  }
}

Value* Prefetcher::bytes_of(const Stride& stride) {
  GangBuilder& builder = widener_.builder;
  Value* bytes = builder.getInt64(stride.amount);
  for (const Stride::Term& term : stride.terms) {
    Value* product = builder.getInt64(term.constant);
    for (Value* factor : term.factors) {
      product =
          builder.CreateMul(builder.CreateSExtOrTrunc(widener_.values.scalar(factor), product->getType()), product);
    }
    bytes = builder.CreateAdd(product, bytes);
  }
  return bytes;
}

Value* Prefetcher::distance(const Plan& plan) {
  GangBuilder& builder = widener_.builder;
  Value* ahead = builder.CreateMul(bytes_of(plan.stride), builder.getInt64(plan.steps));
  if (!plan.only_near) return ahead;
  return builder.CreateSelect(builder.CreateICmpULE(ahead, builder.getInt64(kNearBytes)), ahead,
                              builder.getInt64(kAheadBytes));
}

void Prefetcher::emit(Instruction& instruction) {
  const auto found = plans_.find(&instruction);
  if (found == plans_.end()) return;
  const Plan& plan = found->second;
  prefetch_lines(instruction, distance(plan));
  if (!plan.counter) return;
  GangBuilder& builder = widener_.builder;
  const auto start_next_block = [&] {
    Value* block = bytes_of(stride_between_blocks(access_of(instruction)->address()));
    Value* trip = bytes_of(plan.stride);
    builder.for_each_lane(builder.mask_of(maskTrailingOnes<uint64_t>(kAheadTrips)), [&](Value* number) {
      prefetch_lines(instruction,
                     builder.CreateAdd(builder.CreateMul(builder.CreateZExt(number, trip->getType()), trip), block));
    });
  };
  builder.branch(
      builder.CreateICmpNE(widener_.values.scalar(plan.counter), widener_.values.scalar(plan.start)),
      GangBuilder::Odds::Likely, [] {}, start_next_block);
}

void Prefetcher::prefetch_lines(Instruction& instruction, Value* ahead) {
  GangBuilder& builder = widener_.builder;
  Value* address = access_of(instruction)->address();
  const Layout layout = *widener_.layouts.of(address);
  for (const Layout::Group& group : layout.groups()) {
    const unsigned leader = layout.leaders[group.lowest];
    Value* place = translate(builder, widener_.values.lane(address, builder.getInt32(leader)), widener_.translation);
    Value* start = builder.CreatePtrAdd(builder.CreateIntToPtr(place, builder.getPtrTy()), ahead);
    const auto every_line = [&] {
      for (unsigned lane : lanes_by_line(layout)) {
        if (layout.leaders[lane] == leader) prefetch(builder, builder.at(start, layout.offsets[lane]));
      }
    };
    const auto shared_line = [&] {
      builder.branch(starts_line(builder, start), GangBuilder::Odds::Even, [] {}, [&] { prefetch(builder, start); });
    };
    Type* element = access_of(instruction)->type->getScalarType();
    const unsigned lanes = popcount(group.lanes);
    const bool is_run = layout.span(group) == int64_t{lanes - 1} * element->getScalarSizeInBits() / 8;
    Type* run = is_run ? FixedVectorType::get(element, lanes) : element;
    builder.branch(widener_.streams.is_on(builder, instruction, run, start), GangBuilder::Odds::Even, shared_line,
                   every_line);
  }
}

}  // namespace lockstep::simd
