#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/marks.h"
#include "abi/memory.h"
#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

Constant* empty_range(IRBuilder<>& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Type* type = ArrayType::get(builder.getPtrTy(), 2);
  return module.getOrInsertGlobal("lockstep.empty_range", type, [&] {
    return new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage, Constant::getNullValue(type),
                              "lockstep.empty_range");
  });
}

Value* is_in_registered_range(IRBuilder<>& builder, Value* pointer) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Type* type = ArrayType::get(builder.getPtrTy(), 2);
  auto* range = cast<GlobalVariable>(module.getOrInsertGlobal(abi::kRegisteredRangeSymbol, type));
  range->setLinkage(GlobalValue::ExternalWeakLinkage);
  Value* bounds = builder.CreateSelect(builder.CreateIsNull(range), empty_range(builder), range);
  const auto bound = [&](unsigned index) {
    return builder.CreateLoad(builder.getPtrTy(), builder.CreateConstGEP2_32(type, bounds, 0, index));
  };
  Value* after_start = builder.CreateICmpUGE(pointer, bound(0));
  return builder.CreateAnd(after_start, builder.CreateICmpULT(pointer, bound(1)));
}

/// Whether a read of pageable memory may be of what a copy left unwritten. One of no known size always may.
Value* may_read_gap(IRBuilder<>& builder, Value* pointer, Value* is_reachable, std::optional<uint64_t> size) {
  if (size.value_or(0) == 0) return builder.getTrue();
  const auto is_unwritten = [&](uint64_t offset) {
    Value* byte = builder.CreateSelect(is_reachable, empty_range(builder),
                                       builder.CreatePtrAdd(pointer, builder.getInt64(offset)));
    return builder.CreateICmpEQ(builder.CreateLoad(builder.getInt8Ty(), byte), builder.getInt8(abi::kUnwrittenByte));
  };
  Value* first = is_unwritten(0);
  return *size == 1 ? first : builder.CreateOr(first, is_unwritten(*size - 1));
}

/// Builds an access's size, and its abi::HostAccess bits.
using Describe = function_ref<std::pair<Value*, Value*>(IRBuilder<>&)>;

struct Watched {
  /// Whose line it is.
  const Instruction& access;
  Instruction& before;
  Value* pointer;
  /// It is a plain read, and this many bytes are sure to be there.
  bool is_read = false;
  std::optional<uint64_t> known_size = std::nullopt;
};

void watch(const Watched& watched, const Describe& describe) {
  Value* pointer = watched.pointer;
  const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer));
  const bool is_managed = variable && variable->getName().contains(abi::kManagedTag);
  IRBuilder<> builder(&watched.before);
  if (pointer->getType() != builder.getPtrTy() || (variable && variable->isConstant())) return;

  FunctionCallee report = watched.before.getModule()->getOrInsertFunction(
      abi::kHostAccessSymbol, builder.getVoidTy(), builder.getPtrTy(), builder.getInt64Ty(), builder.getInt32Ty());
  // A program that uses only the driver API has no runtime.
  cast<Function>(report.getCallee())->setLinkage(GlobalValue::ExternalWeakLinkage);
  Value* range = builder.CreateLShr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), abi::kSpacedRangeBits);
  Value* is_reachable =
      is_managed ? builder.getTrue() : builder.CreateICmpEQ(range, builder.getInt64(abi::kSpacedRange));
  is_reachable = builder.CreateOr(is_reachable, is_in_registered_range(builder, pointer));
  Value* matters = is_reachable;
  if (watched.is_read)
    matters = builder.CreateOr(matters, may_read_gap(builder, pointer, is_reachable, watched.known_size));
  matters = builder.CreateAnd(matters, builder.CreateIsNotNull(report.getCallee()));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(matters, &watched.before, /*Unreachable=*/false));
  builder.SetCurrentDebugLocation(watched.access.getDebugLoc());
  auto [size, how] = describe(builder);
  if (watched.is_read) how = builder.CreateSelect(is_reachable, how, builder.CreateOr(how, abi::kHostPageable));
  builder.CreateCall(report, {pointer, builder.CreateZExt(size, builder.getInt64Ty()), how})->setCannotMerge();
}

void watch(const Instruction& access, Instruction& before, Value* pointer, Value* size, unsigned how) {
  const auto* known = isa<LoadInst, MemIntrinsic>(access) ? dyn_cast<ConstantInt>(size) : nullptr;
  watch({access, before, pointer, (how & ~abi::kHostBulk) == 0,
         known ? std::optional(known->getZExtValue()) : std::nullopt},
        [&](IRBuilder<>& builder) { return std::pair<Value*, Value*>(size, builder.getInt32(how)); });
}

bool is_listed(std::string_view list, StringRef name) { return StringRef(list).contains((" " + name + " ").str()); }

/// A buffer that functions of the C and C++ libraries use, by the positions of their arguments.
struct Buffer {
  static constexpr unsigned kNone = UINT_MAX;

  std::string_view functions;
  unsigned pointer;
  unsigned how;
  /// Its size is their product. With neither, only its first byte is watched.
  unsigned count = kNone, element = kNone;
  /// The result takes the count's place, which is only a limit.
  bool counts_in_result = false;
};

constexpr unsigned kReads = abi::kHostBulk, kWrites = abi::kHostBulk | abi::kHostWrite;

constexpr auto kBuffers = std::to_array<Buffer>({
    {" fwrite fwrite_unlocked qsort ", 0, kReads, 2, 1},
    {" qsort ", 0, kWrites, 2, 1},
    {" fread fread_unlocked ", 0, kWrites, 2, 1, true},
    {" write pwrite pwrite64 send sendto _ZNSo5writeEPKcl memcmp bcmp memcpy memmove __memcpy_chk __memmove_chk ", 1,
     kReads, 2},
    {" read pread pread64 recv recvfrom __read_chk ", 1, kWrites, 2, Buffer::kNone, true},
    {" memcmp bcmp ", 0, kReads, 2},
    {" memcpy memmove memset strncpy __memcpy_chk __memmove_chk __memset_chk ", 0, kWrites, 2},
    {" strlen strnlen strcmp strncmp strchr strstr memchr puts fputs atoi atof strtol strtod ", 0, kReads},
    {" strcmp strncmp strcpy strncpy strcat _ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc ", 1, kReads},
    {" strcpy strcat sprintf snprintf fgets ", 0, kWrites},
    {" _ZNSi4readEPcl _ZNSirsERi _ZNSirsERj _ZNSirsERl _ZNSirsERm _ZNSirsERf _ZNSirsERd ", 1, kWrites},
    {" free realloc _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm ", 0, abi::kHostFree},
});

void watch_buffer(CallBase& call, const Buffer& buffer) {
  Value* pointer = call.getArgOperand(buffer.pointer);
  const auto size_at = [&](Instruction& before, Value* count) {
    IRBuilder<> builder(&before);
    count = builder.CreateSExt(count, builder.getInt64Ty());
    count = builder.CreateBinaryIntrinsic(Intrinsic::smax, count, builder.getInt64(0));
    if (buffer.element == Buffer::kNone) return count;
    return builder.CreateMul(count, builder.CreateZExt(call.getArgOperand(buffer.element), builder.getInt64Ty()));
  };
  IRBuilder<> builder(&call);
  if (buffer.count == Buffer::kNone) return watch(call, call, pointer, builder.getInt64(1), buffer.how);
  Value* size = size_at(call, call.getArgOperand(buffer.count));
  if (!buffer.counts_in_result) return watch(call, call, pointer, size, buffer.how);
  Instruction& after = point_after(call);
  watch(call, after, pointer, size_at(after, &call), buffer.how);
  watch(call, call, pointer, builder.CreateIsNotNull(size), buffer.how);
}

/// The strings that `printf` reads, and the variables that `scanf` writes.
void watch_formatted(CallBase& call, StringRef name) {
  const unsigned fixed = call.getFunctionType()->getNumParams();
  StringRef format;
  if (!call.getFunctionType()->isVarArg() || fixed == 0 ||
      !getConstantStringInfo(call.getArgOperand(fixed - 1), format) || format.contains("%p"))
    return;
  const bool writes = name.ends_with("scanf");
  if (!writes && !(is_listed(" printf fprintf sprintf snprintf ", name) && format.contains("%s"))) return;
  Value* one = ConstantInt::get(Type::getInt64Ty(call.getContext()), 1);
  for (Value* argument : drop_begin(call.args(), fixed)) watch(call, call, argument, one, writes ? kWrites : kReads);
}

void watch_library(CallBase& call) {
  const auto* callee = dyn_cast<Function>(call.getCalledOperand());
  if (!callee || !callee->isDeclaration() || callee->isIntrinsic()) return;
  const auto has_integer = [&](unsigned index) {
    return index == Buffer::kNone || (index < call.arg_size() && call.getArgOperand(index)->getType()->isIntegerTy());
  };
  for (const Buffer& buffer : kBuffers) {
    if (is_listed(buffer.functions, callee->getName()) && buffer.pointer < call.arg_size() &&
        has_integer(buffer.count) && has_integer(buffer.element) &&
        (!buffer.counts_in_result || call.getType()->isIntegerTy()))
      watch_buffer(call, buffer);
  }
  watch_formatted(call, callee->getName());
}

/// A buffer that MPI functions use, by the positions of their arguments.
struct Message {
  std::string_view functions;
  unsigned buffer;
  /// The type follows it. Zero if the size is not that simple.
  unsigned count;
  bool is_received;
};

constexpr auto kMessages = std::to_array<Message>({
    {" Send Ssend Bsend Rsend Isend Issend Sendrecv ", 0, 1, false},
    {" Recv Irecv Recv_init Sendrecv_replace Bcast Ibcast ", 0, 1, true},
    {" Sendrecv ", 5, 6, true},
    {" Reduce Ireduce Allreduce Iallreduce Scan Exscan ", 0, 2, false},
    {" Reduce Ireduce Allreduce Iallreduce Scan Exscan Reduce_scatter Reduce_scatter_block ", 1, 0, true},
    {" Gather Gatherv Allgather Allgatherv Alltoall Scatter Igather Iallgather Ialltoall Iscatter ", 3, 0, true},
    {" Scatterv Alltoallv ", 4, 0, true},
});

std::pair<Value*, Value*> describe_message(IRBuilder<>& builder, const CallBase& call, const Message& message) {
  const unsigned how = abi::kHostBulk | abi::kHostMessage | (message.is_received ? abi::kHostWrite : 0U);
  if (message.count == 0) return {builder.getInt64(UINT64_MAX), builder.getInt32(how | abi::kHostVague)};
  IRBuilder<> entry(&*builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
  Value *type = call.getArgOperand(message.count + 1), *size = entry.CreateAlloca(builder.getInt64Ty());
  Value *start = entry.CreateAlloca(builder.getInt64Ty()), *extent = entry.CreateAlloca(builder.getInt64Ty());
  Module& module = *builder.GetInsertBlock()->getModule();
  Type *status = builder.getInt32Ty(), *pointer = builder.getPtrTy();
  builder.CreateCall(module.getOrInsertFunction("MPI_Type_size_x", status, type->getType(), pointer), {type, size});
  builder.CreateCall(module.getOrInsertFunction("MPI_Type_get_extent_x", status, type->getType(), pointer, pointer),
                     {type, start, extent});
  extent = builder.CreateLoad(builder.getInt64Ty(), extent);
  Value* has_gaps = builder.CreateICmpNE(builder.CreateLoad(builder.getInt64Ty(), size), extent);
  return {builder.CreateMul(extent, builder.CreateZExt(call.getArgOperand(message.count), builder.getInt64Ty())),
          builder.CreateSelect(has_gaps, builder.getInt32(how | abi::kHostVague), builder.getInt32(how))};
}

void watch_messages(CallBase& call) {
  StringRef name = call.getCalledOperand()->getName();
  if (!name.consume_front("MPI_")) return;
  for (const Message& message : kMessages) {
    if (!is_listed(message.functions, name) || call.arg_size() <= std::max(message.buffer, message.count + 1)) continue;
    watch({call, call, call.getArgOperand(message.buffer)},
          [&](IRBuilder<>& builder) { return describe_message(builder, call, message); });
  }
}

/// A load that gives a compare-and-swap of the same place its first guess.
bool is_guess(const Instruction& load, const Value* pointer) {
  const auto confirms = [&](const User* user) {
    const auto* swap = dyn_cast<AtomicCmpXchgInst>(user);
    return swap && swap->getPointerOperand() == pointer;
  };
  return isa<LoadInst>(load) && any_of(load.users(), [&](const User* user) {
           return confirms(user) || (isa<PHINode, BitCastInst>(user) && any_of(user->users(), confirms));
         });
}

void watch(Instruction& access, Value* pointer, Type* type, unsigned how) {
  Value* size = ConstantInt::get(Type::getInt64Ty(access.getContext()), access.getDataLayout().getTypeStoreSize(type));
  if (!access.isVolatile() && !access.isAtomic() && !is_guess(access, pointer))
    return watch(access, access, pointer, size, how);
  // What a read learns is known only after it, and what a write passes on must be there before it.
  if (!isa<StoreInst>(access)) watch(access, *access.getNextNode(), pointer, size, abi::kHostAtomic);
  if (how & abi::kHostWrite) watch(access, access, pointer, size, how | abi::kHostAtomic);
}

}  // namespace

void watch_host_accesses(Function& function) {
  // Neither CUDA nor a copy can know of these.
  SmallPtrSet<const Value*, 32> hidden;
  for (Instruction& each : instructions(function)) {
    if (isa<AllocaInst>(each) && !PointerMayBeCaptured(&each, /*ReturnCaptures=*/true)) hidden.insert(&each);
  }
  const auto is_known = [&](const Value* pointer) { return !hidden.contains(getUnderlyingObject(pointer)); };
  for (Instruction* each : SmallVector<Instruction*>(make_pointer_range(instructions(function)))) {
    if (isa<LoadInst, StoreInst>(each)) {
      Value* pointer = getLoadStorePointerOperand(each);
      if (is_known(pointer)) watch(*each, pointer, getLoadStoreType(each), isa<StoreInst>(each) ? abi::kHostWrite : 0);
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(each)) {
      watch(*each, each->getOperand(0), each->getOperand(1)->getType(), abi::kHostWrite);
    } else if (auto* bulk = dyn_cast<MemIntrinsic>(each)) {
      if (auto* copy = dyn_cast<MemTransferInst>(bulk); copy && is_known(copy->getRawSource()))
        watch(*copy, *copy, copy->getRawSource(), copy->getLength(), kReads);
      if (is_known(bulk->getRawDest())) watch(*bulk, *bulk, bulk->getRawDest(), bulk->getLength(), kWrites);
    } else if (auto* call = dyn_cast<CallBase>(each)) {
      watch_library(*call);
      watch_messages(*call);
    }
  }
}

}  // namespace lockstep::plugin
