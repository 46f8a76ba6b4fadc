#include "tools/check/order/host_threads.h"

#include <utility>

namespace lockstep::check {
namespace {

using abi::HostSync;

/// Further ones are the first agent's.
constexpr size_t kMaxThreads = 256, kMaxDepth = 8;

/// It has no destructor, since calls may come after those of a thread have run.
struct Own {
  /// Its index in each of the threads' functions and parallel regions that it is in.
  std::array<uint16_t, kMaxDepth> indices;
  size_t depth;
  bool has_started_threads;
  /// The program's own `operator new` may synchronise.
  bool holds_lock;
  /// Its latest releases and acquisitions, each with its channel and the version after it.
  std::array<uint64_t, 8> synced;

  uint32_t index() const { return depth == 0 ? 0 : indices[std::min(depth, kMaxDepth) - 1]; }
  bool is_stranger() const { return index() == 0 && !has_started_threads; }
};
thread_local Own own;

}  // namespace

class HostThreads::Lock {
 public:
  explicit Lock(HostThreads& threads) : lock_(threads.mutex_) { own.holds_lock = true; }
  ~Lock() { own.holds_lock = false; }

 private:
  std::scoped_lock<std::mutex> lock_;
};

HostThreads::HostThreads() : threads_(1) {}

HostThreads::Thread& HostThreads::caller() { return threads_[own.index()]; }

void HostThreads::release(Clock& channel) {
  const bool is_news = channel.join(caller().clock);
  if (!std::exchange(caller().is_published, true) || is_news) ++version_;
}

void HostThreads::acquire(const Clock& channel) {
  if (caller().clock.join(channel)) ++version_;
}

void HostThreads::acquire_all() {
  for (Thread& thread : threads_) {
    if (&thread == &caller()) continue;
    acquire(thread.clock);
    if (!std::exchange(thread.is_published, true)) ++version_;
  }
}

void HostThreads::tell_all(const Clock& clock) {
  for (Thread& thread : threads_) version_ += thread.clock.join(clock);
  started_.join(clock);
}

void HostThreads::begin() {
  // It continues an old thread that it comes after anyway, which keeps clocks short.
  const auto is_free = [&](size_t index) {
    const size_t agent = index * Clock::kStride;
    return !threads_[index].is_active && started_[agent] == threads_[index].clock[agent];
  };
  size_t index = 1;
  while (index < threads_.size() && !is_free(index)) ++index;
  if (index == kMaxThreads) index = 0;
  if (index == threads_.size()) threads_.emplace_back();
  if (index != 0) threads_[index] = {};
  if (own.depth < kMaxDepth) own.indices[own.depth] = index;
  ++own.depth;
  acquire(started_);
  ++version_;
}

void HostThreads::sync(HostSync what, uintptr_t object) {
  const size_t channel = object / sizeof(uint32_t) % channels_.size();
  const size_t deed = 2 * channel + (what == HostSync::Acquire);
  const auto stamp = [&] { return version_ * 2 * channels_.size() + deed; };
  uint64_t* const synced = what <= HostSync::Acquire ? &own.synced[deed % own.synced.size()] : nullptr;
  if (own.holds_lock || (synced && *synced == stamp())) return;
  const Lock lock(*this);
  switch (what) {
    case HostSync::Release: release(channels_[channel]); break;
    case HostSync::Acquire: acquire(channels_[channel]); break;
    case HostSync::AcquireAll: acquire_all(); break;
    case HostSync::Spawn: ++spawned_; [[fallthrough]];
    case HostSync::Fork:
      own.has_started_threads = true;
      release(started_);
      break;
    case HostSync::Join: spawned_ -= spawned_ != 0; [[fallthrough]];
    case HostSync::Rejoin: acquire(ended_); break;
    case HostSync::Begin: begin(); break;
    case HostSync::End:
      release(ended_);
      caller().is_active = own.index() == 0 || own.depth > kMaxDepth;
      own.depth -= own.depth != 0;
      ++version_;
      break;
  }
  if (synced) *synced = stamp();
}

HostThreads::Step HostThreads::step(bool published) {
  const Lock lock(*this);
  const uint32_t agent = own.index() * Clock::kStride;
  if (own.is_stranger()) acquire_all();
  const bool advances = std::exchange(caller().is_published, published);
  if (advances) caller().clock.advance(agent);
  if (advances || published) ++version_;
  if (own.is_stranger()) tell_all(Clock(caller().clock));
  return {agent, caller().clock, version_};
}

void HostThreads::learn(const Clock& clock, bool by_all) {
  const Lock lock(*this);
  acquire(clock);
  if (by_all || own.is_stranger()) tell_all(clock);
}

bool HostThreads::caller_knows(const Clock& work) {
  const Lock lock(*this);
  return caller().clock.knows_streams_of(work);
}

bool HostThreads::all_know(const Clock& work) {
  const Lock lock(*this);
  return !has_spawned() && std::ranges::all_of(threads_, [&](const Thread& thread) {
    return !thread.is_active || thread.clock.knows_streams_of(work);
  });
}

}  // namespace lockstep::check
