// Puts the host and the streams on one virtual time line. The observer says how long each piece of work takes, and
// docs/architecture.md how the two fit together.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "cuda/driver/streams/work.h"
#include "platform/host_time.h"

namespace lockstep::driver {

class GpuClock {
 public:
  using Submission = observe::Submission;
  using Time = HostTime::Time;

  /// Unless it is shown to the program, only a profile has it.
  explicit GpuClock(bool is_shown);

  /// Where work is given to.
  struct Target {
    int device;
    uint64_t stream;
    observe::StreamRole role;
    /// What the stream was given last, and what else the work must follow. Either may be null.
    std::shared_ptr<const Submission> previous, awaited;
  };

  /// The host gives that work to a stream. With none, it only asks about the stream's end.
  void issue(const std::shared_ptr<Submission>& submission, const Work* work, const Target& target);

  /// Has `perform` do each step of the work, which all that it follows has been through before.
  void run(const Submission& submission, const Work& work, const std::function<void(const Work&)>& perform);
  /// For a step that is a function of the program's. It is called when the host has come as far.
  void call_back(const Submission& submission, const std::function<void()>& function);

  // Of work that has been done. Null stands for none.
  void wait_for(const Submission* submission);
  void wait_for_device(int device);
  /// Whether it would have ended by now.
  bool poll(const Submission* submission);
  /// From the end of one to the end of another.
  Time between(const Submission& first, const Submission& last);

  /// The host polls work that has not been done, and that may be waiting for it. Gives it a moment, if that is likely
  /// to help, and returns whether it is done then.
  bool await_briefly(const std::function<bool()>& is_done);

  void spend(double seconds) { host.spend(from_seconds(seconds)); }

  const bool is_shown;
  HostTime host;

 private:
  struct Device {
    std::shared_ptr<const Submission> last_legacy;
    /// The last of each blocking stream since then.
    std::map<uint64_t, std::shared_ptr<const Submission>> last_blocking;
    /// The latest that were issued.
    std::deque<std::shared_ptr<const Submission>> queued;
    Moment end;
  };

  // These two need the lock.
  Moment start_of(const observe::Booking& booking) const;
  Moment end_of(const Submission* submission) const;
  void wait_until(const Moment& end);
  void run_graph(observe::Booking& booking, const Sequence& graph, const std::function<void(const Work&)>& perform);

  std::mutex mutex_;
  std::map<int, Device> devices_;
  uint64_t works_ = 0;
  /// In real time, since work last ended.
  std::atomic<Time> polled_for_{};
};

/// Null unless LOCKSTEP_CLOCK or a profile asks for it.
inline GpuClock*& gpu_clock() {
  static GpuClock* current = nullptr;
  return current;
}

/// Around each of the driver's calls.
class HostCallScope {
 public:
  HostCallScope() {
    if (gpu_clock()) call_.emplace(gpu_clock()->host);
  }

 private:
  std::optional<HostTime::Call> call_;
};

/// Around a wait for the device. It is open if the work may in turn wait for the host.
class OpenWait {
 public:
  explicit OpenWait(bool is_open = true) : clock_(is_open ? gpu_clock() : nullptr) {
    if (clock_) ++clock_->host.open_waits;
  }
  OpenWait(const OpenWait&) = delete;
  ~OpenWait() {
    if (clock_) --clock_->host.open_waits;
  }

 private:
  GpuClock* const clock_;
};

}  // namespace lockstep::driver
