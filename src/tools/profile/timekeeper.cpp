#include "tools/profile/timekeeper.h"

#include <cmath>

#include "gpu/occupancy.h"
#include "gpu/time/overheads.h"

namespace lockstep::profile {
namespace {

using gpu::Memory;

Timekeeper::Interval book(gpu::Engine& engine, observe::Booking& booking, double seconds, double share = 1) {
  if (booking.is_graph) seconds = std::max(seconds - gpu::overheads().graph_saving, seconds / 2);
  const Moment ready = booking.time;
  const auto [start, end] = engine.book(ready.repeatable, from_seconds(seconds), share);
  booking.time = ready + (end - ready.repeatable);
  return {booking.time.actual - (end - start), booking.time.actual};
}

/// Each wave of blocks lasts as long as they wait for the clock, and keeps its room meanwhile.
void add_wait(const gpu::Model& model, const gpu::LaunchWork& work, double seconds, gpu::Estimate& estimate) {
  const gpu::BlockNeeds needs = {.threads = static_cast<uint32_t>(work.block.volume()),
                                 .registers_per_thread = work.registers_per_thread,
                                 .shared_bytes = work.shared_bytes};
  const double waves = static_cast<double>(work.grid.volume()) /
                       (std::max(gpu::occupancy(model, needs).blocks(), 1U) * model.multiprocessors);
  const double waited = std::ceil(waves) * seconds + gpu::fill_seconds(model, 0);
  if (waited <= estimate.seconds) return;
  estimate.seconds = estimate.limits[static_cast<size_t>(gpu::Bound::Latency)] = waited;
  estimate.bound = gpu::Bound::Latency;
  estimate.gpu_share = waves / std::ceil(waves);
}

}  // namespace

Timekeeper::Device& Timekeeper::device_of(const observe::Booking& booking) {
  return devices_.try_emplace(booking.device, gpu::L2Contents(model)).first->second;
}

void Timekeeper::touch(Device& device, const Bytes& bytes, bool writes) {
  if (bytes.memory == Memory::Device) device.l2.touch(bytes.buffer, bytes.count, writes);
}

Timekeeper::Interval Timekeeper::book_everything(observe::Booking& booking, double seconds) {
  const double fixed = gpu::fill_seconds(model, 0);
  return book(device_of(booking).multiprocessors, booking, seconds, 1 - fixed / seconds);
}

Timekeeper::Interval Timekeeper::launch(observe::Booking& booking, gpu::LaunchWork& work, gpu::Estimate& estimate,
                                        const KernelClocks* clocks) {
  Device& device = device_of(booking);
  device.l2.run(work);
  estimate = gpu::estimate(model, work);
  if (!clocks) return book(device.multiprocessors, booking, estimate.seconds, estimate.gpu_share);

  if (clocks->longest_wait != 0) add_wait(model, work, clocks->seconds(clocks->longest_wait), estimate);
  const Interval interval = book(device.multiprocessors, booking, estimate.seconds, estimate.gpu_share);
  device.clocks_lead =
      std::max(device.clocks_lead, clocks->start + from_seconds(clocks->seconds(clocks->latest)) - interval.end);
  return interval;
}

std::shared_ptr<KernelClocks> Timekeeper::start_clocks(const observe::Booking& booking, const ClockedCode& code) {
  return std::make_shared<KernelClocks>(code, model, booking.time.actual + device_of(booking).clocks_lead, epoch_);
}

Timekeeper::Interval Timekeeper::copy(observe::Booking& booking, const Bytes& to, const Bytes& from) {
  Device& device = device_of(booking);
  touch(device, from, /*writes=*/false);
  touch(device, to, /*writes=*/true);
  const double seconds =
      gpu::copy_seconds(model, to.memory, booking.is_staged ? Memory::Pinned : from.memory, to.count);
  if (to.memory == Memory::Device && from.memory == Memory::Device) return book_everything(booking, seconds);
  gpu::Engine& engine = to.memory == Memory::Device ? device.copies_in : device.copies_out;
  Interval interval = book(engine, booking, seconds);
  // With this share of the bus, the later of two equal copies ends that much later.
  const auto end = booking.time.repeatable, length = interval.end - interval.start;
  const auto delay = device.bus.book(end - length, length, 1 / (3 - gpu::overheads().both_ways)).end - end;
  engine.book(end, delay);
  booking.time = booking.time + delay;
  interval.end += delay;
  return interval;
}

Timekeeper::Interval Timekeeper::fill(observe::Booking& booking, const Bytes& to) {
  touch(device_of(booking), to, /*writes=*/true);
  return book_everything(booking, gpu::fill_seconds(model, to.count));
}

Timekeeper::Interval Timekeeper::call_library(observe::Booking& booking, const gpu::LibraryWork& work,
                                              std::span<const Bytes> operands) {
  for (const Bytes& operand : operands) touch(device_of(booking), operand, /*writes=*/false);
  return book_everything(booking, gpu::library_seconds(model, work));
}

void Timekeeper::forget(uint64_t buffer) {
  for (auto& [number, device] : devices_) device.l2.forget(buffer);
}

}  // namespace lockstep::profile
