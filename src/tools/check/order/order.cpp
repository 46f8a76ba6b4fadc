#include "tools/check/order/order.h"

#include <algorithm>

#include "base/error.h"

namespace lockstep::check {
namespace {

using observe::StreamRole;

/// A race with an older block than this names its launch, but not its index.
constexpr size_t kTimeSlicesKept = 1 << 20;
constexpr size_t kRecentTasks = 1 << 12;

}  // namespace

Order::Order() : time_slices_to_merge_at_(2 * kTimeSlicesKept) {}

uint32_t Order::agent_for(uint64_t stream, const Clock& submitter) {
  const auto [entry, is_new] = stream_agents_.try_emplace(stream, Clock::kFirstStream);
  if (!is_new) return entry->second;
  // A new stream continues an old one that it comes after anyway, which keeps clocks short.
  uint32_t& id = entry->second;
  while (id < agents_.size() && (agents_[id].in_use || submitter[id] != all_[id])) id += Clock::kStride;
  agents_.resize(std::max<size_t>(agents_.size(), id + 1));
  agents_[id].in_use = true;
  return id;
}

std::shared_ptr<Submission> Order::submit(uint64_t stream, StreamRole role, const Submission* after, StackId stack) {
  const HostThreads::Step submitter = hosts.step(/*published=*/true);
  auto submission = std::make_shared<Submission>();
  submission->agent = agent_for(stream, submitter.clock);
  submission->from = {stack, submitter.agent, ++submissions_, role};
  Clock& clock = agents_[submission->agent].clock;
  clock.join(submitter.clock);
  if (after) clock.join(*after->clock);
  if (role != StreamRole::NonBlocking) clock.join(role == StreamRole::Legacy ? all_blocking_ : all_legacy_);
  clock.advance(submission->agent);
  if (role != StreamRole::NonBlocking) (role == StreamRole::Legacy ? all_legacy_ : all_blocking_).join(clock);
  all_.join(clock);
  submission->clock = std::make_shared<const Clock>(clock);
  return submission;
}

void Order::end_stream(uint64_t stream) {
  if (const auto entry = stream_agents_.extract(stream)) agents_[entry.mapped()].in_use = false;
}

std::unique_ptr<Submission> Order::enter_node(const Submission& whole, std::span<const observe::GraphNode> graph,
                                              size_t index) {
  std::shared_ptr<GraphLaunch>& launch = running_graphs_[graph.data()];
  if (index == 0) launch = std::make_shared<GraphLaunch>(graph);
  launch->enter(tick());
  auto node = std::make_unique<Submission>(whole);
  node->from.graph = node->graph = launch;
  node->from.stack = graph[index].caller;
  node->from.node = index;
  if (index + 1 == graph.size()) running_graphs_.erase(graph.data());
  return node;
}

Actor Order::begin(const Submission& submission, Task task) {
  std::shared_ptr<const Clock> known = submission.clock;
  task.count = (*known)[submission.agent];
  begun_.join(*known);
  if (followed_) {
    const auto joined = std::make_shared<Clock>(*followed_);
    joined->join(*known);
    known = joined;
  }
  const Clock& clock = *known;
  task.from = submission.from;
  task.agent = submission.agent;
  Actor actor = {next_task(), known, tick()};
  tasks_.push_back(task);
  agents_.resize(std::max<size_t>(agents_.size(), task.agent + 1));
  agents_[task.agent].starts.emplace_back(task.count, now_);
  for (size_t id = 0; id < agents_.size(); ++id) {
    const auto& starts = agents_[id].starts;
    const auto unknown = std::ranges::upper_bound(starts, clock[id], {}, &std::pair<uint64_t, Epoch>::first);
    if (unknown != starts.end()) actor.horizon = std::min(actor.horizon, unknown->second);
    if (!Clock::is_host(id)) actor.rivals += starts.end() - unknown;
  }
  if (submission.graph && submission.graph->unordered_nodes() != 0) {
    actor.horizon = std::min(actor.horizon, submission.graph->horizon());
    actor.rivals += submission.graph->unordered_nodes();
  }
  return actor;
}

void Order::follow_all_begun() {
  followed_ = begun_;
  hosts.learn(begun_, /*by_all=*/true);
}

const Actor& Order::host() {
  struct Latest {
    uint64_t version = 0;
    uint32_t agent = 0;
  };
  static thread_local Latest latest;
  if (latest.version == hosts.version()) return agents_[latest.agent].as_host;
  HostThreads::Step step = hosts.step(/*published=*/false);
  latest = {step.version, step.agent};
  agents_.resize(std::max<size_t>(agents_.size(), step.agent + 1));
  const Actor& before = agents_[step.agent].as_host;
  if (before.clock && *before.clock == step.clock) return before;
  Submission submission;
  submission.agent = submission.from.submitter = step.agent;
  submission.clock = std::make_shared<const Clock>(std::move(step.clock));
  return agents_[step.agent].as_host = begin(submission, {Task::Kind::Host});
}

const Task& Order::old_task(TaskId id) const { return old_tasks_.at(old_tasks_.contains(id) ? id : kForgottenTask); }

bool Order::has_tasks_to_forget() const { return next_task() - first_recent_task_ >= kRecentTasks + old_tasks_.size(); }

void Order::forget_old_tasks(std::set<TaskId> named) {
  std::erase_if(time_slices_, [&](const TimeSlice& each) { return each.start <= recent_since_; });
  time_slices_.insert(time_slices_.begin(), {0, TimeSlice::kUnknownBlock, kForgottenTask});
  last_found_ = 0;
  for (const TimeSlice& each : time_slices_) {
    if (each.task < first_recent_task_) named.insert(each.task);
  }
  for (Agent& agent : agents_) {
    std::erase_if(agent.starts, [&](const auto& start) { return start.second <= recent_since_; });
    named.insert(agent.as_host.task);
  }
  std::erase_if(old_tasks_, [&](const auto& each) { return !named.contains(each.first); });
  for (; first_task_ != first_recent_task_; ++first_task_, tasks_.pop_front()) {
    if (named.contains(first_task_)) old_tasks_.emplace(first_task_, tasks_.front());
  }
  first_recent_task_ = next_task();
  recent_since_ = now_;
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
