#include "cuda/libs/rand/sobol.h"

#include <curand.h>

#include <bit>
#include <random>
#include <utility>

#include "cuda/libs/common/library.h"
#include "cuda/libs/rand/other_numbers.h"

namespace lockstep::libs::random_numbers {
namespace {

constexpr unsigned kDimensions = 20000;

/// Joe and Kuo's new-joe-kuo-6.21201 (see joe_kuo.licence), as a stream of bits, the lowest first. Each dimension after
/// the first has its polynomial, and then its initial numbers without their lowest bit: number k, from 0, takes k bits.
// clang-format off
constexpr unsigned char kJoeKuo[] = {
#embed "joe_kuo.bin"
};
// clang-format on
constexpr unsigned kPolynomialBits = 19;

template <class Word>
SobolTable<Word> plain_table() {
  constexpr unsigned kBits = 8 * sizeof(Word);
  auto take = [place = size_t{0}](unsigned count) mutable {
    unsigned value = 0;
    for (unsigned bit = 0; bit < count; ++bit, ++place) value |= (kJoeKuo[place / 8] >> place % 8 & 1U) << bit;
    return value;
  };
  const SobolTable<Word> table = {new Word[kDimensions][kBits], new Word[kDimensions]()};
  for (unsigned bit = 0; bit < kBits; ++bit) table.directions[0][bit] = Word{1} << (kBits - 1 - bit);
  for (unsigned dimension = 1; dimension < kDimensions; ++dimension) {
    Word* const row = table.directions[dimension];
    const unsigned polynomial = take(kPolynomialBits), degree = std::bit_width(polynomial) - 1;
    for (unsigned bit = 0; bit < degree; ++bit) row[bit] = Word{2 * take(bit) + 1} << (kBits - 1 - bit);
    for (unsigned bit = degree; bit < kBits; ++bit) {
      row[bit] = row[bit - degree] >> degree;
      for (unsigned back = 1; back <= degree; ++back) row[bit] ^= row[bit - back] * (polynomial >> (degree - back) & 1);
    }
  }
  return table;
}

/// Matoušek's linear scrambling: each digit is added to a random choice of the later ones, and then all are shifted.
template <class Word>
SobolTable<Word> scrambled_table() {
  constexpr unsigned kBits = 8 * sizeof(Word);
  warn_of_other_numbers("scrambled Sobol sequences");
  const SobolTable<Word> table = plain_table<Word>();
  std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed): every run must have the same table.
  for (unsigned dimension = 0; dimension < kDimensions; ++dimension) {
    Word images[kBits];
    for (unsigned bit = 0; bit < kBits; ++bit) images[bit] = (random() | uint64_t{1} << 63) >> (63 - bit);
    for (Word& direction : table.directions[dimension]) {
      for (Word rest = std::exchange(direction, 0); rest != 0; rest &= rest - 1)
        direction ^= images[std::countr_zero(rest)];
    }
    table.constants[dimension] = random();
  }
  return table;
}

template <class Word, curandDirectionVectorSet_t kPlainSet>
void get_directions(typename SobolTable<Word>::Row** rows, curandDirectionVectorSet_t set) {
  demand(set == kPlainSet || set == kPlainSet + 1, CURAND_STATUS_OUT_OF_RANGE);
  pointee(rows) = sobol_table<Word>(set != kPlainSet).directions;
}

template <class Word>
void get_constants(Word** constants) {
  pointee(constants) = sobol_table<Word>(/*is_scrambled=*/true).constants;
}

}  // namespace

void check_dimensions(unsigned dimensions) {
  demand(dimensions >= 1 && dimensions <= kDimensions, CURAND_STATUS_OUT_OF_RANGE);
}

template <class Word>
const SobolTable<Word>& sobol_table(bool is_scrambled) {
  if (is_scrambled) {
    static const SobolTable<Word> scrambled = scrambled_table<Word>();
    return scrambled;
  }
  static const SobolTable<Word> plain = plain_table<Word>();
  return plain;
}

template const SobolTable<unsigned>& sobol_table(bool);
template const SobolTable<unsigned long long>& sobol_table(bool);

LOCKSTEP_EXPORT(curandGetDirectionVectors32, get_directions<unsigned, CURAND_DIRECTION_VECTORS_32_JOEKUO6>)
LOCKSTEP_EXPORT(curandGetDirectionVectors64, get_directions<unsigned long long, CURAND_DIRECTION_VECTORS_64_JOEKUO6>)
LOCKSTEP_EXPORT(curandGetScrambleConstants32, get_constants<unsigned>)
LOCKSTEP_EXPORT(curandGetScrambleConstants64, get_constants<unsigned long long>)

}  // namespace lockstep::libs::random_numbers
