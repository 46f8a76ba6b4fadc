#include "tools/check/memory/block_copies.h"

#include <fmt/core.h>

#include "abi/lanes.h"
#include "tools/check/wording.h"

namespace lockstep::check {

using abi::EventKind;
using abi::Lanes;

void BlockCopies::check_one(const Site& site, uint32_t thread, uintptr_t address, unsigned bytes, const char* deed) {
  const PendingCopies::Copy* const copy = pending_.overlapping(address, bytes);
  if (!copy) return;
  state_.findings.add(
      {Kind::Race, reinterpret_cast<uintptr_t>(copy->site), reinterpret_cast<uintptr_t>(&site), 1}, [&] {
        const Object& array = objects_.shared_array_at(address)->object;
        return Finding{Kind::Race,
                       fmt::format("a {} of {} comes before the wait for its asynchronous copy", deed,
                                   position_in(*array.allocation_site, array.size, address - array.start, bytes)),
                       "the thread that started the copy must wait for it, and other threads need a barrier after that",
                       {thread_note(task(), &site, order_.block(), thread, deed),
                        thread_note(task(), copy->site, order_.block(), copy->thread, "copy")},
                       /*identifying_notes=*/2,
                       records::Element{name_of(*array.allocation_site), array.size,
                                        static_cast<int64_t>(address - array.start), bytes}};
      });
}

void BlockCopies::check_each(const Site& site, uint32_t lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const uintptr_t address = event_.address[lane];
    check_one(site, thread_of(lane), address, event_.type.bytes, loads() ? "read" : "write");
    const SharedArray* const array = objects_.shared_array_at(address);
    if (event_.type.asynchronous && array && array->object.contains(address, event_.type.bytes))
      pending_.add({address, event_.type.bytes, thread_of(lane), &site});
  }
}

/// It counts as a write that its thread makes now.
void BlockCopies::finish(const PendingCopies::Copy& copy) {
  SharedArray& array = *objects_.shared_array_at(copy.address);
  const Record record = {kAllBytes, true, 0, copy.thread, copy.site->place, state_.order.now()};
  races_.check(array, {array.object, copy.address - array.object.start, copy.bytes, record});
}

void BlockCopies::order() {
  for (const unsigned lane : Lanes{event_.lanes}) {
    const uint64_t detail = event_.address[lane];
    switch (event_.type.kind) {
      case EventKind::CommitCopies: pending_.commit(thread_of(lane)); break;
      case EventKind::AttachCopies: pending_.attach(thread_of(lane), detail); break;
      case EventKind::CopiesLanded: pending_.land(detail); break;
      default:
        for (const PendingCopies::Copy& copy : pending_.await(thread_of(lane), detail)) finish(copy);
    }
  }
}

}  // namespace lockstep::check
