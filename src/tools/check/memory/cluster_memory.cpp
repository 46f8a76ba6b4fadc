#include "tools/check/memory/cluster_memory.h"

#include <fmt/core.h>

#include "tools/check/memory/block_objects.h"
#include "tools/check/wording.h"

namespace lockstep::check {

void ClusterMemory::start() {
  clocks = {.first_epoch = state_.order.tick()};
  for (Block& block : blocks_) block = {block.objects, block.order};
}

SharedArray* ClusterMemory::array_at(uintptr_t address) const {
  const uint64_t rank = cluster_.rank_at(address);
  return rank < blocks_.size() ? blocks_[rank].objects->shared_array_at(address) : nullptr;
}

void ClusterMemory::note_access(uint32_t rank, uint32_t thread, const Site& site, abi::EventType type,
                                uintptr_t address) {
  Block &from = blocks_[rank], &owner = blocks_[cluster_.rank_at(address)];
  const bool is_signal = type.strength != Strength::Weak;
  if (&from == &owner) {
    if (is_signal && type.kind != abi::EventKind::Store) owner.polls[address] = state_.order.now();
    return;
  }
  const Use use = {&site,
                   rank,
                   thread,
                   address,
                   type,
                   state_.order.now(),
                   from.order->cluster_arrivals(thread / abi::kWarpSize) + 1};
  if (from.order->cluster_phases() == 0 && !from.order->has_heard_from(owner.order->block(), thread))
    report(use, Moment::BeforeStart);
  if (owner.has_exited) return report(use, Moment::AfterExit);
  owner.uses.insert_or_assign({rank, thread, is_signal}, use);
}

void ClusterMemory::note_exit(uint32_t rank) {
  Block& owner = blocks_[rank];
  owner.has_exited = true;
  std::optional<Knowledge> seen;
  for (const auto& [user, use] : owner.uses) {
    if (use.phase <= owner.order->cluster_phases()) continue;
    if (use.type.strength != Strength::Weak && owner.polls[use.address] > use.epoch) continue;
    if (!seen) seen = owner.order->all_seen();
    if (!state_.releases.covers(*seen, use.epoch, state_.order.time_slice_at(use.epoch), use.thread))
      report(use, Moment::AfterExit);
  }
}

void ClusterMemory::report(const Use& use, Moment moment) const {
  const bool is_early = moment == Moment::BeforeStart;
  const Kind kind = is_early ? Kind::Race : Kind::UseAfterFree;
  state_.findings.add({kind, reinterpret_cast<uintptr_t>(use.site), 0, 2}, [&] {
    const BlockClocks& order = *blocks_[use.rank].order;
    const Object& array = array_at(use.address)->object;
    const char* const deed = use.type.kind == abi::EventKind::Load ? "read" : "write";
    Finding finding = {
        kind,
        fmt::format("{} of {} in the block of rank {}, which {}", deed, name_of(*array.allocation_site),
                    cluster_.rank_at(use.address), is_early ? "may not have started" : "may have exited"),
        is_early
            ? "put a cluster.sync() before the first use of another block's memory"
            : "a block's shared memory goes when it exits; put a cluster.sync() after the last use of another block's",
        {thread_note(state_.order.task(order.actor().task), use.site, order.block(), use.thread, deed)}};
    add_allocation_site_note(state_, finding, *array.allocation_site, array.size);
    return finding;
  });
}

}  // namespace lockstep::check
