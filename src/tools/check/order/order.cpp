#include "tools/check/order/order.h"

#include <algorithm>

#include "base/error.h"

namespace lockstep::check {
namespace {

using observe::StreamRole;

constexpr uint32_t kHost = 0;
/// A race with an older block than this names its launch, but not its index.
constexpr size_t kTimeSlicesKept = 1 << 20;

}  // namespace

uint64_t Clock::advance(size_t agent) {
  counts_.resize(std::max(counts_.size(), agent + 1));
  return ++counts_[agent];
}

void Clock::join(const Clock& other) {
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (size_t agent = 0; agent < other.counts_.size(); ++agent) counts_[agent] = std::max(counts_[agent], other[agent]);
}

Order::Order() : agents_(1), time_slices_to_merge_at_(2 * kTimeSlicesKept) { agents_[kHost].clock.advance(kHost); }

uint32_t Order::agent_for(uint64_t stream, StreamRole role) {
  const auto [entry, is_new] = stream_agents_.try_emplace(stream, 0);
  if (!is_new) return entry->second;
  // A new stream continues an old one that it comes after anyway, which keeps clocks short.
  const auto is_free = [&](size_t id) { return !agents_[id].in_use && agents_[kHost].clock[id] == all_[id]; };
  uint32_t& id = entry->second;
  while (id < agents_.size() && !is_free(id)) ++id;
  if (id == agents_.size()) agents_.emplace_back();
  agents_[id].role = role;
  agents_[id].in_use = true;
  return id;
}

std::shared_ptr<Submission> Order::submit(uint64_t stream, StreamRole role, const Submission* after, StackId stack) {
  auto submission = std::make_shared<Submission>();
  submission->agent = agent_for(stream, role);
  submission->stack = stack;
  Clock& clock = agents_[submission->agent].clock;
  clock.join(agents_[kHost].clock);
  if (after) clock.join(*after->clock);
  if (role != StreamRole::NonBlocking) clock.join(role == StreamRole::Legacy ? all_blocking_ : all_legacy_);
  clock.advance(submission->agent);
  if (role != StreamRole::NonBlocking) (role == StreamRole::Legacy ? all_legacy_ : all_blocking_).join(clock);
  all_.join(clock);
  submission->clock = std::make_shared<const Clock>(clock);
  agents_[kHost].clock.advance(kHost);
  host_ = {};
  return submission;
}

void Order::end_stream(uint64_t stream) {
  if (const auto entry = stream_agents_.extract(stream)) agents_[entry.mapped()].in_use = false;
}

void Order::host_saw(const Clock& clock) {
  agents_[kHost].clock.join(clock);
  host_ = {};
  if (host_knows_all()) settled_ = tick();
}

bool Order::host_knows_all() const {
  for (size_t agent = kHost + 1; agent < agents_.size(); ++agent) {
    if (agents_[kHost].clock[agent] != all_[agent]) return false;
  }
  return true;
}

Actor Order::begin(const Submission& submission, Task task) {
  const Clock& clock = *submission.clock;
  task.stack = submission.stack;
  task.agent = submission.agent;
  task.count = clock[task.agent];
  Actor actor = {static_cast<TaskId>(tasks_.size()), submission.clock, tick()};
  tasks_.push_back(task);
  agents_[task.agent].starts.emplace_back(task.count, now_);
  for (size_t id = 0; id < agents_.size(); ++id) {
    const auto& starts = agents_[id].starts;
    const auto unknown = std::ranges::upper_bound(starts, clock[id], {}, &std::pair<uint64_t, Epoch>::first);
    if (unknown != starts.end()) actor.horizon = std::min(actor.horizon, unknown->second);
  }
  return actor;
}

const Actor& Order::host() {
  if (!host_.clock) {
    Submission submission;
    submission.clock = std::make_shared<const Clock>(agents_[kHost].clock);
    host_ = begin(submission, {Task::Kind::Host});
  }
  return host_;
}

Epoch Order::tick() {
  if (++now_ >> kEpochBits != 0) {
    Error(Blame::Gap, fmt::format("checking more than 2^{} blocks and synchronisations in one run", kEpochBits))
        .print();
    std::_Exit(EXIT_FAILURE);
  }
  return now_;
}

Epoch Order::enter(TaskId task, uint64_t block) {
  if (time_slices_.empty() || time_slices_.back().task != task || time_slices_.back().block != block) {
    if (time_slices_.size() == time_slices_to_merge_at_) merge_old_time_slices();
    time_slices_.push_back({tick(), block, task});
  }
  return time_slices_.back().start;
}

void Order::merge_old_time_slices() {
  const auto old_end = time_slices_.end() - kTimeSlicesKept;
  std::for_each(time_slices_.begin(), old_end,
                [](TimeSlice& time_slice) { time_slice.block = TimeSlice::kUnknownBlock; });
  time_slices_.erase(std::unique(time_slices_.begin(), old_end,
                                 [](const TimeSlice& a, const TimeSlice& b) { return a.task == b.task; }),
                     old_end);
  time_slices_to_merge_at_ = 2 * time_slices_.size();
  last_found_ = 0;
}

const TimeSlice& Order::time_slice_at(Epoch epoch) const {
  const size_t next = last_found_ + 1;
  if (epoch < time_slices_[last_found_].start || (next < time_slices_.size() && epoch >= time_slices_[next].start)) {
    last_found_ = std::ranges::upper_bound(time_slices_, epoch, {}, &TimeSlice::start) - time_slices_.begin() - 1;
  }
  return time_slices_[last_found_];
}

}  // namespace lockstep::check
