#include "launch/matrix/operands.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "abi/matrix_descriptor.h"
#include "launch/services/accesses.h"

namespace lockstep::launch {
namespace {

using abi::Fragment;
using abi::MatrixDescriptor;
using abi::Tile;

constexpr unsigned kUnits = MatrixDescriptor::kUnits, kUnitBytes = MatrixDescriptor::kUnitBytes;
using Unit [[gnu::vector_size(kUnitBytes)]] = uint16_t;
using Units = std::array<Unit, kUnits>;

[[gnu::always_inline]] inline Units transposed(Units units) {
#pragma unroll
  for (unsigned round = 0; round < 3; ++round) {
    const Units from = units;
#pragma unroll
    for (unsigned at = 0; at < kUnits / 2; ++at) {
      units[2 * at] = __builtin_shufflevector(from[at], from[at + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      units[2 * at + 1] = __builtin_shufflevector(from[at], from[at + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  return units;
}

/// The sign bits in a word of reals.
uint32_t signs_of(abi::Element element) {
  return bits_of(element) == 32 ? 0x80000000 : bits_of(element) == 16 ? 0x80008000 : 0x80808080;
}

class SharedOperand {
 public:
  SharedOperand(const Tile& tile, unsigned row, abi::Source source, unsigned first_group, unsigned groups,
                unsigned depth)
      : descriptor_(pair_at(tile, row)), is_transposed_(source == abi::Source::SharedTransposed) {
    // A swizzle stays within this, and shared memory ends at a multiple of it.
    constexpr uint32_t kLine = 128;
    uint32_t last = 0;
    // A swizzle's atom is at most 8 groups wide.
    for (unsigned group = first_group + groups - std::min(groups, kUnits); group < first_group + groups; ++group) {
      for (unsigned step = 0; step < depth; ++step)
        last = std::max(last, descriptor_.core_matrix(group, step, is_transposed_).unit(kUnits - 1));
    }
    const uint32_t start = descriptor_.start(), first = start / kLine * kLine;
    base_ = Accesses::shared(pair_at(tile, row + 2) - start + first, (last | (kLine - 1)) + 1 - first, false) - first;
  }

  void fetch(unsigned group, unsigned depth, Fragment& to) const {
    const MatrixDescriptor::CoreMatrix matrix = descriptor_.core_matrix(group, depth, is_transposed_);
    Units units;
#pragma unroll
    for (unsigned at = 0; at < kUnits; ++at) std::memcpy(&units[at], base_ + matrix.unit(at), kUnitBytes);
    to = std::bit_cast<Fragment>(is_transposed_ ? transposed(units) : units);
  }

 private:
  static uint64_t pair_at(const Tile& tile, unsigned row) {
    return tile.rows[row][0] | uint64_t{tile.rows[row + 1][0]} << 32;
  }

  MatrixDescriptor descriptor_;
  bool is_transposed_;
  const std::byte* base_;
};

/// Metadata picks two of every four pieces, which are halves of a tf32 and pairs of nibbles.
template <class Piece>
void expand_pieces(abi::Product product, const Tile& tile, Fragment* fragments) {
  constexpr unsigned kRowPieces = kUnitBytes / sizeof(Piece);
  using Pieces = std::array<Piece, kUnits * kRowPieces>;
  const bool is_tf32 = product.a == abi::Element::TF32;
  const uint32_t absent = is_integer(product.a) ? 0 : signs_of(product.a);
  for (unsigned index = 0; index < product.a_fragments(); ++index) {
    Fragment words = tile.rows[product.a_row() + index];
    if (is_tf32) std::ranges::replace_if(words, [](uint32_t word) { return word >> 13 << 14 == 0; }, 0);
    auto kept = std::bit_cast<Pieces>(words);
    if (!is_tf32) std::ranges::replace(kept, static_cast<Piece>(absent), 0);
    Fragment empty;
    empty.fill(absent);
    std::array<Pieces, 2> dense = {std::bit_cast<Pieces>(empty), std::bit_cast<Pieces>(empty)};
    for (unsigned row = 0; row < kUnits; ++row) {
      uint32_t places = tile.rows[Tile::kMetadata][metadata_lane(product, index, row)];
      if (sizeof(Piece) == 2) places >>= index % 2 * 16;
#pragma unroll
      for (unsigned piece = 0; piece < kRowPieces; ++piece, places >>= 2) {
        const unsigned chunk = piece / 2 * 4;
        dense[chunk / kRowPieces][row * kRowPieces + chunk % kRowPieces + places % 4] = kept[row * kRowPieces + piece];
      }
    }
    for (const unsigned half : {0, 1})
      fragments[index / 2 * 4 + 2 * half + index % 2] = std::bit_cast<Fragment>(dense[half]);
  }
}

}  // namespace

void fetch_a(abi::Product product, Tile& tile) {
  const unsigned first = 2 * tile.rows[Tile::kQuarter][0];
  const SharedOperand a(tile, Tile::kSharedA, product.a_source, first, 2, product.a_depth());
  for (unsigned index = 0; index < product.a_fragments(); ++index)
    a.fetch(first + index % 2, index / 2, tile.rows[product.a_row() + index]);
}

void fetch_b(abi::Product product, const Tile& tile, Fragment* fragments) {
  const std::span all(fragments, product.b_fragments());
  const SharedOperand b(tile, Tile::kSharedB, product.b_source, 0, product.column_groups, product.depth);
  for (unsigned group = 0; group < product.column_groups; ++group) {
    for (unsigned step = 0; step < product.depth; ++step) b.fetch(group, step, *fragments++);
  }
  if (!product.negates) return;
  const uint32_t signs = signs_of(product.b);
  for (Fragment& fragment : all) {
    for (uint32_t& word : fragment) word ^= signs;
  }
}

void load_matrices(abi::Product product, Tile& tile) {
  const std::span offsets(tile.rows[product.a_row()].data(), kUnits * product.column_groups);
  const std::byte* const shared = Accesses::shared_rows(offsets, kUnitBytes);
  for (unsigned matrix = 0; matrix < product.column_groups; ++matrix) {
    Units units;
#pragma unroll
    for (unsigned at = 0; at < kUnits; ++at)
      std::memcpy(&units[at], shared + offsets[matrix * kUnits + at], kUnitBytes);
    if (product.a_source == abi::Source::SharedTransposed) units = transposed(units);
    tile.rows[product.sum_row() + matrix] = std::bit_cast<Fragment>(units);
  }
}

void transpose(const Fragment& from, Fragment& to) {
  to = std::bit_cast<Fragment>(transposed(std::bit_cast<Units>(from)));
}

unsigned metadata_lane(abi::Product product, unsigned a_fragment, unsigned row) {
  // A word serves both row groups where the pieces are of 16 bits.
  const unsigned per_word = bits_of(product.a) >= 16 ? 2 : 1;
  return 4 * row + (product.selector * product.a_fragments() + a_fragment) / per_word;
}

void expand_sparse(abi::Product product, const Tile& tile, Fragment* fragments) {
  (bits_of(product.a) >= 16 ? expand_pieces<uint16_t> : expand_pieces<uint8_t>)(product, tile, fragments);
}

void regroup_bytes(std::span<Fragment> fragments) {
  for (Fragment& fragment : fragments) {
    auto pairs = std::bit_cast<std::array<uint16_t, 2 * abi::kWarpSize>>(fragment);
    for (size_t at = 0; at < pairs.size(); at += 4) std::swap(pairs[at + 1], pairs[at + 2]);
    fragment = std::bit_cast<Fragment>(pairs);
  }
}

}  // namespace lockstep::launch
