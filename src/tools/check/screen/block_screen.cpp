#include "tools/check/screen/block_screen.h"

#include "abi/lanes.h"
#include "abi/texture.h"
#include "tools/check/memory/block_objects.h"
#include "tools/check/screen/global_screen.h"
#include "tools/check/screen/shared_screen.h"

namespace lockstep::check {
namespace {

using abi::kWarpSize;
using abi::ScreenEvent;
using abi::ScreenKind;

constexpr const char* kBadMask = "a warp operation's mask may be wrong";

abi::EventKind checkers_kind(ScreenKind kind) {
  switch (kind) {
    case ScreenKind::Load:
    case ScreenKind::Texel: return abi::EventKind::Load;
    case ScreenKind::Store: return abi::EventKind::Store;
    case ScreenKind::CompareAndSwap: return abi::EventKind::CompareAndSwap;
    default: return abi::EventKind::Atomic;
  }
}

class BlockScreen final : public abi::BlockScreen {
 public:
  BlockScreen(Attempt& attempt, const abi::BlockContext& context)
      : attempt_(attempt),
        threads_(context.block_size[0] * context.block_size[1] * context.block_size[2]),
        shared_(attempt, context, event, now_),
        global_(attempt, event, now_) {
    windows = windows_.data();
  }

  void start() override {
    global_.end_block();
    shared_.end_leases();
    now_.next_block();
    for (uint32_t warp = 0; warp * kWarpSize < threads_; ++warp) warps_[warp] = {};
    first_barrier_ = barriers_ + 1;
  }

  bool tell(ScreenEvent what, uint32_t warp, uint32_t lanes, uint32_t bends) override {
    if (attempt_.is_stopped()) return false;
    if (std::exchange(warp_, warp) != warp) now_.next_turn();
    switch (what.kind) {
      case ScreenKind::Load:
      case ScreenKind::Store:
      case ScreenKind::Reduction:
      case ScreenKind::CompareAndSwap:
      case ScreenKind::Atomic: return access(what, lanes, bends);
      case ScreenKind::Texture: return meet_textures(what, lanes);
      case ScreenKind::Texel: what.bytes = texel_bytes_[what.site]; return access(what, lanes, bends);
      case ScreenKind::Barrier: return pass_barrier(what, lanes);
      case ScreenKind::WarpOperation:
      case ScreenKind::SyncWarp: return meet(what, lanes, bends);
      case ScreenKind::Undefined: return doubt("a value may be undefined", what);
      case ScreenKind::BadAddress: return doubt("an address may be bad", what);
      case ScreenKind::Unsupported: break;
    }
    return doubt("the screen cannot follow an operation", what);
  }

 private:
  struct Warp {
    /// The count of the last barrier that any of its lanes passed, and those that did.
    uint64_t barrier = 0;
    uint32_t passed = 0;
    /// A warp operation has named these in vain, which is right only if they were on their way out.
    uint32_t absent = 0;
  };

  [[gnu::noinline]] bool doubt(const char* reason, ScreenEvent what) {
    return what.site != 0 ? attempt_.doubt(reason, attempt_.kernel.locate(what.site)) : attempt_.doubt(reason);
  }

  [[gnu::noinline]] void introduce(ScreenEvent what) {
    accesses_.resize(std::max<size_t>(accesses_.size(), what.number + 1));
    const abi::EventKind kind = checkers_kind(what.kind);
    const Deed deed = kind == abi::EventKind::Load    ? Deed::Read
                      : kind == abi::EventKind::Store ? Deed::Write
                                                      : Deed::Update;
    const std::scoped_lock lock(attempt_.mutex);
    const Site* const site = &attempt_.kernel.site(what.site, kind);
    Lessons& lessons = attempt_.kernel.lessons;
    accesses_[what.number] = {.site = site,
                              .deed = deed,
                              .source_bit = source_bit(*site),
                              .window = what.number < windows_.size() ? &windows_[what.number] : nullptr,
                              .lease_halvings = lessons.lease_halvings[site],
                              .reader = what.read_only ? Reader::ReadOnly
                                        : deed == Deed::Read && !lessons.named_readers.contains(site)
                                            ? Reader::Anonymous
                                            : Reader::Named};
  }

  [[gnu::noinline]] bool access(ScreenEvent what, uint32_t lanes, uint32_t bends) {
    if (what.number >= accesses_.size() || !accesses_[what.number].site) introduce(what);
    ScreenedAccess& access = accesses_[what.number];
    return for_each_run(event, lanes, bends, what.bytes, [&](const Run& run) __attribute__((always_inline)) {
      if (!run.is_aligned()) return attempt_.doubt("an address may be bad", access.site);
      return shared_.contains(run.address) ? shared_.add(access, run) : global_.add(access, what, run);
    });
  }

  [[gnu::noinline]] bool meet_textures(ScreenEvent what, uint32_t lanes) {
    for (const unsigned lane : abi::Lanes{lanes}) {
      const uintptr_t handle = event.address[lane];
      if (!is_live_texture(attempt_.state, handle)) return doubt("a texture may be bad", what);
      const unsigned bytes = reinterpret_cast<const abi::Texture*>(handle)->stride[0];
      if (texel_bytes_.try_emplace(what.site, bytes).first->second != bytes)
        return doubt("textures differ in their elements' size", what);
      if (what.number < windows_.size()) windows_[what.number] = {handle, 1};
    }
    return true;
  }

  /// The first lanes to pass a barrier are those that have passed the one before.
  bool pass_barrier(ScreenEvent what, uint32_t lanes) {
    Warp& warp = warps_[warp_];
    if ((warp.absent & lanes) != 0) return doubt(kBadMask, what);
    if (barriers_ < first_barrier_ || (warp.barrier == barriers_ && (warp.passed & lanes) != 0)) {
      ++barriers_;
      barrier_site_ = what.site;
      now_.next_interval();
      shared_.end_leases();
    }
    warp.passed = (warp.barrier == barriers_ ? warp.passed : 0) | lanes;
    warp.barrier = barriers_;
    return what.site == barrier_site_ || doubt("threads may wait at different barriers", what);
  }

  [[gnu::noinline]] bool meet(ScreenEvent what, uint32_t lanes, uint32_t bends) {
    Warp& warp = warps_[warp_];
    if ((warp.absent & lanes) != 0) return doubt(kBadMask, what);
    const bool is_uniform = bends >> 2 == 0 && lanes == UINT32_MAX && event.address[0] == event.address[1];
    for (uint32_t left = lanes; left != 0;) {
      const uint32_t members = event.address[*abi::Lanes{left}];
      const uint32_t alike =
          is_uniform ? lanes : abi::lanes_where(lanes, [&](unsigned lane) { return event.address[lane] == members; });
      if (alike != (members & lanes)) return doubt(kBadMask, what);
      warp.absent |= members & ~lanes;
      left &= ~alike;
      const uint32_t all = units_from(0, std::min(kWarpSize, threads_ - warp_ * kWarpSize));
      if (what.kind == ScreenKind::SyncWarp && alike == all) now_.next_step();
    }
    return true;
  }

  Attempt& attempt_;
  const uint32_t threads_;
  Moment now_;
  uint32_t warp_ = 0;
  /// How many the core has seen, and the count that this block's first has.
  uint64_t barriers_ = 0, first_barrier_ = 1;
  uint32_t barrier_site_ = 0;
  std::array<Warp, kWarpSize> warps_{};
  /// By their numbers.
  std::vector<ScreenedAccess> accesses_;
  std::array<abi::Range, abi::kWindows> windows_{};
  /// By site.
  std::map<uint32_t, unsigned> texel_bytes_;
  SharedScreen shared_;
  GlobalScreen global_;
};

}  // namespace

std::unique_ptr<abi::BlockScreen> make_block_screen(Attempt& attempt, const abi::BlockContext& context) {
  return std::make_unique<BlockScreen>(attempt, context);
}

}  // namespace lockstep::check
