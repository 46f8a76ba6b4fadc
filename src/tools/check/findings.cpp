#include "tools/check/findings.h"

#include <algorithm>

#include "tools/observe/spool.h"
#include "tools/records/spooled.h"

/// Where gdb stops, to read the newest finding: see cli/findings_in_gdb.py.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void __cudaLockstepFound() { asm volatile(""); }

namespace lockstep::check {
namespace {

/// A read that runs before the write that it races with finds nothing written.
bool follows_from_race(const records::Finding& finding, const std::vector<records::Finding>& all) {
  if (finding.kind != Kind::Uninitialized) return false;
  const observe::Location& read = finding.locations.front().location;
  return std::ranges::any_of(all, [&](const records::Finding& race) {
    return race.kind == Kind::Race && std::ranges::any_of(race.locations, [&](const Note& side) {
             return side.label.starts_with("read") && side.location == read;
           });
  });
}

}  // namespace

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
  if (is_new) process_.findings.push_back({.kind = finding.kind});
  if (is_new || finding.revises) {
    records::Finding& kept = process_.findings[same->second];
    kept.message = std::move(finding.message);
    kept.cause = std::move(finding.cause);
    kept.locations = std::move(finding.notes);
    kept.element = std::move(finding.element);
  }
  by_key_[key] = same->second;
  process_.findings[same->second].count += count;
  if (is_new || finding.revises) save();
  if (is_new) __cudaLockstepFound();
}

void Findings::save(bool finished) {
  process_.finished = finished;
  records::CheckedProcess told = process_;
  std::erase_if(told.findings,
                [&](const records::Finding& each) { return follows_from_race(each, process_.findings); });
  observe::spool(records::spooled_text(told));
}

}  // namespace lockstep::check
