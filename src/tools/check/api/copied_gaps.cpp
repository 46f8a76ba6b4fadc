#include "tools/check/api/copied_gaps.h"

#include "tools/check/wording.h"

namespace lockstep::check {

void CopiedGaps::add(uintptr_t start, uint64_t size, std::shared_ptr<const Copy> copy) {
  constexpr size_t kMaxGaps = 1 << 18;
  if (gaps_.size() == kMaxGaps) gaps_.erase(gaps_.begin());
  gaps_[start + size] = {start, std::move(copy)};
  start_ = std::min(start_.load(), start);
  end_ = std::max(end_.load(), start + size);
}

void CopiedGaps::remove(uintptr_t start, uint64_t size) {
  const uintptr_t end = start + size;
  for (auto each = gaps_.upper_bound(start); each != gaps_.end() && each->second.start < end;) {
    Gap& gap = each->second;
    if (gap.start < start) gaps_[start] = gap;
    gap.start = end;
    each = each->first <= end ? gaps_.erase(each) : std::next(each);
  }
}

std::set<TaskId> CopiedGaps::tasks() const {
  std::set<TaskId> named;
  for (const auto& [end, gap] : gaps_)
    named.insert({gap.copy->task, gap.copy->source.last_writer.value_or(kForgottenTask)});
  return named;
}

void CopiedGaps::check_read(State& state, uintptr_t start, uint64_t size, unsigned element_bytes) const {
  // One byte may have the pattern by chance, but hardly all of the gap's in this much.
  constexpr uintptr_t kSample = 16;
  for (auto each = gaps_.upper_bound(start); each != gaps_.end() && each->second.start < start + size; ++each) {
    const Copy& copy = *each->second.copy;
    const uintptr_t first = std::max(start, each->second.start), sample = first / kSample * kSample;
    bool is_intact = true;
    for (uintptr_t at = std::max(sample, each->second.start); at < std::min(sample + kSample, each->first); ++at)
      is_intact &=
          *reinterpret_cast<const uint8_t*>(at) == uint8_t(copy.pattern >> (at + copy.to_source) % kWordBytes * 8);
    if (!is_intact) continue;
    const Task& task = state.order.task(copy.task);
    const auto allocation_site = reinterpret_cast<uintptr_t>(copy.source.allocation_site);
    return state.findings.add({Kind::Uninitialized, task.from.stack, 0, allocation_site}, [&] {
      UndefinedSource source = copy.source;
      source.offset = first + copy.to_source;
      source.element_bytes = element_bytes;
      Finding finding =
          describe_undefined(state, source, "is copied to the host, and read there", task_note(state, task));
      finding.notes.insert(finding.notes.begin() + 1, host_note(state, state.stacks.capture(), "read by the host"));
      return finding;
    });
  }
}

}  // namespace lockstep::check
