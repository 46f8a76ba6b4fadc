// Counts an event that repeats an earlier one, and tells the observer of any other: see abi/tallies.h.
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/tallies.h"
#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Distances;
using abi::Event;
using abi::EventKind;
using abi::Space;
using abi::Tally;

/// With more groups of lanes, comparing vectors costs less than comparing their leaders.
constexpr size_t kMostGroups = 4;

class TalliedEvent {
 public:
  TalliedEvent(Widener& widener, CallInst& call)
      : widener_(widener),
        builder_(widener.builder),
        values_(widener.values),
        call_(call),
        type_(*event_of(call)),
        operand_(call.getArgOperand(2)),
        tallies_(builder_.load_context(builder_.getPtrTy(), offsetof(abi::BlockContext, tallies))),
        choice_(builder_.getInt64(0)),
        has_key_(builder_.getTrue()),
        has_same_distances_(builder_.getTrue()) {
    if (type_.kind == EventKind::Branch) {
      choices_ = 2;
      choice_ = builder_.CreateZExt(parts_lanes(), builder_.getInt64Ty());
    } else if (type_.kind != EventKind::Stretch) {
      describe_access();
    }
  }

  void emit() {
    Value* tally = builder_.CreatePtrAdd(reserve(choices_ * sizeof(Tally)),
                                         builder_.CreateMul(choice_, builder_.getInt64(sizeof(Tally))));
    Value* changes = distances_ ? read(builder_.getInt64Ty(), distances_) : builder_.getInt64(0);
    Value* is_counted = builder_.CreateICmpEQ(read(builder_.getInt64Ty(), tally), key_after(changes));
    builder_.branch(
        builder_.CreateAnd(is_counted, builder_.CreateAnd(has_key_, has_same_distances_)), GangBuilder::Odds::Likely,
        [&] { count(tally); }, [&] { tell(tally, changes); });
  }

 private:
  Space space() const { return static_cast<Space>(type_.space); }
  bool is_access() const { return type_.kind != EventKind::Branch && type_.kind != EventKind::Stretch; }

  Value* read(Type* type, Value* pointer) {
    return builder_.in_state(builder_.CreateAlignedLoad(type, pointer, kUnaligned));
  }
  void write(Value* value, Value* pointer) {
    builder_.in_state(builder_.CreateAlignedStore(value, pointer, kUnaligned));
  }

  Value* reserve(size_t bytes) {
    const uint32_t offset = std::max<uint32_t>(widener_.tally_bytes, sizeof(abi::TallyHeader));
    widener_.tally_bytes = offset + bytes;
    return builder_.at(tallies_, offset);
  }

  /// The i1 that the operand is made of, if any.
  Value* flag() const {
    using namespace PatternMatch;
    Value* narrow = nullptr;
    return match(operand_, m_ZExt(m_Value(narrow))) && narrow->getType()->isIntegerTy(1) ? narrow : nullptr;
  }

  Value* first_of(Value* vector) {
    return builder_.CreateFreeze(builder_.CreateExtractElement(vector, builder_.first_lane(widener_.mask)));
  }

  Value* active_lanes_differ(Value* left, Value* right) {
    return builder_.CreateIsNotNull(
        builder_.CreateAnd(builder_.to_mask(builder_.CreateICmpNE(left, right)), widener_.mask));
  }

  Value* parts_lanes() {
    if (values_.shape(operand_).is_uniform()) return builder_.getFalse();
    if (!flag())
      return active_lanes_differ(values_.vector(operand_), builder_.splat(first_of(values_.vector(operand_))));
    Value* taken = builder_.CreateAnd(values_.mask(flag()), widener_.mask);
    return builder_.CreateAnd(builder_.CreateIsNotNull(taken), builder_.CreateICmpNE(taken, widener_.mask));
  }

  void describe_access() {
    const std::optional<Layout> layout = widener_.layouts.of(operand_);
    Value* first = layout && layout->groups().size() <= kMostGroups ? measure_groups(*layout) : measure_lanes();
    if (!new_distances_.empty()) distances_ = reserve(sizeof(Distances));
    for (const auto& [index, distance] : enumerate(new_distances_)) {
      Value* kept = read(distance->getType(), kept_distance(index));
      Value* differs = distance->getType()->isVectorTy() ? active_lanes_differ(distance, kept)
                                                         : builder_.CreateICmpNE(distance, kept);
      has_same_distances_ = builder_.CreateAnd(builder_.CreateNot(differs), has_same_distances_);
    }
    if (space() == Space::Generic)
      has_key_ = builder_.CreateAnd(builder_.CreateIsNotNull(builder_.CreateAnd(first, abi::kClearedBit)), has_key_);
    const bool is_atomic = type_.kind != EventKind::Load && type_.kind != EventKind::Store;
    const unsigned period = space() == Space::Shared ? abi::kSharedPeriod : abi::kGlobalPeriod;
    if (is_atomic || space() == Space::Constant || type_.bytes >= period) return;
    choices_ = period / type_.bytes;
    choice_ = builder_.CreateAnd(builder_.CreateLShr(first, Log2_32(type_.bytes)), choices_ - 1);
  }

  // Both note the distances that are not known yet, and return the address that they are from.
  Value* measure_groups(const Layout& layout) {
    has_key_ = widener_.layouts.holds(layout, builder_, values_);
    Value* first = values_.lane(operand_, builder_.getInt32(0));
    for (unsigned lane = 1; lane < builder_.width(); ++lane) {
      if (layout.leaders[lane] == lane)
        new_distances_.push_back(builder_.CreateSub(values_.lane(operand_, builder_.getInt32(lane)), first));
    }
    return first;
  }

  Value* measure_lanes() {
    Value* addresses = builder_.CreateFreeze(values_.vector(operand_));
    Value* first = first_of(addresses);
    new_distances_.push_back(builder_.CreateSub(addresses, builder_.splat(first)));
    return first;
  }

  Value* kept_distance(size_t index) {
    return builder_.at(distances_, offsetof(Distances, from_first) + index * sizeof(uint64_t));
  }

  Value* key_after(Value* changes) {
    return builder_.CreateOr(builder_.CreateZExt(widener_.mask, builder_.getInt64Ty()),
                             builder_.CreateShl(changes, abi::kWarpSize));
  }

  void count(Value* tally) {
    Value* repeats = builder_.at(tally, offsetof(Tally, repeats));
    write(builder_.CreateAdd(read(builder_.getInt64Ty(), repeats), builder_.getInt64(1)), repeats);
    if (!is_access() || space() == Space::Shared || space() == Space::Constant) return;
    Value* lanes = builder_.CreateGEP(builder_.getInt32Ty(), tallies_, widener_.column);
    write(builder_.CreateOr(read(builder_.getInt32Ty(), lanes), widener_.mask), lanes);
  }

  /// Built here, so that a repeat need not build it.
  Value* operand_vector() {
    if (flag()) return builder_.CreateZExt(values_.vector(flag()), builder_.vector_of(builder_.getInt64Ty()));
    return widener_.layouts.of(operand_) ? values_.recompute(operand_) : values_.vector(operand_);
  }

  void tell(Value* tally, Value* changes) {
    if (distances_) {
      // Until they change, the distances of inactive lanes must stay, for the keys that have those lanes.
      Value* is_lost = builder_.CreateNot(has_same_distances_);
      if (Value* all = new_distances_.front(); all->getType()->isVectorTy())
        new_distances_.front() = builder_.CreateSelect(is_lost, all, read(all->getType(), kept_distance(0)));
      changes = builder_.CreateAdd(changes, builder_.CreateZExt(is_lost, changes->getType()));
      write(changes, distances_);
      for (const auto& [index, distance] : enumerate(new_distances_)) write(distance, kept_distance(index));
    }
    Value* event = builder_.load_context(builder_.getPtrTy(), offsetof(abi::BlockContext, event));
    const auto fill = [&](size_t field, Value* value) { write(value, builder_.at(event, field)); };
    fill(offsetof(Event, site), call_.getArgOperand(0));
    fill(offsetof(Event, type), call_.getArgOperand(1));
    fill(offsetof(Event, warp), widener_.column);
    fill(offsetof(Event, lanes), widener_.mask);
    fill(offsetof(Event, tally), tally);
    fill(offsetof(Event, key), builder_.CreateSelect(has_key_, key_after(changes), builder_.getInt64(0)));
    if (type_.kind != EventKind::Stretch) fill(offsetof(Event, address), operand_vector());
    builder_.CreateCall(
        call_.getModule()->getOrInsertFunction(abi::kObserveSymbol, builder_.getVoidTy(), builder_.getPtrTy()),
        builder_.load_context(builder_.getPtrTy(), offsetof(abi::BlockContext, observer)));
  }

  Widener& widener_;
  GangBuilder& builder_;
  LaneValues& values_;
  CallInst& call_;
  const abi::EventType type_;
  Value* const operand_;
  Value* const tallies_;
  /// How many tallies the event has, and which of them is meant.
  unsigned choices_ = 1;
  Value* choice_;
  Value* has_key_;
  /// Its abi::Distances, if it needs any, and what they are this time: some scalars or one vector.
  Value* distances_ = nullptr;
  SmallVector<Value*, kMostGroups> new_distances_;
  Value* has_same_distances_;
};

}  // namespace

void widen_tallied_event(Widener& widener, CallInst& call) { TalliedEvent(widener, call).emit(); }

}  // namespace lockstep::simd
