#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>

#include "abi/memory.h"
#include "compiler/settings/options.h"

namespace lockstep::simd {

/// Builds the function that runs gangs, an abi::KernelEntry. A mask is an integer with a bit per lane: an i32, or an
/// i64 for a gang that is wider than a warp.
class GangBuilder : public llvm::IRBuilder<> {
 public:
  /// The new function takes over the kernel's debug information.
  GangBuilder(llvm::Function& kernel, unsigned width, const Options& options);

  llvm::Function& function() const { return *function_; }
  unsigned width() const { return width_; }
  const Options& options() const { return options_; }
  const VectorUnit& unit() const { return options_.unit; }

  llvm::Value* arguments() const { return function_->getArg(1); }
  llvm::Value* warp() const { return function_->getArg(2); }
  llvm::Value* at(llvm::Value* pointer, int64_t offset);
  /// A field of abi::BlockContext that does not change while the block runs.
  llvm::Value* load_context(llvm::Type* type, size_t offset);
  llvm::Value* shared_memory();
  llvm::Value* context_field(size_t offset) { return at(function_->getArg(0), offset); }

  llvm::BasicBlock* new_block(const llvm::Twine& name = "");
  llvm::AllocaInst* new_variable(llvm::Type* type);

  llvm::VectorType* vector_of(llvm::Type* element) const;
  llvm::Value* splat(llvm::Value* scalar) { return CreateVectorSplat(width_, scalar); }
  llvm::Constant* per_lane(llvm::Type* element, llvm::function_ref<uint64_t(unsigned)> value) const;
  /// The elements at those indices, of which -1 is any.
  llvm::Value* pick(llvm::Value* vector, unsigned count, llvm::function_ref<int(unsigned)> index);

  llvm::IntegerType* mask_type() { return getIntNTy(std::max(width_, 32U)); }
  llvm::ConstantInt* mask_of(uint64_t lanes) { return llvm::ConstantInt::get(mask_type(), lanes); }
  llvm::ConstantInt* all_lanes() { return mask_of(llvm::maskTrailingOnes<uint64_t>(width_)); }
  /// As an i32.
  llvm::Value* count_lanes(llvm::Value* mask);
  llvm::Value* is_full(llvm::Value* mask) { return CreateICmpEQ(mask, all_lanes()); }
  llvm::Value* to_mask(llvm::Value* flags);
  llvm::Value* to_flags(llvm::Value* mask);
  llvm::Value* first_lane(llvm::Value* mask);
  /// Takes the lanes in the mask from `chosen`. Both are vectors, or both are masks.
  llvm::Value* blend(llvm::Value* mask, llvm::Value* chosen, llvm::Value* other);

  using Values = llvm::SmallVector<llvm::Value*, 4>;
  enum class Odds { Even, Likely };
  /// Branches, and merges what the two ways give.
  Values choose_all(llvm::Value* condition, Odds odds, llvm::function_ref<Values()> then,
                    llvm::function_ref<Values()> otherwise);
  llvm::Value* choose(llvm::Value* condition, Odds odds, llvm::function_ref<llvm::Value*()> then,
                      llvm::function_ref<llvm::Value*()> otherwise);
  void branch(llvm::Value* condition, Odds odds, llvm::function_ref<void()> then, llvm::function_ref<void()> otherwise);

  enum class Order { Ascending, Descending };
  /// Loops over the lanes of a mask that is not empty.
  void for_each_lane(llvm::Value* mask, llvm::function_ref<void(llvm::Value* lane)> body,
                     Order order = Order::Ascending);
  /// Likewise with each lane's element of `indices`, and with straight-line code for a full mask. For a short body that
  /// is expected to run.
  void for_each_index(llvm::Value* mask, llvm::Value* indices,
                      llvm::function_ref<void(llvm::Value* lane, llvm::Value* index)> body, Order order);

  /// Memory through which the code for one instruction reaches a vector's lanes by index.
  class Scratch {
   public:
    Scratch(GangBuilder& builder, llvm::Type* element);
    /// Holds the vector. A scalar stands for every lane and needs no memory.
    Scratch(GangBuilder& builder, llvm::Value* value);
    Scratch(const Scratch&) = delete;
    ~Scratch();

    llvm::Value* get(llvm::Value* lane) const;
    void set(llvm::Value* lane, llvm::Value* value) const;
    llvm::Value* vector() const;
    llvm::Value* memory() const { return memory_; }

   private:
    void acquire();

    GangBuilder& builder_;
    llvm::Type* element_;
    llvm::Value* scalar_ = nullptr;
    llvm::AllocaInst* memory_ = nullptr;
  };

  /// Tells LLVM that the access stays within that space, or within the engine's own state.
  llvm::Instruction* in_space(llvm::Instruction* access, abi::Space space);
  llvm::Instruction* in_state(llvm::Instruction* access);
  bool may_write_shared(const llvm::Instruction& instruction) const;

 private:
  llvm::MDNode* tag_for(llvm::ArrayRef<const char*> path) const;
  llvm::Instruction* tag(llvm::Instruction* access, llvm::ArrayRef<const char*> path);

  llvm::Function* function_;
  unsigned width_;
  const Options& options_;
  llvm::SmallVector<llvm::AllocaInst*> free_scratch_;
  llvm::Value* shared_memory_ = nullptr;
  unsigned unrolled_loops_ = 0;
};

inline constexpr llvm::Align kUnaligned;
inline constexpr llvm::Align kVectorAlign = llvm::Align::Constant<64>();

}  // namespace lockstep::simd
