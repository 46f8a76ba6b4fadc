// The oracle for the other schedules: nothing is widened, and whatever crosses threads is a call to the host.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "abi/events.h"
#include "abi/matrix.h"
#include "base/error.h"
#include "compiler/simd/analysis/block_order.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/guard/guard.h"
#include "compiler/simd/schedule/schedules.h"
#include "compiler/simd/widen/atomics.h"
#include "compiler/simd/widen/translation.h"
#include "compiler/simd/widen/weak_order.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::BlockContext;
using abi::Event;
using abi::Thread;

/// Does nothing. It is where gdb waits for a thread with a finding: see cli/findings_in_gdb.py.
constexpr const char* kGoesOnSymbol = "lockstep_thread_goes_on";

/// Calls that would need positions beyond this share theirs with what follows.
constexpr uint32_t kMaxPositions = 1 << 24;

/// How many positions a call of each function takes. One that is missing calls, or is, the function being lowered.
using Extents = DenseMap<const Function*, uint32_t>;

/// A loop, natural or not: the blocks from `head` to the one at `last` in a BlockOrder.
struct Cycle {
  BasicBlock* head;
  unsigned last;
  /// The places to stop that came before it.
  unsigned stops = 0;
};

/// Numbers the places where a thread stops as if every call were inlined, so that the lowest is the furthest behind.
class ThreadLowering {
 public:
  ThreadLowering(Function& function, const VectorUnit& unit, const Extents& extents, uint32_t& position)
      : function_(function), unit_(unit), builder_(function.getContext()), extents_(extents), position_(position) {}

  void run() {
    const BlockOrder order(function_);
    // Lowering splits blocks, so these are found first.
    std::vector<std::optional<unsigned>> last_latches(order.blocks().size());
    for (auto [index, block] : enumerate(order.blocks())) {
      for (BasicBlock* next : successors(block)) {
        if (order.position(next) <= index) last_latches[order.position(next)] = index;
      }
    }
    SmallVector<Cycle> open;
    for (auto [index, block] : enumerate(order.blocks())) {
      if (last_latches[index]) open.push_back({block, *last_latches[index], stops_});
      for (Instruction* instruction : SmallVector<Instruction*>(make_pointer_range(*block))) {
        builder_.SetInsertPoint(instruction);
        lower(*instruction);
      }
      while (!open.empty() && open.back().last <= index) close(open.pop_back_val());
    }
  }

 private:
  /// Each trip starts at a position after all of the loop's own, so no lane starts it while another is in the last.
  void close(const Cycle& cycle) {
    if (cycle.stops == stops_) return;
    builder_.SetInsertPoint(cycle.head->getFirstInsertionPt());
    stop(abi::Stop::MayPoll);
  }

  void lower_call(CallInst& call) {
    // Asking for the thread checks its stack.
    thread();
    const auto extent = extents_.find(call.getCalledFunction());
    stops_ += extent == extents_.end() || extent->second != 0;
    if (extent == extents_.end() || extent->second == 0) return;
    Value* first = builder_.CreatePtrAdd(thread(), builder_.getInt64(offsetof(Thread, first_position)));
    Value* own = builder_.CreateLoad(builder_.getInt32Ty(), first);
    builder_.CreateStore(builder_.CreateAdd(own, builder_.getInt32(position_)), first);
    builder_.SetInsertPoint(call.getParent(), std::next(call.getIterator()));
    builder_.SetCurrentDebugLocation(call.getDebugLoc());
    builder_.CreateStore(own, first);
    position_ += position_ + extent->second <= kMaxPositions ? extent->second : 1;
  }

  Value* call_host(const char* symbol, Type* result, ArrayRef<Value*> arguments) {
    SmallVector<Type*> types;
    for (Value* argument : arguments) types.push_back(argument->getType());
    return builder_.CreateCall(
        function_.getParent()->getOrInsertFunction(symbol, FunctionType::get(result, types, false)), arguments);
  }

  Value* thread() {
    if (thread_) return thread_;
    const IRBuilderBase::InsertPointGuard guard(builder_);
    builder_.SetInsertPoint(function_.getEntryBlock().begin());
    return thread_ = call_host(abi::kThreadSymbol, builder_.getPtrTy(), {});
  }

  Value* field(Type* type, Value* object, size_t offset) {
    return builder_.CreateLoad(type, builder_.CreatePtrAdd(object, builder_.getInt64(offset)));
  }

  Value* of_thread(Type* type, size_t offset) { return field(type, thread(), offset); }
  Value* of_block(Type* type, size_t offset) {
    return field(type, of_thread(builder_.getPtrTy(), offsetof(Thread, block)), offset);
  }

  Value* stop(const Exchange& exchange) {
    ++stops_;
    return call_host(abi::kStopSymbol, builder_.getInt32Ty(),
                     {builder_.getInt32(static_cast<uint32_t>(exchange.stop)), builder_.getInt32(++position_),
                      exchange.key, exchange.value, exchange.detail});
  }

  Value* stop(abi::Stop reason) {
    return stop({reason, builder_.getInt32(0), builder_.getInt64(0), builder_.getInt32(0)});
  }

  /// Lets the lanes that are behind catch up, and returns those that did.
  Value* converge() { return stop(abi::Stop::Jump); }

  Value* host_pointer(Instruction& instruction, const Access& access) {
    Value* address = builder_.CreatePtrToInt(access.pointer->get(), builder_.getInt64Ty());
    const auto from = [&](Value* base) {
      return builder_.CreatePtrAdd(base, builder_.CreateTrunc(address, builder_.getInt32Ty()));
    };
    if (access.space() == abi::Space::Scratch)
      return from(of_block(builder_.getPtrTy(), offsetof(BlockContext, shared)));
    if (access.space() == abi::Space::Param) return from(of_thread(builder_.getPtrTy(), offsetof(Thread, arguments)));
    // A checker has judged what is left of the program's accesses.
    if (goes_on_ && !abi::uses_offsets(access.space())) return builder_.CreateIntToPtr(address, builder_.getPtrTy());
    // A debugger would take a call for the end of the prologue, which has line 0 and only sets up variables.
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() == 0) {
      if (access.space() == abi::Space::Local) return from(of_thread(builder_.getPtrTy(), offsetof(Thread, local)));
      if (!abi::uses_offsets(access.space()))
        return builder_.CreateIntToPtr(translate(builder_, address, abi::Translation::Ask), builder_.getPtrTy());
    }
    const abi::Violation violation = violation_by(instruction, abi::Violation::Kind::Misaligned);
    return call_host(abi::kLocateSymbol, builder_.getPtrTy(),
                     {thread(), address, builder_.getInt32(std::bit_cast<uint32_t>(violation))});
  }

  static void replace(Instruction& instruction, Value* value) {
    if (!instruction.use_empty()) instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
  }

  void lower(Instruction& instruction) {
    if (const auto access = access_of(instruction)) return lower_access(instruction, *access);
    if (const auto exchange = exchange_of(builder_, instruction)) {
      Value* result = stop(*exchange);
      tell_debugger();
      return replace(instruction, result);
    }
    if (const auto primitive = ir::primitive_of(&instruction)) {
      return replace(instruction, lower_primitive(cast<CallInst>(instruction), *primitive));
    }
    if (isa<FenceInst>(instruction)) converge();
    if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) lower_call(cast<CallInst>(instruction));
  }

  void lower_access(Instruction& instruction, const Access& access) {
    if (instruction.isVolatile() || is_atomic(instruction)) converge();
    Value* pointer = host_pointer(instruction, access);
    if (!is_atomic(instruction)) {
      const bool is_ordered = unit_.is_weakly_ordered && needs_order(instruction, access.space());
      setLoadStoreAlignment(&instruction, Align(1));
      access.pointer->set(pointer);
      if (is_ordered) order(instruction, access.type, pointer);
      return;
    }
    BasicBlock* before = instruction.getParent();
    BasicBlock* after = before->splitBasicBlock(&instruction);
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    Value* old = emit_atomic(builder_, instruction, pointer, atomic_operands(instruction));
    builder_.CreateBr(after);
    replace(instruction, old);
  }

  void order(Instruction& access, Type* type, Value* pointer) {
    fence_before(builder_, access);
    builder_.SetInsertPoint(access.getNextNode());
    builder_.SetCurrentDebugLocation(access.getDebugLoc());
    const bool is_whole = is_16_bytes(type);
    if (is_whole && isa<LoadInst>(access)) access.replaceAllUsesWith(load_whole(builder_, type, pointer));
    if (is_whole && isa<StoreInst>(access)) store_whole(builder_, access.getOperand(0), pointer);
    fence_after(builder_, access);
    if (is_whole) access.eraseFromParent();
  }

  void tell_debugger() {
    if (goes_on_) builder_.CreateCall(goes_on_);
  }

  Value* event_field(size_t offset) {
    return builder_.CreatePtrAdd(of_block(builder_.getPtrTy(), offsetof(BlockContext, event)),
                                 builder_.getInt64(offset));
  }

  Value* lane() { return of_thread(builder_.getInt32Ty(), offsetof(Thread, lane)); }

  Value* own_word(size_t row) {
    return builder_.CreateGEP(builder_.getInt32Ty(), event_field(offsetof(Event, rows) + row * sizeof(Event::Row)),
                              lane());
  }

  /// An event has one lane. It is filled in only once no other thread can run before the observer does.
  Value* observe(CallInst& call) {
    const abi::EventType type = *event_of(call);
    if (type.strength != abi::Strength::Weak) converge();
    Value* origin = call.getArgOperand(3);
    Value* lanes = builder_.CreateShl(builder_.getInt32(1), lane());
    Value* address = builder_.CreateGEP(builder_.getInt64Ty(), event_field(offsetof(Event, address)), lane());
    for (const auto& [row, word] : std::exchange(words_, {})) builder_.CreateStore(word, own_word(row));
    builder_.CreateStore(call.getArgOperand(0), event_field(offsetof(Event, site)));
    builder_.CreateStore(call.getArgOperand(1), event_field(offsetof(Event, type)));
    builder_.CreateStore(of_thread(builder_.getInt32Ty(), offsetof(Thread, warp)), event_field(offsetof(Event, warp)));
    builder_.CreateStore(lanes, event_field(offsetof(Event, lanes)));
    builder_.CreateStore(builder_.CreateSelect(builder_.CreateIsNull(origin), builder_.getInt32(0), lanes),
                         event_field(offsetof(Event, suspects)));
    builder_.CreateStore(origin, own_word(Event::kSuspectOrigin));
    builder_.CreateStore(call.getArgOperand(2), address);
    call_host(abi::kObserveSymbol, builder_.getVoidTy(),
              of_block(builder_.getPtrTy(), offsetof(BlockContext, observer)));
    tell_debugger();
    return builder_.CreateLoad(builder_.getInt64Ty(), address);
  }

  Value* tile() { return call_host(abi::kTileSymbol, builder_.getPtrTy(), {}); }

  Value* own_fragment(CallInst& call) {
    Value* index =
        builder_.CreateAdd(builder_.CreateMul(call.getArgOperand(0), builder_.getInt32(abi::kWarpSize)), lane());
    return builder_.CreateGEP(builder_.getInt32Ty(), tile(), index);
  }

  /// Returns the lanes that have come. Nothing else runs on the core while a warp's lanes only wait for each other.
  Value* gather_lanes() {
    return stop({abi::Stop::Ballot, builder_.getInt32(UINT32_MAX), builder_.getInt64(1), builder_.getInt32(0)});
  }

  /// The first lane does it for all.
  void multiply_tiles(CallInst& call) {
    Value* first = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, gather_lanes(), builder_.getFalse());
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(builder_.CreateICmpEQ(first, lane()), &call, false));
    call_host(abi::kMultiplySymbol, builder_.getVoidTy(), {tile(), call.getArgOperand(0)});
    builder_.SetInsertPoint(&call);
    gather_lanes();
  }

  Value* get_fragment(CallInst& call) {
    Value* word = builder_.CreateLoad(call.getType(), own_fragment(call));
    // The tile is free again once all have taken their last word.
    if (!is(call.getNextNode(), Primitive::GetFragment)) gather_lanes();
    return word;
  }

  Value* lower_primitive(CallInst& call, Primitive primitive) {
    Type* type = call.getType();
    const auto axis = [&] { return ir::constant_argument<size_t>(call, 0) * sizeof(uint32_t); };
    switch (primitive) {
      case Primitive::ThreadIndex: return of_thread(type, offsetof(Thread, index) + axis());
      case Primitive::BlockIndex: return of_block(type, offsetof(BlockContext, block_index) + axis());
      case Primitive::BlockSize: return of_block(type, offsetof(BlockContext, block_size) + axis());
      case Primitive::GridSize: return of_block(type, offsetof(BlockContext, grid_size) + axis());
      case Primitive::LaneId: return of_thread(type, offsetof(Thread, lane));
      case Primitive::WarpId: return of_thread(type, offsetof(Thread, warp));
      case Primitive::DynamicSharedBytes: return of_block(type, offsetof(BlockContext, dynamic_shared_bytes));
      case Primitive::DataBase: return of_block(type, offsetof(BlockContext, data));
      case Primitive::SharedBase: return of_block(type, offsetof(BlockContext, shared));
      case Primitive::LocalBase: return of_thread(type, offsetof(Thread, local));
      case Primitive::ParamBase: return of_thread(type, offsetof(Thread, arguments));
      case Primitive::Observe: return observe(call);
      case Primitive::PutWord:
        words_.emplace_back(ir::constant_argument<size_t>(call, 0), call.getArgOperand(1));
        return nullptr;
      case Primitive::GetWord: return builder_.CreateLoad(type, own_word(ir::constant_argument<size_t>(call, 0)));
      case Primitive::PutFragment: return builder_.CreateStore(call.getArgOperand(1), own_fragment(call));
      case Primitive::MultiplyTiles: return multiply_tiles(call), nullptr;
      case Primitive::GetFragment: return get_fragment(call);
      case Primitive::ActiveMask:
      case Primitive::Sleep: return converge();
      case Primitive::Exit: return stop(abi::Stop::Exit);
      case Primitive::CallService:
        converge();
        return call_host(abi::kServiceSymbol, type, SmallVector<Value*>(call.args()));
      default: fail(Blame::Bug, "`{}` is not lift's to call", call.getCalledFunction()->getName().str());
    }
  }

  Function& function_;
  const VectorUnit& unit_;
  /// Null unless the kernel is checked.
  Function* const goes_on_ = function_.getParent()->getFunction(kGoesOnSymbol);
  IRBuilder<> builder_;
  const Extents& extents_;
  uint32_t& position_;
  /// The stops so far, with the calls that may stop.
  unsigned stops_ = 0;
  Value* thread_ = nullptr;
  /// The rows and words for the coming event.
  SmallVector<std::pair<size_t, Value*>> words_;
};

/// The module's functions, with those that call one another together.
std::vector<SmallVector<Function*>> callees_first(Module& module) {
  std::vector<SmallVector<Function*>> components;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    components.emplace_back();
    for (const CallGraphNode* node : *component) {
      Function* function = node->getFunction();
      if (function && !function->isDeclaration()) components.back().push_back(function);
    }
  }
  return components;
}

void define_goes_on(Module& module) {
  LLVMContext& context = module.getContext();
  Function* goes_on = Function::Create(FunctionType::get(Type::getVoidTy(context), false), Function::ExternalLinkage,
                                       kGoesOnSymbol, module);
  ReturnInst::Create(context, BasicBlock::Create(context, "", goes_on));
}

}  // namespace

void schedule_singly(Function& kernel, const VectorUnit& unit) {
  Module& module = *kernel.getParent();
  const auto components = callees_first(module);
  if (any_of(module, [](Function& each) { return !calls_of(each, Primitive::Observe).empty(); }))
    define_goes_on(module);
  Extents extents;
  for (const SmallVector<Function*>& component : components) {
    uint32_t position = 0;
    for (Function* function : component) {
      removeUnreachableBlocks(*function);
      ThreadLowering(*function, unit, extents, position).run();
    }
    for (Function* function : component) extents[function] = position;
  }
  // It takes no arguments and gives no result, which its caller cannot tell.
  kernel.setName(abi::kEntrySymbol);
  kernel.setLinkage(Function::ExternalLinkage);
}

}  // namespace lockstep::simd
