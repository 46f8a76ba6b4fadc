// Where lanes store to the same address the lowest wins, as on a GPU.
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/simd/widen/address.h"
#include "compiler/simd/widen/butterfly.h"
#include "compiler/simd/widen/narrow_index.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using enum GangBuilder::Odds;

class Storer {
 public:
  Storer(Widener& widener, StoreInst& store)
      : widener_(widener),
        builder_(widener.builder),
        store_(store),
        address_(widener, store),
        value_(store.getValueOperand()),
        bytes_(value_->getType()->getPrimitiveSizeInBits() / 8) {}

  void emit() {
    if (address_.is_uniform()) {
      Value* value = widener_.values.scalar_or_vector(value_);
      if (value->getType()->isVectorTy())
        value = builder_.CreateExtractElement(value, builder_.first_lane(widener_.mask));
      return address_.store(value, address_.lane_pointer(0));
    }
    if (auto* known = dyn_cast<ConstantInt>(widener_.mask); known && known->getValue().isPowerOf2())
      return lane_by_lane();
    if (address_.layout()) return store_runs(*address_.layout());
    const auto butterfly = Butterfly::find(widener_, address_, value_->getType());
    if (!butterfly) return scatter();
    builder_.branch(
        butterfly->holds(), Likely, [&] { butterfly->store(widener_.values.vector(value_)); }, [&] { lane_by_lane(); });
  }

 private:
  /// Lanes whose addresses follow one another.
  using Run = SmallVector<unsigned, 8>;

  std::vector<Run> runs_of(const Layout& layout, bool& overlaps, bool without_idle = false) const {
    const auto place = [&](unsigned lane) { return std::pair(layout.leaders[lane], layout.offsets[lane]); };
    std::vector<Run> runs;
    for (unsigned lane : layout.by_value(0, builder_.width())) {
      if (without_idle && widener_.is_known_idle(lane)) continue;
      if (!runs.empty()) {
        const auto [leader, offset] = place(runs.back().back());
        if (place(lane) == std::pair(leader, offset)) {
          overlaps = true;
          continue;
        }
        if (place(lane) == std::pair(leader, offset + bytes_)) {
          runs.back().push_back(lane);
          continue;
        }
      }
      runs.push_back({lane});
    }
    sort(runs, [](const Run& a, const Run& b) { return a.front() > b.front(); });
    return runs;
  }

  Value* part(Value* vector, const Run& run) {
    return builder_.pick(vector, run.size(), [&](unsigned i) { return static_cast<int>(run[i]); });
  }

  bool can_mask() const { return builder_.unit().mask_registers || (builder_.unit().gathers && bytes_ >= 4); }

  void store_whole(Value* value, Value* pointer) {
    builder_.branch(
        widener_.streams.is_on(builder_, store_, value->getType(), pointer), Even,
        [&] { stream(builder_, value, pointer); }, [&] { address_.store(value, pointer); });
  }

  /// AVX2's masked store is slow on AMD's CPUs. Where the active lanes of a run are one stretch that fills a register,
  /// as within the rim of a tile, plain stores that overlap will do.
  void store_stretch_or(const Run& run, Value* vector, Value* pointer, function_ref<void()> otherwise) {
    const unsigned count = builder_.unit().lanes(bytes_ * 8);
    if (builder_.unit().mask_registers || address_.is_private() || store_.isVolatile() || run.size() <= count ||
        isa<ConstantInt>(widener_.mask) || !equal(run, seq<unsigned>(run.front(), run.front() + run.size())) ||
        !builder_.options().enabled(Optimization::RunTimeTests)) {
      return otherwise();
    }
    Value* lanes =
        builder_.CreateAnd(builder_.CreateLShr(widener_.mask, run.front()), maskTrailingOnes<uint64_t>(run.size()));
    Value* length = builder_.count_lanes(lanes);
    Value* beyond =
        builder_.CreateAnd(builder_.CreateAdd(lanes, builder_.CreateAnd(lanes, builder_.CreateNeg(lanes))), lanes);
    const auto overlapping = [&] {
      const GangBuilder::Scratch scratch(builder_, vector);
      Value* first = builder_.first_lane(lanes);
      Value* last_start = builder_.CreateSub(length, builder_.getInt32(count));
      Type* element = value_->getType();
      for (unsigned start = 0; start < run.size(); start += count) {
        Value* within = start + count == run.size()
                            ? last_start
                            : builder_.CreateBinaryIntrinsic(Intrinsic::umin, last_start, builder_.getInt32(start));
        Value* lane = builder_.CreateZExt(builder_.CreateAdd(first, within), builder_.getInt64Ty());
        Value* piece = builder_.CreateAlignedLoad(FixedVectorType::get(element, count),
                                                  builder_.CreateGEP(element, scratch.memory(), lane), kUnaligned);
        address_.store(piece, builder_.CreateGEP(element, pointer, lane));
      }
    };
    builder_.branch(
        builder_.CreateAnd(builder_.CreateIsNull(beyond), builder_.CreateICmpUGE(length, builder_.getInt32(count))),
        Even, overlapping, otherwise);
  }

  /// Only the lanes of registers that are partly idle go through a loop.
  void store_apart(Value* vector) {
    const unsigned count = builder_.unit().lanes();
    Value* left = widener_.mask;
    for (unsigned first = 0; first < builder_.width(); first += count) {
      const uint64_t lanes = maskTrailingOnes<uint64_t>(count) << first;
      const auto straight = [&] {
        for (unsigned lane : seq(first, first + count))
          address_.store(builder_.CreateExtractElement(vector, lane), address_.lane_pointer(lane));
        return builder_.CreateXor(left, lanes);
      };
      left = builder_.choose(builder_.CreateICmpEQ(builder_.CreateAnd(widener_.mask, lanes), builder_.mask_of(lanes)),
                             Even, straight, [&] { return left; });
    }
    const SaveAndRestore rest(widener_.mask, left);
    builder_.branch(builder_.CreateIsNull(left), Even, [] {}, [&] { lane_by_lane(GangBuilder::Order::Ascending); });
  }

  void store_runs(const Layout& layout) {
    bool overlaps = false;
    std::vector<Run> runs = runs_of(layout, overlaps);
    Value* vector = widener_.values.vector(value_);
    const auto whole = [&] {
      for (const Run& run : runs) {
        store_whole(run.size() == 1 ? builder_.CreateExtractElement(vector, run.front()) : part(vector, run),
                    address_.lane_pointer(run.front()));
      }
    };
    const auto masked = [&] {
      for (const Run& run : runs) {
        Value* pointer = address_.lane_pointer(run.front());
        const auto with_flags = [&] {
          address_.store_masked(part(vector, run), pointer, part(builder_.to_flags(widener_.mask), run),
                                runs.size() == 1);
        };
        store_stretch_or(run, part(vector, run), pointer, with_flags);
      }
    };
    // Where no two lanes can meet, the order that is cheaper to loop in will do.
    const bool apart = !overlaps && layout.assumptions.empty() && layout.groups().size() == 1;
    const auto each = [&] { lane_by_lane(apart ? GangBuilder::Order::Ascending : GangBuilder::Order::Descending); };

    Value* holds = address_.layout_holds();
    Value* full = builder_.is_full(widener_.mask);
    const auto is_vector = [](const Run& run) { return run.size() >= 4 && has_single_bit(run.size()); };
    if (apart && runs.size() == builder_.width() && builder_.width() > builder_.unit().lanes() &&
        !isa<ConstantInt>(widener_.mask) && builder_.options().enabled(Optimization::RunTimeTests)) {
      return store_apart(vector);
    }
    if (overlaps || !all_of(runs, is_vector) || !(can_mask() || (address_.is_private() && runs.size() == 1))) {
      if (!isa<ConstantInt>(widener_.mask))
        return builder_.branch(builder_.CreateAnd(holds, full), Likely, whole, each);
      runs = runs_of(layout, overlaps, /*without_idle=*/true);
      return builder_.branch(holds, Likely, whole, each);
    }
    builder_.branch(holds, Likely, [&] { builder_.branch(full, Likely, whole, masked); }, each);
  }

  void lane_by_lane(GangBuilder::Order order = GangBuilder::Order::Descending) { lane_by_lane(address_, order); }

  void lane_by_lane(const auto& addresses, GangBuilder::Order order) {
    const GangBuilder::Scratch values(builder_, widener_.values.scalar_or_vector(value_));
    addresses.for_each([&](Value* lane, Value* pointer) { address_.store(values.get(lane), pointer); }, order);
  }

  void scatter() {
    address_.note("scatter");
    const auto sum = NarrowIndex::find(widener_, address_);
    if (!sum) return scatter(address_.indexed());
    builder_.branch(
        sum->fits(), Likely, [&] { scatter(sum->indexed()); },
        [&] { lane_by_lane(*sum, GangBuilder::Order::Descending); });
  }

  void scatter(const Address::Indexed& indexed) {
    const auto each = [&] {
      const GangBuilder::Scratch values(builder_, widener_.values.scalar_or_vector(value_));
      const auto store_lane = [&](Value* lane, Value* index) {
        address_.store(values.get(lane), address_.pointer(indexed, index));
      };
      builder_.for_each_index(widener_.mask, indexed.index, store_lane, GangBuilder::Order::Descending);
    };
    if (indexed.from_data || bytes_ % indexed.scale != 0 || !builder_.options().enabled(Optimization::RunTimeTests)) {
      return each();
    }
    Value* contiguous = address_.steps_by(indexed, bytes_ / indexed.scale);
    Value* full = builder_.is_full(widener_.mask);
    if (!can_mask() && !address_.is_private()) contiguous = builder_.CreateAnd(contiguous, full);
    const auto as_one = [&] {
      Value* vector = widener_.values.vector(value_);
      Value* start = address_.pointer(indexed, address_.first_index(indexed, bytes_ / indexed.scale));
      if (!can_mask() && !address_.is_private()) return address_.store(vector, start);
      builder_.branch(
          full, Likely, [&] { store_whole(vector, start); },
          [&] { address_.store_masked(vector, start, builder_.to_flags(widener_.mask), true); });
    };
    builder_.branch(contiguous, Even, as_one, each);
  }

  Widener& widener_;
  GangBuilder& builder_;
  StoreInst& store_;
  Address address_;
  Value* value_;
  int64_t bytes_;
};

}  // namespace

void widen_store(Widener& widener, StoreInst& store) { Storer(widener, store).emit(); }

}  // namespace lockstep::simd
