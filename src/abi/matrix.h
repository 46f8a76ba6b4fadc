// A warp's matrix product, D = A * B + C, as kernels hand it to the host's code.
//
// Operands keep the layout of `mma`, and are cut into groups of 8 rows or columns. A fragment is one register of all
// lanes. In A's and B's, each row or column of a group has a quad of lanes, which hold 16 bytes along k. In the sums',
// a quad holds a row, and each of its lanes two neighbouring columns.
#pragma once

#include <array>
#include <cstdint>

#include "abi/device.h"

namespace lockstep::abi {

enum class Element : uint32_t { F16, BF16, TF32, E4M3, E5M2, F32, F64, S8, U8, S4, U4, B1, S32 };

constexpr unsigned bits_of(Element element) {
  constexpr std::array<uint8_t, 13> kBits = {16, 16, 32, 8, 8, 32, 64, 8, 8, 4, 4, 1, 32};
  return kBits[static_cast<unsigned>(element)];
}

constexpr bool is_integer(Element element) { return element >= Element::S8; }

/// Where A or B is. Shared memory is read by way of abi/matrix_descriptor.h.
enum class Source : uint32_t { Registers, Shared, SharedTransposed };

using Fragment = std::array<uint32_t, kWarpSize>;

/// The rows that Primitive::PutFragment and GetFragment name. Each operand's are in the order of PTX's registers. A, B
/// and the sums start at these unless the Product says otherwise.
struct Tile {
  static constexpr unsigned kA = 0, kB = 16, kMetadata = 24;
  // Only for a warpgroup, and the same in all lanes.
  /// If it is 0, C counts as zero.
  static constexpr unsigned kKeepsSums = 25;
  /// The warp's number in its warpgroup.
  static constexpr unsigned kQuarter = 26;
  /// The two words of a descriptor, and then those of the generic address of its start.
  static constexpr unsigned kSharedA = 27, kSharedB = 31;
  /// C is replaced by D.
  static constexpr unsigned kSums = 36, kRows = 512;

  /// A kernel has only as many as it uses.
  alignas(64) std::array<Fragment, kRows> rows;
};

enum class TileJob : uint32_t {
  Multiply,
  /// The fragments hold no numbers, but each word's abi::Origin, or 0 where it is defined. A sum gets the largest of
  /// those that it depends on. A word of two sums has one in each half.
  TraceOrigins,
  // These two make no product. In place of the sums come `column_groups` matrices of 8 by 8 halves.
  /// `ldmatrix`. A's fragment holds the shared offsets of their rows, and `a_source` says whether to transpose them.
  Load,
  /// `movmatrix`, of A's fragment.
  Transpose,
};

/// All that is known of a product at compile time. It travels as one integer.
struct Product {
  Element a : 4, b : 4;
  /// Of C and D.
  Element sum : 4;
  uint32_t row_groups : 2;
  uint32_t column_groups : 6;
  /// B's registers for each group. A has as many, or half as many if it is sparse.
  uint32_t depth : 3;
  TensorSums sums : 2;
  /// It is a warp's quarter of a `wgmma`, and so has the rows of Tile for that.
  uint32_t of_warpgroup : 1 = 0;
  Source a_source : 2 = Source::Registers, b_source : 2 = Source::Registers;
  uint32_t negates : 1 = 0;
  uint32_t saturates : 1 = 0;

  uint32_t is_sparse : 1 = 0;
  /// Which lanes of each quad hold the metadata.
  uint32_t selector : 2 = 0;
  /// Bits are combined by xor, and not by and.
  uint32_t xors : 1 = 0;
  /// For doubles: to nearest, toward zero, down or up.
  uint32_t rounding : 2 = 0;
  TileJob job : 2 = TileJob::Multiply;
  /// Half the numbers of the operands' first rows.
  uint32_t a_pair : 8 = Tile::kA / 2, b_pair : 8 = Tile::kB / 2, sum_pair : 8 = Tile::kSums / 2;

  constexpr unsigned a_row() const { return 2 * a_pair; }
  constexpr unsigned b_row() const { return 2 * b_pair; }
  constexpr unsigned sum_row() const { return 2 * sum_pair; }

  /// A double's register is two fragments, the low word first.
  constexpr unsigned words() const { return a == Element::F64 ? 2 : 1; }
  constexpr unsigned a_depth() const { return depth >> is_sparse; }
  constexpr unsigned a_fragments() const { return a_depth() * row_groups * words(); }
  constexpr unsigned b_fragments() const { return depth * column_groups * words(); }
  constexpr unsigned sum_fragments() const { return row_groups * column_groups * bits_of(sum) / 16; }
};

/// void (Tile*, Product)
inline constexpr const char* kMultiplySymbol = "lockstep_multiply";
/// Tile* (): one for all the threads that a core runs under the single schedule.
inline constexpr const char* kTileSymbol = "lockstep_tile";

}  // namespace lockstep::abi
