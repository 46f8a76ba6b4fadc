// What the instructions for matrix products share: their shapes and types, and the primitives of abi/matrix.h.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "abi/matrix.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {

/// What an instruction's modifiers say.
struct MatrixModifiers {
  explicit MatrixModifiers(const Step& step);

  unsigned m = 0, n = 0, k = 0;
  std::vector<abi::Element> types;
};

/// The words of an operand's registers. A double has two.
Values read_fragments(Step& step, size_t index, abi::Element element, unsigned count);
void write_fragments(Step& step, abi::Element element, const Values& words);

class MatrixProduct {
 public:
  /// Fills in what the modifiers say of the form.
  explicit MatrixProduct(Step& step) : MatrixProduct(step, MatrixModifiers(step)) {}
  MatrixProduct(Step& step, const MatrixModifiers& modifiers);
  MatrixProduct(Step& step, abi::Product form) : form(form), step_(step) {}

  /// From that row of abi::Tile on.
  void put(unsigned row, const Values& words);
  /// These take the number of an operand.
  void put_operand(unsigned row, size_t index, unsigned fragments) {
    put(row, read_fragments(step_, index, form.a, fragments));
  }
  void put_sums(size_t index) { put_operand(abi::Tile::kSums, index, form.sum_fragments()); }
  /// The selector is the next operand.
  void put_metadata(size_t index);

  /// Waits for the warp's other lanes, calls the function, and returns the words of D.
  Values multiply(const std::function<void()>& once_met = [] {});
  void write(const Values& words) { write_fragments(step_, form.sum, words); }

  abi::Product form{};

 private:
  Step& step_;
  std::vector<std::pair<unsigned, Value>> words_;
};

}  // namespace lockstep::lift
