#include "tools/check/async/bulk_copies.h"

#include <fmt/core.h>

#include "abi/bulk_reduction.h"
#include "tools/check/order/races.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

using abi::BulkCopy;
using abi::kBulkUnit;

constexpr const char* kBadRange = "the copy's size, which is in bytes, or its address is wrong";
constexpr const char* kBadTile =
    "the tile must have room for the map's whole box, with each row as wide as the swizzle if there is one";
constexpr const char* kBadTensor =
    "the map describes more than was allocated; its sizes are in elements, innermost first, and its strides in bytes";

std::byte* bytes_at(uintptr_t address) { return reinterpret_cast<std::byte*>(address); }

}  // namespace

bool BulkCopies::report(const Operation& operation, const std::optional<abi::CopyFault>& fault) {
  if (!fault) return false;
  const Kind kind = fault->kind == abi::FaultKind::MisalignedAddress ? Kind::Misaligned
                    : fault->kind == abi::FaultKind::IllegalAddress  ? Kind::InvalidPointer
                                                                     : Kind::ApiError;
  state_.findings.add({kind, key(operation.site), key(fault->what), 0}, [&] {
    return describe(kind, fault->what, fault->advice, {{operation.site, "copied", operation.thread}});
  });
  return true;
}

bool BulkCopies::open(End& end, uintptr_t address) {
  end.array = objects_.shared_array_at(address);
  const Object* const nearest = end.array ? &end.array->object : state_.objects.nearest(address);
  // That it is out of bounds is better said by `use`.
  const bool is_near = nearest && nearest->size != 0 && !nearest->contains(address, 1);
  end.object = objects_.resolve(end.site, end.operation.thread % abi::kWarpSize, is_near ? nearest->start : address,
                                end.writes ? abi::EventKind::Store : abi::EventKind::Load);
  return end.object != nullptr;
}

bool BulkCopies::use(const End& end, uintptr_t address, uint32_t bytes, bool reduces, uintptr_t from) {
  Object& object = *end.object;
  const uint64_t offset = address - object.start;
  if (!object.contains(address, bytes)) {
    state_.findings.add({Kind::OutOfBounds, key(&end.site), key(object.allocation_site), 0}, [&] {
      const char* const deed = end.writes ? "write" : "read";
      const int64_t first = offset < object.size ? object.size : offset;
      Finding finding = describe(Kind::OutOfBounds,
                                 fmt::format("{} of {} by a bulk copy", deed, byte_of(object, object.start + first)),
                                 end.cause, {{&end.site, deed, end.operation.thread}});
      finding.element = {name_of(*object.allocation_site), object.size, first, 1};
      add_allocation_site_note(state_, finding, *object.allocation_site, object.size);
      return finding;
    });
    return false;
  }
  if (end.array) {
    end.writes ? tiles_.write(end.operation, *end.array, address, reduces)
               : tiles_.read(end.operation, *end.array, address);
  } else if (object.histories.get()) {
    const auto strength = static_cast<uint64_t>(reduces ? Strength::Device : Strength::Weak);
    const Record record = {kAllBytes, end.writes, strength, end.operation.thread, end.site.place, state_.order.now()};
    // In CUTLASS all of a warp's lanes start the same store.
    const bool changes_nothing = from != 0 && !reduces && std::memcmp(bytes_at(address), bytes_at(from), bytes) == 0;
    check_global_races(state_, order_, {object, offset, bytes, record, changes_nothing});
  }
  if (end.writes) object.last_writer = order_.actor().task;
  return true;
}

void BulkCopies::pass_on_states(const End& target, uintptr_t to, const End& source, uintptr_t from, uint32_t bytes,
                                bool reduces) {
  const Object& object = *target.object;
  const uint64_t offset = to - object.start;
  if (!reduces) define(object, offset, kBulkUnit);
  if (!object.states.get() || bytes == 0) return;
  for_each_word(from - source.object->start, bytes, [&](uint64_t word, unsigned wanted, uint64_t done) {
    const WordState state = state_of(*source.object, word);
    const unsigned undefined = wanted & ~state.defined;
    if (undefined == 0) return;
    const auto never_written = [&] {
      return state_.origins.of(UndefinedSource::never_written(*source.object, word * kWordBytes, 1, &source.site));
    };
    set_state(object.states[(offset + done) / kWordBytes], undefined, undefined,
              state.origin != 0 ? state.origin : never_written());
  });
}

BulkCopy::Route BulkCopies::copy(Site& site, unsigned lane, Operation& operation) {
  const uintptr_t to = event_.address[lane], from = operand(lane, 0);
  const uint64_t bytes = operand(lane, 1);
  const auto how = std::bit_cast<BulkCopy>(static_cast<uint16_t>(operand(lane, 2)));
  if (bytes % kBulkUnit != 0) {
    report(operation,
           abi::CopyFault{abi::FaultKind::MisalignedAddress, "bulk copy of a size that is not a multiple of 16",
                          "the rest is neither copied nor counted; pad the size to a multiple of 16 bytes"});
  }
  End target = {site, operation, true, kBadRange}, source = {site, operation, false, kBadRange};
  if (report(operation, abi::fault_of_bulk_copy(to, from)) || how.route == BulkCopy::Prefetch || bytes < kBulkUnit ||
      !open(target, to) || !open(source, from))
    return how.route;
  const bool reduces = how.reduction != abi::BulkReduction::None;
  for (uint64_t done = 0; done + kBulkUnit <= bytes; done += kBulkUnit) {
    if (!use(source, from + done, kBulkUnit) || !use(target, to + done, kBulkUnit, reduces, from + done)) break;
    abi::put_unit(how.reduction, static_cast<abi::TensorElement>(how.element), bytes_at(to + done),
                  bytes_at(from + done));
    pass_on_states(target, to + done, source, from + done, kBulkUnit, reduces);
  }
  return how.route;
}

std::optional<abi::TensorMap> BulkCopies::read_map(Site& site, Operation& operation, uintptr_t address) {
  End map = {site, operation, false, "the pointer to the tensor map is wrong"};
  const bool is_local = objects_.local_offset(address, operation.thread).has_value();
  report(operation, abi::fault_of_map(objects_.argument_offset(address).value_or(address),
                                      is_local || objects_.shared_array_at(address)));
  // It is read even so, or its barrier would never hear of the copy.
  if (is_local) address &= abi::kAddressMask;
  if (!open(map, address) || !use(map, address, sizeof(abi::TensorMap))) return std::nullopt;
  const uint64_t first = (address - map.object->start) / kWordBytes;
  const auto acquired = acquired_.find(address);
  for (uint64_t word = first; map.object->histories.get() && word < first + sizeof(abi::TensorMap) / kWordBytes;
       ++word) {
    for (const Record record : map.object->histories[word]) {
      if (!record.writes || record.epoch < order_.actor().horizon ||
          (acquired != acquired_.end() && record.epoch <= acquired->second) ||
          state_.order.time_slice_at(record.epoch).task != order_.actor().task)
        continue;
      state_.findings.add({Kind::Race, key(&site), record.place, 1}, [&] {
        return describe(Kind::Race, "a bulk copy uses a tensor map that this launch has changed, with no fence since",
                        "copies keep maps in a cache; release the change with fence.proxy.tensormap::generic.release, "
                        "and call fence.proxy.tensormap::generic.acquire before the copy",
                        {{&site, "copied", operation.thread}, {task().kernel->site_at(record.place), "changed here"}});
      });
    }
  }
  abi::TensorMap found;
  std::memcpy(found.words.data(), bytes_at(address), sizeof found);
  return found;
}

BulkCopy::Route BulkCopies::copy_tensor(Site& site, unsigned lane, Operation& operation) {
  const auto copy = abi::TensorCopy::from(operand(lane, 1), operand(lane, 2), operand(lane, 3));
  const BulkCopy how = copy.how;
  const uintptr_t start = operand(lane, 0);
  const std::optional<abi::TensorMap> map = read_map(site, operation, event_.address[lane]);
  event_.address[lane] = 0;
  if (!map) return how.route;
  const abi::TensorTile tile(*map, start, copy);
  const std::optional<abi::CopyFault> fault = tile.fault();
  // The barrier still hears of the bytes if they are known, so that one mistake gives one finding.
  if (tile.has_valid_map()) event_.address[lane] = tile.bytes();
  const bool loads = how.route == BulkCopy::Load, reduces = how.reduction != abi::BulkReduction::None;
  End shared = {site, operation, loads, kBadTile}, tensor = {site, operation, !loads, kBadTensor};
  if (report(operation, fault) || how.route == BulkCopy::Prefetch || !open(shared, start) ||
      !open(tensor, tile.tensor()))
    return how.route;
  tile.for_each_unit([&](abi::TensorTile::Unit unit) {
    if (loads) {
      if (unit.bytes != 0 && !use(tensor, unit.in_tensor, unit.bytes)) unit.bytes = 0;
      if (!use(shared, unit.in_tile, kBulkUnit)) return;
      tile.load(bytes_at(unit.in_tile), bytes_at(unit.in_tensor), unit.bytes);
      pass_on_states(shared, unit.in_tile, tensor, unit.in_tensor, unit.bytes, false);
    } else if (unit.bytes != 0 && use(shared, unit.in_tile, kBulkUnit) &&
               use(tensor, unit.in_tensor, kBulkUnit, reduces, unit.in_tile)) {
      abi::put_unit(how.reduction, tile.element(), bytes_at(unit.in_tensor), bytes_at(unit.in_tile));
      pass_on_states(tensor, unit.in_tensor, shared, unit.in_tile, kBulkUnit, reduces);
    }
  });
  return how.route;
}

}  // namespace lockstep::check
