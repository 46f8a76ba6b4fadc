#include "tools/profile/kernel_clocks.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "compiler/ptx/call_graph.h"
#include "compiler/ptx/stretches.h"

namespace lockstep::profile {
namespace {

using abi::EventKind;
using RealClock = std::chrono::steady_clock;

// Rough costs in cycles, since the model knows a launch's time only once that has ended. A warp waits for the loads
// of a piece of code together, and a multiprocessor issues for four warps at once.
constexpr uint64_t kInstruction = 2, kSharedLoad = 30, kGlobalLoad = 270, kSchedulers = 4;

/// A loop that waits for the clock moves it by a share of the time that it has waited. The share is the launch's warps
/// over this number, within those limits, so that a large launch takes few trips and a small one ends on time.
constexpr uint64_t kTripBudget = 1 << 18, kFewestTrips = 32, kMostTrips = 1024;

void raise_to(std::atomic<uint64_t>& most, uint64_t value) {
  for (uint64_t old = most; old < value && !most.compare_exchange_weak(old, value);) {
  }
}

class BlockClock final : public abi::BlockObserver {
 public:
  BlockClock(std::unique_ptr<abi::BlockObserver> next, KernelClocks& clocks, const abi::BlockContext& context)
      : next_(std::move(next)), clocks_(clocks), kilohertz_(clocks.model.attribute("ClockRate")) {
    tallies = next_->tallies;
    const auto volume = [](const std::array<uint32_t, 3>& size) { return uint64_t{size[0]} * size[1] * size[2]; };
    const uint64_t warps = abi::divide_up(volume(context.block_size), abi::kWarpSize);
    steps_ = std::clamp(kTripBudget / warps / volume(context.grid_size), kFewestTrips, kMostTrips);
  }

  void start() override {
    warps_ = {};
    issued_ = barrier_end_ = 0;
    next_->start();
  }

  void observe() override {
    Warp& warp = warps_[event.warp];
    if (event.type.kind == EventKind::ReadClock) {
      event.address.fill(reading(warp));
      return run(warp, piece_at(clocks_.code.from_reading));
    }
    if (event.type.kind == EventKind::Stretch) {
      run(warp, piece_at(clocks_.code.from_stretch));
    } else if (event.type.kind == EventKind::Async) {
      std::copy_n(event.rows.begin(), abi::Event::kMaxWords, next_->event.rows.begin());
    } else if (event.type.kind < EventKind::Branch && event.type.kind != EventKind::Store) {
      note_load(warp);
    }
    std::tie(next_->event.site, next_->event.type, next_->event.warp, next_->event.lanes, next_->event.address) =
        std::tie(event.site, event.type, event.warp, event.lanes, event.address);
    next_->observe();
  }

 private:
  struct Warp {
    uint64_t cycles;
    /// What it has waited for loads in this piece.
    uint64_t latency;
    /// Its last reading, and the last outside a loop that waits.
    uint64_t last_reading, waits_since;
    /// Of its cycles, those that it waited for others.
    uint64_t by_real_time;
    std::optional<RealClock::time_point> last_poll;
    bool has_met_barrier;
  };

  /// A clock may also be read as a part of a vector, which starts none.
  ClockedCode::Piece piece_at(const std::unordered_map<uint32_t, ClockedCode::Piece>& pieces) const {
    const auto found = pieces.find(event.site);
    return found == pieces.end() ? ClockedCode::Piece{1} : found->second;
  }

  void leave_barrier(Warp& warp) const {
    if (std::exchange(warp.has_met_barrier, false)) warp.cycles = std::max(warp.cycles, barrier_end_);
  }

  void run(Warp& warp, const ClockedCode::Piece& piece) {
    leave_barrier(warp);
    issued_ += event.type.waiting ? 0 : piece.instructions;
    warp.cycles += piece.instructions * kInstruction;
    warp.latency = 0;
    warp.has_met_barrier = piece.has_barrier;
    if (piece.has_barrier) barrier_end_ = std::max({barrier_end_, warp.cycles, issued_ / kSchedulers});
  }

  void note_load(Warp& warp) const {
    const auto space = static_cast<abi::Space>(event.type.space);
    const uint64_t latency = std::max(
        warp.latency, space == abi::Space::Shared || space == abi::Space::Constant ? kSharedLoad : kGlobalLoad);
    warp.cycles += latency - std::exchange(warp.latency, latency);
  }

  uint64_t reading(Warp& warp) {
    leave_barrier(warp);
    if (!event.type.waiting) {
      warp.waits_since = warp.cycles;
      warp.last_poll.reset();
    } else if (event.type.strength == abi::Strength::Volatile) {
      // It waits for others, with a time limit. They run in real time, and so must the limit.
      const RealClock::time_point real = RealClock::now();
      warp.cycles =
          warp.last_reading + 1 + cycles(real - std::exchange(warp.last_poll, real).value_or(real), kilohertz_);
      warp.by_real_time += warp.cycles - warp.last_reading;
    } else {
      warp.cycles += (warp.cycles - warp.waits_since) / steps_;
      raise_to(clocks_.longest_wait, warp.cycles - warp.by_real_time);
    }
    warp.last_reading = warp.cycles;
    raise_to(clocks_.latest, warp.cycles);
    const uint64_t rate = event.address[std::countr_zero(event.lanes)];
    if (rate != 0) return cycles(clocks_.start, rate) + warp.cycles;
    return (clocks_.epoch + clocks_.start).count() + static_cast<uint64_t>(warp.cycles * (1e6 / kilohertz_));
  }

  static uint64_t cycles(std::chrono::nanoseconds time, uint64_t kilohertz) { return time.count() * (kilohertz / 1e6); }

  const std::unique_ptr<abi::BlockObserver> next_;
  KernelClocks& clocks_;
  const uint64_t kilohertz_;
  /// A reading in a wait moves the clock by this part of the wait so far.
  uint64_t steps_;

  // Of the block that runs.
  std::array<Warp, abi::kWarpSize> warps_{};
  uint64_t issued_ = 0, barrier_end_ = 0;
};

class ClockedLaunch final : public abi::LaunchObserver {
 public:
  ClockedLaunch(std::unique_ptr<abi::LaunchObserver> next, KernelClocks& clocks)
      : next_(std::move(next)), clocks_(clocks) {}

  std::unique_ptr<abi::BlockObserver> watch(const abi::BlockContext& context,
                                            const abi::KernelTraits& traits) override {
    return std::make_unique<BlockClock>(next_->watch(context, traits), clocks_, context);
  }
  bool is_parallel() const override { return true; }

 private:
  const std::unique_ptr<abi::LaunchObserver> next_;
  KernelClocks& clocks_;
};

bool is_clock(const ptx::Operand& operand) {
  return operand.kind == ptx::OperandKind::Special &&
         (operand.text.starts_with("%clock") || operand.text.starts_with("%globaltimer"));
}

}  // namespace

std::unique_ptr<ClockedCode> ClockedCode::of(const ptx::Program& program, const ptx::KernelInterface& kernel) {
  const std::vector<ptx::CallNode> nodes = ptx::call_graph(program.syntax(), program.function_of(kernel));
  const auto reads_clock = [](const ptx::CallNode& node) {
    return std::ranges::any_of(node.function->operands, is_clock);
  };
  if (std::ranges::none_of(nodes, reads_clock)) return nullptr;
  auto code = std::make_unique<ClockedCode>();
  for (const ptx::CallNode& node : nodes) {
    const std::vector<bool> starts = ptx::stretch_starts(*node.function);
    Piece* piece = nullptr;
    for (size_t position = 0; const ptx::Instruction& instruction : node.function->instructions) {
      if (starts[position++]) piece = &code->from_stretch[instruction.line];
      const auto operands =
          std::span(node.function->operands).subspan(instruction.operands.first, instruction.operands.count);
      if (std::ranges::any_of(operands, is_clock)) piece = &code->from_reading[instruction.line];
      ++piece->instructions;
      piece->has_barrier |=
          (instruction.name() == "bar" || instruction.name() == "barrier") && !instruction.has(".warp");
    }
  }
  return code;
}

std::unique_ptr<abi::LaunchObserver> with_clocks(std::unique_ptr<abi::LaunchObserver> observer, KernelClocks& clocks) {
  return std::make_unique<ClockedLaunch>(std::move(observer), clocks);
}

}  // namespace lockstep::profile
