#include "tools/profile/launch_profiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tools/profile/block_profiler.h"

namespace lockstep::profile {
namespace {

// These keep a report small, however many kernels, launches and blocks there are.
constexpr size_t kLaunchesWithLines = 10'000;
constexpr size_t kPicturesPerKernel = 3, kPictures = 40;
constexpr uint64_t kThreadsPerPicture = 2048;

constexpr std::chrono::seconds kProgressInterval{5};

/// SplitMix64's finaliser.
uint64_t scramble(uint64_t number) {
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
  number = (number ^ number >> 27) * 0x94D049BB133111EB;
  return number ^ number >> 31;
}

bool wants_picture(const Records& records, const LaunchRecord& launch) {
  const std::deque<Picture>& own = launch.kernel->pictures;
  const auto is_alike = [&](const Picture& picture) {
    return records.launches[picture.launch].grid == launch.grid &&
           records.launches[picture.launch].block == launch.block;
  };
  if (own.size() == kPicturesPerKernel || std::ranges::any_of(own, is_alike)) return false;
  size_t all = 0;
  for (const KernelRecord& kernel : records.kernels) all += kernel.pictures.size();
  return all < kPictures;
}

}  // namespace

LaunchProfiler::LaunchProfiler(Records& records, const observe::KernelLaunch& launch, uint64_t max_blocks,
                               std::unique_ptr<LaunchMeter> meter)
    : records(records),
      record(records.launches.back()),
      meter(std::move(meter)),
      launch_(launch),
      number_(records.launches.size() - 1),
      stride_((launch.grid.volume() - 1) / max_blocks + 1) {
  if (wants_picture(records, record)) {
    picture_ = &record.kernel->pictures.emplace_back(number_);
    choose_blocks_to_draw();
  }
  if (stride_ != 1) choose_sample();
}

LaunchProfiler::~LaunchProfiler() {
  const std::scoped_lock lock(records.mutex);
  const double scale =
      stride_ == 1 ? 1 : static_cast<double>(record.grid.volume()) / std::max<uint64_t>(record.profiled_blocks, 1);
  const auto scale_up = [&](uint64_t& count) {
    if (stride_ != 1) count = std::llround(count * scale);
  };
  scale_up(record.idle_threads);
  for (auto& [line, counters] : record.lines) {
    std::ranges::for_each(counters, scale_up);
    record.counters += counters;
    record.kernel->totals[line] += counters;
  }
  if (number_ >= kLaunchesWithLines) record.lines.clear();
}

/// All of a small grid. Of a large one, the corners, where the guards are.
void LaunchProfiler::choose_blocks_to_draw() {
  const abi::Dim3& grid = record.grid;
  if (grid.volume() <= kThreadsPerPicture / record.block.volume()) {
    for (uint64_t block = 0; block < grid.volume(); ++block) drawn_blocks_.insert(block);
    return;
  }
  const uint64_t last_row = uint64_t{grid.y - 1} * grid.x;
  for (const uint64_t block :
       {uint64_t{0}, grid.volume() - 1, uint64_t{1}, uint64_t{grid.x}, uint64_t{grid.x - 1}, last_row}) {
    if (block < grid.volume() && drawn_blocks_.size() * record.block.volume() < 2 * kThreadsPerPicture)
      drawn_blocks_.insert(block);
  }
}

/// One of each `stride_` blocks, at a place that follows no pattern of the grid's.
bool LaunchProfiler::profiles(uint64_t block) const {
  return stride_ == 1 || block % stride_ == scramble(block / stride_) % stride_;
}

void LaunchProfiler::choose_sample() {
  std::set<uint64_t> blocks = drawn_blocks_;
  blocks.insert(meter->blocks().begin(), meter->blocks().end());
  for (uint64_t first = 0; first < record.grid.volume(); first += stride_) {
    if (const uint64_t block = first + scramble(first / stride_) % stride_; block < record.grid.volume())
      blocks.insert(block);
  }
  sample_.assign(blocks.begin(), blocks.end());
}

std::optional<std::span<const uint64_t>> LaunchProfiler::sample() const {
  if (stride_ == 1) return std::nullopt;
  return sample_;
}

void LaunchProfiler::note_started_block() {
  using Clock = std::chrono::steady_clock;
  static std::atomic<Clock::time_point> last_report = Clock::now();
  const uint64_t started = started_blocks_++;
  if (started % 16 != 0) return;
  Clock::time_point last = last_report;
  if (Clock::now() - last < kProgressInterval || !last_report.compare_exchange_strong(last, Clock::now())) return;
  fmt::print(stderr, "lockstep profile: launch {}, {}: {} of {} blocks\n", number_ + 1, record.kernel->name, started,
             stride_ == 1 ? record.grid.volume() : sample_.size());
}

void LaunchProfiler::add_to_picture(uint64_t block, std::vector<std::vector<Touch>> touches) {
  const auto argument_into = [&](const Buffer& buffer) -> unsigned {
    for (unsigned number = 1; const auto [offset, size] : launch_.kernel.parameters) {
      uintptr_t address = 0;
      if (size == sizeof address) std::memcpy(&address, &launch_.arguments[offset], size);
      if (address - buffer.start < buffer.size) return number;
      ++number;
    }
    return 0;
  };
  auto& buffers = picture_->buffers;
  for (std::vector<Touch>& thread : touches) {
    for (Touch& touch : thread) {
      const Buffer* const found = records.buffer_at(touch.offset);
      const uintptr_t start = found ? found->start : 0;
      touch.buffer =
          std::ranges::find(buffers, start, [](const auto& each) { return each.first.start; }) - buffers.begin();
      if (touch.buffer == buffers.size()) {
        buffers.emplace_back(found ? *found : Buffer{.name = "memory outside any allocation"},
                             found ? argument_into(*found) : 0);
      }
      touch.offset -= start;
      touch.line = record.kernel->lines.line_of(touch.line);
    }
  }
  picture_->touches[block] = std::move(touches);
}

std::unique_ptr<abi::BlockObserver> LaunchProfiler::watch(const abi::BlockContext& context,
                                                          const abi::KernelTraits& traits) {
  return make_block_profiler(*this, context, traits);
}

}  // namespace lockstep::profile
