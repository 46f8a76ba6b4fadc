#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "abi/host_clock.h"
#include "platform/moment.h"

namespace lockstep {

/// The host's place on a virtual time line. It runs with real time, stands still while any thread is in a call of
/// Lockstep's, and is moved on by what those calls would take with a GPU. There is one for a process.
class HostTime final : public abi::HostClock {
 public:
  /// The host's work counts on the repeatable scale once it adds up to this.
  static constexpr Time kNotableWork = std::chrono::microseconds(200);

  HostTime();

  /// From now on the program's timers read this. False if it finds the C library's first, as where it loaded
  /// Lockstep's libraries only after it had started.
  bool answer_timers();

  /// Around a call. A thread may make one within another.
  class Call {
   public:
    explicit Call(HostTime& time);
    Call(const Call&) = delete;
    ~Call();

   private:
    HostTime& time_;
    const bool is_inner_;
  };

  /// Around a function of the program's that one of Lockstep's threads runs. The time runs meanwhile.
  class Callback {
   public:
    explicit Callback(HostTime& time);
    Callback(const Callback&) = delete;
    ~Callback();

   private:
    HostTime& time_;
  };

  // These are for Lockstep's own code.
  Moment now();
  /// Both return the time then.
  Moment spend(Time time);
  Moment advance_to(const Moment& moment);
  /// An interval may begin here. What the host has done so far, if too little to count, is not added to it.
  void forget_brief_work();

  /// How many calls are waiting for work that may itself wait for the host, and so for the host's sleeps to end.
  std::atomic<unsigned> open_waits = 0;

  /// What CLOCK_MONOTONIC and CLOCK_REALTIME read at the start.
  Time origin(clockid_t clock) const { return origins_[clock]; }

  std::optional<Time> read(clockid_t clock) override;
  std::optional<Time> lead() override;
  bool has_come(Time deadline) override;

 private:
  /// The state of a clock of CPU time, at its last reading.
  struct CpuClock {
    Time shown{}, real{}, run{}, moved{};
    uint64_t stops = 0;
  };

  static constexpr Time kStopped = Time::min();

  Time real() const;
  Time actual();
  Time raise_to(Time time);
  Time cpu_time(clockid_t id, CpuClock& clock);

  // These need the lock.
  void stop_or_run();
  Moment move(Time repeatable, Time actual);

  std::array<Time, CLOCK_TAI + 1> origins_{};

  // The actual scale, which timers read with no lock.
  /// Its lead over real time.
  std::atomic<Time> lead_{};
  /// No reading is less than this, which is the time while it is stopped.
  std::atomic<Time> latest_{};

  std::mutex mutex_;
  unsigned calls_ = 0, callbacks_ = 0;
  Time repeatable_{};
  /// The host's work that the repeatable scale does not have yet.
  Time brief_work_{};
  /// By the real clock.
  Time running_since_{};
  /// How long it had run until then, how far it has been moved, and how often it has stopped.
  Time run_{}, moved_{};
  uint64_t stops_ = 0;
  CpuClock process_clock_;
};

}  // namespace lockstep
