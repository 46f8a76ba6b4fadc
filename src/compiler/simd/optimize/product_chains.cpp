#include "compiler/simd/optimize/product_chains.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <bit>

#include "abi/matrix.h"
#include "abi/rounding.h"
#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Tile;

Value* bits_in(Value* value) {
  while (auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

unsigned row_of(const CallInst* fragment) { return ir::constant_argument<unsigned>(*fragment, 0); }
void set_row(CallInst* fragment, unsigned row) {
  fragment->setArgOperand(0, ConstantInt::get(fragment->getArgOperand(0)->getType(), row));
}

abi::Product product_of(const CallInst& multiplication) {
  return std::bit_cast<abi::Product>(ir::constant_argument<uint64_t>(multiplication, 0));
}
void set_product(CallInst& multiplication, abi::Product product) {
  multiplication.setArgOperand(
      0, ConstantInt::get(multiplication.getArgOperand(0)->getType(), std::bit_cast<uint64_t>(product)));
}

/// Makes one product of this and the next, if that comes at once, has the same A and needs nothing of this one. A is
/// then unpacked only once.
void merge_with_next(CallInst& first) {
  abi::Product product = product_of(first);
  if (product.job != abi::TileJob::Multiply || product.of_warpgroup || product.is_sparse || product.words() != 1 ||
      product.column_groups != 1)
    return;
  std::array<const Value*, Tile::kB> a{};
  for (auto* put = first.getPrevNode(); put && is(put, Primitive::PutFragment); put = put->getPrevNode()) {
    if (const unsigned row = row_of(cast<CallInst>(put)); row < Tile::kB) a[row] = bits_in(put->getOperand(1));
  }
  SmallVector<CallInst*> puts;
  Instruction* wait = first.getNextNode();
  while (isa<BitCastInst>(wait) || is(wait, Primitive::GetFragment)) wait = wait->getNextNode();
  if (!is(wait, Primitive::SyncWarp)) return;
  Instruction* second = wait->getNextNode();
  for (; is(second, Primitive::PutFragment); second = second->getNextNode()) puts.push_back(cast<CallInst>(second));
  const auto is_late = [&](const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    return instruction && instruction->getParent() == first.getParent() && first.comesBefore(instruction);
  };
  const auto stands_in_the_way = [&](CallInst* put) {
    const Value* word = bits_in(put->getArgOperand(1));
    return row_of(put) < Tile::kB ? word != a[row_of(put)] : is_late(word);
  };
  if (!is(second, Primitive::MultiplyTiles) || second->getOperand(0) != first.getOperand(0) ||
      any_of(puts, stands_in_the_way))
    return;

  for (CallInst* put : puts) {
    if (row_of(put) < Tile::kB) {
      put->eraseFromParent();
      continue;
    }
    IRBuilder<> builder(&first);
    put->setArgOperand(1, builder.CreateBitCast(bits_in(put->getArgOperand(1)), builder.getInt32Ty()));
    set_row(put, row_of(put) + (row_of(put) < Tile::kSums ? product.b_fragments() : product.sum_fragments()));
    put->moveBefore(first.getIterator());
  }
  Instruction* get = second;
  for (unsigned row = product.sum_fragments(); row < 2 * product.sum_fragments(); ++row)
    set_row(cast<CallInst>(get = get->getNextNode()), Tile::kSums + row);
  product.column_groups = 2;
  set_product(first, product);
  wait->eraseFromParent();
  second->eraseFromParent();
}

class Chainer {
 public:
  void run(BasicBlock& block) {
    forget();
    for (Instruction& instruction : block) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (!call || call->doesNotAccessMemory()) continue;
      if (is(call, Primitive::PutFragment)) {
        puts_.push_back(call);
      } else if (is(call, Primitive::MultiplyTiles)) {
        place_operands(*call);
      } else if (is(call, Primitive::GetFragment)) {
        set_row(call, row_of(call) - Tile::kSums + sum_row_);
        hold(row_of(call), call);
      } else if (!held_.empty() && is(call, Primitive::SyncWarp) && is(call->getNextNode(), Primitive::PutFragment)) {
        needless.push_back(call);
      } else {
        forget();
      }
    }
  }

  std::vector<CallInst*> needless;

 private:
  void forget() {
    held_.clear();
    rows_.clear();
  }

  void hold(unsigned row, const Value* word) {
    held_[row] = word;
    rows_[word] = row;
  }

  void place_operands(CallInst& multiplication) {
    abi::Product product = product_of(multiplication);
    if (held_.size() + product.sum_fragments() + Tile::kMetadata + 1 > Tile::kRows) forget();
    if (held_.empty()) held_.resize(Tile::kSums);
    const auto puts_in = [&](unsigned first, unsigned end) {
      return to_vector(
          make_filter_range(puts_, [&](CallInst* put) { return row_of(put) >= first && row_of(put) < end; }));
    };
    const auto a = puts_in(Tile::kA, Tile::kB), b = puts_in(Tile::kB, Tile::kMetadata),
               sums = puts_in(Tile::kSums, Tile::kRows);
    puts_.clear();
    if (!a.empty()) product.a_pair = find_or_put(a) / 2;
    if (!b.empty()) product.b_pair = find_or_put(b) / 2;

    // The sums are overwritten, so they must not share rows with A or B.
    std::optional<unsigned> row = sums.empty() ? std::nullopt : find(sums);
    const auto overlaps = [&](unsigned first, size_t count) {
      return first < *row + sums.size() && *row < first + count;
    };
    if (row && (overlaps(product.a_row(), a.size()) || overlaps(product.b_row(), b.size()))) row.reset();
    if (row) append_range(needless, sums);
    sum_row_ = row ? *row : put(sums, product.sum_fragments());
    product.sum_pair = sum_row_ / 2;
    std::fill_n(&held_[sum_row_], product.sum_fragments(), nullptr);
    set_product(multiplication, product);
  }

  /// The first of the rows that hold these words already.
  std::optional<unsigned> find(ArrayRef<CallInst*> puts) const {
    const auto word_of = [](const CallInst* put) { return bits_in(put->getArgOperand(1)); };
    const auto first = rows_.find(word_of(puts.front()));
    if (first == rows_.end() || first->second % 2 != 0) return std::nullopt;
    const auto rows = ArrayRef(held_).drop_front(first->second).take_front(puts.size());
    return equal(rows, map_range(puts, word_of)) ? std::optional(first->second) : std::nullopt;
  }

  unsigned put(ArrayRef<CallInst*> puts, unsigned count) {
    const unsigned first = held_.size();
    held_.resize(first + abi::round_up(count, 2));
    for (const auto [index, each] : enumerate(puts)) {
      set_row(each, first + index);
      hold(first + index, bits_in(each->getArgOperand(1)));
    }
    return first;
  }

  unsigned find_or_put(ArrayRef<CallInst*> puts) {
    const std::optional<unsigned> row = find(puts);
    if (row) append_range(needless, puts);
    return row ? *row : put(puts, puts.size());
  }

  /// What is in each row that has been given out, and where each word was last seen. Empty where a gang may have
  /// stopped.
  std::vector<const Value*> held_;
  DenseMap<const Value*, unsigned> rows_;
  /// Of the coming product, and of the last.
  SmallVector<CallInst*> puts_;
  unsigned sum_row_ = 0;
};

}  // namespace

void chain_products(Function& kernel) {
  for (Instruction& instruction : instructions(kernel)) {
    if (is(&instruction, Primitive::MultiplyTiles)) merge_with_next(cast<CallInst>(instruction));
  }
  Chainer chainer;
  for (BasicBlock& block : kernel) chainer.run(block);
  SmallVector<WeakTrackingVH> orphans;
  for (CallInst* call : chainer.needless) {
    orphans.emplace_back(call->getArgOperand(call->arg_size() - 1));
    call->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(orphans);
  for (CallInst* result : calls_of(kernel, Primitive::GetFragment)) {
    if (result->use_empty()) result->eraseFromParent();
  }
}

}  // namespace lockstep::simd
