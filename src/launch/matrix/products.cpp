#include "launch/matrix/products.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <memory>
#include <utility>

#include "compiler/settings/settings.h"
#include "launch/faults.h"
#include "launch/matrix/operands.h"
#include "launch/matrix/origins.h"
#include "launch/matrix/tile_product.h"
#include "platform/vector_versions.h"

namespace lockstep::launch {
namespace {

using abi::Fragment;
using abi::Tile;

void multiply_dense(abi::Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  static const auto version = []<size_t... kVersions>(std::index_sequence<kVersions...>) {
    return std::array{multiply_tiles<kVersions>...}[vector_version(jit::Settings::from_environment().isa)];
  }(std::make_index_sequence<kVectorVersions>());
  if (product.rounding == 0) return version(product, a, b, sums);
  std::fesetround(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[product.rounding]);
  version(product, a, b, sums);
  std::fesetround(FE_TONEAREST);
}

[[gnu::noinline]] void multiply_sparse(abi::Product product, Tile& tile, const Fragment* b) {
  alignas(Tile) std::array<Fragment, 2 * kMostDepth> dense;
  alignas(Tile) std::array<Fragment, kMostDepth> regrouped;
  expand_sparse(product, tile, dense.data());
  // Where it widens fp8, Hopper parts the elements by their places before they are expanded.
  if (bits_of(product.a) == 8 && !is_integer(product.a) && !product.of_warpgroup) {
    std::copy_n(std::exchange(b, regrouped.data()), kMostDepth, regrouped.begin());
    regroup_bytes(dense);
    regroup_bytes(regrouped);
  }
  multiply_dense(product, dense.data(), b, &tile.rows[product.sum_row()]);
}

void multiply_by(abi::Product product, Tile& tile, const Fragment* b) {
  if (product.is_sparse) return multiply_sparse(product, tile, b);
  multiply_dense(product, &tile.rows[product.a_row()], b, &tile.rows[product.sum_row()]);
}

[[gnu::noinline]] void multiply_for_warpgroup(abi::Product product, Tile& tile) {
  constexpr unsigned kMostColumnGroups = 32;
  alignas(Tile) std::array<Fragment, kMostDepth * kMostColumnGroups> b;
  if (product.a_source != abi::Source::Registers) fetch_a(product, tile);
  fetch_b(product, tile, b.data());
  if (!tile.rows[Tile::kKeepsSums][0]) std::fill_n(&tile.rows[product.sum_row()], product.sum_fragments(), Fragment{});
  multiply_by(product, tile, b.data());
}

}  // namespace

void multiply(Tile* tile, uint64_t bits) {
  const auto product = std::bit_cast<abi::Product>(bits);
  if (product.a_source != abi::Source::Registers || product.of_warpgroup)
    FaultGuard::current().note_call(__builtin_return_address(0));
  switch (product.job) {
    using enum abi::TileJob;
    case TraceOrigins: return trace_origins(product, *tile);
    case Load: return load_matrices(product, *tile);
    case Transpose: return transpose(tile->rows[product.a_row()], tile->rows[product.sum_row()]);
    case Multiply: break;
  }
  if (product.of_warpgroup) return multiply_for_warpgroup(product, *tile);
  multiply_by(product, *tile, &tile->rows[product.b_row()]);
}

Tile* tile_of_core() {
  thread_local const auto tile = std::make_unique<Tile>();
  return tile.get();
}

}  // namespace lockstep::launch
