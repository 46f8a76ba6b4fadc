#include "compiler/simd/instrument/screen_events.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

#include "compiler/simd/instrument/event_builder.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Note;
using abi::ScreenKind;

Value* encode(IRBuilderBase& builder, abi::ScreenEvent event) {
  return builder.getInt64(std::bit_cast<uint64_t>(event));
}

/// It has no more to it than a screen allows for.
bool is_simple(abi::Semantics how) {
  const abi::Semantics known = {.strength = how.strength,
                                .aligned = how.aligned,
                                .element = how.element,
                                .last_element = how.last_element,
                                .read_only = how.read_only,
                                .of_surface = how.of_surface};
  return std::bit_cast<uint32_t>(how) == std::bit_cast<uint32_t>(known);
}

/// A write that the screen does not hear of could not be undone.
bool writes_unseen(Instruction& instruction) {
  const auto access = access_of(instruction);
  return access && !isa<LoadInst>(instruction) && access->space() != abi::Space::Local &&
         access->space() != abi::Space::Scratch;
}

class ScreenEvents {
 public:
  ScreenEvents(Instruction& operation, ir::Annotation annotation)
      : operation_(operation), line_(annotation.line), how_(annotation.semantics), builder_(operation, line_) {}

  void add() {
    if (const auto note = note_of(operation_)) return add_for_note(*note);
    if (!is_simple(how_) || isa<FenceInst>(operation_) || is(&operation_, Primitive::BarrierArrive) ||
        (service_of(operation_) && !reads_clock(operation_))) {
      doubt();
    } else if (const auto request = request_of(builder_, operation_)) {
      add_for_request(*request);
    } else if (operation_.isTerminator()) {
      require_defined(builder_, operand(0), line_);
    } else if (is(&operation_, Primitive::Barrier)) {
      if (!isa<Constant>(operand(0)) || !PatternMatch::match(operand(1), PatternMatch::m_Zero())) return doubt();
      builder_.SetInsertPoint(operation_.getParent(), std::next(operation_.getIterator()));
      tell({line_, ScreenKind::Barrier}, builder_.getInt64(0));
    } else if (is_warp_sync(operation_)) {
      tell({line_, is(&operation_, Primitive::SyncWarp) ? ScreenKind::SyncWarp : ScreenKind::WarpOperation},
           operand(0));
    }
  }

  void doubt() { doubt_if(builder_, builder_.getTrue(), ScreenKind::Unsupported, line_); }

 private:
  Value* operand(unsigned index) const { return operation_.getOperand(index); }

  void tell(abi::ScreenEvent event, Value* address) {
    ir::call(builder_, Primitive::Screen,
             {encode(builder_, event), builder_.CreateZExt(address, builder_.getInt64Ty())});
  }

  void require_aligned(Value* address, Value* alignment) {
    Value* excess = builder_.CreateAnd(address, builder_.CreateSub(alignment, builder_.getInt64(1)));
    doubt_if(builder_, builder_.CreateIsNotNull(excess), ScreenKind::BadAddress, line_);
  }

  void add_for_request(const Request& request) {
    ScreenKind kind = ScreenKind::Load;
    if (auto* store = dyn_cast<StoreInst>(&operation_)) {
      kind = ScreenKind::Store;
      builder_.put(builder_.stored_by(*store));
    } else if (is_atomic(operation_)) {
      // The pass `screen` sees whether the result is used.
      const bool commutes = isa<AtomicRMWInst>(operation_) && request.kind == abi::EventKind::Atomic;
      kind = commutes ? ScreenKind::Reduction : ScreenKind::Atomic;
      if (request.kind == abi::EventKind::CompareAndSwap) kind = ScreenKind::CompareAndSwap;
      if (how_.element == 0 && how_.last_element != 0)
        require_aligned(request.address, builder_.getInt64(request.bytes * (how_.last_element + 1)));
      require_defined(builder_, operand(request.kind == abi::EventKind::CompareAndSwap ? 2 : 1), line_);
    }
    tell({line_, kind, request.bytes, how_.strength, how_.read_only}, request.address);
  }

  void add_for_fetch(Value* texel, Value* handle) {
    if (PatternMatch::match(texel, PatternMatch::m_Zero())) return tell({line_, ScreenKind::Texture, 1}, handle);
    require_defined(builder_, texel, line_);
    builder_.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(texel), &operation_, /*Unreachable=*/false));
    tell({.site = line_, .kind = ScreenKind::Texel, .bytes = 1, .read_only = 1}, texel);
  }

  void add_for_note(Note note) {
    Value* result = operand(1);
    switch (note) {
      case Note::LocalArray:
      case Note::Declare:
      case Note::Expire:
      case Note::Undefined: return;
      case Note::Use: require_defined(builder_, result, line_); break;
      case Note::Stretch: break;
      case Note::Fetch: add_for_fetch(result, operand(2)); break;
      case Note::Locate: result = builder_.CreateAnd(result, abi::kAddressMask); break;
      case Note::Aligned:
        require_defined(builder_, result, line_);
        require_aligned(result, operand(2));
        break;
      default: doubt();
    }
    operation_.replaceAllUsesWith(result);
    operation_.eraseFromParent();
  }

  Instruction& operation_;
  const uint32_t line_;
  const abi::Semantics how_;
  EventBuilder builder_;
};

}  // namespace

void add_screen_events(Function& function) {
  for (Instruction* each : SmallVector<Instruction*>(make_pointer_range(instructions(function)))) {
    if (const auto annotation = ir::take_annotation(*each)) {
      ScreenEvents(*each, *annotation).add();
    } else if (writes_unseen(*each)) {
      ScreenEvents(*each, {}).doubt();
    }
  }
  replace_calls(function, Primitive::LocalBase,
                [](IRBuilder<>& builder, auto&) { return builder.getInt64(kNominalLocalBase); });
}

std::optional<abi::ScreenEvent> screen_event_of(const Instruction& instruction) {
  if (!is(&instruction, Primitive::Screen) && !is(&instruction, Primitive::Doubt)) return std::nullopt;
  return std::bit_cast<abi::ScreenEvent>(ir::constant_argument<uint64_t>(cast<CallInst>(instruction), 0));
}

void set_screen_event(Instruction& call, abi::ScreenEvent event) {
  IRBuilder<> builder(&call);
  call.setOperand(0, encode(builder, event));
}

SmallVector<Instruction*> words_of(Instruction& event) {
  SmallVector<Instruction*> words;
  const abi::ScreenEvent what = *screen_event_of(event);
  const size_t count = what.kind == ScreenKind::Store ? divideCeil(what.bytes, sizeof(uint32_t)) : 0;
  for (Instruction* each = &event; words.size() < count; each = each->getPrevNode()) {
    if (is(each, Primitive::PutWord)) words.push_back(each);
  }
  return words;
}

void doubt_if(IRBuilderBase& builder, Value* condition, ScreenKind kind, uint32_t line) {
  if (condition != builder.getFalse()) ir::call(builder, Primitive::Doubt, {encode(builder, {line, kind}), condition});
}

void require_defined(IRBuilderBase& builder, Value* integer, uint32_t line) {
  ir::call(builder, Primitive::Note,
           {builder.getInt32(static_cast<uint32_t>(Note::Use)), builder.CreateZExt(integer, builder.getInt64Ty()),
            builder.getInt64(line)});
}

}  // namespace lockstep::simd
