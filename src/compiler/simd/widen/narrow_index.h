// An address such as `rows[i] + columns[j]` has 64 bits in each lane, which makes each test, gather and scatter twice
// as long.
#pragma once

#include "compiler/simd/widen/address.h"

namespace lockstep::simd {

class NarrowIndex {
 public:
  /// If the address is a uniform base plus several scaled indices of up to 32 bits.
  static std::optional<NarrowIndex> find(Widener& widener, const Address& address);

  /// Emits the test that each index is so small, in the active lanes, that their sum has 32 bits.
  llvm::Value* fits() const;
  /// For where it does.
  Address::Indexed indexed() const;
  /// For where it does not: loops over the active lanes.
  void for_each(llvm::function_ref<void(llvm::Value* lane, llvm::Value* pointer)> body,
                GangBuilder::Order order = GangBuilder::Order::Ascending) const;

 private:
  struct Term {
    llvm::Value* value;
    int64_t factor;
  };

  NarrowIndex(Widener& widener, const Address& address) : widener_(widener), address_(address) {}

  bool add_terms(llvm::Value* value, int64_t factor, unsigned depth);
  llvm::Value* base() const;
  /// The extension's operand, as a vector of i32.
  llvm::Value* words(const Term& index) const;

  Widener& widener_;
  const Address& address_;
  llvm::SmallVector<Term, 2> uniform_;
  /// Each is an extension to 64 bits.
  llvm::SmallVector<Term, 2> indices_;
  int64_t scale_ = 0;
};

}  // namespace lockstep::simd
