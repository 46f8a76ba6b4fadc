#include "platform/host_time.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>

#include <thread>
#include <utility>

#include "platform/own_code.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using Time = HostTime::Time;

/// A shorter stretch between two calls is the runtime's own work, or noise.
constexpr Time kShortestWork = 20us;
/// While the time is stopped, a reading moves it by at most this much. So a loop that waits for the clock ends.
constexpr Time kCreep = 1us;
/// How often a sleeper looks whether the time runs again.
constexpr Time kNap = 500us;

class OwnCode {
 public:
  OwnCode() : before_(std::exchange(runs_own_code, true)) {}
  OwnCode(const OwnCode&) = delete;
  ~OwnCode() { runs_own_code = before_; }

 private:
  const bool before_;
};

Time read_real(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Time(time.tv_nsec);
}

/// Tells what the calling thread did with its time from the time for which it lacked a core.
struct Usage {
  static Usage at(Time now) {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {now, read_real(CLOCK_THREAD_CPUTIME_ID), usage.ru_nvcsw};
  }

  Time taken, cpu_time;
  long sleeps;
};

/// From about the end of the thread's last call.
thread_local Usage usage_after_call{};
thread_local bool has_called = false;
[[gnu::tls_model("initial-exec")]] thread_local Time last_reading{};

/// For the child of a fork, whose other threads never leave their calls.
HostTime* answering = nullptr;

}  // namespace

HostTime::HostTime() {
  for (clockid_t clock = 0; clock < std::ssize(origins_); ++clock) origins_[clock] = read_real(clock);
  process_clock_.shown = process_clock_.real = origins_[CLOCK_PROCESS_CPUTIME_ID];
}

bool HostTime::answer_timers() {
  void* const set_clock = dlsym(RTLD_DEFAULT, abi::kSetHostClockSymbol);
  if (!set_clock) return false;
  answering = this;
  pthread_atfork([] { answering->mutex_.lock(); }, [] { answering->mutex_.unlock(); },
                 [] {
                   const OwnCode own;
                   answering->calls_ = answering->callbacks_ = 0;
                   answering->stop_or_run();
                   answering->mutex_.unlock();
                 });
  reinterpret_cast<void (*)(abi::HostClock*)>(set_clock)(this);
  const bool was_own = std::exchange(runs_own_code, false);
  last_reading = kStopped;
  std::ignore = std::chrono::steady_clock::now();
  runs_own_code = was_own;
  return std::exchange(last_reading, {}) != kStopped;
}

HostTime::Call::Call(HostTime& time) : time_(time), is_inner_(std::exchange(runs_own_code, true)) {
  if (is_inner_) return;
  has_called = true;
  const std::scoped_lock lock(time.mutex_);
  ++time.calls_;
  time.stop_or_run();
}

HostTime::Call::~Call() {
  if (is_inner_) return;
  if (const Time now = time_.real(); now - usage_after_call.taken > kShortestWork / 2)
    usage_after_call = Usage::at(now);
  {
    const std::scoped_lock lock(time_.mutex_);
    --time_.calls_;
    time_.stop_or_run();
  }
  runs_own_code = false;
}

HostTime::Callback::Callback(HostTime& time) : time_(time) {
  {
    const std::scoped_lock lock(time.mutex_);
    ++time.callbacks_;
    time.stop_or_run();
  }
  runs_own_code = false;
}

HostTime::Callback::~Callback() {
  runs_own_code = true;
  const std::scoped_lock lock(time_.mutex_);
  --time_.callbacks_;
  time_.stop_or_run();
}

void HostTime::stop_or_run() {
  const bool stops = calls_ != 0 && callbacks_ == 0;
  if (stops == (lead_.load() == kStopped)) return;
  const Time now = real();
  if (!stops) {
    lead_ = latest_.load() - now;
    running_since_ = now;
    return;
  }
  raise_to(now + lead_.exchange(kStopped));
  ++stops_;
  Time work = now - running_since_;
  run_ += work;
  if (work < kShortestWork) return;
  if (const Usage usage = Usage::at(now); usage.sleeps == usage_after_call.sleeps)
    work = std::min(work, usage.cpu_time - usage_after_call.cpu_time);
  if (work >= kShortestWork) brief_work_ += work;
  if (brief_work_ >= kNotableWork) repeatable_ += std::exchange(brief_work_, {});
}

Time HostTime::real() const { return read_real(CLOCK_MONOTONIC) - origins_[CLOCK_MONOTONIC]; }

Time HostTime::raise_to(Time time) {
  Time latest = latest_;
  while (latest < time && !latest_.compare_exchange_weak(latest, time)) {
  }
  return std::max(latest, time);
}

Time HostTime::actual() {
  // In this order, a thread that is held up between the two cannot count time in which the clock was stopped.
  const Time now = real(), lead = lead_;
  return lead == kStopped ? latest_.load() : raise_to(now + lead);
}

Moment HostTime::move(Time repeatable, Time actual) {
  const Time before = this->actual(), step = std::max(actual - before, Time::zero());
  moved_ += step;
  if (lead_.load() != kStopped) lead_ = lead_.load() + step;
  repeatable_ = std::max(repeatable_, repeatable);
  return {repeatable_, raise_to(before + step)};
}

Moment HostTime::now() { return spend({}); }

Moment HostTime::spend(Time time) {
  const std::scoped_lock lock(mutex_);
  return move(repeatable_ + time, actual() + time);
}

Moment HostTime::advance_to(const Moment& moment) {
  const std::scoped_lock lock(mutex_);
  return move(moment.repeatable, moment.actual);
}

void HostTime::forget_brief_work() {
  const std::scoped_lock lock(mutex_);
  brief_work_ = {};
}

// CUDA spins while it waits for a GPU, so that counts as CPU time. Where Lockstep has worked since the last reading,
// the rest is at most the time that has run.
Time HostTime::cpu_time(clockid_t id, CpuClock& clock) {
  const std::scoped_lock lock(mutex_);
  const bool is_stopped = lead_.load() == kStopped;
  const Time used = read_real(id), run = run_ + (is_stopped ? Time::zero() : real() - running_since_);
  const Time own =
      is_stopped || stops_ != clock.stops ? std::min(used - clock.real, run - clock.run) : used - clock.real;
  clock = {clock.shown + std::max(own, Time(1)) + moved_ - clock.moved, used, run, moved_, stops_};
  return clock.shown;
}

std::optional<Time> HostTime::read(clockid_t clock) {
  if (runs_own_code || clock < 0 || clock >= std::ssize(origins_) || origins_[clock] == Time::zero())
    return std::nullopt;
  const OwnCode own;
  if (clock == CLOCK_PROCESS_CPUTIME_ID) return cpu_time(clock, process_clock_);
  if (clock == CLOCK_THREAD_CPUTIME_ID) {
    thread_local CpuClock thread_clock;
    if (has_called) return cpu_time(clock, thread_clock);
    const std::scoped_lock lock(mutex_);
    const Time used = read_real(clock);
    thread_clock = {used, used, run_, moved_, stops_};
    return used;
  }
  const Time now = real(), since = now - std::exchange(last_reading, now);
  if (lead_.load() == kStopped) raise_to(latest_.load() + std::min(since, kCreep));
  return origins_[clock] + actual();
}

std::optional<Time> HostTime::lead() {
  if (runs_own_code) return std::nullopt;
  const OwnCode own;
  return actual() - real();
}

bool HostTime::has_come(Time deadline) {
  const OwnCode own;
  // A clock of the date is far ahead of one that counts from the machine's start.
  deadline -= origins_[deadline > origins_[CLOCK_REALTIME] / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC];
  const Time left = deadline - actual();
  if (left <= Time::zero()) return true;
  if (open_waits != 0) {
    const std::scoped_lock lock(mutex_);
    move(repeatable_ + left, deadline);
    return true;
  }
  if (lead_.load() == kStopped) std::this_thread::sleep_for(kNap);
  return false;
}

}  // namespace lockstep
