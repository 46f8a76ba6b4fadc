// Every few trips, a piece of each lane's row is loaded whole and transposed into a tile on the stack. Each trip then
// finds its vector there.
#include "compiler/simd/widen/widen_row.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using enum GangBuilder::Odds;

/// A gang walks more rows than the CPU's prefetcher follows.
constexpr int64_t kAheadBytes = 2 * kRowTileBytes;
/// Rows that take up no more than this together are short, so what comes next is the next gang's.
constexpr int64_t kShortRowsBytes = 16 * 1024;
/// For the tiles of rows that are walked again and again.
constexpr unsigned kKeptBytes = 32 * 1024;

/// Transposes a square, by exchanging ever larger blocks across the diagonal.
void transpose(GangBuilder& builder, MutableArrayRef<Value*> rows) {
  const unsigned size = rows.size();
  for (unsigned block = 1; block < size; block *= 2) {
    SmallVector<int> upper, lower;
    for (unsigned i = 0; i < size; ++i) {
      upper.push_back(i & block ? size + i - block : i);
      lower.push_back(upper.back() + block);
    }
    for (unsigned i = 0; i < size; ++i) {
      if (i & block) continue;
      Value *a = rows[i], *b = rows[i + block];
      rows[i] = builder.CreateShuffleVector(a, b, upper);
      rows[i + block] = builder.CreateShuffleVector(a, b, lower);
    }
  }
}

unsigned kept_tiles(const GangBuilder& builder) { return kKeptBytes / (kRowTileBytes * builder.width()); }

class Tile {
 public:
  Tile(Widener& widener, Address& address, Type* element, const RowWalk& walk)
      : widener_(widener),
        builder_(widener.builder),
        address_(address),
        element_(element),
        walk_(walk),
        bytes_(element->getPrimitiveSizeInBits() / 8),
        trips_(kRowTileBytes / bytes_),
        rows_(walk.rows),
        kept_(isa<Constant>(walk.repeats_from) ? 0 : kept_tiles(builder_)),
        tiles_(builder_.new_variable(ArrayType::get(element, (kept_ + 1) * trips_ * rows_))),
        filled_(kept_ ? widener.filled_tiles.at(walk.repeats_from) : builder_.new_variable(builder_.mask_type())) {
    tiles_->setAlignment(kVectorAlign);
  }

  Value* load() {
    Value* trip = widener_.values.scalar(walk_.trip);
    Value* column = builder_.CreateAnd(trip, trips_ - 1);
    // All that are not kept share the last place.
    Value* number = builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateLShr(trip, Log2_32(trips_)),
                                                   builder_.getInt32(kept_));
    tile_ = builder_.CreateMul(number, builder_.getInt32(trips_));
    Value* filled = builder_.CreateGEP(builder_.mask_type(), filled_, number);
    // In a register this would seem to be alive round all enclosing loops.
    const auto get = [&] { return builder_.CreateLoad(builder_.mask_type(), filled, /*isVolatile=*/true); };
    const auto fill_if_sparse = [&] {
      const Address::Indexed indexed = address_.indexed();
      when(builder_.CreateAnd(is_sparse(indexed), rows_repeat(indexed)), [&] {
        fill(indexed);
        builder_.CreateStore(widener_.mask, filled);
      });
    };
    const auto renew = [&] {
      builder_.CreateStore(builder_.mask_of(0), filled);
      when(suits_threads(), fill_if_sparse);
    };
    when(builder_.CreateIsNull(column), [&] {
      if (kept_ == 0) return renew();
      Value* lacking = builder_.CreateAnd(widener_.mask, builder_.CreateNot(get()));
      when(
          builder_.CreateOr(builder_.CreateIsNotNull(lacking), builder_.CreateICmpEQ(number, builder_.getInt32(kept_))),
          renew);
    });

    const auto from_tile = [&] {
      Value* vector = place(walk_.descends ? builder_.CreateXor(column, trips_ - 1) : column, builder_.getInt32(0));
      return repeat(builder_.CreateAlignedLoad(FixedVectorType::get(element_, rows_), vector, alignment(rows_)));
    };
    return builder_.choose(builder_.CreateIsNotNull(get()), Likely, from_tile,
                           [&] { return load_lanes(widener_, address_, element_, 0); });
  }

 private:
  Value* place(Value* column, Value* lane) {
    Value* vector = builder_.CreateAdd(tile_, column);
    Value* index = builder_.CreateAdd(builder_.CreateMul(vector, builder_.getInt32(rows_)), lane);
    return builder_.CreateGEP(element_, tiles_, builder_.CreateZExt(index, builder_.getInt64Ty()));
  }

  Align alignment(unsigned lanes) const { return commonAlignment(kVectorAlign, lanes * bytes_); }

  void when(Value* condition, function_ref<void()> then) {
    builder_.branch(condition, Even, then, [] {});
  }

  /// Lanes only leave a loop, so those that are active include all that will read the tile.
  Value* suits_threads() {
    const auto active = [&](Value* flag) { return builder_.CreateAnd(widener_.values.mask(flag), widener_.mask); };
    return builder_.CreateAnd(builder_.CreateICmpEQ(active(walk_.is_safe), widener_.mask),
                              builder_.CreateIsNotNull(active(walk_.is_long)));
  }

  /// Lanes that turn out to be at one place, or side by side, have a cheaper way.
  Value* is_sparse(const Address::Indexed& indexed) {
    if (address_.layout() || indexed.from_data) return builder_.getTrue();
    Value* is_dense = address_.steps_by(indexed, 0);
    if (bytes_ % indexed.scale == 0)
      is_dense = builder_.CreateOr(is_dense, address_.steps_by(indexed, bytes_ / indexed.scale));
    return builder_.CreateNot(is_dense);
  }

  Value* repeat(Value* vector) {
    return builder_.pick(vector, builder_.width(), [&](unsigned lane) { return static_cast<int>(lane % rows_); });
  }

  Value* rows_repeat(const Address::Indexed& indexed) {
    if (rows_ == builder_.width()) return builder_.getTrue();
    Value* same = builder_.to_mask(builder_.CreateICmpEQ(indexed.index, repeat(indexed.index)));
    return builder_.is_full(builder_.CreateAnd(same, widener_.mask));
  }

  void fill(const Address::Indexed& indexed) {
    Value* readable = builder_.CreateExtractElement(indexed.index, builder_.first_lane(widener_.mask));
    const GangBuilder::Scratch indices(builder_,
                                       builder_.blend(widener_.mask, indexed.index, builder_.splat(readable)));
    const unsigned side = std::min({rows_, builder_.unit().lanes(bytes_ * 8), trips_});
    uint64_t firsts = 0;
    for (unsigned lane = 0; lane < rows_; lane += side) firsts |= uint64_t{1} << lane;

    const auto start_of = [&](unsigned lane) {
      return address_.pointer(indexed, indices.get(builder_.getInt32(lane)));
    };
    Value* span = builder_.CreatePtrDiff(builder_.getInt8Ty(), start_of(rows_ - 1), start_of(0));
    Value* is_short = builder_.CreateICmpULT(builder_.CreateSub(span, builder_.getInt64(kAheadBytes)),
                                             builder_.getInt64(kShortRowsBytes));
    Value* ahead =
        builder_.CreateSelect(is_short, span, builder_.getInt64(walk_.descends ? -kAheadBytes : kAheadBytes));

    builder_.for_each_lane(builder_.mask_of(firsts), [&](Value* first) {
      SmallVector<Value*> starts;
      for (unsigned i = 0; i < side; ++i) {
        Value* pointer = address_.pointer(indexed, indices.get(builder_.CreateAdd(first, builder_.getInt32(i))));
        starts.push_back(builder_.at(pointer, walk_.descends ? int64_t{bytes_} - kRowTileBytes : 0));
      }
      for (unsigned column = 0; column < trips_; column += side) fill_square(starts, column, first);
      for (Value* start : starts) prefetch(builder_.CreatePtrAdd(start, ahead));
    });
  }

  void fill_square(ArrayRef<Value*> starts, unsigned column, Value* first) {
    const unsigned side = starts.size();
    SmallVector<Value*> rows;
    for (Value* start : starts)
      rows.push_back(address_.load(FixedVectorType::get(element_, side), builder_.at(start, column * bytes_)));
    transpose(builder_, rows);
    for (Value* row : rows)
      builder_.CreateAlignedStore(row, place(builder_.getInt32(column++), first), alignment(side));
  }

  void prefetch(Value* pointer) {
    if (!builder_.options().enabled(Optimization::Prefetch)) return;
    constexpr unsigned kRead = 0, kIntoSecondLevel = 2, kData = 1;
    address_.tag(builder_.CreateIntrinsic(
        Intrinsic::prefetch, {builder_.getPtrTy()},
        {pointer, builder_.getInt32(kRead), builder_.getInt32(kIntoSecondLevel), builder_.getInt32(kData)}));
  }

  Widener& widener_;
  GangBuilder& builder_;
  Address& address_;
  Type* element_;
  const RowWalk& walk_;
  unsigned bytes_;
  unsigned trips_;
  /// The lanes after these have the same rows again.
  unsigned rows_;
  unsigned kept_;
  /// Each has a vector for each trip.
  AllocaInst* tiles_;
  /// For each tile, the lanes whose rows it holds.
  AllocaInst* filled_;
  /// The first vector of this trip's tile.
  Value* tile_ = nullptr;
};

}  // namespace

void widen_row_mark(Widener& widener, Instruction& mark) {
  Value* start = start_of_repeats(mark);
  if (!start) return;
  GangBuilder& builder = widener.builder;
  Type* masks = FixedVectorType::get(builder.mask_type(), kept_tiles(builder) + 1);
  builder.CreateStore(Constant::getNullValue(masks), widener.filled_tiles[start] = builder.new_variable(masks));
}

Value* load_along_rows(Widener& widener, Address& address, Type* element, const RowWalk& walk) {
  if (!widener.values.shape(walk.trip).is_uniform()) return load_lanes(widener, address, element, 0);
  return Tile(widener, address, element, walk).load();
}

}  // namespace lockstep::simd
