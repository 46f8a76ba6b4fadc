// What only a cluster has: addresses in other blocks, their barrier, and stores that count at a barrier there.
#include <array>

#include "abi/named_barriers.h"
#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/clusters.h"
#include "compiler/lift/instructions/mbarrier.h"

namespace lockstep::lift {
namespace {

using abi::Primitive;
using abi::Space;

void lift_mapa(Step& step) {
  const Value address = step.read(1), rank = step.read(2, Type::U32);
  if (!step.has("shared::cluster")) return step.write(in_block(step, {Space::Generic, address}, rank).location);
  const unsigned shift = rank_shift(step.function());
  step.write(((address.to(Type::U32) & ((1U << shift) - 1)) + (rank << shift)).to(step.type()));
}

void lift_getctarank(Step& step) {
  const Value address = step.has("shared::cluster") ? step.read(1) : step.read(1) - cluster_window_start(step);
  step.write(address.to(Type::U32) >> rank_shift(step.function()));
}

void lift_barrier(Step& step) {
  const Value id = step.u32(abi::kClusterBarrier), threads = step.u32(abi::kWarpSize);
  const abi::Semantics how = {.aligned = step.has("aligned")};
  if (step.has("arrive")) {
    step.call(Primitive::BarrierArrive, {id, threads}, how);
  } else {
    step.call(Primitive::Barrier, {id, threads, step.truth(false)}, how);
  }
}

/// Lets `write` do its work at once, and then counts those bytes at the barrier.
void lift_counted(Step& step, const std::function<void(Address)>& write) {
  const Address target = read_address(step, 0), barrier = read_address(step, 2);
  write(target);
  const uint64_t bytes = step.vector_size() * bytes_of(step.type());
  change_barrier(barrier, -step.constant(Type::U64, bytes << abi::mbarrier::kBytesShift));
}

void lift_store(Step& step) {
  if (step.vector_size() * bytes_of(step.type()) > 16) fail(Blame::User, "it stores at most 16 bytes");
  const Values values = step.read_all(1, step.type(), step.vector_size());
  lift_counted(step, [&](Address target) { store(target, values); });
}

void lift_reduction(Step& step) {
  // In the order of AtomicOperation.
  const size_t operation = *step.which({"exch", "add", "and", "or", "xor", "min", "max", "inc", "dec"});
  const Value operand = step.read(1);
  lift_counted(step, [&](Address target) {
    atomic_integer(static_cast<AtomicOperation>(operation), target, operand, {.strength = abi::Strength::Block});
  });
}

constexpr auto kForms = std::to_array<Form>({
    {"mapa.u64", lift_mapa},
    {"mapa.shared::cluster.u32|u64", lift_mapa},
    {"getctarank.u64", lift_getctarank},
    {"getctarank.shared::cluster.u32|u64", lift_getctarank},
    {"barrier.cluster.arrive{.release|relaxed}{.aligned}", lift_barrier, Guarding::Branch},
    {"barrier.cluster.wait{.acquire}{.aligned}", lift_barrier, Guarding::Branch},
    {"st.async{.weak|cluster}{.shared::cluster}.mbarrier::complete_tx::bytes{.v2|v4}.b32|b64|LONG|f32|f64", lift_store,
     Guarding::Branch},
    {"red.async.relaxed.cluster{.shared::cluster}.mbarrier::complete_tx::bytes.add.INT32|u64", lift_reduction,
     Guarding::Branch},
    {"red.async.relaxed.cluster{.shared::cluster}.mbarrier::complete_tx::bytes.min|max.INT32", lift_reduction,
     Guarding::Branch},
    {"red.async.relaxed.cluster{.shared::cluster}.mbarrier::complete_tx::bytes.inc|dec.u32", lift_reduction,
     Guarding::Branch},
    {"red.async.relaxed.cluster{.shared::cluster}.mbarrier::complete_tx::bytes.BOOL.b32", lift_reduction,
     Guarding::Branch},
});

}  // namespace

Forms cluster_forms() { return kForms; }

}  // namespace lockstep::lift
