#include "compiler/simd/optimize/rows.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/simd/optimize/footprints.h"
#include "compiler/simd/optimize/locality.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// A tile costs about as much as this many gathers, with the tests before it.
constexpr uint64_t kLeastTrips = 8;
/// Each takes room on the stack, and time to compile.
constexpr unsigned kMaxTiles = 8;
constexpr unsigned kMaxRepeated = 2;
constexpr size_t kMaxStores = 4;
constexpr unsigned kMaxDepth = 8;

static_assert(kRowTileBytes <= abi::kReadablePadding);

Value* count_trips(const Loop& loop) {
  IRBuilder<> builder(loop.getHeader(), loop.getHeader()->begin());
  PHINode* trip = builder.CreatePHI(builder.getInt32Ty(), 2, "trip");
  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  trip->addIncoming(builder.getInt32(0), loop.getLoopPreheader());
  trip->addIncoming(builder.CreateAdd(trip, builder.getInt32(1)), loop.getLoopLatch());
  return trip;
}

/// The mark is a use of the load, since metadata cannot name other values.
void mark(LoadInst& load, const RowWalk& walk) {
  IRBuilder<> builder(load.getNextNode());
  builder.CreateCall(Intrinsic::getOrInsertDeclaration(load.getModule(), Intrinsic::fake_use),
                     {&load, walk.trip, walk.is_safe, walk.is_long, builder.getInt1(walk.descends),
                      builder.getInt32(walk.rows), walk.repeats_from});
}

/// The store only replaces the element that the load has just read.
bool overwrites(Instruction& store, LoadInst& load, const DominatorTree& dominators) {
  const Access written = *access_of(store), read = *access_of(load);
  return written.address() == read.address() && dominators.dominates(&load, &store) &&
         written.type->getPrimitiveSizeInBits() == read.type->getPrimitiveSizeInBits();
}

bool is_same_on_each_trip(const Value* value, const Loop& loop, unsigned depth = 0) {
  return loop.isLoopInvariant(value) ||
         (depth < kMaxDepth && isa<BinaryOperator, CastInst>(value) &&
          all_of(
              cast<User>(value)->operands(),
              [&](const Value* operand) { return is_same_on_each_trip(operand, loop, depth + 1); }));
}

/// No gang stops in it, and nothing in it writes or orders memory.
bool only_reads(const Loop& loop) {
  return all_of(loop.blocks(), [](const BasicBlock* block) {
    return none_of(*block, [](const Instruction& each) {
      return each.mayWriteToMemory() && !is(&each, Primitive::Guard) && !is_row_mark(each);
    });
  });
}

class RowFinder {
 public:
  RowFinder(const Divergence& divergence, const Options& options)
      : divergence_(divergence),
        dominators_(divergence.order().dominators()),
        layouts_(divergence, options),
        register_lanes_(options.unit.lanes()) {}

  bool run() {
    for (const Loop* loop : divergence_.order().loops().getLoopsInPreorder()) visit(*loop);
    return tiles_ > 0;
  }

 private:
  /// A guess, which takes a loop's variable to be like its start.
  bool repeats_after(Value* value, unsigned count, unsigned depth = 0) const {
    if (const Shape& shape = divergence_.shape(value); !shape.is_varying()) {
      return all_of(seq(count, divergence_.width()),
                    [&](unsigned lane) { return shape.offset(lane) == shape.offset(lane - count); });
    }
    const auto repeats = [&](Value* input) { return depth < kMaxDepth && repeats_after(input, count, depth + 1); };
    if (auto* variable = dyn_cast<PHINode>(value)) {
      const Loop* loop = divergence_.order().loops().getLoopFor(variable->getParent());
      return loop && loop->getHeader() == variable->getParent() &&
             repeats(variable->getIncomingValueForBlock(loop->getLoopPreheader()));
    }
    return isa<BinaryOperator, CastInst, FreezeInst>(value) && all_of(cast<User>(value)->operands(), repeats);
  }

  unsigned rows_of(LoadInst& load) const {
    unsigned count = divergence_.width();
    while (count > register_lanes_ && repeats_after(access_of(load)->address(), count / 2)) count /= 2;
    return count;
  }

  bool is_candidate(LoadInst& load, const Loop& loop) {
    const auto access = global_access(load);
    const unsigned bits = load.getType()->getPrimitiveSizeInBits();
    return access && (bits == 32 || bits == 64) && dominators_.dominates(load.getParent(), loop.getLoopLatch()) &&
           is_scattered(access->address(), layouts_, rows_of(load));
  }

  /// As when each thread holds its point against many others.
  Value* mark_repeats(const Loop& loop, const Value* start) {
    const Loop* outer = loop.getParentLoop();
    Constant* none = ConstantInt::getFalse(start->getContext());
    if (!outer || repeated_ == kMaxRepeated || !is_same_on_each_trip(start, *outer) || !only_reads(*outer)) return none;
    ++repeated_;
    IRBuilder<> builder(outer->getLoopPreheader()->getTerminator());
    Value* place = builder.CreateFreeze(none);
    builder.CreateIntrinsic(Intrinsic::fake_use, ArrayRef<Type*>(), {place});
    return place;
  }

  void visit(const Loop& loop) {
    SmallVector<LoadInst*> loads;
    SmallVector<Instruction*> stores;
    for (Instruction* access : plain_accesses(loop)) {
      auto* load = dyn_cast<LoadInst>(access);
      if (!load) stores.push_back(access);
      if (load && is_candidate(*load, loop)) loads.push_back(load);
    }
    if (loads.empty() || stores.size() > kMaxStores || is_interleaved(loop)) return;
    Footprints footprints(loop, dominators_);
    if (!footprints.last_trip()) return;
    IRBuilderBase& builder = footprints.builder();
    Value* is_long = builder.CreateICmpUGE(footprints.last_trip(), builder.getInt64(kLeastTrips - 1));
    if (is_long == builder.getFalse()) return;

    Value* trip = nullptr;
    for (LoadInst* load : loads) {
      const auto walk = footprints.walk_of_address(*load);
      const auto* step = walk ? dyn_cast<ConstantInt>(walk->step) : nullptr;
      if (!step || step->getValue().abs() != load->getType()->getPrimitiveSizeInBits() / 8 || tiles_ == kMaxTiles)
        continue;
      SmallVector<Instruction*> hazards = stores;
      erase_if(hazards, [&](Instruction* store) { return overwrites(*store, *load, dominators_); });
      Value* is_safe = footprints.is_apart(*load, hazards);
      if (!is_safe) continue;
      if (!trip) trip = count_trips(loop);
      mark(*load, {trip, is_safe, is_long, step->isNegative(), rows_of(*load), mark_repeats(loop, walk->start)});
      ++tiles_;
    }
  }

  const Divergence& divergence_;
  const DominatorTree& dominators_;
  Layouts layouts_;
  unsigned register_lanes_;
  unsigned tiles_ = 0;
  unsigned repeated_ = 0;
};

}  // namespace

bool mark_row_walks(const Divergence& divergence, bool exact_loads, const Options& options) {
  return options.enabled(Optimization::MergeLoads) && !exact_loads && RowFinder(divergence, options).run();
}

bool is_row_mark(const Value& value) {
  const auto* call = dyn_cast<IntrinsicInst>(&value);
  return call && call->getIntrinsicID() == Intrinsic::fake_use;
}

Value* start_of_repeats(const Instruction& mark) {
  return isa<FreezeInst>(mark.getOperand(0)) ? mark.getOperand(0) : nullptr;
}

std::optional<RowWalk> row_walk_of(LoadInst& load) {
  for (User* user : load.users()) {
    if (is_row_mark(*user) && user->getOperand(0) == &load) {
      return RowWalk{user->getOperand(1),
                     user->getOperand(2),
                     user->getOperand(3),
                     cast<ConstantInt>(user->getOperand(4))->isOne(),
                     static_cast<unsigned>(cast<ConstantInt>(user->getOperand(5))->getZExtValue()),
                     user->getOperand(6)};
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::simd
