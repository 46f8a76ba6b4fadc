// Loads are not masked where an active lane shows that the memory around it can be read.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/simd/widen/address.h"
#include "compiler/simd/widen/butterfly.h"
#include "compiler/simd/widen/narrow_index.h"
#include "compiler/simd/widen/near_gather.h"
#include "compiler/simd/widen/widen_row.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using enum GangBuilder::Odds;

constexpr int64_t kWidestVectorBytes = 64;

class Loader {
 public:
  Loader(Widener& widener, Address& address, Type* element, int64_t displacement)
      : widener_(widener),
        builder_(widener.builder),
        address_(address),
        element_(element),
        bytes_(element->getPrimitiveSizeInBits() / 8),
        displacement_(displacement) {}

  Value* emit() {
    if (!address_.layout()) {
      const auto butterfly = widener_.exact_loads ? std::nullopt : Butterfly::find(widener_, address_, element_);
      if (!butterfly) return gather();
      return builder_.choose(
          butterfly->holds(), Likely, [&] { return butterfly->load(displacement_); }, [&] { return lane_by_lane(); });
    }
    const Layout& layout = *address_.layout();
    // A clamp spoils the layout of each gang at an edge.
    const bool often_fails =
        any_of(layout.assumptions, IsaPred<MinMaxIntrinsic>) && (address_.is_private() || may_gather_near(widener_));
    return builder_.choose(
        builder_.CreateAnd(address_.layout_holds(), is_readable(layout)), Likely, [&] { return assemble(layout); },
        [&] { return often_fails ? gather() : lane_by_lane(); });
  }

 private:
  Value* is_readable(const Layout& layout) {
    const auto groups = layout.groups();
    // Our own memory is padded whatever the program has registered.
    const bool exact = widener_.exact_loads && !address_.is_private();
    const auto is_wide = [&](const Layout::Group& group) {
      return layout.span(group) + bytes_ > abi::kReadablePadding;
    };
    Value* readable = builder_.getTrue();
    // Lanes that are known to be idle load nothing.
    if (!exact && isa<ConstantInt>(widener_.mask)) return readable;
    if (exact || groups.size() > 4 || any_of(groups, is_wide)) return builder_.is_full(widener_.mask);
    if (groups.size() == 1) return readable;
    for (const Layout::Group& group : groups) {
      readable = builder_.CreateAnd(builder_.CreateIsNotNull(builder_.CreateAnd(widener_.mask, group.lanes)), readable);
    }
    return readable;
  }

  Value* load_run(unsigned count, Value* pointer) {
    return address_.load(FixedVectorType::get(element_, count), pointer);
  }

  Value* assemble(const Layout& layout) {
    const unsigned width = builder_.width();
    if (all_of(seq(width),
               [&](unsigned lane) { return layout.leaders[lane] == 0 && layout.offsets[lane] == lane * bytes_; })) {
      return load_run(width, address_.lane_pointer(0, displacement_));
    }
    const unsigned count = std::min<unsigned>(width, builder_.unit().lanes(std::max<int64_t>(bytes_, 4) * 8));
    SmallVector<Value*> registers;
    for (unsigned first = 0; first < width; first += count) {
      const auto fill = [&] { return fill_register(layout, first, count); };
      // In a tree or a triangle the last lanes are idle.
      const bool may_skip = first != 0 && !isa<ConstantInt>(widener_.mask) && takes_a_load_each(layout, first, count) &&
                            builder_.options().enabled(Optimization::RunTimeTests);
      Value* is_needed =
          may_skip ? builder_.CreateIsNotNull(builder_.CreateLShr(widener_.mask, first)) : builder_.getTrue();
      registers.push_back(builder_.choose(
          is_needed, Even, fill, [&] { return Constant::getNullValue(FixedVectorType::get(element_, count)); }));
    }
    return registers.size() == 1 ? registers.front() : concatenateVectors(builder_, registers);
  }

  int64_t reach() const { return std::min<int64_t>(builder_.unit().bits / 8, kWidestVectorBytes); }

  bool takes_a_load_each(const Layout& layout, unsigned first, unsigned count) const {
    const SmallVector<unsigned> lanes = layout.by_value(first, count);
    const auto share_a_load = [&](unsigned a, unsigned b) {
      return layout.leaders[a] == layout.leaders[b] && layout.offsets[b] - layout.offsets[a] < reach();
    };
    return std::ranges::adjacent_find(lanes, share_a_load) == lanes.end();
  }

  /// Covers the lanes' addresses with as few vector loads as reach them, and shuffles those together.
  Value* fill_register(const Layout& layout, unsigned first, unsigned count) {
    SmallVector<unsigned> lanes = layout.by_value(first, count);
    erase_if(lanes, [&](unsigned lane) { return widener_.is_known_idle(lane); });
    if (lanes.empty()) return Constant::getNullValue(FixedVectorType::get(element_, count));
    Value* result = PoisonValue::get(FixedVectorType::get(element_, count));
    for (ArrayRef<unsigned> left = lanes; !left.empty();) {
      const unsigned start = left.front();
      const auto distance = [&](unsigned lane) { return layout.offsets[lane] - layout.offsets[start]; };
      const auto covered = left.take_while([&](unsigned lane) {
        return layout.leaders[lane] == layout.leaders[start] && distance(lane) < reach() &&
               distance(lane) % bytes_ == 0;
      });
      left = left.drop_front(covered.size());
      if (distance(covered.back()) == 0 && covered.size() == 1) {
        Value* single = address_.load(element_, address_.lane_pointer(start, displacement_));
        result = builder_.CreateInsertElement(result, single, start - first);
        continue;
      }
      const unsigned needed = distance(covered.back()) / bytes_ + 1;
      unsigned loaded = widener_.exact_loads ? needed : bit_ceil(needed);
      // Reading on past the group's end could leave the padding of an active lane at its start.
      if (layout.offsets[start] + loaded * bytes_ - *min_element(layout.offsets) > abi::kReadablePadding &&
          !isa<ConstantInt>(widener_.mask)) {
        loaded = needed;
      }
      Value* window = load_run(loaded, address_.lane_pointer(start, displacement_));
      const auto place = [&](unsigned i) {
        return is_contained(covered, first + i) ? static_cast<int>(distance(first + i) / bytes_) : -1;
      };
      if (isa<PoisonValue>(result)) {
        result = builder_.pick(window, count, place);
        continue;
      }
      SmallVector<int> sources;
      for (unsigned i = 0; i < count; ++i)
        sources.push_back(place(i) < 0 ? i : count + (loaded == count ? place(i) : i));
      result =
          builder_.CreateShuffleVector(result, loaded == count ? window : builder_.pick(window, count, place), sources);
    }
    return lanes.size() == count ? result : builder_.CreateFreeze(result);
  }

  Value* lane_by_lane() { return lane_by_lane(address_); }

  Value* lane_by_lane(const auto& addresses) {
    const GangBuilder::Scratch results(builder_, element_);
    addresses.for_each([&](Value* lane, Value* pointer) {
      results.set(lane, address_.load(element_, builder_.at(pointer, displacement_)));
    });
    return results.vector();
  }

  Value* gather() {
    address_.note("gather");
    const auto sum = NarrowIndex::find(widener_, address_);
    if (!sum) return gather(address_.indexed());
    return builder_.choose(
        sum->fits(), Likely, [&] { return gather(sum->indexed()); }, [&] { return lane_by_lane(*sum); });
  }

  Value* gather(Address::Indexed indexed) {
    indexed.base = builder_.at(indexed.base, displacement_);
    const auto far = [&] { return gather_each(indexed); };
    const bool may_be_near = can_gather_near(widener_, address_, indexed, element_);
    const auto each = [&] { return may_be_near ? gather_near(widener_, address_, indexed, element_, far) : far(); };
    // A clamp has spoilt the layout.
    if (address_.layout() && may_be_near) return each();
    // One register's gather costs too little for a test that seldom holds.
    const bool is_cheap = indexed.from_data && builder_.width() <= builder_.unit().lanes();
    if (is_cheap || widener_.exact_loads || !builder_.options().enabled(Optimization::RunTimeTests)) return each();

    const auto start = [&](int64_t step) { return address_.pointer(indexed, address_.first_index(indexed, step)); };
    const auto same_or_each = [&] {
      if (indexed.from_data || address_.space() == abi::Space::Local) return each();
      return builder_.choose(
          address_.steps_by(indexed, 0), Even, [&] { return builder_.splat(address_.load(element_, start(0))); }, each);
    };
    if (bytes_ % indexed.scale != 0) return same_or_each();
    const int64_t step = bytes_ / indexed.scale;
    Value* consecutive = indexed.from_data ? address_.seldom_steps_by(indexed, step) : address_.steps_by(indexed, step);
    return builder_.choose(consecutive, Even, [&] { return load_run(builder_.width(), start(step)); }, same_or_each);
  }

  Value* gather_each(const Address::Indexed& indexed) {
    const bool small = bytes_ < 4;
    if (!builder_.unit().gathers || (small && widener_.exact_loads)) return lane_by_lane();
    VectorType* type = builder_.vector_of(small ? builder_.getInt32Ty() : element_);
    Value* words =
        address_.tag(builder_.CreateMaskedGather(type, address_.pointer(indexed, indexed.index), kUnaligned,
                                                 builder_.to_flags(widener_.mask), Constant::getNullValue(type)));
    if (!small) return words;
    return builder_.CreateBitCast(builder_.CreateTrunc(words, builder_.vector_of(builder_.getIntNTy(bytes_ * 8))),
                                  builder_.vector_of(element_));
  }

  Widener& widener_;
  GangBuilder& builder_;
  Address& address_;
  Type* element_;
  int64_t bytes_;
  int64_t displacement_;
};

}  // namespace

Value* load_lanes(Widener& widener, Address& address, Type* element, int64_t displacement) {
  if (address.is_uniform()) return address.load(element, address.lane_pointer(0, displacement));
  return Loader(widener, address, element, displacement).emit();
}

void widen_load(Widener& widener, LoadInst& load) {
  Address address(widener, load);
  const auto walk = row_walk_of(load);
  widener.values.set(&load, walk ? load_along_rows(widener, address, load.getType(), *walk)
                                 : load_lanes(widener, address, load.getType(), 0));
}

}  // namespace lockstep::simd
