#include "tools/check/api/transfers.h"

#include <cstring>

#include "tools/check/order/races.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

/// One slice of one side of a transfer. There is no object for pageable memory.
struct Side {
  uintptr_t address;
  Object* object;
  Rectangle area;

  Side(State& state, const abi::PitchedPointer& rows, const abi::Extent& extent, size_t slice)
      : address(reinterpret_cast<uintptr_t>(rows.at(0, slice))), object(state.objects.holding(address)) {
    area = {object ? address - object->start : 0, extent.width, extent.height > 1 ? rows.pitch : extent.width,
            extent.height};
    if (object && area.end() > object->size) object = nullptr;
  }

  uint64_t row(uint64_t index) const { return area.start + index * area.pitch; }
};

void note_write(State& state, const Actor& actor, const Side& to, const abi::Extent& extent) {
  check_transfer_races(state, actor, *to.object, to.area, /*writes=*/true);
  to.object->last_writer = actor.task;
  to.object->last_transfer_bytes = extent.bytes();
  for (uint64_t row = 0; row < to.area.rows; ++row) define(*to.object, to.row(row), to.area.width);
}

void copy_undefined_bytes(State& state, const Side& to, const Side& from) {
  abi::Origin never_written = 0;
  for (uint64_t row = 0; row < from.area.rows; ++row) {
    for_each_word(from.row(row), from.area.width, [&](uint64_t word, unsigned bytes, uint64_t) {
      const WordState source = state_of(*from.object, word);
      for (unsigned undefined = bytes & ~source.defined; undefined != 0; undefined &= undefined - 1) {
        const uint64_t offset = word * kWordBytes + std::countr_zero(undefined),
                       target = offset - from.row(row) + to.row(row);
        if (source.origin == 0 && never_written == 0) {
          never_written = state.origins.of(UndefinedSource::never_written(*from.object, offset, 1, nullptr));
        }
        const unsigned mask = 1U << target % kWordBytes;
        set_state(to.object->states[target / kWordBytes], mask, mask,
                  source.origin != 0 ? source.origin : never_written);
      }
    });
  }
  to.object->widest_store = std::max(to.object->widest_store, from.object->widest_store);
}

void report_result(State& state, const Actor& actor, const Object& object, const Gap& gap) {
  const Task& task = state.order.task(actor.task);
  state.findings.add(
      {Kind::Uninitialized, task.from.stack, gap.origin, reinterpret_cast<uintptr_t>(object.allocation_site)}, [&] {
        const UndefinedSource source =
            gap.origin != 0
                ? state.origins.source(gap.origin)
                : UndefinedSource::never_written(object, gap.offset, std::max(object.widest_store, 1U), nullptr);
        return describe_undefined(state, source, "is copied to the host", task_note(state, task));
      });
}

/// It may be room to spare in a buffer, which was at most moved.
bool may_be_spare(const State& state, const Gap& gap) {
  if (gap.origin == 0) return true;
  const AllocationSite* const from = state.origins.source(gap.origin).allocation_site;
  return (gap.origin & abi::kComputed) == 0 && from && from->stack;
}

/// Reports a result that was made from undefined values, and leaves other gaps for the host to come upon.
void check_result(State& state, CopiedGaps& gaps, const Actor& actor, const Side& to, const Side& from) {
  const Object& object = *from.object;
  const std::optional<Gap> first = find_missing_result(object, from.area);
  if (!first) return;
  const bool is_host_unseen =
      state.findings.has_ordinary_build() || state.stacks.is_scripts(state.order.task(actor.task).from.stack);
  if (is_host_unseen || (to.object && to.object->allocation_site->storage == Storage::Managed))
    return report_result(state, actor, object, *first);
  std::shared_ptr<const CopiedGaps::Copy> copy;
  const auto leave = [&](const Gap& gap) {
    if (!may_be_spare(state, gap)) return report_result(state, actor, object, gap);
    const uint64_t row = (gap.offset - from.area.start) / from.area.pitch;
    const uint64_t to_source = from.row(row) - (to.address + row * to.area.pitch);
    const uint32_t pattern = object.is_filled() ? kUndefinedFill : abi::kUnwrittenByte * 0x01010101U;
    if (!copy || copy->to_source != to_source) {
      copy = std::make_shared<CopiedGaps::Copy>(actor.task, UndefinedSource::never_written(object, 0, 1, nullptr),
                                                pattern, to_source);
    }
    // The copy has yet to be made.
    if (!object.is_filled())
      std::memset(reinterpret_cast<void*>(object.start + gap.offset), abi::kUnwrittenByte, gap.bytes);
    gaps.add(gap.offset - to_source, gap.bytes, copy);
  };
  bool has_plain_gap = false;
  for_each_plain_gap(object, from.area, [&](const Gap& gap) {
    has_plain_gap = true;
    leave(gap);
  });
  if (!has_plain_gap) leave(*first);
}

/// The fill is copied like any value, and so still says which words are undefined.
void copy_fill(const Side& to, const Side& from) {
  if ((to.area.start - from.area.start) % kWordBytes != 0 || from.area.rows != 1) return;
  for_each_word(from.area.start, from.area.width, [&](uint64_t word, unsigned, uint64_t done) {
    if (holds_fill(*from.object, word)) to.object->written[(to.area.start + done) / kWordBytes] = false;
  });
}

bool overlaps(const abi::PitchedPointer& to, const abi::PitchedPointer& from, const abi::Extent& extent) {
  const auto slice_of = [&](const abi::PitchedPointer& rows, size_t slice) {
    return Rectangle{reinterpret_cast<uintptr_t>(rows.at(0, slice)), extent.width,
                     extent.height > 1 ? rows.pitch : extent.width, extent.height};
  };
  // A copy onto itself changes nothing, however it is done.
  if (to.start == from.start && slice_of(to, extent.depth - 1) == slice_of(from, extent.depth - 1)) return false;
  for (size_t source = 0; source < extent.depth; ++source) {
    const Rectangle read = slice_of(from, source);
    if (read.start >= slice_of(to, extent.depth - 1).end() || read.end() <= slice_of(to, 0).start) continue;
    for (size_t row = 0; row < extent.height * extent.depth; ++row) {
      const auto start = reinterpret_cast<uintptr_t>(to.at(row % extent.height, row / extent.height));
      if (read.overlaps(start, start + extent.width)) return true;
    }
  }
  return false;
}

}  // namespace

void check_copy(State& state, CopiedGaps& gaps, const Actor& actor, const abi::PitchedPointer& to_rows,
                const abi::PitchedPointer& from_rows, const abi::Extent& extent) {
  if (extent.bytes() == 0) return;
  if (const Task& task = state.order.task(actor.task); overlaps(to_rows, from_rows, extent)) {
    state.findings.add({Kind::ApiError, task.from.stack, 0, 2}, [&] {
      return Finding{Kind::ApiError,
                     "a copy's source and destination overlap, which leaves the result undefined",
                     "a GPU copies in no fixed order; copy to a second buffer, and from there to the destination",
                     {task_note(state, task)}};
    });
  }
  state.bitmaps.settle(state);
  for (size_t slice = 0; slice < extent.depth; ++slice) {
    const Side to(state, to_rows, extent, slice), from(state, from_rows, extent, slice);
    if (from.object) check_transfer_races(state, actor, *from.object, from.area, /*writes=*/false);
    if (to.object) note_write(state, actor, to, extent);
    for (uint64_t row = 0; row < extent.height; ++row) gaps.remove(to.address + row * to.area.pitch, extent.width);
    if (!from.object) continue;
    if (to.object && to.object->states.get()) {
      copy_undefined_bytes(state, to, from);
    } else if (to.object && to.object->is_filled() && from.object->is_filled()) {
      copy_fill(to, from);
    } else if (from.object->allocation_site->storage != Storage::Pinned) {
      check_result(state, gaps, actor, to, from);
    }
  }
}

void check_fill(State& state, const Actor& actor, const abi::PitchedPointer& to_rows, const abi::Extent& extent) {
  if (extent.bytes() == 0) return;
  if (const Side to(state, to_rows, extent, 0); to.object) note_write(state, actor, to, extent);
}

void check_lending(State& state, const Actor& actor, uintptr_t start) {
  if (Object* const object = state.objects.holding(start))
    check_transfer_races(state, actor, *object, {0, object->size, object->size, 1}, /*writes=*/true);
}

void check_free(State& state, const Actor& actor, uintptr_t start) {
  check_lending(state, actor, start);
  if (Object* const object = state.objects.holding(start))
    state.objects.free(*object, {.storage = Storage::Device, .stack = state.order.task(actor.task).from.stack});
}

}  // namespace lockstep::check
