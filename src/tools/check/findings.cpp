#include "tools/check/findings.h"

#include <algorithm>

#include "tools/observe/spool.h"
#include "tools/records/spooled.h"

/// Where gdb stops, to read the newest finding: see cli/findings_in_gdb.py.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void __cudaLockstepFound() { asm volatile(""); }

namespace lockstep::check {

void Findings::add(const Key& key, const std::function<Finding()>& describe, uint64_t count) {
  if (const auto known = by_key_.find(key); known != by_key_.end()) {
    process_.findings[known->second].count += count;
    return;
  }
  Finding finding = describe();
  std::vector<observe::Location> lines(finding.identifying_notes);
  for (size_t index = 0; index < lines.size(); ++index) {
    lines[index] = {finding.notes[index].location.file, finding.notes[index].location.line};
  }
  std::ranges::sort(lines);
  const auto [same, is_new] = by_lines_.try_emplace({finding.kind, lines}, process_.findings.size());
  if (is_new) {
    process_.findings.push_back({.kind = finding.kind,
                                 .message = std::move(finding.message),
                                 .cause = std::move(finding.cause),
                                 .locations = std::move(finding.notes),
                                 .element = std::move(finding.element)});
  }
  by_key_[key] = same->second;
  process_.findings[same->second].count += count;
  if (!is_new) return;
  save();
  __cudaLockstepFound();
}

void Findings::save(bool finished) {
  process_.finished = finished;
  observe::spool(records::spooled_text(process_));
}

}  // namespace lockstep::check
