// The observer behind `lockstep profile` and the GPU's clock. docs/profile.md says what it reports.
#include <cstdlib>

#include "base/config.h"
#include "cuda/observer/device_observer.h"
#include "tools/observe/spool.h"
#include "tools/profile/launch_profiler.h"
#include "tools/profile/timekeeper.h"
#include "tools/records/spooled.h"

namespace lockstep::profile {
namespace {

using observe::MemoryKind;
using records::SpanKind;

constexpr size_t kMostSpans = 10'000;

struct Submission : observe::Submission {
  callers::HostStacks::Id stack = 0;
};

callers::HostStacks::Id stack_of(const observe::Submission& submission) {
  return static_cast<const Submission&>(submission).stack;
}

gpu::LibraryWork work_of(const abi::LibraryCall& call, std::span<const Timekeeper::Bytes> operands) {
  using enum gpu::Routine;
  gpu::LibraryWork work = {call.arithmetic, 2 * (call.multiply_adds != 0 ? call.multiply_adds : call.cost)};
  for (const Timekeeper::Bytes& operand : operands) work.bytes += operand.count;
  const std::string_view name = call.name;
  work.routine = name.starts_with("cufft")                           ? Transform
                 : name.starts_with("curand")                        ? Random
                 : call.multiply_adds != 0 || call.cost > work.bytes ? Product
                                                                     : Vector;
  return work;
}

class Profiler : public observe::DeviceObserver {
 public:
  Profiler() { max_blocks_ = config::number("LOCKSTEP_OBSERVE_SAMPLE").value_or(max_blocks_); }

  abi::Observation observation() const override {
    return reports_ ? abi::Observation::Profile : abi::Observation::Trace;
  }
  bool keeps_time() const override { return true; }

  void allocated(uintptr_t start, uint64_t size, MemoryKind kind, int) override {
    if (kind == MemoryKind::ModuleData) return;
    const std::scoped_lock lock(records_.mutex);
    records_.buffers[start] = {start, size, kind == MemoryKind::Pinned || kind == MemoryKind::Registered, "",
                               std::nullopt};
    if (reports_) records_.buffers[start].stack = records_.stacks.capture();
  }

  void loaded(const ptx::Program& program, const std::byte* data) override {
    const std::scoped_lock lock(records_.mutex);
    for (const ptx::DataVariable& variable : program.variables()) {
      const uintptr_t start = reinterpret_cast<uintptr_t>(data) + variable.offset;
      records_.buffers[start] = {.start = start, .size = variable.size, .name = observe::short_name(variable.name)};
    }
  }

  void freed(uintptr_t start, uint64_t size) override {
    const std::scoped_lock lock(records_.mutex);
    timekeeper_.forget(start);
    records_.buffers.erase(records_.buffers.lower_bound(start), records_.buffers.lower_bound(start + size));
  }

  void free_in_order(const observe::Submission&, uintptr_t start) override { freed(start, 1); }

  std::shared_ptr<observe::Submission> submit(uint64_t, observe::StreamRole, const observe::Submission*) override {
    const std::scoped_lock lock(records_.mutex);
    auto submission = std::make_shared<Submission>();
    if (reports_) submission->stack = records_.stacks.capture();
    return submission;
  }

  std::unique_ptr<abi::LaunchObserver> launch(const observe::Submission& submission,
                                              const observe::KernelLaunch& launch) override {
    const std::scoped_lock lock(records_.mutex);
    KernelRecord*& kernel = kernels_[&launch.kernel];
    if (!kernel) kernel = &records_.kernels.emplace_back(launch.program, launch.kernel);
    const std::shared_ptr<KernelClocks> clocks =
        kernel->clocked ? timekeeper_.start_clocks(submission.booking, *kernel->clocked) : nullptr;
    std::unique_ptr<abi::LaunchObserver> observer =
        reports_ ? profile(submission, *kernel, launch, clocks) : time(submission, *kernel, launch, clocks);
    return clocks ? with_clocks(std::move(observer), *clocks) : std::move(observer);
  }

  void copy(const observe::Submission& submission, const abi::PitchedPointer& to, const abi::PitchedPointer& from,
            const abi::Extent& extent) override {
    using enum records::Direction;
    static constexpr std::array kDirections = {HostToHost, HostToDevice, DeviceToHost, DeviceToDevice};
    const std::scoped_lock lock(records_.mutex);
    const Timekeeper::Bytes target = bytes_at(to, extent.bytes()), source = bytes_at(from, extent.bytes());
    const bool to_device = target.memory == gpu::Memory::Device, from_device = source.memory == gpu::Memory::Device;
    const Timekeeper::Interval interval = timekeeper_.copy(submission.booking, target, source);
    const SpanKind kind = to_device == from_device ? SpanKind::CopyLocal
                          : to_device              ? SpanKind::CopyIn
                                                   : SpanKind::CopyOut;
    note({.kind = kind, .bytes = extent.bytes()}, submission, interval);
    CopyTotals& totals = records_.copies[{stack_of(submission), kDirections[2 * from_device + to_device]}];
    ++totals.count;
    totals.bytes += extent.bytes();
    totals.seconds += interval.seconds();
  }

  void fill(const observe::Submission& submission, const abi::PitchedPointer& to, const abi::Extent& extent) override {
    const std::scoped_lock lock(records_.mutex);
    note({.kind = SpanKind::Fill, .bytes = extent.bytes()}, submission,
         timekeeper_.fill(submission.booking, bytes_at(to, extent.bytes())));
  }

  void called_library(const observe::Submission& submission, const abi::LibraryCall& call,
                      std::span<const abi::Region> regions) override {
    const std::scoped_lock lock(records_.mutex);
    std::vector<Timekeeper::Bytes> operands;
    for (const abi::Region& region : regions) {
      const auto start = static_cast<std::byte*>(const_cast<void*>(abi::visible(region.start)));
      operands.push_back(bytes_at({start}, region.width * region.rows));
    }
    note({.kind = SpanKind::Library, .name = call.name}, submission,
         timekeeper_.call_library(submission.booking, work_of(call, operands), operands));
  }

  void call_host(const observe::Submission& submission, const std::function<void()>& function) override {
    const std::chrono::nanoseconds start = submission.booking.time.actual;
    function();
    const std::scoped_lock lock(records_.mutex);
    note({.kind = SpanKind::HostFunction}, submission, {start, submission.booking.time.actual});
  }

  void host_waited(const Moment& from, const Moment& to) override {
    const std::scoped_lock lock(records_.mutex);
    if (has_room_for_span()) note({.kind = SpanKind::HostWait}, records_.stacks.capture(), {from.actual, to.actual});
  }

  void finish() override {
    const std::scoped_lock lock(records_.mutex);
    observe::spool(records::spooled_text(records_.profile()));
  }

 private:
  // These need the lock.
  std::unique_ptr<abi::LaunchObserver> time(const observe::Submission& submission, KernelRecord& kernel,
                                            const observe::KernelLaunch& launch,
                                            const std::shared_ptr<KernelClocks>& clocks) {
    return std::make_unique<LaunchMeter>(records_, kernel, launch, [&, clocks](gpu::LaunchWork work) {
      gpu::Estimate estimate;
      timekeeper_.launch(submission.booking, work, estimate, clocks.get());
    });
  }

  std::unique_ptr<abi::LaunchObserver> profile(const observe::Submission& submission, KernelRecord& kernel,
                                               const observe::KernelLaunch& launch,
                                               const std::shared_ptr<KernelClocks>& clocks) {
    const gpu::LaunchShape shape = {.grid = launch.grid,
                                    .block = launch.block,
                                    .dynamic_shared_bytes = launch.dynamic_shared_bytes,
                                    .cluster = launch.cluster};
    const size_t number = records_.launches.size();
    records_.launches.push_back({{shape}, &kernel, stack_of(submission), {}});
    auto meter = std::make_unique<LaunchMeter>(records_, kernel, launch, [&, clocks, number](gpu::LaunchWork work) {
      LaunchRecord& record = records_.launches[number];
      record.work = std::move(work);
      note({.kind = SpanKind::Kernel, .name = kernel.name, .launch = number}, submission,
           timekeeper_.launch(submission.booking, record.work, record.estimate, clocks.get()));
    });
    return std::make_unique<LaunchProfiler>(records_, launch, max_blocks_, std::move(meter));
  }

  Timekeeper::Bytes bytes_at(const abi::PitchedPointer& rows, uint64_t count) const {
    using enum gpu::Memory;
    const auto start = reinterpret_cast<uintptr_t>(rows.start);
    const Buffer* const buffer = records_.buffer_at(start);
    if (!buffer) return {rows.in_array ? Device : Pageable, start, count};
    return {buffer->on_host ? Pinned : Device, buffer->start, count};
  }

  bool has_room_for_span() const { return reports_ && records_.timeline.size() < kMostSpans; }

  void note(records::Span span, callers::HostStacks::Id stack, Timekeeper::Interval interval) {
    span.start = std::chrono::duration<double>(interval.start).count();
    span.seconds = interval.seconds();
    records_.timeline.emplace_back(std::move(span), stack);
  }

  void note(records::Span span, const observe::Submission& submission, Timekeeper::Interval interval) {
    if (!has_room_for_span()) return;
    span.device = submission.booking.device;
    span.stream = streams_.try_emplace(submission.booking.stream, streams_.size()).first->second;
    note(std::move(span), stack_of(submission), interval);
  }

  /// Otherwise it only keeps the GPU's clock.
  const bool reports_ = !config::text("LOCKSTEP_OBSERVE").empty();
  Timekeeper timekeeper_;
  std::map<uint64_t, uint32_t> streams_ = {{0, 0}};
  Records records_;
  std::map<const ptx::KernelInterface*, KernelRecord*> kernels_;
  uint64_t max_blocks_ = UINT64_MAX;
};

}  // namespace

}  // namespace lockstep::profile

lockstep::observe::DeviceObserver* __cudaLockstepMakeObserver() { return new lockstep::profile::Profiler; }
