#include "tools/profile/launch_meter.h"

#include <algorithm>
#include <cstring>

#include "tools/profile/bulk_requests.h"

namespace lockstep::profile {
namespace {

/// For each kernel.
constexpr size_t kMostKnownLaunches = 1024;

class BlockMeter final : public abi::BlockObserver {
 public:
  BlockMeter(std::optional<LaunchTrace>& trace, const abi::BlockContext& context, const abi::KernelTraits& traits)
      : context_(context) {
    if (trace) watcher_.emplace(*trace, context, traits);
  }

  void start() override {
    if (watcher_) watcher_->start(block_number(context_));
  }

  void observe() override {
    if (!watcher_) return;
    if (!is_bulk_copy(event)) return watcher_->observe(event);
    for_each_request(event, [&] { watcher_->observe(event); });
  }

 private:
  const abi::BlockContext& context_;
  std::optional<LaunchTrace::Watcher> watcher_;
};

gpu::LaunchWork shape_of(const KernelRecord& kernel, const observe::KernelLaunch& launch) {
  gpu::LaunchWork work = {.grid = launch.grid,
                          .block = launch.block,
                          .registers_per_thread = kernel.registers,
                          .shared_bytes = uint64_t{kernel.static_shared_bytes} + launch.dynamic_shared_bytes,
                          .cluster_blocks = static_cast<uint32_t>(launch.cluster.volume())};
  // The registers are only an estimate, and the launch has been taken to fit.
  while (work.registers_per_thread > 1 && gpu::resident_blocks(gpu::chosen_model(), work) == 0)
    --work.registers_per_thread;
  return work;
}

}  // namespace

LaunchMeter::LaunchMeter(Records& records, KernelRecord& kernel, const observe::KernelLaunch& launch,
                         std::function<void(gpu::LaunchWork)> on_end)
    : records_(records), kernel_(kernel), on_end_(std::move(on_end)) {
  if (kernel.steering) describe(launch);
  if (const auto known = kernel.known_launches.find(key_); known != kernel.known_launches.end()) {
    const std::vector<uint64_t>& earlier = known->second.buffers;
    launch_.work = known->second.work;
    for (gpu::BufferWork& buffer : launch_.work.buffers) {
      if (const auto place = std::ranges::find(earlier, buffer.id); place != earlier.end())
        buffer.id = launch_.buffers[place - earlier.begin()];
    }
    return;
  }
  trace.emplace(gpu::chosen_model(), kernel.code, shape_of(kernel, launch), [&records](uint64_t address) {
    const std::scoped_lock lock(records.mutex);
    const Buffer* const buffer = records.buffer_at(address);
    return buffer ? abi::Range{buffer->start, buffer->size} : abi::Range{};
  });
}

// A pointer goes by its buffer's size and its place in that, so that launches which swap their buffers are alike.
void LaunchMeter::describe(const observe::KernelLaunch& launch) {
  const auto append = [&](auto... values) {
    (key_.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  };
  append(launch.grid, launch.block, launch.cluster, launch.dynamic_shared_bytes);
  for (const auto [offset, size] : *kernel_.steering) {
    for (uint32_t done = 0; done < size; done += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, &launch.arguments[offset + done], std::min<size_t>(sizeof word, size - done));
      const Buffer* const buffer = records_.buffer_at(word);
      append(buffer != nullptr, buffer ? word - buffer->start : word);
      if (!buffer) continue;
      launch_.buffers.push_back(buffer->start);
      append(buffer->size, buffer->on_host,
             std::ranges::find(launch_.buffers, buffer->start) - launch_.buffers.begin());
    }
  }
}

LaunchMeter::~LaunchMeter() {
  const std::scoped_lock lock(records_.mutex);
  if (trace) launch_.work = trace->finish([&](uint32_t site) { return kernel_.lines.line_of(site); });
  if (trace && !key_.empty()) {
    if (kernel_.known_launches.size() == kMostKnownLaunches) kernel_.known_launches.clear();
    kernel_.known_launches.emplace(std::move(key_), launch_);
  }
  for (gpu::BufferWork& buffer : launch_.work.buffers) {
    const Buffer* const allocation = records_.buffer_at(buffer.id);
    buffer.on_host = allocation && allocation->on_host;
  }
  on_end_(std::move(launch_.work));
}

std::unique_ptr<abi::BlockObserver> LaunchMeter::watch(const abi::BlockContext& context,
                                                       const abi::KernelTraits& traits) {
  return std::make_unique<BlockMeter>(trace, context, traits);
}

}  // namespace lockstep::profile
