#pragma once

#include <unordered_map>

#include "tools/check/async/part.h"
#include "tools/check/code/accumulator_flow.h"

namespace lockstep::check {

/// Finds accumulators that are touched while their `wgmma` runs, and products that lack a `wgmma.fence`. A build for
/// checking keeps arrays in local memory, so they are followed there as it runs, and in registers by reading the code.
class Accumulators : AsyncPart {
 public:
  explicit Accumulators(const AsyncPart& part) : AsyncPart(part) {}

  void clear() { warps_.clear(); }

  void fence();
  void multiply(const Operation& product);
  /// The event is a load or a store.
  void check(const Site& site, uint32_t lanes);

 private:
  struct Word {
    /// Whose result it holds, and whether that product itself put it there.
    const Operation* product = nullptr;
    bool is_original = false;
    /// The store of a computed value, and how many fences came before it.
    const Site* writer = nullptr;
    uint32_t fences = 0;
  };

  /// One lane's local memory stands for all of theirs.
  struct Warp {
    uint32_t fences = 0;
    std::vector<Word> words;
    /// The stores that are about to pass a result on.
    std::unordered_map<const ptx::Instruction*, Word> carriers;
    /// A write since the last fence of what the next product accumulates.
    const Site* unfenced = nullptr;
  };

  Warp& warp();
  void load(const Site& site, uint32_t thread, const Word& word);
  void store(const Site& site, uint32_t thread, std::span<Word> words);
  void carry(const Flow& flow, const ValueUses& uses, Word word);
  void report_early(const Site& site, uint32_t thread, const char* deed, const Operation& product);

  std::vector<Warp> warps_;
  std::unordered_map<const Site*, ValueUses> uses_;
  std::unordered_map<const Site*, bool> computes_;
};

}  // namespace lockstep::check
