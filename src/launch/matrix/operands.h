// Makes dense fragments of operands that are sparse or in shared memory.
#pragma once

#include <span>

#include "abi/matrix.h"

namespace lockstep::launch {

/// To the tile's rows for A. Both raise the kernel's fault if the operand is outside its shared memory.
void fetch_a(abi::Product product, abi::Tile& tile);
/// It also negates B, where the product is to be.
void fetch_b(abi::Product product, const abi::Tile& tile, abi::Fragment* fragments);

/// See abi::TileJob::Load. It raises a fault likewise, and for a misaligned row.
void load_matrices(abi::Product product, abi::Tile& tile);
void transpose(const abi::Fragment& from, abi::Fragment& to);

/// The lane that says where the elements belong, for that register of A and a row of its group.
unsigned metadata_lane(abi::Product product, unsigned a_fragment, unsigned row);

/// A real that is left out becomes -0, and one that is zero +0, since only the latter makes a NaN of an infinity.
void expand_sparse(abi::Product product, const abi::Tile& tile, abi::Fragment* fragments);

/// Exchanges bits 1 and 2 of k in fragments of bytes.
void regroup_bytes(std::span<abi::Fragment> fragments);

}  // namespace lockstep::launch
