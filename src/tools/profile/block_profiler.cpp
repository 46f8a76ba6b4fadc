#include "tools/profile/block_profiler.h"

#include <bit>
#include <deque>
#include <unordered_map>
#include <utility>

#include "abi/lanes.h"
#include "abi/memory.h"
#include "abi/tallies.h"
#include "gpu/requests.h"
#include "tools/profile/bulk_requests.h"
#include "tools/profile/trace/shared_window.h"

namespace lockstep::profile {
namespace {

using abi::EventKind;
using abi::kWarpSize;
using abi::Lanes;

constexpr size_t kTouchesPerThread = 8;

static_assert(abi::kGlobalPeriod == gpu::kSectorBytes && abi::kSharedPeriod == gpu::kBankBytes);

unsigned count(uint32_t lanes) { return std::popcount(lanes); }

class BlockProfiler : public abi::BlockObserver {
 public:
  BlockProfiler(LaunchProfiler& launch, const abi::BlockContext& context, const abi::KernelTraits& traits)
      : launch_(launch),
        context_(context),
        local_bytes_(traits.local_bytes_per_block),
        tally_words_(std::max<size_t>(traits.tally_bytes, sizeof(abi::TallyHeader)) / sizeof(uint64_t)) {
    tallies = reinterpret_cast<std::byte*>(tally_words_.data());
    if (launch.meter->trace) watcher_.emplace(*launch.meter->trace, context, traits);
  }

  ~BlockProfiler() override {
    end_block();
    stop_tallies();
    const std::scoped_lock lock(launch_.records.mutex);
    LaunchRecord& record = launch_.record;
    record.profiled_blocks += blocks_;
    record.idle_threads += idle_threads_;
    for (auto& [line, site] : sites_) {
      if (site.counters != Counters{}) record.lines[record.kernel->lines.line_of(line)] += site.counters;
      for (const auto& [kind, example] : site.examples) keep_example(record.kernel->lines.line_of(line), kind, example);
      const auto [warps, threads] = site.warps_and_threads;
      if (warps == 0) continue;
      for (const KernelLines::Work& work : record.kernel->lines.work_from(line)) {
        Counters& counters = record.lines[work.line];
        counters[gpu::kWarpInstructions] += warps * work.instructions;
        counters[gpu::kThreadInstructions] += threads * work.instructions;
        counters[gpu::kFloatOperations] += threads * work.float_operations;
        counters[gpu::kDoubleOperations] += threads * work.double_operations;
      }
    }
  }

  void start() override {
    end_block();
    block_ = block_number(context_);
    is_traced_ = std::ranges::binary_search(launch_.meter->blocks(), block_);
    if (watcher_) watcher_->start(block_);
    is_counted_ = launch_.profiles(block_);
    if (launch_.draws(block_)) touches_.resize(launch_.record.block.volume());
    if (!tallies_repeats()) stop_tallies();
    launch_.note_started_block();
  }

  void observe() override {
    if (is_bulk_copy(event)) return observe_bulk_copy();
    if (is_traced_) watcher_->observe(event);
    if (event.type.kind == EventKind::Async || event.type.kind == EventKind::CopiesLanded) return;
    if (!is_counted_ && touches_.empty()) return;
    Site& site = is_counted_ ? site_of(event.site) : uncounted_;
    const std::optional<Charge> charge = charge_for(site);
    if (!charge) return;
    charge->add(1);
    if (tallies_repeats() && event.key != 0) start_tally(*charge);
  }

 private:
  struct Site {
    Counters counters{};
    /// That started a stretch here.
    std::array<uint64_t, 2> warps_and_threads{};
    /// One more than the waste of the example for each kind of access.
    std::array<unsigned, gpu::kAccessKindNames.size()> example_ranks{};
    std::map<AccessKind, Example> examples;
  };

  /// What one event adds to some neighbouring counters.
  struct Charge {
    uint64_t* counters = nullptr;
    unsigned size = 0;
    std::array<unsigned, gpu::kCountersPerAccess> amounts{};

    void add(uint64_t times) const {
      for (unsigned index = 0; index < size; ++index) counters[index] += times * amounts[index];
    }
  };

  struct Tallied {
    abi::Tally* tally;
    Charge charge;
  };

  void observe_bulk_copy() {
    if (!is_traced_ && !is_counted_) return;
    for_each_request(event, [&] {
      if (is_traced_) watcher_->observe(event);
      if (is_counted_) charge_for_access(site_of(event.site), /*is_bulk=*/true)->add(1);
    });
    // One thread copies for all.
    const uint32_t threads = launch_.record.block.volume();
    for (uint32_t first = 0; first < threads; first += kWarpSize)
      busy_lanes()[first / kWarpSize] = UINT32_MAX >> (kWarpSize - std::min(kWarpSize, threads - first));
  }

  /// Otherwise it needs every event of this block.
  bool tallies_repeats() const { return is_counted_ && !is_traced_ && touches_.empty(); }

  void start_tally(const Charge& charge) {
    abi::Tally& tally = *event.tally;
    if (!tally.meaning) tally.meaning = &tallied_.emplace_back(&tally);
    std::exchange(static_cast<Tallied*>(tally.meaning)->charge, charge).add(std::exchange(tally.repeats, 0));
    tally.key = event.key;
  }

  void stop_tallies() {
    for (const auto& [tally, charge] : tallied_) charge.add(std::exchange(*tally, {}).repeats);
    tallied_.clear();
  }

  std::array<uint32_t, kWarpSize>& busy_lanes() { return reinterpret_cast<abi::TallyHeader*>(tallies)->global_lanes; }

  Site& site_of(uint32_t line) {
    auto& [cached_line, site] = recent_sites_[line % recent_sites_.size()];
    if (cached_line != line) cached_line = line, site = &sites_[line];
    return *site;
  }

  void end_block() {
    if (std::exchange(is_counted_, false)) {
      ++blocks_;
      idle_threads_ += launch_.record.block.volume();
      for (const uint32_t lanes : busy_lanes()) idle_threads_ -= std::popcount(lanes);
    }
    busy_lanes() = {};
    if (touches_.empty()) return;
    const std::scoped_lock lock(launch_.records.mutex);
    launch_.add_to_picture(block_, std::exchange(touches_, {}));
  }

  /// Nothing if the event has been counted already, and its repeats need the same care.
  std::optional<Charge> charge_for(Site& site) {
    switch (event.type.kind) {
      case EventKind::Stretch: return Charge{site.warps_and_threads.data(), 2, {1, count(event.lanes)}};
      case EventKind::Branch: return Charge{&site.counters[gpu::kBranches], 2, {1, parts_lanes()}};
      default: return charge_for_access(site);
    }
  }

  bool parts_lanes() const {
    const uint64_t first = event.address[*Lanes{event.lanes}];
    uint64_t differences = 0;
    if (event.lanes == ~0U) {
      for (const uint64_t condition : event.address) differences |= condition ^ first;
    } else {
      for (const unsigned lane : Lanes{event.lanes}) differences |= event.address[lane] ^ first;
    }
    return differences != 0;
  }

  uint32_t lanes_within(const std::byte* start, uint64_t size) const {
    return abi::lanes_where(
        event.lanes, [&](unsigned lane) { return event.address[lane] - reinterpret_cast<uintptr_t>(start) < size; });
  }

  std::optional<Charge> charge_for_access(Site& site, bool is_bulk = false) {
    const auto space = static_cast<abi::Space>(event.type.space);
    if (space == abi::Space::Constant) return Charge{};
    uint32_t shared = space == abi::Space::Shared ? event.lanes : 0, local = 0;
    if (space == abi::Space::Generic) {
      shared = lanes_within(context_.cluster_window, shared_window_of(context_).size);
      local = lanes_within(context_.local, local_bytes_);
    }
    const uint32_t global = event.lanes & ~shared & ~local;
    const bool loads = event.type.kind == EventKind::Load;
    const bool is_atomic = !loads && event.type.kind != EventKind::Store;
    const AccessKind global_kind = is_atomic ? AccessKind::Atomic
                                   : loads   ? AccessKind::GlobalLoad
                                             : AccessKind::GlobalStore;
    busy_lanes()[event.warp] |= global;
    if (!touches_.empty() && !is_bulk) trace(global, global_kind);
    const auto request = [&](uint32_t lanes) { return gpu::Request{event.address, lanes, event.type.bytes}; };
    const auto in_global = [&] { return price(site, global_kind, global, gpu::sectors(request(global))); };
    const auto in_shared = [&] {
      return price(site, loads ? AccessKind::SharedLoad : AccessKind::SharedStore, shared,
                   gpu::wavefronts(request(shared), loads));
    };
    const auto as_atomic = [&] {
      return price(site, global_kind, event.lanes, {count(event.lanes), gpu::distinct_addresses(request(event.lanes))});
    };
    if (space == abi::Space::Shared || global == event.lanes)
      return is_atomic ? as_atomic() : global != 0 ? in_global() : in_shared();
    if (is_atomic) as_atomic().add(1);
    if (!is_atomic && global != 0) in_global().add(1);
    if (!is_atomic && shared != 0) in_shared().add(1);
    return std::nullopt;
  }

  /// Also keeps the request, if it is the worst so far.
  Charge price(Site& site, AccessKind kind, uint32_t lanes, gpu::Cost cost) {
    if (unsigned& rank = site.example_ranks[static_cast<size_t>(kind)]; cost.actual - cost.ideal >= rank) {
      rank = cost.actual - cost.ideal + 1;
      site.examples[kind] = {event.type.bytes, cost.actual, cost.ideal, lanes, event.warp, block_, event.address};
    }
    return {
        site.counters.of(kind), gpu::kCountersPerAccess, {1, cost.actual, cost.ideal, count(lanes) * event.type.bytes}};
  }

  void trace(uint32_t lanes, AccessKind kind) {
    for (const unsigned lane : Lanes{lanes}) {
      std::vector<Touch>& touches = touches_[event.warp * kWarpSize + lane];
      // The picture names what a thread writes, which often follows many reads.
      const auto writes = [](const Touch& touch) { return touch.kind != AccessKind::GlobalLoad; };
      if (touches.size() < kTouchesPerThread ||
          (kind != AccessKind::GlobalLoad && std::ranges::none_of(touches, writes)))
        touches.push_back({event.site, kind, event.type.bytes, 0, event.address[lane]});
    }
  }

  /// The worst, and of those the earliest, so that it does not depend on which thread ran which block.
  void keep_example(uint32_t line, AccessKind kind, Example example) {
    const auto order = [](const Example& each) {
      return std::tuple(each.actual - each.ideal, ~each.block, ~each.warp);
    };
    Example& kept = launch_.record.kernel->examples[{line, kind}];
    if (kept.lanes != 0 && order(example) <= order(kept)) return;
    const uintptr_t first = example.offsets[*Lanes{example.lanes}],
                    shared = reinterpret_cast<uintptr_t>(context_.shared);
    const Buffer* const buffer = launch_.records.buffer_at(first);
    const uintptr_t base = first - shared < abi::kSharedWindow ? shared + abi::kSharedStart
                           : buffer                            ? buffer->start
                                                               : 0;
    for (uint64_t& offset : example.offsets) offset -= base / gpu::kSectorBytes * gpu::kSectorBytes;
    kept = example;
  }

  LaunchProfiler& launch_;
  const abi::BlockContext& context_;
  const uint32_t local_bytes_;
  std::unordered_map<uint32_t, Site> sites_;
  std::array<std::pair<uint32_t, Site*>, 1024> recent_sites_{};
  Site uncounted_;
  std::optional<LaunchTrace::Watcher> watcher_;
  std::vector<uint64_t> tally_words_;
  std::deque<Tallied> tallied_;
  uint64_t blocks_ = 0, idle_threads_ = 0;

  // Of the block that runs.
  uint64_t block_ = 0;
  bool is_counted_ = false, is_traced_ = false;
  /// Empty unless it is drawn.
  std::vector<std::vector<Touch>> touches_;
};

}  // namespace

std::unique_ptr<abi::BlockObserver> make_block_profiler(LaunchProfiler& launch, const abi::BlockContext& context,
                                                        const abi::KernelTraits& traits) {
  return std::make_unique<BlockProfiler>(launch, context, traits);
}

}  // namespace lockstep::profile
