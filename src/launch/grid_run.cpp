#include "launch/grid_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <new>
#include <thread>
#include <utility>
#include <variant>

#include "abi/rounding.h"
#include "launch/cluster.h"
#include "launch/fault_report.h"
#include "launch/services/accesses.h"
#include "launch/services/deferred_atomics.h"
#include "platform/streaming_stores.h"

namespace lockstep::launch {
namespace {

/// Waiting blocks are retried this often before more start: usually another core is about to finish what they need.
constexpr unsigned kRetries = 2000;
/// Or for this long, where each try takes long.
constexpr std::chrono::milliseconds kRetryTime(10);

/// Threads that wait only for each other are asked after so many tries whether they have come any further.
constexpr uint64_t kTriesPerLook = 1 << 12;

using abi::divide_up;
using Outcome = Block::Outcome;

/// Says when waiting blocks have been retried for long enough.
class Retries {
 public:
  bool run_out_with(uint64_t tries) {
    const auto now = std::chrono::steady_clock::now();
    if (count_ == 0) deadline_ = now + kRetryTime;
    count_ += tries;
    return count_ >= kRetries || now >= deadline_;
  }

 private:
  uint64_t count_ = 0;
  std::chrono::steady_clock::time_point deadline_;
};

}  // namespace

/// One thread's part in the run. All its state is here, as a fault abandons the frames that use it.
class GridRun::Share {
 public:
  Share(GridRun& run, unsigned seat)
      : run_(run),
        code_(run.plan_.code),
        cursor_{seat},
        accesses_(run.request_.translation, run.request_.reach,
                  abi::shared_limit(run.kernel_.interface().dynamic_shared_offset, run.request_.dynamic_shared_bytes),
                  code_->traits().local_bytes_per_thread) {
    guard_.runtime = run.runtime_;
  }

  std::optional<Fault> work() {
    const DefaultFloatingPoint mode(code_->traits().flushes);
    const bool ended = guard_.run([](void* self) { static_cast<Share*>(self)->run_blocks(); }, this);
    drain_streaming_stores();
    if (const std::optional<OversizedCall>& call = guard_.oversized_call)
      run_.kernel_.warn_of_stack(call->callee, code_->source_line(call->instruction, call->step_line),
                                 run_.request_.stack_bytes);
    if (ended) return std::nullopt;
    return report_fault(guard_.fault, run_.kernel_, *code_, run_.request_);
  }

 private:
  bool claim() {
    const auto [first, count] = run_.dealer_.claim(cursor_);
    if (count == 0) return false;
    claimed_ = count;
    const uint64_t row = first / run_.units_.per_row;
    index_ = {static_cast<uint32_t>(first % run_.units_.per_row) * run_.units_.blocks,
              static_cast<uint32_t>(row % run_.units_.grid.y), static_cast<uint32_t>(row / run_.units_.grid.y)};
    return true;
  }

  Outcome try_once(Block& block) {
    guard_.block = &block.context();
    return block.run();
  }
  static Outcome try_once(Cluster& cluster) { return cluster.run(); }

  /// Returns false if it waits, and others may have to start first.
  template <class Team>
  bool run(Team& team) {
    code_ = &team.code();
    std::optional<DefaultFloatingPoint> mode;
    if (code_->traits().flushes != run_.plan_.code->traits().flushes) mode.emplace(code_->traits().flushes);
    Outcome outcome = try_once(team);
    if (outcome == Outcome::Polling && !code_->traits().may_wait) outcome = run_alone(team);
    if (outcome != Outcome::Stuck) return outcome == Outcome::Finished;
    team.report_waits();
    guard_.raise(abi::FaultKind::Deadlock);
  }

  /// Only what its own threads keep can end its waits, so it is stuck if that stays the same from try to try.
  template <class Team>
  Outcome run_alone(Team& team) {
    std::array<size_t, 3> states{};
    for (uint64_t tries = states.size(); !run_.failed_.load(std::memory_order_relaxed); ++tries) {
      if (const Outcome outcome = try_once(team); outcome != Outcome::Polling) return outcome;
      const uint64_t look = tries % kTriesPerLook;
      if (look >= states.size()) continue;
      const size_t earlier = std::exchange(states[look], team.state());
      if (look + 1 == states.size() && std::ranges::all_of(states, [&](size_t state) { return state == earlier; }))
        return Outcome::Stuck;
    }
    return Outcome::Polling;
  }

  /// Runs it, and parks it if it waits.
  template <class Team>
  void begin(std::unique_ptr<Team>& team) {
    if (run(*team)) return;
    parked_.emplace_back(std::move(team));
    ++run_.parked_;
  }

  uint64_t number_of(const std::array<uint32_t, 3>& block) const {
    const abi::Dim3& grid = run_.request_.grid;
    return (uint64_t{block[2]} * grid.y + block[1]) * grid.x + block[0];
  }

  /// Moves on that far along x.
  void advance(uint32_t count) {
    const abi::Dim3& grid = run_.units_.grid;
    index_[0] += count;
    if (index_[0] != grid.x) return;
    index_[0] = 0;
    if (++index_[1] == grid.y) index_ = {0, 0, index_[2] + 1};
  }

  /// All its blocks run the sample's code if any of them must.
  bool start_cluster(const abi::Dim3& size) {
    if (claimed_ == 0 && !claim()) return false;
    --claimed_;
    const Plan& plan = run_.plan_;
    const std::array first = {index_[0] * size.x, index_[1] * size.y, index_[2] * size.z};
    bool is_sampled = false;
    for (uint32_t rank = 0; plan.sample_code && rank < size.volume(); ++rank)
      is_sampled |= std::ranges::binary_search(plan.sample, number_of(Cluster::index_of(size, first, rank)));
    const jit::Code& code = is_sampled ? *plan.sample_code : *plan.code;
    std::unique_ptr<Cluster>& cluster = idle<Cluster>(code);
    if (!cluster) {
      cluster = std::make_unique<Cluster>(code, run_.kernel_.interface(), run_.request_, run_.arguments(),
                                          plan.sample_code && !is_sampled ? nullptr : plan.observer);
    }
    cluster->start(first);
    advance(1);
    begin(cluster);
    return true;
  }

  /// How many of the unit's next blocks can run before one needs the sample's code.
  uint32_t blocks_before_sample() const {
    const Plan& plan = run_.plan_;
    if (!plan.sample_code) return left_in_unit_;
    // The other code cannot start in the middle of a gang.
    if (index_[0] % plan.code->traits().block_step != 0) return 0;
    const uint64_t number = number_of(index_);
    const auto next = std::ranges::lower_bound(plan.sample, number);
    return next == plan.sample.end() ? left_in_unit_ : std::min<uint64_t>(*next - number, left_in_unit_);
  }

  /// Runs the next unit, or as much of it as one code can, and parks that if it waits.
  bool start_next() {
    if (run_.units_.cluster) return start_cluster(*run_.units_.cluster);
    const abi::Dim3& grid = run_.request_.grid;
    if (left_in_unit_ == 0) {
      if (claimed_ == 0 && !claim()) return false;
      --claimed_;
      left_in_unit_ = std::min(run_.units_.blocks, grid.x - index_[0]);
    }
    const Plan& plan = run_.plan_;
    const uint32_t unsampled = blocks_before_sample(), count = std::max(unsampled, 1U);
    const jit::Code& code = unsampled == 0 ? *plan.sample_code : *plan.code;
    std::unique_ptr<Block>& block = idle<Block>(code);
    if (!block) {
      block = std::make_unique<Block>(code, run_.kernel_.interface(), run_.request_, run_.arguments(),
                                      plan.sample_code && unsampled != 0 ? nullptr : plan.observer);
    }
    block->start(index_, count);
    left_in_unit_ -= count;
    advance(count);
    begin(block);
    return true;
  }

  template <class Team>
  std::unique_ptr<Team>& idle(const jit::Code& code) {
    return std::get<std::unique_ptr<Team>>(idle_[&code != run_.plan_.code]);
  }

  /// Returns whether any of them finished.
  bool retry_parked() {
    const auto finishes = [&]<class Team>(std::unique_ptr<Team>& team) {
      if (!run(*team)) return false;
      std::swap(idle<Team>(team->code()), team);
      --run_.parked_;
      return true;
    };
    const size_t before = parked_.size();
    for (auto team = parked_.begin(); team != parked_.end();)
      team = std::visit(finishes, *team) ? parked_.erase(team) : std::next(team);
    return parked_.size() < before;
  }

  void run_blocks() {
    const uint64_t resident =
        run_.kernel_.device().resident_blocks(run_.request_.block) / run_.units_.cluster.value_or(abi::Dim3{}).volume();
    Retries retries;
    while (!run_.failed_.load(std::memory_order_relaxed)) {
      if (parked_.empty()) {
        if (!start_next()) return atomics_.flush();
      } else if (retry_parked()) {
        retries = {};
      } else if (retries.run_out_with(parked_.size())) {
        retries = {};
        // Doubling keeps the cost of a grid-wide wait in proportion to the grid.
        const uint64_t target = 2 * parked_.size();
        while (parked_.size() < target && run_.parked_ < resident && !run_.failed_.load(std::memory_order_relaxed) &&
               start_next()) {
        }
        if (run_.plan_.observer && run_.plan_.observer->is_deadlocked()) guard_.raise(abi::FaultKind::Deadlock);
        std::this_thread::yield();
      }
    }
  }

  GridRun& run_;
  /// That ran last.
  const jit::Code* code_;
  Dealer::Cursor cursor_;
  FaultGuard guard_;
  DeferredAtomics atomics_;
  Accesses accesses_;
  /// For each code.
  std::array<std::tuple<std::unique_ptr<Block>, std::unique_ptr<Cluster>>, 2> idle_;
  std::list<std::variant<std::unique_ptr<Block>, std::unique_ptr<Cluster>>> parked_;
  std::array<uint32_t, 3> index_{};
  uint64_t claimed_ = 0;
  uint32_t left_in_unit_ = 0;
};

GridRun::Units::Units(const abi::KernelTraits& traits, const Request& request, unsigned threads)
    : cluster(traits.max_blocks == 1 ? request.cluster : std::nullopt), grid(request.grid) {
  if (cluster) grid = {grid.x / cluster->x, grid.y / cluster->y, grid.z / cluster->z};
  const uint64_t rows = uint64_t{grid.y} * grid.z;
  const uint64_t wanted = threads == 1 ? 1 : divide_up(threads * Dealer::kClaimsPerRange, rows);
  const uint64_t cuts = std::max(wanted, divide_up(grid.x, traits.max_blocks));
  blocks = abi::round_up(divide_up(grid.x, cuts), traits.block_step);
  per_row = divide_up(grid.x, blocks);
  count = per_row * rows;
}

GridRun::GridRun(const Kernel& kernel, const Plan& plan, const Request& request, unsigned threads,
                 DeviceRuntime* runtime)
    : kernel_(kernel),
      plan_(plan),
      request_(request),
      runtime_(runtime),
      units_(plan.code->traits(), request, threads),
      seats_(std::min<uint64_t>(threads, units_.count)),
      // The blocks that have started must be the first ones, or they could all wait for one that has no room to start.
      dealer_(units_.count, seats_, plan.code->traits().may_wait ? Dealer::Order::Ascending : Dealer::Order::BySeat) {
  // A checker knows the arguments by their first place.
  if ((plan.sample_code ? plan.sample_code : plan.code)->traits().addresses_arguments &&
      request.translation != abi::Translation::None)
    addressable_.emplace(request.arguments);
}

void GridRun::fail(Fault fault) {
  if (!failed_.exchange(true)) fault_ = std::move(fault);
}

void GridRun::take_part(unsigned seat) {
  try {
    if (auto fault = Share(*this, seat).work()) fail(std::move(*fault));
  } catch (const std::bad_alloc&) {
    fail({abi::FaultKind::Trap,
          fmt::format("lockstep: error: no memory left for a block of kernel {}\n", kernel_.readable_name())});
  }
}

}  // namespace lockstep::launch
