// Tells a screen of an event, unless it is an access within its window or a doubt that does not hold.
#include <llvm/IR/Module.h>

#include "compiler/simd/instrument/screen_events.h"
#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::BlockContext;
using abi::ScreenKind;

/// With more groups, comparing vectors costs less.
constexpr size_t kMaxScalarGroups = 4;

class ScreenWidener {
 public:
  ScreenWidener(Widener& widener, CallInst& call)
      : widener_(widener),
        builder_(widener.builder),
        values_(widener.values),
        call_(call),
        what_(*screen_event_of(call)),
        operand_(call.getArgOperand(1)) {}

  void emit() {
    if (is(&call_, Primitive::Doubt)) {
      unless(in_no_lane(values_.mask(operand_)), [&] { tell(builder_.getInt32(0)); });
    } else if (what_.kind == ScreenKind::Barrier) {
      tell(builder_.getInt32(0));
    } else if (what_.bytes != 0 && what_.kind != ScreenKind::Store && what_.number < abi::kWindows) {
      unless(is_in_window(), [&] { tell_addresses(); });
    } else {
      tell_addresses();
    }
  }

 private:
  void unless(Value* condition, function_ref<void()> then) {
    builder_.branch(condition, GangBuilder::Odds::Likely, [] {}, then);
  }

  Value* in_no_lane(Value* lanes) { return builder_.CreateIsNull(builder_.CreateAnd(lanes, widener_.mask)); }
  Value* pointer_in_context(size_t offset) { return builder_.load_context(builder_.getPtrTy(), offset); }
  Value* addresses() { return widener_.layouts.of(operand_) ? values_.recompute(operand_) : values_.vector(operand_); }

  Value* window_field(size_t offset) {
    Value* place =
        builder_.at(pointer_in_context(offsetof(BlockContext, windows)), what_.number * sizeof(abi::Range) + offset);
    return builder_.in_state(builder_.CreateLoad(builder_.getInt64Ty(), place));
  }

  Value* is_in_window() {
    Value* start = window_field(offsetof(abi::Range, start));
    Value* size = window_field(offsetof(abi::Range, size));
    const int64_t bytes = what_.bytes;
    const std::optional<Layout> layout = widener_.layouts.of(operand_);
    if (!layout || layout->groups().size() > kMaxScalarGroups ||
        any_of(layout->offsets, [&](int64_t offset) { return offset % bytes != 0; })) {
      Value* vector = addresses();
      Value* outside = builder_.CreateICmpUGE(builder_.CreateSub(vector, builder_.splat(start)), builder_.splat(size));
      Value* misaligned = builder_.CreateIsNotNull(builder_.CreateAnd(vector, bytes - 1));
      return in_no_lane(builder_.to_mask(builder_.CreateOr(outside, misaligned)));
    }
    Value* all = widener_.layouts.holds(*layout, builder_, values_);
    for (const Layout::Group& group : layout->groups()) {
      Value* lowest = values_.lane(operand_, builder_.getInt32(group.lowest));
      Value* low = builder_.CreateSub(lowest, start);
      Value* high = builder_.CreateAdd(low, builder_.getInt64(layout->span(group)));
      all = builder_.CreateAnd({builder_.CreateIsNull(builder_.CreateAnd(lowest, bytes - 1)),
                                builder_.CreateICmpULT(low, size), builder_.CreateICmpULT(high, size), all});
    }
    return all;
  }

  Value* bends_of(Value* vector) {
    if (const Shape shape = values_.shape(operand_); !shape.is_varying()) {
      const auto step = [&](unsigned lane) {
        return static_cast<uint64_t>(shape.offset(lane)) - shape.offset(lane - 1);
      };
      uint32_t bends = 0;
      for (unsigned lane = 2; lane < abi::kWarpSize; ++lane) bends |= uint32_t{step(lane) != step(lane - 1)} << lane;
      return builder_.getInt32(bends);
    }
    const auto before = [&](Value* each) {
      return builder_.pick(each, abi::kWarpSize, [](unsigned lane) { return std::max<int>(lane - 1, 0); });
    };
    Value* steps = builder_.CreateSub(vector, before(vector));
    return builder_.to_mask(builder_.CreateICmpNE(steps, before(steps)));
  }

  void tell_addresses() {
    Value* vector = addresses();
    Value* place = builder_.at(pointer_in_context(offsetof(BlockContext, event)), offsetof(abi::Event, address));
    builder_.in_state(builder_.CreateAlignedStore(vector, place, kVectorAlign));
    tell(bends_of(vector));
  }

  void tell(Value* bends) {
    Type* word = builder_.getInt32Ty();
    const FunctionCallee screen = call_.getModule()->getOrInsertFunction(
        abi::kScreenSymbol, builder_.getVoidTy(), builder_.getPtrTy(), builder_.getInt64Ty(), word, word, word);
    builder_.CreateCall(screen, {pointer_in_context(offsetof(BlockContext, observer)), call_.getArgOperand(0),
                                 widener_.column, widener_.mask, bends});
  }

  Widener& widener_;
  GangBuilder& builder_;
  LaneValues& values_;
  CallInst& call_;
  const abi::ScreenEvent what_;
  Value* operand_;
};

}  // namespace

void widen_screen(Widener& widener, CallInst& call) { ScreenWidener(widener, call).emit(); }

}  // namespace lockstep::simd
