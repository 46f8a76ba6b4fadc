#include "compiler/simd/prepare/gangs.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <array>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr uint32_t kMaxThreads = 1024;
constexpr uint32_t kMaxGridYZ = 65535;
constexpr uint32_t kShortRowThreads = 64;

class Binder {
 public:
  Binder(Function& kernel, const Gangs& gangs)
      : kernel_(kernel), gangs_(gangs), builder_(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  void run() {
    std::vector<CallInst*> uses;
    for (Primitive primitive : {Primitive::ThreadIndex, Primitive::BlockIndex, Primitive::BlockSize,
                                Primitive::GridSize, Primitive::LaneId, Primitive::WarpId}) {
      append_range(uses, calls_of(kernel_, primitive));
    }
    BasicBlock* entry = builder_.GetInsertBlock();
    BasicBlock* body = entry->splitBasicBlock(builder_.GetInsertPoint(), "body");
    entry->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(entry);

    read_launch();
    Value* present = gangs_.pitch ? place_in_rows() : place_in_order();
    BasicBlock* absent = BasicBlock::Create(kernel_.getContext(), "absent", &kernel_);
    ReturnInst::Create(kernel_.getContext(), absent);
    builder_.CreateCondBr(present, body, absent);

    for (CallInst* use : uses) {
      use->replaceAllUsesWith(value_for(*use));
      use->eraseFromParent();
    }
  }

 private:
  Value* constant(uint32_t value) { return builder_.getInt32(value); }

  /// A primitive that is known to be below `limit`.
  Value* below(uint64_t limit, Primitive primitive, ArrayRef<Value*> arguments = {}) {
    if (limit == 1) return constant(0);
    CallInst* call = ir::call(builder_, primitive, arguments);
    call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, limit)));
    return call;
  }

  void read_launch() {
    const abi::Variant& variant = gangs_.variant;
    const uint32_t widest = variant.block.x ? variant.block.x : 1;
    const uint32_t max_grid_x = variant.small_grid ? ((1U << abi::kSmallGridBits) - 1) / widest : INT32_MAX;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const uint32_t max_grid = axis == 0 ? max_grid_x : kMaxGridYZ;
      block_index_[axis] = below(max_grid, Primitive::BlockIndex, constant(axis));
      grid_size_[axis] = below(uint64_t{max_grid} + 1, Primitive::GridSize, constant(axis));
      block_size_[axis] = variant.block[axis] ? constant(variant.block[axis])
                                              : below(kMaxThreads + 1, Primitive::BlockSize, constant(axis));
    }
    lane_ = below(gangs_.width, Primitive::GangLane);
    column_ = below(gangs_.max_columns(), Primitive::GangColumn);
  }

  Value* along_row(Value* column) {
    return builder_.CreateAdd(builder_.CreateMul(column, constant(gangs_.width)), lane_);
  }

  /// Takes an index apart along the axes from `first` on. The last that is longer than 1 needs no remainder.
  void spread(Value* index, unsigned first) {
    const abi::Dim3& block = gangs_.variant.block;
    const unsigned last = block.z != 1 ? 2 : block.y != 1 ? 1 : 0;
    for (unsigned axis = first; axis < 3; ++axis) {
      thread_index_[axis] = axis > last    ? constant(0)
                            : axis == last ? index
                                           : builder_.CreateURem(index, block_size_[axis]);
      if (axis < last) index = builder_.CreateUDiv(index, block_size_[axis]);
    }
  }

  /// Both return whether the lane holds a thread.
  Value* place_in_order() {
    const abi::Dim3& block = gangs_.variant.block;
    rank_ = along_row(column_);
    if (const uint32_t side = gangs_.patch_width) {
      Value* per_row = constant(block.x / side);
      const auto within = [&](Value* patch, uint32_t size, Value* place) {
        return builder_.CreateAdd(builder_.CreateMul(patch, constant(size)), place);
      };
      Value* row = within(builder_.CreateUDiv(column_, per_row), gangs_.width / side,
                          builder_.CreateUDiv(lane_, constant(side)));
      thread_index_[0] =
          within(builder_.CreateURem(column_, per_row), side, builder_.CreateURem(lane_, constant(side)));
      spread(row, 1);
      rank_ = within(row, block.x, thread_index_[0]);
    } else if (block.x != 0 && block.x % gangs_.width == 0 && block.volume() != block.x) {
      // Dividing the column shows that a gang stays within one row.
      Value* per_row = constant(block.x / gangs_.width);
      thread_index_[0] = along_row(builder_.CreateURem(column_, per_row));
      spread(builder_.CreateUDiv(column_, per_row), 1);
    } else {
      spread(rank_, 0);
    }
    if (gangs_.knows_block() && block.volume() % gangs_.width == 0) return builder_.getTrue();
    return builder_.CreateICmpULT(
        rank_, builder_.CreateMul(block_size_[0], builder_.CreateMul(block_size_[1], block_size_[2])));
  }

  Value* place_in_rows() {
    Value* row = below(gangs_.rows(), Primitive::GangRow);
    spread(row, 1);
    Value* present = builder_.getTrue();
    if (gangs_.max_blocks == 1) {
      thread_index_[0] = along_row(column_);
    } else if (gangs_.pitch >= gangs_.width) {
      Value* per_block = constant(gangs_.pitch / gangs_.width);
      thread_index_[0] = along_row(builder_.CreateURem(column_, per_block));
      block_index_[0] = builder_.CreateAdd(block_index_[0], builder_.CreateUDiv(column_, per_block));
    } else {
      Value* neighbour = builder_.CreateUDiv(along_row(column_), constant(gangs_.pitch));
      thread_index_[0] = builder_.CreateURem(lane_, constant(gangs_.pitch));
      block_index_[0] =
          builder_.CreateAdd(builder_.CreateAnd(block_index_[0], constant(-gangs_.block_step())), neighbour);
      present = builder_.CreateICmpULT(neighbour, below(gangs_.max_blocks + 1, Primitive::BlockCount));
    }
    rank_ = builder_.CreateAdd(builder_.CreateMul(row, block_size_[0]), thread_index_[0]);
    if (gangs_.pitch == gangs_.variant.block.x) return present;
    return builder_.CreateAnd(builder_.CreateICmpULT(thread_index_[0], block_size_[0]), present);
  }

  Value* value_for(CallInst& call) {
    builder_.SetInsertPoint(&call);
    const Primitive primitive = *ir::primitive_of(&call);
    if (primitive == Primitive::LaneId) return builder_.CreateURem(rank_, constant(abi::kWarpSize));
    if (primitive == Primitive::WarpId) return builder_.CreateUDiv(rank_, constant(abi::kWarpSize));
    const auto axis = ir::constant_argument<unsigned>(call, 0);
    if (primitive == Primitive::ThreadIndex) return thread_index_[axis];
    if (primitive == Primitive::BlockIndex) return block_index_[axis];
    return primitive == Primitive::BlockSize ? block_size_[axis] : grid_size_[axis];
  }

  Function& kernel_;
  const Gangs& gangs_;
  IRBuilder<> builder_;
  std::array<Value*, 3> thread_index_{}, block_index_{}, block_size_{}, grid_size_{};
  Value* lane_ = nullptr;
  Value* column_ = nullptr;
  /// The thread's place in the order that forms warps.
  Value* rank_ = nullptr;
};

}  // namespace

uint32_t Gangs::max_columns() const {
  if (pitch) return divideCeil(pitch * max_blocks, width);
  return divideCeil(knows_block() ? variant.block.volume() : kMaxThreads, width);
}

void Gangs::shorten_rows() {
  if (pitch) max_blocks = std::clamp(kShortRowThreads / pitch, block_step(), max_blocks);
}

void bind_coordinates(Function& kernel, const Gangs& gangs) { Binder(kernel, gangs).run(); }

}  // namespace lockstep::simd
