#include "tools/check/block_checker.h"

#include <fmt/core.h>

#include <utility>

#include "abi/lanes.h"
#include "tools/check/memory/block_accesses.h"
#include "tools/check/order/races.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

using abi::Event;
using abi::EventKind;
using abi::kWarpSize;
using abi::Lanes;

uintptr_t key(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

const char* use_in(EventKind kind) {
  switch (kind) {
    case EventKind::Branch: return "decides a branch";
    case EventKind::Use: return "is printed";
    case EventKind::WarpOperation: return "is used as a mask";
    default: return "is used in an address";
  }
}

class BlockChecker;

}  // namespace

struct CheckedCluster {
  ClusterMemory memory;
  std::vector<BlockChecker*> blocks;
};

namespace {

/// Null unless the block has others in its cluster.
std::shared_ptr<CheckedCluster> join_cluster(LaunchChecker& launch, const abi::BlockContext& context) {
  if (!context.cluster || context.cluster->blocks() == 1) return nullptr;
  if (context.cluster_rank == 0)
    launch.newest_cluster = std::make_shared<CheckedCluster>(ClusterMemory(launch.state, *context.cluster));
  return launch.newest_cluster;
}

class BlockChecker : public abi::BlockObserver {
 public:
  BlockChecker(LaunchChecker& launch, const abi::BlockContext& context, const abi::KernelTraits& traits)
      : launch_(launch),
        state_(launch.state),
        context_(context),
        lock_(state_.mutex, std::defer_lock),
        waits_(context.block_size[0] * context.block_size[1] * context.block_size[2]),
        cluster_(join_cluster(launch, context)),
        order_(state_.order, state_.releases, waits_.size(), cluster_ ? &cluster_->memory.clocks : nullptr),
        memory_(state_, launch.kernel, order_, context, traits, launch.arguments, event,
                cluster_ ? &cluster_->memory : nullptr) {
    if (cluster_) cluster_->blocks.push_back(this);
  }

  void start() override { is_new_ = true; }

  void resume() override {
    lock_.lock();
    if (is_new_ && cluster_) {
      // This block may use the others' memory before they have run.
      cluster_->memory.start();
      for (BlockChecker* block : cluster_->blocks) block->begin();
    }
    is_new_ ? begin() : order_.resume();
  }

  void exited() override {
    if (cluster_) cluster_->memory.note_exit(context_.cluster_rank);
  }

  void pause() override { lock_.unlock(); }

  void observe() override {
    Site& site = launch_.kernel.site(event.site, event.type.kind);
    ++launch_.kernel.checked_events;
    if (event.type.kind > EventKind::Store || event.suspects != 0 || event.type.endless) return observe_any(site);
    ++state_.progress;
    memory_.access(site, event.lanes);
  }

  [[gnu::noinline]] void observe_any(Site& site) {
    if (event.suspects != 0) report_suspects(site);
    const uint32_t sound = event.lanes & ~event.suspects;
    if (!event.type.endless && event.type.kind != EventKind::CopiesLanded) ++state_.progress;
    if (event.type.tainted) memory_.note_tainted_rows();
    switch (event.type.kind) {
      case EventKind::Load:
      case EventKind::Store:
      case EventKind::Atomic:
      case EventKind::Exchange:
      case EventKind::CompareAndSwap:
        memory_.access(site, sound);
        if (event.type.endless) note_polls(site);
        return;
      case EventKind::Fence:
        for (const unsigned lane : Lanes{event.lanes})
          order_.fence(thread_of(lane),
                       event.type.strength == Strength::Block ? narrow_scope(site.instruction()) : Scope::Device);
        return memory_.after_block_sync();
      case EventKind::Barrier: return note_waits(site);
      case EventKind::WarpOperation: return begin_warp_operation(site, sound);
      case EventKind::Aligned: return memory_.check_alignment(site, sound);
      case EventKind::LocalArray: return memory_.number_local_array(site);
      case EventKind::Declare: return memory_.declare_local_array(site);
      case EventKind::Expire: return memory_.expire_local_array(site);
      case EventKind::Subscript: return memory_.report_subscripts(site, sound);
      case EventKind::Fetch: return memory_.fetch(site, sound);
      case EventKind::Undefined: return give_undefined(site, UndefinedSource::Kind::Variable);
      case EventKind::Malloc: return allocate(site);
      case EventKind::Free: return free(site);
      case EventKind::CommitCopies:
      case EventKind::AwaitCopies:
      case EventKind::AttachCopies:
      case EventKind::CopiesLanded: return memory_.order_copies();
      case EventKind::Async: return memory_.observe_async(site, sound);
      case EventKind::Branch:
      case EventKind::Use:
      case EventKind::ReadClock:
      case EventKind::Stretch: return;
    }
  }

  void warp_met(uint32_t warp, abi::Stop operation, uint32_t lanes, uint32_t missing) override {
    if (missing != 0)
      report_missing_lanes(warp * kWarpSize + *Lanes{lanes}, warp * kWarpSize + *Lanes{missing}, missing);
    // CUDA promises no order of memory for the other warp operations.
    if (operation != abi::Stop::SyncWarp) return;
    order_.sync_warp(warp, lanes);
    memory_.after_warp_sync(warp);
  }

  void arrived(uint32_t barrier, uint32_t warp, uint32_t lanes) override {
    barrier == abi::kClusterBarrier ? arrive_in_cluster(warp, lanes) : order_.arrive(barrier, warp, lanes);
    memory_.after_block_sync();
  }

  void released(uint32_t barrier, std::span<const uint32_t> lanes, bool whole_block) override {
    if (barrier == abi::kClusterBarrier) return wait_in_cluster(lanes);
    if (whole_block && barrier == 0 && has_mixed_barriers_) check_same_barrier(lanes);
    has_mixed_barriers_ &= !whole_block;
    if (whole_block) last_barrier_ = nullptr;
    if (whole_block) memory_.pass_barrier();
    order_.pass_barrier(barrier, lanes, whole_block);
    memory_.after_block_sync();
  }

  void stuck(std::span<const uint32_t> lanes) override {
    state_.findings.add({Kind::Deadlock, key(&launch_.kernel), 1, 0}, [&] {
      return Finding{Kind::Deadlock, "the threads of a block wait at barriers that can never complete",
                     "a barrier's number or its count of threads differs between those that should meet",
                     notes_on_waits(lanes)};
    });
  }

 private:
  /// The barrier or warp operation that a thread came to last, and that event's address.
  struct Wait {
    const Site* site = nullptr;
    uint32_t detail = 0;
  };

  uint32_t thread_of(unsigned lane) const { return event.warp * kWarpSize + lane; }

  void begin() {
    is_new_ = false;
    const auto& [x, y, z] = context_.block_index;
    order_.start(launch_.actor, (uint64_t{z} * context_.grid_size[1] + y) * context_.grid_size[0] + x);
    memory_.start();
    cluster_arrivals_ = {};
    ++state_.progress;
  }

  void arrive_in_cluster(uint32_t warp, uint32_t lanes) {
    const uint32_t thread = warp * kWarpSize + *Lanes{lanes};
    const Site* const site = waits_[thread].site;
    if (const Site* const earlier = std::exchange(cluster_arrivals_[warp], site)) {
      state_.findings.add({Kind::Barrier, key(site), key(earlier), 1}, [&] {
        return Finding{Kind::Barrier,
                       "a warp arrives at the cluster's barrier twice, with no wait in between",
                       "each arrival must be followed by a wait before the next",
                       {note(site, thread, "arrives"), note(earlier, thread, "arrived")}};
      });
    }
    order_.arrive_in_cluster(warp, lanes, site->instruction().has(".relaxed"));
  }

  void wait_in_cluster(std::span<const uint32_t> lanes) {
    for (uint32_t warp = 0; warp < lanes.size(); ++warp) {
      if (lanes[warp] == 0) continue;
      const uint32_t thread = warp * kWarpSize + *Lanes{lanes[warp]};
      if (!std::exchange(cluster_arrivals_[warp], nullptr)) {
        state_.findings.add({Kind::Barrier, key(waits_[thread].site), 0, 1}, [&] {
          return Finding{Kind::Barrier,
                         "a warp waits at the cluster's barrier without having arrived there",
                         "such a wait does not wait; every thread must arrive first",
                         {note(waits_[thread].site, thread, "waits")}};
        });
      }
      order_.wait_in_cluster(warp, lanes[warp]);
    }
    memory_.after_block_sync();
  }

  Note note(const Site* site, uint32_t thread, std::string label) const {
    return thread_note(state_.order.task(launch_.actor.task), site, order_.block(), thread, std::move(label));
  }

  void report_suspects(const Site& site) {
    for (const unsigned lane : Lanes{event.suspects}) {
      const abi::Origin origin = event.rows[Event::kSuspectOrigin][lane];
      state_.findings.add({Kind::Uninitialized, key(&site), origin, 0}, [&] {
        return describe_undefined(state_, state_.origins.source(origin), use_in(event.type.kind),
                                  note(&site, thread_of(lane), "used"));
      });
    }
  }

  void give_undefined(Site& site, UndefinedSource::Kind kind) {
    if (site.origin == 0) site.origin = state_.origins.of({kind, &site});
    for (const unsigned word : {0, 1}) {
      event.rows[Event::kValue + word].fill(0);
      event.rows[Event::kUndefined + word].fill(UINT32_MAX);
    }
    event.rows[Event::kOrigin].fill(site.origin);
    memory_.note_tainted_rows();
  }

  void note_polls(const Site& site) {
    for (const unsigned lane : Lanes{event.lanes}) {
      launch_.note_poll(site, {order_.block(), thread_of(lane), event.address[lane], event.type.bytes});
    }
  }

  void note_waits(const Site& site) {
    for (const unsigned lane : Lanes{event.lanes})
      waits_[thread_of(lane)] = {&site, static_cast<uint32_t>(event.address[lane])};
    if (event.type.kind != EventKind::Barrier) return;
    has_mixed_barriers_ |= last_barrier_ && last_barrier_ != &site;
    last_barrier_ = &site;
  }

  void begin_warp_operation(Site& site, uint32_t lanes) {
    note_waits(site);
    for (const unsigned lane : Lanes{lanes}) {
      if (event.address[lane] >> lane & 1) continue;
      state_.findings.add({Kind::WarpMask, key(&site), 0, 0}, [&] {
        return Finding{Kind::WarpMask,
                       fmt::format("lane {} calls a warp operation with the mask {:#010x}, which leaves it out", lane,
                                   event.address[lane]),
                       "the mask must name every lane that calls; a whole warp is 0xffffffff",
                       {note(&site, thread_of(lane), "called")}};
      });
    }
    give_undefined(site, UndefinedSource::Kind::AbsentLane);
  }

  void report_missing_lanes(uint32_t caller, uint32_t absentee, uint32_t missing) {
    const Wait& wait = waits_[caller];
    state_.findings.add({Kind::WarpMask, key(wait.site), 1, 0}, [&] {
      return Finding{Kind::WarpMask,
                     fmt::format("the mask {:#010x} names the lanes {:#010x}, which never come to this warp operation",
                                 wait.detail, missing),
                     "it is in a branch that only some lanes take; get the mask from __ballot_sync before the branch",
                     {note(wait.site, caller, "waits"), note(waits_[absentee].site, absentee, "waits here instead")}};
    });
  }

  /// One for each place at which some of the lanes wait.
  std::vector<Note> notes_on_waits(std::span<const uint32_t> lanes) const {
    std::map<observe::Location, std::pair<uint32_t, uint32_t>> first_and_count;
    for (uint32_t warp = 0; warp < lanes.size(); ++warp) {
      for (const unsigned lane : Lanes{lanes[warp]}) {
        const uint32_t thread = warp * kWarpSize + lane;
        ++first_and_count.try_emplace(waits_[thread].site->location, thread, 0).first->second.second;
      }
    }
    std::vector<Note> notes;
    notes.reserve(first_and_count.size());
    for (const auto& [location, group] : first_and_count) {
      notes.push_back(
          note(waits_[group.first].site, group.first, fmt::format("{} here", counted(group.second, "thread"))));
    }
    return notes;
  }

  void check_same_barrier(std::span<const uint32_t> lanes) {
    const Site *first = nullptr, *other = nullptr;
    for (uint32_t warp = 0; warp < lanes.size(); ++warp) {
      for (const unsigned lane : Lanes{lanes[warp]}) {
        const Wait& wait = waits_[warp * kWarpSize + lane];
        if (!wait.detail) return;
        if (!first) first = wait.site;
        if (wait.site != first) other = wait.site;
      }
    }
    if (!other) return;
    state_.findings.add({Kind::Barrier, key(first), key(other), 0}, [&] {
      std::vector<Note> notes = notes_on_waits(lanes);
      const size_t count = notes.size();
      return Finding{Kind::Barrier, "the threads of a block wait at different calls of __syncthreads()",
                     "it is in a branch or a loop that not all threads take alike; move it to where all of them pass",
                     std::move(notes), count};
    });
  }

  void allocate(Site& site) {
    if (!site.allocation_site)
      site.allocation_site = &state_.objects.keep({.storage = Storage::Heap, .location = site.location});
    for (const unsigned lane : Lanes{event.lanes}) {
      uint64_t& address = event.address[lane];
      const uint64_t size = uint64_t{event.rows[Event::kValue + 1][lane]} << 32 | event.rows[Event::kValue][lane];
      const uintptr_t start = address != 0 ? state_.addresses.take(size).value_or(0) : 0;
      if (start != 0) state_.objects.add(*site.allocation_site, start, size).heap_block = address;
      address = start;
    }
  }

  void free(const Site& site) {
    for (const unsigned lane : Lanes{event.lanes}) {
      const uintptr_t address = std::exchange(event.address[lane], 0);
      if (address == 0) continue;
      Object* const object = state_.objects.nearest(address);
      if (object && object->start == address && object->heap_block != 0) {
        event.address[lane] = object->heap_block;
        const Record write = {.writes = 1, .thread = thread_of(lane), .place = site.place, .epoch = state_.order.now()};
        check_global_races(state_, order_, {*object, 0, object->size, write});
        state_.addresses.discard(object->start, object->size);
        state_.objects.free(*object, {.storage = Storage::Heap, .location = site.location});
        continue;
      }
      state_.findings.add({Kind::InvalidFree, key(&site), 0, 0}, [&] {
        return describe_invalid_free(state_, address, note(&site, thread_of(lane), "freed"));
      });
    }
  }

  LaunchChecker& launch_;
  State& state_;
  const abi::BlockContext& context_;
  std::unique_lock<std::mutex> lock_;
  std::vector<Wait> waits_;
  /// Where each warp has arrived at the cluster's barrier, until it has waited.
  std::array<const Site*, kWarpSize> cluster_arrivals_{};
  const std::shared_ptr<CheckedCluster> cluster_;
  BlockClocks order_;
  BlockAccesses memory_;
  bool is_new_ = true;
  const Site* last_barrier_ = nullptr;
  bool has_mixed_barriers_ = false;
};

}  // namespace

std::unique_ptr<abi::BlockObserver> make_block_checker(LaunchChecker& launch, const abi::BlockContext& context,
                                                       const abi::KernelTraits& traits) {
  return std::make_unique<BlockChecker>(launch, context, traits);
}

}  // namespace lockstep::check
