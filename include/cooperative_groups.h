// Cooperative groups: the grid, clusters, blocks, tiles of them, and any set of a warp's lanes.
#pragma once

#ifdef __CUDA__

#include <type_traits>

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP
#endif

namespace cooperative_groups {
namespace detail {

constexpr unsigned kWarp = 32;
constexpr unsigned kMaxBlock = 1024;

__LOCKSTEP_DEVICE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__LOCKSTEP_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__LOCKSTEP_DEVICE unsigned lane() { return rank_in_block() % kWarp; }

__LOCKSTEP_DEVICE dim3 in_threads(dim3 blocks, dim3 rest) {
  return dim3(blocks.x * blockDim.x + rest.x, blocks.y * blockDim.y + rest.y, blocks.z * blockDim.z + rest.z);
}

// The lanes of this thread's tile, when the block is cut into tiles of this size.
__LOCKSTEP_DEVICE unsigned tile_mask(unsigned size) { return ~0u >> (kWarp - size) << (lane() & -size); }

// Moves a value of any type between lanes, a word at a time.
template <class T, class Shuffle>
__LOCKSTEP_DEVICE T shuffle_words(T value, Shuffle shuffle) {
  static_assert(std::is_trivially_copyable<T>::value, "only a trivially copyable value can be shuffled");
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = shuffle(word);
  __builtin_memcpy((void*)&value, words, sizeof(T));
  return value;
}

// Waits for the other warps of a tile. `arrivals` only ever grows, by `warps` for each barrier.
__LOCKSTEP_DEVICE void sync_warps(unsigned* arrivals, unsigned warps) {
  __threadfence_block();
  __syncwarp();
  const unsigned earlier = __shfl_sync(~0u, lane() == 0 ? atomicAdd(arrivals, 1u) : 0, 0);
  const unsigned complete = (earlier / warps + 1) * warps;
  while (__any_sync(~0u, (int)(*(volatile unsigned*)arrivals - complete) < 0)) {
  }
  __threadfence_block();
}

}  // namespace detail

// Any group within a cluster. The kinds below add to it, and may be copied to it.
class thread_group {
 public:
  __LOCKSTEP_DEVICE thread_group(unsigned size, unsigned rank, unsigned mask, unsigned* arrivals = nullptr)
      : size_(size), rank_(rank), mask_(mask), arrivals_(arrivals) {}

  __LOCKSTEP_DEVICE unsigned long long size() const { return size_; }
  __LOCKSTEP_DEVICE unsigned long long num_threads() const { return size_; }
  __LOCKSTEP_DEVICE unsigned long long thread_rank() const { return rank_; }

  __LOCKSTEP_DEVICE void sync() const {
    if (mask_ != 0) return __syncwarp(mask_);
    if (arrivals_ != nullptr) return detail::sync_warps(arrivals_, size_ / detail::kWarp);
#ifdef _CG_HAS_CLUSTER_GROUP
    if (is_cluster_) return __cluster_barrier_arrive(), __cluster_barrier_wait();
#endif
    __syncthreads();
  }

  __LOCKSTEP_DEVICE unsigned __mask() const { return mask_; }

 protected:
  unsigned size_;
  unsigned rank_;
  unsigned mask_;       // The lanes of a group within one warp; else 0.
  unsigned* arrivals_;  // The barrier of a tile of several warps; else null.
  bool is_cluster_ = false;
};

// A program may pass this to this_thread_block(). Tiles find their own memory, so it holds nothing.
template <unsigned MaxBlockSize = detail::kMaxBlock>
struct block_tile_memory {};

class thread_block : public thread_group {
 public:
  __LOCKSTEP_DEVICE thread_block() : thread_group(size(), thread_rank(), 0) {}

  static __LOCKSTEP_DEVICE void sync() { __syncthreads(); }
  static __LOCKSTEP_DEVICE unsigned size() { return detail::block_size(); }
  static __LOCKSTEP_DEVICE unsigned num_threads() { return size(); }
  static __LOCKSTEP_DEVICE unsigned thread_rank() { return detail::rank_in_block(); }
  static __LOCKSTEP_DEVICE dim3 group_index() { return blockIdx; }
  static __LOCKSTEP_DEVICE dim3 thread_index() { return threadIdx; }
  static __LOCKSTEP_DEVICE dim3 group_dim() { return blockDim; }
  static __LOCKSTEP_DEVICE dim3 dim_threads() { return blockDim; }
};

#ifdef _CG_HAS_CLUSTER_GROUP
class cluster_group : public thread_group {
 public:
  struct arrival_token {};

  __LOCKSTEP_DEVICE cluster_group() : thread_group(size(), thread_rank(), 0) { is_cluster_ = true; }

  static __LOCKSTEP_DEVICE arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
  static __LOCKSTEP_DEVICE void barrier_wait(arrival_token&& = {}) { __cluster_barrier_wait(); }
  static __LOCKSTEP_DEVICE void sync() { barrier_wait(barrier_arrive()); }

  static __LOCKSTEP_DEVICE dim3 dim_blocks() { return __clusterDim(); }
  static __LOCKSTEP_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __LOCKSTEP_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __LOCKSTEP_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __LOCKSTEP_DEVICE dim3 dim_threads() { return detail::in_threads(dim_blocks(), dim3(0, 0, 0)); }
  static __LOCKSTEP_DEVICE dim3 thread_index() { return detail::in_threads(block_index(), threadIdx); }
  static __LOCKSTEP_DEVICE unsigned size() { return num_blocks() * detail::block_size(); }
  static __LOCKSTEP_DEVICE unsigned num_threads() { return size(); }
  static __LOCKSTEP_DEVICE unsigned thread_rank() {
    return block_rank() * detail::block_size() + detail::rank_in_block();
  }

  static __LOCKSTEP_DEVICE unsigned query_shared_rank(const void* address) {
    return __cluster_query_shared_rank(address);
  }
  template <class T>
  static __LOCKSTEP_DEVICE T* map_shared_rank(T* address, int rank) {
    return (T*)__cluster_map_shared_rank((const void*)address, rank);
  }
};

__LOCKSTEP_DEVICE cluster_group this_cluster() { return {}; }
#endif

class grid_group {
 public:
  static __LOCKSTEP_DEVICE dim3 dim_blocks() { return gridDim; }
  static __LOCKSTEP_DEVICE dim3 group_dim() { return gridDim; }
  static __LOCKSTEP_DEVICE dim3 block_index() { return blockIdx; }
  static __LOCKSTEP_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static __LOCKSTEP_DEVICE unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __LOCKSTEP_DEVICE unsigned long long size() { return num_blocks() * detail::block_size(); }
  static __LOCKSTEP_DEVICE unsigned long long num_threads() { return size(); }
  static __LOCKSTEP_DEVICE unsigned long long thread_rank() {
    return block_rank() * detail::block_size() + detail::rank_in_block();
  }

#ifdef _CG_HAS_CLUSTER_GROUP
  static __LOCKSTEP_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static __LOCKSTEP_DEVICE dim3 cluster_index() { return __clusterIdx(); }
  static __LOCKSTEP_DEVICE unsigned long long num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
  static __LOCKSTEP_DEVICE unsigned long long cluster_rank() {
    const dim3 all = dim_clusters(), own = cluster_index();
    return (1ull * own.z * all.y + own.y) * all.x + own.x;
  }
#endif

  static __LOCKSTEP_DEVICE bool is_valid() { return workspace() != nullptr; }

  // The blocks together add 2^31 to one word, so its top bit flips when the last has arrived.
  static __LOCKSTEP_DEVICE void sync() {
    if (!is_valid()) __trap();
    __syncthreads();
    if (detail::rank_in_block() == 0) {
      unsigned* const arrivals = workspace() + 1;
      __threadfence();
      const unsigned earlier = atomicAdd(arrivals, block_rank() == 0 ? 0x80000001u - (unsigned)num_blocks() : 1u);
      while ((int)(earlier ^ *(volatile unsigned*)arrivals) >= 0) {
      }
      __threadfence();
    }
    __syncthreads();
  }

 private:
  // Null unless the launch is cooperative.
  static __LOCKSTEP_DEVICE unsigned* workspace() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    return (unsigned*)((unsigned long long)high << 32 | low);
  }
};

namespace detail {

// One of the parts that a group was cut into.
class partition : public thread_group {
 public:
  __LOCKSTEP_DEVICE partition(const thread_group& group, unsigned part, unsigned parts)
      : thread_group(group), part_(part), parts_(parts) {}

  __LOCKSTEP_DEVICE unsigned meta_group_rank() const { return part_; }
  __LOCKSTEP_DEVICE unsigned meta_group_size() const { return parts_; }
  __LOCKSTEP_DEVICE unsigned thread_rank() const { return rank_; }

 private:
  unsigned part_;
  unsigned parts_;
};

// Votes and matches within a warp. Group::by_rank() turns a set of lanes into a set of ranks.
template <class Group>
class lane_group : public partition {
 public:
  using partition::partition;

  __LOCKSTEP_DEVICE int any(int predicate) const { return __any_sync(mask_, predicate); }
  __LOCKSTEP_DEVICE int all(int predicate) const { return __all_sync(mask_, predicate); }
  __LOCKSTEP_DEVICE unsigned ballot(int predicate) const { return ranks(__ballot_sync(mask_, predicate)); }

  template <class T>
  __LOCKSTEP_DEVICE unsigned match_any(T value) const {
    return ranks(__match_any_sync(mask_, value));
  }

  template <class T>
  __LOCKSTEP_DEVICE unsigned match_all(T value, int& all_equal) const {
    return ranks(__match_all_sync(mask_, value, &all_equal));
  }

 private:
  __LOCKSTEP_DEVICE unsigned ranks(unsigned lanes) const {
    return static_cast<const Group*>(this)->by_rank(lanes & mask_);
  }
};

template <unsigned Size>
class narrow_tile : public lane_group<narrow_tile<Size>> {
 public:
  template <class Parent>
  __LOCKSTEP_DEVICE narrow_tile(const Parent&, unsigned part, unsigned parts)
      : lane_group<narrow_tile>({Size, rank_in_block() % Size, tile_mask(Size)}, part, parts) {}

#define __LOCKSTEP_TILE_SHUFFLE(name)                                                                                \
  template <class T>                                                                                                 \
  __LOCKSTEP_DEVICE T name(T value, unsigned other) const {                                                          \
    return shuffle_words(value, [=](unsigned word) { return __##name##_sync(tile_mask(Size), word, other, Size); }); \
  }
  __LOCKSTEP_TILE_SHUFFLE(shfl)
  __LOCKSTEP_TILE_SHUFFLE(shfl_up)
  __LOCKSTEP_TILE_SHUFFLE(shfl_down)
  __LOCKSTEP_TILE_SHUFFLE(shfl_xor)

  static __LOCKSTEP_DEVICE void sync() { __syncwarp(tile_mask(Size)); }
  static __LOCKSTEP_DEVICE unsigned by_rank(unsigned lanes) { return lanes >> (lane() & -Size); }
};

// A tile of several warps, which meet in shared memory.
template <unsigned Size>
class wide_tile : public partition {
 public:
  template <class Parent>
  __LOCKSTEP_DEVICE wide_tile(const Parent& parent, unsigned part, unsigned parts)
      : partition({Size, rank_in_block() % Size, 0, &memory().arrivals[rank_in_block() / Size]}, part, parts) {
    parent.sync();
    if (rank_ == 0) *arrivals_ = 0;
    parent.sync();
  }

  // Each warp gives a value, through the lane that `speaks`. `combine` gets a tile with a lane for each warp, and
  // that warp's value, and returns that warp's result.
  template <class T, class Combine>
  __LOCKSTEP_DEVICE T combine_warps(T value, bool speaks, Combine combine) const {
    static_assert(sizeof(T) <= sizeof(Slot), "a value that passes between warps has at most 32 bytes");
    Slot* slots = memory().slots + rank_in_block() / Size * kWarps;
    if (speaks) __builtin_memcpy(slots[rank_ / kWarp], &value, sizeof(T));
    sync();
    __builtin_memcpy((void*)&value, slots[lane() % kWarps], sizeof(T));
    sync();
    const narrow_tile<kWarps> warps(*this, 0, 1);
    return warps.shfl(combine(warps, value), rank_ / kWarp);
  }

  template <class T>
  __LOCKSTEP_DEVICE T shfl(T value, unsigned rank) const {
    return combine_warps(value, lane() == rank % kWarp,
                         [=](const narrow_tile<kWarps>& warps, T given) { return warps.shfl(given, rank / kWarp); });
  }

  __LOCKSTEP_DEVICE int any(int predicate) const {
    return combine_warps(__any_sync(~0u, predicate), lane() == 0,
                         [](const narrow_tile<kWarps>& warps, int given) { return warps.any(given); });
  }

  __LOCKSTEP_DEVICE int all(int predicate) const { return !any(!predicate); }

 private:
  static constexpr unsigned kWarps = Size / kWarp;
  typedef unsigned Slot[8];
  struct Memory {
    unsigned arrivals[kMaxBlock / Size];
    Slot slots[kMaxBlock / kWarp];
  };

  static __LOCKSTEP_DEVICE Memory& memory() {
    __shared__ Memory shared;
    return shared;
  }
};

template <unsigned Size>
using tile = typename std::conditional<(Size > kWarp), wide_tile<Size>, narrow_tile<Size>>::type;

}  // namespace detail

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  __LOCKSTEP_DEVICE explicit thread_block_tile(const Parent& parent)
      : thread_block_tile<Size>(parent, parent.thread_rank() / Size, (parent.size() + Size - 1) / Size) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public detail::tile<Size> {
  static_assert(Size > 0 && Size <= detail::kMaxBlock && (Size & (Size - 1)) == 0, "a tile's size is a power of 2");

 public:
  template <class Parent>
  __LOCKSTEP_DEVICE thread_block_tile(const Parent& parent, unsigned part, unsigned parts)
      : detail::tile<Size>(parent, part, parts) {}

  static constexpr __LOCKSTEP_DEVICE unsigned size() { return Size; }
  static constexpr __LOCKSTEP_DEVICE unsigned num_threads() { return Size; }
};

class coalesced_group : public detail::lane_group<coalesced_group> {
 public:
  __LOCKSTEP_DEVICE explicit coalesced_group(unsigned mask, unsigned part = 0, unsigned parts = 1)
      : lane_group(thread_group(__popc(mask), __popc(mask & ((1u << detail::lane()) - 1)), mask), part, parts) {}

  __LOCKSTEP_DEVICE unsigned size() const { return size_; }
  __LOCKSTEP_DEVICE unsigned num_threads() const { return size_; }

  template <class T>
  __LOCKSTEP_DEVICE T shfl(T value, unsigned rank) const {
    const unsigned mask = mask_;
    const unsigned lane = mask == ~0u ? rank : __fns(mask, 0, rank + 1);
    return detail::shuffle_words(value, [=](unsigned word) { return __shfl_sync(mask, word, lane); });
  }

  template <class T>
  __LOCKSTEP_DEVICE T shfl_up(T value, unsigned delta) const {
    if (size_ == detail::kWarp) delta %= detail::kWarp;
    return shfl(value, delta <= rank_ ? rank_ - delta : rank_);
  }

  template <class T>
  __LOCKSTEP_DEVICE T shfl_down(T value, unsigned delta) const {
    if (size_ == detail::kWarp) delta %= detail::kWarp;
    return shfl(value, delta < size_ - rank_ ? rank_ + delta : rank_);
  }

  __LOCKSTEP_DEVICE unsigned by_rank(unsigned lanes) const {
    if ((mask_ & (mask_ + 1)) == 0) return lanes;
    unsigned ranks = 0;
    for (; lanes != 0; lanes &= lanes - 1) ranks |= 1u << __popc(mask_ & ((lanes & -lanes) - 1));
    return ranks;
  }
};

__LOCKSTEP_DEVICE grid_group this_grid() { return {}; }
__LOCKSTEP_DEVICE thread_block this_thread_block() { return {}; }
__LOCKSTEP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned MaxBlockSize>
__LOCKSTEP_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

template <unsigned Size, class Parent>
__LOCKSTEP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(!std::is_same<Parent, coalesced_group>::value, "a coalesced group takes its tile size as an argument");
  return thread_block_tile<Size, Parent>(parent);
}

__LOCKSTEP_DEVICE thread_block_tile<1> this_thread() { return {this_thread_block(), 0, 1}; }

__LOCKSTEP_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  if (size >= parent.size()) return parent;
  const unsigned part = parent.thread_rank() / size;
  return coalesced_group(__match_any_sync(parent.__mask(), part), part, (parent.size() + size - 1) / size);
}

__LOCKSTEP_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size == 0 || size > detail::kWarp || (size & (size - 1)) != 0) __trap();
  if (parent.__mask() != 0) return tiled_partition(coalesced_group(parent.__mask()), size);
  const unsigned rank = parent.thread_rank() % size;
  const unsigned present = min(size, (unsigned)(parent.size() - parent.thread_rank() + rank));
  return thread_group(present, rank, ~0u >> (detail::kWarp - present) << (detail::lane() - rank));
}

template <class Group, class Label>
__LOCKSTEP_DEVICE coalesced_group labeled_partition(const detail::lane_group<Group>& parent, Label label) {
  const unsigned mask = __match_any_sync(parent.__mask(), (unsigned long long)label);
  const unsigned first = mask & -mask;
  const unsigned firsts = __ballot_sync(parent.__mask(), first == 1u << detail::lane()) & parent.__mask();
  return coalesced_group(mask, __popc(firsts & (first - 1)), __popc(firsts));
}

template <class Group>
__LOCKSTEP_DEVICE coalesced_group binary_partition(const detail::lane_group<Group>& parent, bool predicate) {
  const unsigned chosen = __ballot_sync(parent.__mask(), predicate);
  const unsigned mask = parent.__mask() & (predicate ? chosen : ~chosen);
  return mask == parent.__mask() ? coalesced_group(mask) : coalesced_group(mask, predicate, 2);
}

template <class Group>
__LOCKSTEP_DEVICE void sync(const Group& group) {
  group.sync();
}

template <class Group>
__LOCKSTEP_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
__LOCKSTEP_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

}  // namespace cooperative_groups

#endif
