#include "tools/check/order/read_only_loads.h"

#include <fmt/core.h>

#include "abi/lanes.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

std::optional<Record> find_write(const State& state, const Actor& actor, const Object& object, uint64_t offset,
                                 unsigned size) {
  std::optional<Record> found;
  for_each_word(offset, size, [&](uint64_t word, unsigned bytes, uint64_t) {
    for (const Record record : object.histories[word]) {
      if (record.writes && (record.bytes & bytes) != 0 && record.epoch >= actor.horizon &&
          state.order.time_slice_at(record.epoch).task == actor.task)
        found = record;
    }
  });
  return found;
}

}  // namespace

void check_read_only_loads(State& state, const BlockClocks& order, const Site& site, const abi::Event& event,
                           uint32_t lanes) {
  const Object* object = nullptr;
  for (const unsigned lane : abi::Lanes{lanes}) {
    const uintptr_t address = event.address[lane];
    if (!object || !object->contains(address, 1)) object = state.objects.holding(address);
    if (!object || object->last_writer != order.actor().task || !object->contains(address, event.type.bytes)) continue;
    const uint64_t offset = address - object->start;
    const std::optional<Record> write = find_write(state, order.actor(), *object, offset, event.type.bytes);
    if (!write) continue;
    state.findings.add({Kind::Race, reinterpret_cast<uintptr_t>(&site), write->place, 2}, [&] {
      const bool is_texture = !accesses_memory(site.instruction());
      Finding finding = {
          Kind::Race,
          fmt::format("{} of {} may not see what the same launch has written there",
                      is_texture ? "a texture's read" : "a read through the read-only cache",
                      position_in(*object->allocation_site, object->size, offset, event.type.bytes)),
          is_texture ? "no barrier refreshes a texture; write to a second buffer, or read it in a later launch"
                     : "__ldg and const __restrict__ promise that the launch does not write that memory; read it "
                       "with neither, or write to a second buffer",
          {thread_note(state.order.task(order.actor().task), &site, order.block(), event.warp * abi::kWarpSize + lane,
                       "read"),
           record_note(state, *write)},
          /*identifying_notes=*/2};
      finding.element = {name_of(*object->allocation_site), object->size, static_cast<int64_t>(offset),
                         event.type.bytes};
      add_allocation_site_note(state, finding, *object->allocation_site, object->size);
      return finding;
    });
  }
}

}  // namespace lockstep::check
