#include "tools/check/memory/block_objects.h"

#include <utility>

#include "abi/lanes.h"
#include "tools/check/memory/bad_addresses.h"

namespace lockstep::check {
namespace {

using abi::Event;
using abi::Lanes;

constexpr unsigned kRankShift = abi::rank_shift(abi::kSharedSpacing);
constexpr uint64_t kRankSpacing = uint64_t{1} << kRankShift;

const AllocationSite& unnamed_locals() {
  static const AllocationSite& allocation_site = *new AllocationSite{Storage::Local};
  return allocation_site;
}

bool is_texture_object(const Object& object, uintptr_t handle) {
  return object.start == handle && object.allocation_site->storage == Storage::Texture;
}

}  // namespace

bool is_live_texture(State& state, uintptr_t handle) {
  const Object* const object = state.objects.nearest(handle);
  if (!object) return false;
  if (object->allocation_site->storage == Storage::Texture) return is_texture_object(*object, handle) && !object->freer;
  // A texture reference is a variable of the module.
  return !object->allocation_site->stack && state.addresses.contains(handle);
}

BlockObjects::BlockObjects(const BlockPart& block, KernelFacts& kernel, const abi::BlockContext& context,
                           const abi::KernelTraits& traits, std::span<const std::byte> arguments,
                           ClusterMemory* cluster)
    : BlockPart(block),
      kernel_(kernel),
      context_(context),
      cluster_(cluster),
      shared_start_(reinterpret_cast<uintptr_t>(context.shared)),
      shared_window_(cluster ? kRankSpacing : abi::kSpacedSharedWindow),
      frame_bytes_(traits.local_bytes_per_thread),
      locals_{&unnamed_locals(), reinterpret_cast<uintptr_t>(context.local), traits.local_bytes_per_block},
      arguments_{&unnamed_locals(), reinterpret_cast<uintptr_t>(arguments.data()), arguments.size()} {
  for (const auto& [allocation_site, size, offset] : kernel.shared_arrays()) {
    shared_.emplace_back(allocation_site, shared_start_ + offset,
                         allocation_site.storage == Storage::DynamicShared ? context.dynamic_shared_bytes : size);
  }
  // What a bad read finds must not depend on which blocks this core has run.
  const auto clear = [](const Object& object) { std::fill_n(reinterpret_cast<char*>(object.start), object.size, 0); };
  for (const SharedArray& array : shared_) clear(array.object);
  clear(locals_);
  // Only a declaration makes local memory undefined, since the compiler's own use of it is not all seen.
  locals_.states = ZeroedArray<WordState>(locals_.words());
  define(locals_, 0, locals_.size);
  if (cluster) cluster->add_block(*this, order_);
}

bool BlockObjects::has_bad_rank(const BadAccess& bad) {
  const uint64_t distance = bad.address - reinterpret_cast<uintptr_t>(context_.cluster_window);
  const uint64_t rank = distance >> kRankShift;
  const uintptr_t own = shared_start_ + distance % kRankSpacing;
  if (rank > UINT8_MAX || !shared_array_at(own)->object.contains(own, 1)) return false;
  const uint32_t blocks = context_.cluster ? context_.cluster->blocks() : 0;
  const bool is_too_far =
      static_cast<abi::Space>(bad.type.space) == abi::Space::Shared && !bad.site.instruction().has("::cluster");
  if (!is_too_far && rank < blocks) return false;
  is_too_far ? bad.report_other_block() : bad.report_absent_block(rank, blocks);
  return true;
}

Object* BlockObjects::resolve(Site& site, unsigned lane) {
  uintptr_t& address = event_.address[lane];
  const unsigned bytes = event_.type.bytes;
  const uint64_t number = address >> abi::kAddressBits;
  const KernelFacts::LocalArray* const local = kernel_.local_array(number);
  if (local) address &= abi::kAddressMask;
  const BadAccess bad = {state_, order_, site, thread_of(lane), event_.type, address};
  if (const auto end = local ? expired_.find({number, bad.thread}) : expired_.end(); end != expired_.end()) {
    bad.report_expired(*local->allocation_site, local->size, *end->second);
    return nullptr;
  }
  if (local || locals_.contains(address, 1)) {
    const uintptr_t start = frame_of(bad.thread) + (local ? local->offset : 0);
    const uint64_t size = local ? local->size : frame_bytes_;
    if (address - start <= size && bytes <= size - (address - start)) return &locals_;
    bad.report_out_of_bounds(local ? *local->allocation_site : unnamed_locals(), start, size);
    return nullptr;
  }
  Object* object = site.generation == state_.objects.generation() ? site.object : nullptr;
  if (object && object->contains(address, bytes)) return object;
  if (address - shared_start_ >=
          std::max<uint64_t>(kRankSpacing, shared_.back().object.start + abi::kSharedSpacing - shared_start_) &&
      has_bad_rank(bad))
    return nullptr;
  if (SharedArray* const array = shared_array_at(address)) {
    object = &array->object;
    if (cluster_ && object->contains(address, bytes))
      cluster_->note_access(context_.cluster_rank, bad.thread, site, event_.type, address);
  } else if (arguments_.contains(address, bytes)) {
    return &arguments_;
  } else if (object = state_.objects.nearest(address); !object) {
    bad.report_invalid_pointer();
    return nullptr;
  } else if (object->freer) {
    bad.report_use_after_free(*object);
    return nullptr;
  } else if ((object->owner & task().reachable_devices) == 0) {
    bad.report_foreign_device(*object);
    return nullptr;
  } else if (event_.type.kind != abi::EventKind::Load && object->is_read_only) {
    bad.report_read_only(*object);
    return nullptr;
  } else {
    site.object = object;
    site.generation = state_.objects.generation();
  }
  if (object->contains(address, bytes)) return object;
  bad.report_out_of_bounds(*object->allocation_site, object->start, object->size);
  return nullptr;
}

Object* BlockObjects::resolve(Site& site, unsigned lane, uintptr_t address, abi::EventKind kind) {
  const abi::EventType type = std::exchange(event_.type, {.kind = kind, .bytes = 1});
  std::swap(event_.address[lane], address);
  Object* const object = resolve(site, lane);
  event_.address[lane] = address;
  event_.type = type;
  return object;
}

void BlockObjects::check_texture(const Site& site, unsigned lane, uintptr_t handle) {
  if (good_texture_ == std::pair(handle, state_.objects.generation())) return;
  if (is_live_texture(state_, handle)) {
    good_texture_ = {handle, state_.objects.generation()};
    return;
  }
  const BadAccess bad = {state_, order_, site, thread_of(lane), {abi::EventKind::Fetch}, handle};
  const Object* const object = state_.objects.nearest(handle);
  object&& is_texture_object(*object, handle) ? bad.report_use_after_free(*object) : bad.report_bad_texture();
}

void BlockObjects::expire_local_array(const Site& site) {
  for (const unsigned lane : Lanes{event_.lanes})
    expired_[{event_.address[lane] >> abi::kAddressBits, thread_of(lane)}] = &site;
}

void BlockObjects::number_local_array(Site& site) {
  uint64_t offset = UINT64_MAX, number = 0;
  for (const unsigned lane : Lanes{event_.lanes}) {
    // Lanes differ only if they are at different depths of a recursion.
    if (const uint64_t own = event_.address[lane] - frame_of(thread_of(lane)); std::exchange(offset, own) != own) {
      number = kernel_.number_of(site, offset, event_.rows[Event::kValue][lane]);
    }
    event_.address[lane] |= number << abi::kAddressBits;
  }
}

void BlockObjects::declare_local_array(Site& site) {
  if (site.origin == 0) site.origin = state_.origins.of({UndefinedSource::Kind::Variable, &site});
  for (const unsigned lane : Lanes{event_.lanes}) {
    const KernelFacts::LocalArray* const array = kernel_.local_array(event_.address[lane] >> abi::kAddressBits);
    if (!array) continue;
    expired_.erase({event_.address[lane] >> abi::kAddressBits, thread_of(lane)});
    for_each_word(
        frame_of(thread_of(lane)) - locals_.start + array->offset, array->size,
        [&](uint64_t word, unsigned bytes, uint64_t) { set_state(locals_.states[word], bytes, bytes, site.origin); });
  }
}

}  // namespace lockstep::check
