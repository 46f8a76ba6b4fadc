#include "tools/check/async/part.h"

#include <fmt/core.h>

#include "tools/check/wording.h"

namespace lockstep::check {

std::string AsyncPart::byte_of(const Object& object, uintptr_t address) {
  return fmt::format("byte {} of {} in {}", static_cast<int64_t>(address - object.start), object.size,
                     name_of(*object.allocation_site));
}

Finding AsyncPart::describe(Kind kind, std::string message, std::string cause,
                            std::initializer_list<Side> sides) const {
  Finding finding = {kind, std::move(message), std::move(cause)};
  for (const Side& side : sides) {
    if (!side.site) continue;
    finding.notes.push_back(
        side.thread ? thread_note(task(), side.site, side.block.value_or(order_.block()), *side.thread, side.label)
                    : Note{side.site->location, side.label});
    if (const auto caller = side.site->kernel->caller_of(*side.site)) finding.notes.push_back({*caller, "called here"});
  }
  finding.identifying_notes = finding.notes.size();
  return finding;
}

}  // namespace lockstep::check
