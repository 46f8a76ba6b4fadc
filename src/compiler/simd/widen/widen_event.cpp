// Fills in an abi::Event, calls the observer, and reads what it answers.
#include <llvm/IR/Module.h>

#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Event;

class EventFields {
 public:
  explicit EventFields(GangBuilder& builder)
      : builder_(builder), event_(builder.load_context(builder.getPtrTy(), offsetof(abi::BlockContext, event))) {}

  static size_t row(size_t index) { return offsetof(Event, rows) + index * sizeof(Event::Row); }

  void write(size_t offset, Value* value) const {
    builder_.in_state(builder_.CreateAlignedStore(value, builder_.at(event_, offset), kUnaligned));
  }

  Value* read_lanes(size_t offset, Type* element) const {
    return builder_.in_state(
        builder_.CreateAlignedLoad(builder_.vector_of(element), builder_.at(event_, offset), kUnaligned));
  }

 private:
  GangBuilder& builder_;
  Value* event_;
};

void observe(Widener& widener, CallInst& call, const EventFields& fields) {
  GangBuilder& builder = widener.builder;
  Value* suspects = builder.getInt32(0);
  Value* origins = nullptr;
  if (!isa<Constant>(call.getArgOperand(3))) {
    origins = widener.values.vector(call.getArgOperand(3));
    suspects = builder.CreateAnd(builder.to_mask(builder.CreateIsNotNull(origins)), widener.mask);
  }
  const abi::EventType type = *event_of(call);
  const auto report = [&] {
    fields.write(offsetof(Event, site), call.getArgOperand(0));
    fields.write(offsetof(Event, type), call.getArgOperand(1));
    fields.write(offsetof(Event, warp), widener.column);
    fields.write(offsetof(Event, lanes), widener.mask);
    fields.write(offsetof(Event, suspects), suspects);
    if (origins) fields.write(EventFields::row(Event::kSuspectOrigin), origins);
    if (!type.only_suspects && type.kind != abi::EventKind::Stretch) {
      fields.write(offsetof(Event, address), widener.values.vector(call.getArgOperand(2)));
    }
    builder.CreateCall(
        call.getModule()->getOrInsertFunction(abi::kObserveSymbol, builder.getVoidTy(), builder.getPtrTy()),
        builder.load_context(builder.getPtrTy(), offsetof(abi::BlockContext, observer)));
  };
  if (type.only_suspects) {
    builder.branch(builder.CreateIsNull(suspects), GangBuilder::Odds::Likely, [] {}, report);
  } else {
    report();
  }
  widener.values.set(&call, fields.read_lanes(offsetof(Event, address), call.getType()));
}

}  // namespace

void widen_event(Widener& widener, CallInst& call) {
  if (const auto type = event_of(call); type && type->tallied) return widen_tallied_event(widener, call);
  const EventFields fields(widener.builder);
  if (is(&call, Primitive::Observe)) return observe(widener, call, fields);
  const size_t row = EventFields::row(ir::constant_argument<size_t>(call, 0));
  if (is(&call, Primitive::PutWord)) return fields.write(row, widener.values.vector(call.getArgOperand(1)));
  widener.values.set(&call, fields.read_lanes(row, call.getType()));
}

}  // namespace lockstep::simd
