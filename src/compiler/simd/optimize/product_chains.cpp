#include "compiler/simd/optimize/product_chains.h"

#include <llvm/Transforms/Utils/Local.h>

#include <bit>

#include "abi/matrix.h"
#include "abi/rounding.h"
#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Tile;

const Value* bits_in(const Value* value) {
  while (const auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

unsigned row_of(const CallInst* fragment) { return ir::constant_argument<unsigned>(*fragment, 0); }
void set_row(CallInst* fragment, unsigned row) {
  fragment->setArgOperand(0, ConstantInt::get(fragment->getArgOperand(0)->getType(), row));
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
    auto product = std::bit_cast<abi::Product>(ir::constant_argument<uint64_t>(multiplication, 0));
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
    multiplication.setArgOperand(
        0, ConstantInt::get(multiplication.getArgOperand(0)->getType(), std::bit_cast<uint64_t>(product)));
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
