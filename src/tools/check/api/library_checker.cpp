#include "tools/check/api/library_checker.h"

#include <fmt/core.h>

#include "tools/check/order/races.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

Finding describe_bad_region(State& state, const Task& task, const abi::Region& region, const Object* object,
                            bool writes) {
  const auto start = reinterpret_cast<uintptr_t>(region.start);
  const std::string deed = fmt::format("{} {}", task.function, writes ? "writes" : "reads");
  Finding finding = {Kind::InvalidPointer,
                     fmt::format("{} {:#x}, which is not device memory", deed, start),
                     "it is a host pointer; a scalar or a result on the host needs the host pointer mode",
                     {task_note(state, task)}};
  if (!object) return finding;
  if (object->freer) {
    finding = {Kind::UseAfterFree, fmt::format("{} {} that has been freed", deed, name_of(*object->allocation_site)),
               kFreedTooEarly, finding.notes};
    add_freer_note(state, finding, *object);
  } else {
    finding = {
        Kind::OutOfBounds,
        fmt::format("{} {} from byte {} of {}, which has only {}", deed, counted(region.span(), "byte"),
                    static_cast<int64_t>(start - object->start), name_of(*object->allocation_site), object->size),
        "a size, a stride or a leading dimension is wrong; cuBLAS's matrices are column-major", finding.notes};
  }
  add_allocation_site_note(state, finding, *object->allocation_site, object->size);
  return finding;
}

}  // namespace

bool check_library_use(State& state, const Actor& actor, const abi::Region& region, bool writes) {
  const auto start = reinterpret_cast<uintptr_t>(region.start);
  const Task& task = state.order.task(actor.task);
  Object* const object = state.objects.nearest(start);
  if (!object || object->freer || !object->contains(start, region.span())) {
    state.findings.add({Kind::OutOfBounds, task.from.stack, writes, 1},
                       [&] { return describe_bad_region(state, task, region, object, writes); });
    return false;
  }
  const Rectangle area = {start - object->start, region.width, region.rows > 1 ? region.pitch : region.width,
                          region.rows};
  check_transfer_races(state, actor, *object, area, writes);
  if (writes) {
    object->last_writer = actor.task;
    object->last_transfer_bytes = region.width * region.rows;
    for (uint64_t row = 0; row < area.rows; ++row) define(*object, area.start + row * area.pitch, area.width);
  } else if (const std::optional<Gap> gap = find_missing_result(*object, area)) {
    state.findings.add(
        {Kind::Uninitialized, task.from.stack, gap->origin, reinterpret_cast<uintptr_t>(object->allocation_site)}, [&] {
          const UndefinedSource source = gap->origin != 0
                                             ? state.origins.source(gap->origin)
                                             : UndefinedSource::never_written(*object, gap->offset, 1, nullptr);
          return describe_undefined(state, source, fmt::format("is read by {}", task.function), task_note(state, task));
        });
  }
  return true;
}

}  // namespace lockstep::check
