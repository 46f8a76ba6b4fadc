#pragma once

#include <cuda.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "driver/stream.h"

namespace lockstep::driver {

/// Owns allocations, modules, streams and events, and fails as a whole. The object is never freed, so a thread
/// that still has a destroyed context current is told so.
class Context {
 public:
  explicit Context(CUdevice ordinal) : ordinal(ordinal) {}

  static Context& from(CUcontext handle);
  CUcontext handle() { return reinterpret_cast<CUcontext>(this); }

  /// The calling thread's contexts, with the current one last.
  static Context* current();
  static void push(Context& context);
  static Context* pop();

  /// The current context. Refuses if there is none, or it has been destroyed.
  static Context& require_current();

  /// Starts afresh, with the default limits.
  void activate();

  /// Waits for its work, then frees all that it owns.
  void destroy();

  /// Differs after each activation, and is zero while the context is not active.
  uint64_t id() const { return id_; }

  /// Also knows the handles of the default streams.
  std::shared_ptr<Stream> stream(CUstream handle);

  /// Waits for all its work, and refuses if any has faulted.
  void synchronize();

  uint64_t limit(CUlimit which) const;
  void set_limit(CUlimit which, uint64_t value);

  const CUdevice ordinal;
  /// A bit for each device whose memory its kernels may use.
  std::atomic<uint32_t> reachable_devices = 0;
  Timeline timeline{handle()};
  std::atomic<unsigned> flags = 0;
  std::atomic<CUfunc_cache> cache_preference = CU_FUNC_CACHE_PREFER_NONE;

 private:
  std::shared_ptr<Stream> per_thread_stream();

  std::atomic<uint64_t> id_ = 0;
  const std::shared_ptr<Stream> legacy_stream_ = std::make_shared<Stream>(timeline, Stream::Role::Legacy);
  std::array<std::atomic<uint64_t>, CU_LIMIT_MAX> limits_{};
};

}  // namespace lockstep::driver
