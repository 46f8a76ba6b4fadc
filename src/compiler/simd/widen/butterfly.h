// Sorting networks and FFTs pair each thread with the one at `i ^ distance`. A gang then touches one run of memory, in
// another order.
#pragma once

#include "compiler/simd/widen/address.h"

namespace lockstep::simd {

class Butterfly {
 public:
  /// If the address is that of an array's element, at an index whose lanes are consecutive but for an exclusive or with
  /// a uniform value. Emits the test.
  static std::optional<Butterfly> find(Widener& widener, const Address& address, llvm::Type* element);

  /// An i1 that says that the lanes do lie in one run. The rest may be used only then.
  llvm::Value* holds() const { return holds_; }
  llvm::Value* load(int64_t displacement) const;
  void store(llvm::Value* vector) const;

 private:
  Butterfly(Widener& widener, const Address& address, llvm::Type* element, llvm::Value* distance, llvm::Value* holds);

  unsigned registers() const { return builder_.width() * words_ / builder_.unit().lanes(); }
  /// The register of that number, as words.
  llvm::Value* part(llvm::Value* vector, unsigned number) const;
  /// Where the elements of that register lie.
  llvm::Value* place(unsigned number) const;
  /// From the lanes' order to memory's, or back.
  llvm::Value* exchange(llvm::Value* words) const;

  Widener& widener_;
  GangBuilder& builder_;
  const Address& address_;
  llvm::Type* element_;
  /// Of an element.
  unsigned words_;
  /// An i32, in words, and within the run.
  llvm::Value* distance_;
  llvm::Value* start_;
  llvm::Value* holds_;
};

}  // namespace lockstep::simd
