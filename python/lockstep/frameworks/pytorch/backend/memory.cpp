// Memory is allocated and freed in the order of its stream, which gives it the rules of PyTorch's caching allocator.
#include <c10/cuda/CUDACachingAllocator.h>

#include <array>
#include <cstring>
#include <mutex>
#include <set>
#include <unordered_map>

#include "backend.h"

namespace lockstep::pytorch {
namespace {

using namespace c10::cuda::CUDACachingAllocator;
using c10::DeviceIndex;
using c10::cuda::CUDAStream;

/// Calls that would spoil another thread's capture do not while one of these exists.
class RelaxedCapture {
 public:
  RelaxedCapture() { std::ignore = cudaThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { std::ignore = cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// What is allocated during a capture is used at every replay, so it lasts as long as the graph.
struct GraphPool {
  std::vector<void*> freed;

  ~GraphPool() {
    const RelaxedCapture relaxed;
    for (void* const start : freed) std::ignore = cudaFreeAsync(start, nullptr);
  }
};

[[noreturn]] void lack(const char* function) {
  C10_THROW_ERROR(NotImplementedError, c10::str("Lockstep's allocator does not implement ", function));
}

class DeviceAllocator final : public CUDAAllocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    void* const start = raw_alloc(bytes);
    return {start, start, raw_deleter(), {c10::kCUDA, c10::cuda::current_device()}};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    return [](void* start) { get()->raw_delete(start); };
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    C10_CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, current_stream()));
  }

  void* raw_alloc(size_t bytes) override { return raw_alloc_with_stream(bytes, current_stream()); }

  void* raw_alloc_with_stream(size_t bytes, cudaStream_t stream) override {
    if (bytes == 0) return nullptr;
    const bool is_for_graph = is_capturing(stream);
    const DeviceIndex device = c10::cuda::current_device();
    const RelaxedCapture relaxed;
    void* start = nullptr;
    const cudaError_t error = is_for_graph ? cudaMalloc(&start, bytes) : cudaMallocAsync(&start, bytes, stream);
    if (error == cudaErrorMemoryAllocation) {
      std::ignore = cudaGetLastError();
      TORCH_CHECK_WITH(OutOfMemoryError, false, "CUDA out of memory. Tried to allocate ", bytes, " bytes");
    }
    C10_CUDA_CHECK(error);
    // Operators are tried on it before the graph has run, and zero is always a valid index.
    if (is_for_graph) std::memset(__cudaLockstepHostAddress(start), 0, bytes);
    const std::scoped_lock lock(mutex_);
    blocks_[start] = {bytes, device, stream, {}, is_for_graph ? capturing_ : nullptr};
    count(device, bytes, &c10::CachingAllocator::Stat::increase);
    return start;
  }

  void raw_delete(void* start) override {
    if (!start) return;
    std::unique_lock lock(mutex_);
    const auto found = blocks_.find(start);
    TORCH_CHECK(found != blocks_.end(), "invalid device pointer: ", start);
    const Block block = std::move(blocks_.extract(found).mapped());
    count(block.device, block.bytes, &c10::CachingAllocator::Stat::decrease);
    if (GraphPool* const pool = block.pool ? block.pool.get() : capturing_.get()) return pool->freed.push_back(start);
    lock.unlock();
    free_after_uses(start, block);
  }

  void recordStream(const c10::DataPtr& pointer, CUDAStream stream) override {
    const std::scoped_lock lock(mutex_);
    const auto found = blocks_.find(pointer.get());
    if (found != blocks_.end() && stream.stream() != found->second.stream) found->second.users.push_back(stream);
  }

  /// The caller owns the pool.
  std::shared_ptr<GraphPool>* begin_capture() {
    const std::scoped_lock lock(mutex_);
    return new std::shared_ptr(capturing_ = std::make_shared<GraphPool>());
  }

  void end_capture() {
    const std::scoped_lock lock(mutex_);
    capturing_ = nullptr;
  }

  DeviceStats getDeviceStats(DeviceIndex device) override {
    const std::scoped_lock lock(mutex_);
    return statistics_.at(device);
  }

  void resetPeakStats(DeviceIndex device) override { change_all(device, &c10::CachingAllocator::Stat::reset_peak); }
  void resetAccumulatedStats(DeviceIndex device) override {
    change_all(device, &c10::CachingAllocator::Stat::reset_accumulated);
  }

  std::string name() override { return "native"; }
  bool initialized() override { return true; }
  bool isEnabled() const override { return true; }
  bool isHistoryEnabled() override { return false; }
  double getMemoryFraction(DeviceIndex) override { return 1; }

  // Nothing is cached, and nothing is watched.
  void init(int) override {}
  void enable(bool) override {}
  void emptyCache(c10::MempoolId_t) override {}
  void cacheInfo(DeviceIndex, size_t*) override {}
  void attachOutOfMemoryObserver(OutOfMemoryObserver) override {}
  void attachOomRejectionObserver(OomRejectionObserver) override {}
  void attachAllocatorTraceTracker(AllocatorTraceTracker) override {}
  std::vector<StreamSegmentSize> getExpandableSegmentSizes(DeviceIndex) override { return {}; }

  void setMemoryFraction(double, DeviceIndex) override { lack("a limit on memory"); }
  void* getBaseAllocation(void*, size_t*) override { lack(__func__); }
  SnapshotInfo snapshot(c10::MempoolId_t, bool) override { lack("snapshots"); }
  void beginAllocateToPool(DeviceIndex, c10::MempoolId_t, std::function<bool(cudaStream_t)>) override { lack("pools"); }
  void endAllocateToPool(DeviceIndex, c10::MempoolId_t) override { lack("pools"); }
  void releasePool(DeviceIndex, c10::MempoolId_t) override { lack("pools"); }
  ShareableHandle shareIpcHandle(void*) override { lack("sharing between processes"); }
  std::shared_ptr<void> getIpcDevPtr(std::string) override { lack("sharing between processes"); }
  void recordHistory(bool, CreateContextFn, size_t, RecordContext, bool, const std::vector<std::string>&) override {
    lack("a history");
  }
  void enablePeerAccess(DeviceIndex, DeviceIndex) override { lack(__func__); }
  cudaError_t memcpyAsync(void* to, int, const void* from, int, size_t bytes, cudaStream_t stream, bool) override {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
  }
  std::shared_ptr<AllocatorState> getCheckpointState(DeviceIndex, c10::MempoolId_t) override { lack("checkpoints"); }
  CheckpointDelta setCheckpointPoolState(DeviceIndex, std::shared_ptr<AllocatorState>) override { lack("checkpoints"); }

 private:
  struct Block {
    size_t bytes;
    DeviceIndex device;
    cudaStream_t stream;
    /// The other streams that `record_stream` has named.
    std::vector<CUDAStream> users;
    std::shared_ptr<GraphPool> pool;
  };

  /// It reports no error, since a destructor may be running. The next operator does.
  static void free_after_uses(void* start, const Block& block) {
    const cudaError_t programs_error = __cudaLockstepExchangeError(cudaSuccess);
    int current = 0;
    std::ignore = cudaGetDevice(&current);
    std::ignore = cudaSetDevice(block.device);
    cudaStream_t stream = block.stream;
    if (!block.users.empty()) {
      // On a stream of its own, so that nothing else has to wait.
      std::ignore = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      follow(stream, block.stream);
      for (const CUDAStream& user : block.users) follow(stream, user);
    }
    std::ignore = cudaFreeAsync(start, stream);
    if (stream != block.stream) std::ignore = cudaStreamDestroy(stream);
    std::ignore = cudaSetDevice(current);
    std::ignore = __cudaLockstepExchangeError(programs_error);
  }

  static void follow(cudaStream_t waiter, cudaStream_t stream) {
    cudaEvent_t event = nullptr;
    std::ignore = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    std::ignore = cudaEventRecord(event, stream);
    std::ignore = cudaStreamWaitEvent(waiter, event);
    std::ignore = cudaEventDestroy(event);
  }

  void count(DeviceIndex device, size_t bytes, void (c10::CachingAllocator::Stat::*change)(size_t)) {
    // As PyTorch counts them.
    constexpr size_t kGrain = 512;
    DeviceStats& all = statistics_[device];
    for (auto* const blocks : {&all.allocation, &all.active, &all.segment}) (blocks->front().*change)(1);
    for (auto* const sizes : {&all.allocated_bytes, &all.active_bytes, &all.reserved_bytes})
      (sizes->front().*change)((bytes + kGrain - 1) / kGrain * kGrain);
    (all.requested_bytes.front().*change)(bytes);
  }

  void change_all(DeviceIndex device, void (c10::CachingAllocator::Stat::*change)()) {
    const std::scoped_lock lock(mutex_);
    DeviceStats& all = statistics_.at(device);
    for (auto* const each : {&all.allocation, &all.active, &all.segment, &all.allocated_bytes, &all.active_bytes,
                             &all.reserved_bytes, &all.requested_bytes})
      (each->front().*change)();
  }

  std::mutex mutex_;
  std::unordered_map<void*, Block> blocks_;
  std::array<DeviceStats, kMaxDevices> statistics_;
  std::shared_ptr<GraphPool> capturing_;
};

class PinnedAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    void* start = nullptr;
    if (bytes != 0) C10_CUDA_CHECK(cudaHostAlloc(&start, bytes, cudaHostAllocDefault));
    return {start, start, raw_deleter(), c10::kCPU};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    // This waits for the copies that use it.
    return [](void* start) { std::ignore = cudaFreeHost(start); };
  }

  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
};

// Tensors may be freed after static destructors have run.
DeviceAllocator& the_allocator = *new DeviceAllocator;  // NOLINT(bugprone-throwing-static-initialization)

}  // namespace

c10::Allocator& device_allocator() { return the_allocator; }

c10::Allocator& pinned_allocator() {
  static auto& allocator = *new PinnedAllocator;
  return allocator;
}

}  // namespace lockstep::pytorch

std::atomic<c10::cuda::CUDACachingAllocator::CUDAAllocator*> c10::cuda::CUDACachingAllocator::allocator =
    &lockstep::pytorch::the_allocator;

LOCKSTEP_FOR_PYTHON void* lockstep_begin_capture() { return lockstep::pytorch::the_allocator.begin_capture(); }
LOCKSTEP_FOR_PYTHON void lockstep_end_capture() { lockstep::pytorch::the_allocator.end_capture(); }
LOCKSTEP_FOR_PYTHON void lockstep_release_pool(std::shared_ptr<lockstep::pytorch::GraphPool>* pool) { delete pool; }
