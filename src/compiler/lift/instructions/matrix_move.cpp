// A warp's matrix loads, stores and transposition.
#include <array>

#include "compiler/lift/addresses.h"
#include "compiler/lift/exchange.h"
#include "compiler/lift/kernel_lifter.h"
#include "compiler/lift/matrix_product.h"

namespace lockstep::lift {
namespace {

using abi::kWarpSize;

/// The lanes that share a row.
constexpr unsigned kQuad = 4;
constexpr unsigned kTileRows = 8, kRowBytes = 16, kTileBytes = kTileRows * kRowBytes;

unsigned tile_count(const Step& step) { return 1U << *step.which({"x1", "x2", "x4"}); }

/// Where the two halves of a lane's register are in a transposed tile.
std::array<Address, 2> transposed_halves(const Exchange& exchange, unsigned tile) {
  const Address low = exchange.at((exchange.lane & (kQuad - 1)) * (2 * kRowBytes) + (exchange.lane >> 2) * 2);
  return {low + tile * kTileBytes, low + (tile * kTileBytes + kRowBytes)};
}

Value take_register(const Exchange& exchange, unsigned tile, bool transposed) {
  if (!transposed) return load_internal(exchange.at(exchange.lane * 4) + tile * kTileBytes, Type::B32, 1).front();
  const auto [low, high] = transposed_halves(exchange, tile);
  return join(Values{load_internal(low, Type::U16, 1).front(), load_internal(high, Type::U16, 1).front()}, Type::B32);
}

void put_register(const Exchange& exchange, unsigned tile, Value word) {
  store_internal(exchange.at(exchange.lane * 4) + tile * kTileBytes, std::span(&word, 1));
}

/// Eight lanes for each tile move a row each, which is also how the banks see it.
void move_rows(const Step& step, const Exchange& exchange, const std::function<void(Address)>& move) {
  const Value has_row =
      tile_count(step) * kTileRows == kWarpSize ? step.truth(true) : exchange.lane < tile_count(step) * kTileRows;
  branch(has_row, [&] { return move(exchange.at(exchange.lane * kRowBytes)), Values(); }, [] { return Values(); });
}

/// The host's code is no slower, and takes no time to compile.
void move_in_host(Step& step, abi::TileJob job, unsigned tiles, abi::Source source, Value word) {
  MatrixProduct move(
      step,
      {.sum = abi::Element::F16, .row_groups = 1, .column_groups = tiles, .depth = 1, .a_source = source, .job = job});
  move.put(abi::Tile::kA, {word});
  move.write(move.multiply());
}

void lift_ldmatrix(Step& step) {
  const Address source = read_address(step, 1, space_of(step));
  if (source.space == abi::Space::Shared && step.function().kernel().host_moves_matrices()) {
    return move_in_host(step, abi::TileJob::Load, tile_count(step),
                        step.has("trans") ? abi::Source::SharedTransposed : abi::Source::Shared, source.location);
  }
  const Exchange exchange(step);
  move_rows(step, exchange, [&](Address row) { store_internal(row, load(source, Type::B32, kRowBytes / 4)); });
  exchange.meet();
  Values registers;
  for (unsigned tile = 0; tile < tile_count(step); ++tile) {
    registers.push_back(take_register(exchange, tile, step.has("trans")));
  }
  step.write_all(registers, Type::B32);
}

Values transposed(const Exchange& exchange, Values registers) {
  for (unsigned tile = 0; tile < registers.size(); ++tile) put_register(exchange, tile, registers[tile]);
  exchange.meet();
  for (unsigned tile = 0; tile < registers.size(); ++tile) registers[tile] = take_register(exchange, tile, true);
  exchange.meet();
  return registers;
}

void lift_stmatrix(Step& step) {
  const Address target = read_address(step, 0, space_of(step));
  Values registers = step.read_all(1, Type::B32, tile_count(step));
  const Exchange exchange(step);
  if (step.has("trans")) registers = transposed(exchange, registers);
  for (unsigned tile = 0; tile < registers.size(); ++tile) put_register(exchange, tile, registers[tile]);
  exchange.meet();
  move_rows(step, exchange, [&](Address row) { store(target, load_internal(row, Type::B32, kRowBytes / 4)); });
  exchange.meet();
}

void lift_movmatrix(Step& step) {
  const Value word = step.read(1, Type::B32);
  if (step.function().kernel().host_moves_matrices())
    return move_in_host(step, abi::TileJob::Transpose, 1, abi::Source::Registers, word);
  step.write(transposed(Exchange(step), {word}).front());
}

constexpr auto kForms = std::to_array<Form>({
    {"ldmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.SHARED}.b16", lift_ldmatrix, Guarding::Branch},
    {"stmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.SHARED}.b16", lift_stmatrix, Guarding::Branch},
    {"movmatrix.sync.aligned.m8n8.trans.b16", lift_movmatrix, Guarding::Branch},
});

}  // namespace

Forms matrix_move_forms() { return kForms; }

}  // namespace lockstep::lift
