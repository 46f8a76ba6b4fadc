#pragma once

#include <map>
#include <span>

#include "cuda/observer/booking.h"
#include "gpu/time/engine.h"
#include "gpu/time/estimate.h"
#include "gpu/time/l2_contents.h"
#include "gpu/time/operations.h"
#include "tools/profile/kernel_clocks.h"

namespace lockstep::profile {

/// Asks the model how long each piece of work takes, and finds it room on a device's engines.
class Timekeeper {
 public:
  /// By the host's timers.
  struct Interval {
    std::chrono::nanoseconds start, end;

    double seconds() const { return std::chrono::duration<double>(end - start).count(); }
  };

  /// Some bytes of one allocation, or of none.
  struct Bytes {
    gpu::Memory memory;
    uint64_t buffer;
    uint64_t count;
  };

  std::shared_ptr<KernelClocks> start_clocks(const observe::Booking& booking, const ClockedCode& code);

  // Each moves the booking's time to the end of the work.
  /// Also says in the work what L2 holds of it. A kernel that reads clocks has those.
  Interval launch(observe::Booking& booking, gpu::LaunchWork& work, gpu::Estimate& estimate,
                  const KernelClocks* clocks);
  Interval copy(observe::Booking& booking, const Bytes& to, const Bytes& from);
  Interval fill(observe::Booking& booking, const Bytes& to);
  Interval call_library(observe::Booking& booking, const gpu::LibraryWork& work, std::span<const Bytes> operands);

  void forget(uint64_t buffer);

  const gpu::Model& model = gpu::chosen_model();

 private:
  struct Device {
    gpu::L2Contents l2;
    gpu::Engine multiprocessors{}, copies_in{}, copies_out{}, bus{};
    /// Kernels' clocks are rough, and may pass a launch's end. They are then ahead by so much, so as never to go back.
    std::chrono::nanoseconds clocks_lead{};
  };

  Device& device_of(const observe::Booking& booking);
  void touch(Device& device, const Bytes& bytes, bool writes);
  /// For work that takes the whole GPU, once it has started.
  Interval book_everything(observe::Booking& booking, double seconds);

  const std::chrono::nanoseconds epoch_ = std::chrono::system_clock::now().time_since_epoch();
  std::map<int, Device> devices_;
};

}  // namespace lockstep::profile
