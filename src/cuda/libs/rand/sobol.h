// Direction numbers for Sobol's sequences.
#pragma once

namespace lockstep::libs::random_numbers {

void check_dimensions(unsigned dimensions);

/// Each has an element for every dimension.
template <class Word>
struct SobolTable {
  using Row = Word[8 * sizeof(Word)];

  Row* directions;
  /// The first point.
  Word* constants;
};

/// The plain one is Joe and Kuo's. The scrambled one is Lockstep's own, and its first use warns of that.
template <class Word>
const SobolTable<Word>& sobol_table(bool is_scrambled);

}  // namespace lockstep::libs::random_numbers
