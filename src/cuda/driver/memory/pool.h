#pragma once

#include <cuda.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "platform/shared_file.h"

namespace lockstep::driver {

/// Keeps the accounts that a GPU's pool would. It holds no memory itself: what is freed goes straight back.
class Pool {
 public:
  /// A GPU's pool grows and shrinks by this much.
  static constexpr uint64_t kChunk = uint64_t{32} << 20;

  /// A limit of zero is none.
  Pool(CUdevice ordinal, uint64_t limit, std::shared_ptr<SharedFile> identity = nullptr, bool is_imported = false)
      : ordinal(ordinal),
        identity(std::move(identity)),
        is_imported(is_imported),
        limit_(limit == 0 ? UINT64_MAX : limit) {}

  /// Counts an allocation as in use, until it is ended or destroyed.
  class Share {
   public:
    /// Refuses what would go past the pool's limit.
    Share(std::shared_ptr<Pool> owner, CUmemoryPool handle, uint64_t size);
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { end(); }

    void end();

    CUmemPoolHandle_st* const handle;
    const std::shared_ptr<Pool> pool;

   private:
    uint64_t size_;
  };

  /// The program has waited for a stream, an event or the device, so each pool releases what is over its threshold.
  static void note_synchronization();
  void trim_to(uint64_t bytes);

  /// The value is an int for the reuse policies, and 64 bits for the rest.
  void get(CUmemPool_attribute attribute, void* value);
  void set(CUmemPool_attribute attribute, const void* value);

  const CUdevice ordinal;
  /// An empty file that other processes know it by, if it can be exported or was imported.
  const std::shared_ptr<SharedFile> identity;
  const bool is_imported;
  std::atomic<bool> is_exported = false;
  /// A bit for each device that may use its memory.
  std::atomic<uint32_t> readers = 1U << ordinal;

 private:
  /// Also catches up with synchronisations.
  std::unique_lock<std::mutex> lock();
  void shrink_to(uint64_t bytes);

  template <class Use>
  void with_attribute(CUmemPool_attribute attribute, const Use& use);

  const uint64_t limit_;
  std::mutex mutex_;
  std::array<int, 3> reuse_policies_{1, 1, 1};
  uint64_t release_threshold_ = 0;
  uint64_t used_ = 0, most_used_ = 0, reserved_ = 0, most_reserved_ = 0;
  uint64_t synchronizations_seen_ = 0;
};

/// Those devices' bits, with the rights that the program gives for stream-ordered memory that lies on `home`.
uint32_t with_access(uint32_t readers, CUdevice home, std::span<const CUmemAccessDesc> rights);

}  // namespace lockstep::driver
