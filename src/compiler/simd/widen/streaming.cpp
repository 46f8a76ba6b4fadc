#include "compiler/simd/widen/streaming.h"

#include <llvm/ADT/SmallSet.h>
#include <llvm/IR/InstIterator.h>

#include <map>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/analysis/strides.h"
#include "compiler/simd/widen/permute.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using enum GangBuilder::Odds;

constexpr unsigned kLineBytes = 64, kWordBytes = 4;
/// With its inputs, an output of this size outgrows the last cache of most CPUs.
constexpr uint64_t kLargeBytes = uint64_t{16} << 20;
/// Each takes time to compile.
constexpr size_t kMaxStores = 8;
constexpr unsigned kMaxDepth = 8;

/// The argument to which the address adds an offset. This is a guess, and bears only on speed.
std::optional<uint32_t> array_of(Value* address, const LoopInfo& loops, unsigned depth = 0) {
  auto* instruction = dyn_cast<Instruction>(address);
  if (!instruction || depth == kMaxDepth) return std::nullopt;
  if (const auto access = access_of(*instruction)) {
    const auto* offset = dyn_cast<ConstantInt>(access->address());
    return offset && access->space() == abi::Space::Param ? std::optional(offset->getZExtValue()) : std::nullopt;
  }
  if (auto* variable = dyn_cast<PHINode>(instruction); variable && loops.isLoopHeader(variable->getParent())) {
    BasicBlock* before = loops.getLoopFor(variable->getParent())->getLoopPreheader();
    return array_of(variable->getIncomingValueForBlock(before), loops, depth + 1);
  }
  if (instruction->getOpcode() != Instruction::Add) return std::nullopt;
  const auto first = array_of(instruction->getOperand(0), loops, depth + 1);
  return first ? first : array_of(instruction->getOperand(1), loops, depth + 1);
}

bool orders_memory(const Instruction& instruction) {
  const auto service = service_of(instruction);
  return is_atomic(instruction) || isa<FenceInst>(instruction) || instruction.isVolatile() ||
         (service && service != abi::Service::Trap && service != abi::Service::AssertFail);
}

/// Writing a line again costs far more than streaming saves.
bool writes_each_place_once(ArrayRef<Instruction*> stores, const LoopInfo& loops) {
  Sampler sampler(loops);
  SmallSet<uint64_t, 8> places;
  for (Instruction* store : stores) {
    Value* address = access_of(*store)->address();
    if (!places.insert(sampler.of(address)).second || stride_between_blocks(address).is_zero()) return false;
    for (const Loop* loop = loops.getLoopFor(store->getParent()); loop; loop = loop->getParentLoop()) {
      if (stride_in_loop(address, *loop).is_zero()) return false;
    }
  }
  return true;
}

Value* launched_threads(GangBuilder& builder) {
  Value* threads = builder.getInt64(1);
  for (size_t field : {offsetof(abi::BlockContext, block_size), offsetof(abi::BlockContext, grid_size)}) {
    for (size_t axis = 0; axis < 3; ++axis) {
      Value* extent = builder.load_context(builder.getInt32Ty(), field + axis * sizeof(uint32_t));
      threads = builder.CreateMul(threads, builder.CreateZExt(extent, builder.getInt64Ty()));
    }
  }
  return threads;
}

void stream_lines(GangBuilder& builder, Value* vector, Value* pointer) {
  StoreInst* store = builder.CreateAlignedStore(vector, pointer, Align(kLineBytes));
  store->setMetadata(LLVMContext::MD_nontemporal,
                     MDNode::get(builder.getContext(), ConstantAsMetadata::get(builder.getInt32(1))));
  builder.in_space(store, abi::Space::Global);
}

/// Turns each register so that its words lie as in a line, and makes each line of two neighbours. The lines at the two
/// ends are shared with other gangs.
void stream_across_lines(GangBuilder& builder, Value* vector, Value* pointer) {
  constexpr unsigned kWords = kLineBytes / kWordBytes;
  const unsigned lines = vector->getType()->getPrimitiveSizeInBits() / 8 / kLineBytes;
  Value* words = builder.CreateBitCast(vector, FixedVectorType::get(builder.getInt32Ty(), lines * kWords));
  Value* skew = builder.CreateAnd(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), kLineBytes - 1);
  Value* start = builder.CreatePtrAdd(pointer, builder.CreateNeg(skew));
  Value* shift = builder.CreateLShr(builder.CreateTrunc(skew, builder.getInt32Ty()), Log2_32(kWordBytes));
  Value* sources = builder.CreateSub(builder.CreateStepVector(FixedVectorType::get(builder.getInt32Ty(), kWords)),
                                     builder.CreateVectorSplat(kWords, shift));
  Value* is_earlier = builder.CreateIsNeg(sources);

  Value* earlier = nullptr;
  for (unsigned line = 0; line < lines; ++line) {
    Value* part = builder.pick(words, kWords, [&](unsigned i) { return static_cast<int>(line * kWords + i); });
    Value* turned = permute(builder, part, sources);
    if (earlier) {
      stream_lines(builder, builder.CreateSelect(is_earlier, earlier, turned), builder.at(start, line * kLineBytes));
    } else {
      builder.in_space(builder.CreateMaskedStore(turned, start, kUnaligned, builder.CreateNot(is_earlier)),
                       abi::Space::Global);
    }
    earlier = turned;
  }
  builder.in_space(builder.CreateMaskedStore(earlier, builder.at(start, lines * kLineBytes), kUnaligned, is_earlier),
                   abi::Space::Global);
}

}  // namespace

Streams::Streams(Function& kernel, const BlockOrder& order, const Options& options) {
  if (!options.enabled(Optimization::StreamStores) || !options.unit.gathers ||
      any_of(instructions(kernel), orders_memory))
    return;
  std::map<uint32_t, SmallVector<Instruction*>> accesses;
  for (Instruction& instruction : instructions(kernel)) {
    const auto access = global_access(instruction);
    const auto array = access ? array_of(access->address(), order.loops()) : std::nullopt;
    if (array) accesses[*array].push_back(&instruction);
  }
  for (const auto& [argument, stores] : accesses) {
    if (!all_of(stores, IsaPred<StoreInst>) || outputs_.size() + stores.size() > kMaxStores ||
        !writes_each_place_once(stores, order.loops())) {
      continue;
    }
    for (Instruction* store : stores) {
      const auto bytes = static_cast<uint32_t>(stores.size() * access_of(*store)->type->getPrimitiveSizeInBits() / 8);
      outputs_[store] = {argument, bytes, order.loops().getLoopFor(store->getParent()) != nullptr};
    }
  }
}

Value* Streams::is_on(GangBuilder& builder, const Instruction& store, Type* run, Value* pointer) const {
  const auto found = outputs_.find(&store);
  if (found == outputs_.end() || run->getScalarSizeInBits() < 8 * kWordBytes ||
      run->getPrimitiveSizeInBits() % (8 * kLineBytes) != 0) {
    return builder.getFalse();
  }
  const Output& output = found->second;
  Value* is_large = builder.CreateICmpUGE(launched_threads(builder), builder.getInt64(kLargeBytes / output.bytes));
  if (!output.in_loop) return is_large;
  // How much a loop writes is not known, so the array's first part goes through the cache. Short rows that start
  // anywhere would lose.
  Value* array = builder.in_space(
      builder.CreateLoad(builder.getInt64Ty(), builder.at(builder.arguments(), output.argument)), abi::Space::Param);
  Value* offset = builder.CreateSub(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), array);
  // The pointer is folded, and the argument is not.
  offset = builder.CreateAnd(offset, abi::kSetBit - 1);
  Value* is_far = builder.CreateICmpUGE(offset, builder.getInt64(kLargeBytes));
  return builder.CreateOr(is_large, builder.CreateAnd(is_far, starts_line(builder, pointer)));
}

Value* starts_line(GangBuilder& builder, Value* pointer) {
  return builder.CreateIsNull(builder.CreateAnd(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), kLineBytes - 1));
}

void stream(GangBuilder& builder, Value* vector, Value* pointer) {
  const auto unaligned = [&] {
    if (builder.unit().bits == 8 * kLineBytes && vector->getType()->getPrimitiveSizeInBits() > builder.unit().bits)
      return stream_across_lines(builder, vector, pointer);
    builder.in_space(builder.CreateAlignedStore(vector, pointer, kUnaligned), abi::Space::Global);
  };
  builder.branch(starts_line(builder, pointer), Even, [&] { stream_lines(builder, vector, pointer); }, unaligned);
}

}  // namespace lockstep::simd
