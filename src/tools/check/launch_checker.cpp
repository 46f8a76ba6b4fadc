#include "tools/check/launch_checker.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "tools/check/async/barriers.h"
#include "tools/check/block_checker.h"
#include "tools/check/screen/launch_screen.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

/// Another host thread may still be about to give what the kernel waits for.
constexpr std::chrono::seconds kPatience{2};

}  // namespace

LaunchChecker::LaunchChecker(State& state, KernelFacts& kernel, Actor actor, std::span<const std::byte> arguments)
    : state(state), kernel(kernel), actor(std::move(actor)), arguments(arguments) {
  ++state.running_kernels;
  screen_ = make_launch_screen(*this);
}

LaunchChecker::~LaunchChecker() {
  const std::scoped_lock lock(state.mutex);
  --state.running_kernels;
  ++state.progress;
}

std::unique_ptr<abi::BlockObserver> LaunchChecker::watch(const abi::BlockContext& context,
                                                         const abi::KernelTraits& traits) {
  return make_block_checker(*this, context, traits);
}

void LaunchChecker::note_poll(const Site& site, const Spinner& spinner) {
  constexpr size_t kMaxPolledValues = 1 << 20;
  uint64_t value = 0;
  std::memcpy(&value, reinterpret_cast<const void*>(spinner.address), std::min<size_t>(spinner.bytes, sizeof value));
  if (polled_values_.size() == kMaxPolledValues) polled_values_.clear();
  const auto [entry, is_new] = polled_values_.try_emplace(spinner.address, value);
  if (is_new || std::exchange(entry->second, value) != value) ++state.progress;
  spinners_.try_emplace(&site, spinner);
}

bool LaunchChecker::is_deadlocked() {
  const std::scoped_lock lock(state.mutex);
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(last_progress_, state.progress) != state.progress || state.waiting_hosts == 0 ||
      spinners_.empty()) {
    quiet_since_ = now;
    spinners_.clear();
  }
  if (now - quiet_since_ < kPatience) return false;
  state.findings.add({Kind::Deadlock, reinterpret_cast<uintptr_t>(&kernel), 0, 0}, [&] { return describe_deadlock(); });
  return true;
}

Finding LaunchChecker::describe_deadlock() const {
  const Task& task = state.order.task(actor.task);
  Finding finding = {Kind::Deadlock, "every thread that is left waits for a value that nothing can change any more",
                     "a lock is not released on some path, a thread waits before a barrier for a write that comes "
                     "after it, or a block waits for one that cannot run at the same time"};
  std::vector<Note> writers;
  std::vector<uint64_t> barriers;
  for (const auto& [site, spinner] : spinners_) {
    if (site->instruction().name() == "mbarrier") {
      barriers.push_back(polled_values_.at(spinner.address));
      finding.notes.push_back(thread_note(task, site, spinner.block, spinner.thread,
                                          "waits on an mbarrier that lacks " + lack_of_barrier(barriers.back())));
      if (const auto caller = kernel.caller_of(*site)) writers.push_back({*caller, "called here"});
      continue;
    }
    const Object* const object = state.objects.holding(spinner.address);
    const uint64_t offset = object ? spinner.address - object->start : 0;
    const std::string target =
        object ? position_in(*object->allocation_site, object->size, offset, spinner.bytes) : "shared memory";
    const auto value = polled_values_.find(spinner.address);
    finding.notes.push_back(thread_note(task, site, spinner.block, spinner.thread,
                                        fmt::format("waits on {}, which stays {}", target, value->second)));
    if (!object) continue;
    for (const Record record : object->histories[offset / kWordBytes]) {
      if (!record.writes) continue;
      const TimeSlice& time_slice = state.order.time_slice_at(record.epoch);
      if (time_slice.block == spinner.block || time_slice.task == kForgottenTask) continue;
      writers.push_back(record_note(state, record));
      writers.back().label = "an earlier " + writers.back().label + " of it";
      break;
    }
  }
  if (!barriers.empty()) finding.cause = cause_of_stuck_barriers(barriers);
  std::ranges::sort(finding.notes, {}, &Note::location);
  std::ranges::move(writers, std::back_inserter(finding.notes));
  finding.notes.push_back(task_note(state, task));
  return finding;
}

}  // namespace lockstep::check
