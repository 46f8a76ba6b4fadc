// Device memory that several processes use. Its pages move into a file, which the others map.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "cuda/driver/memory/allocations.h"
#include "platform/shared_file.h"

namespace lockstep::driver {

/// The kinds in a file's label.
enum Shared : uint32_t { Buffers = 1, Mappable, PoolIdentity, Events };

/// What a handle of 64 bytes holds.
struct SharedPart {
  SharedFile::Name file;
  uint64_t offset = 0, size = 0;
  /// For memory from a pool, the serial number of that pool's file.
  uint64_t pool = 0;
  /// The machine's number for the device that has it.
  int64_t device = 0;

  auto operator<=>(const SharedPart&) const = default;
};

template <class Handle>
Handle pack(const SharedPart& part) {
  static_assert(sizeof part <= sizeof(Handle));
  Handle handle{};
  std::memcpy(&handle, &part, sizeof part);
  return handle;
}

template <class Handle>
SharedPart unpack(const Handle& handle) {
  SharedPart part;
  std::memcpy(static_cast<void*>(&part), &handle, sizeof part);
  return part;
}

/// The file that holds it. Refuses a part of this process, and one that is gone or never was.
std::shared_ptr<SharedFile> open_part(const SharedPart& part, Shared kind);

/// The file that the program has a descriptor of. Refuses any other.
std::shared_ptr<SharedFile> open_descriptor(const void* descriptor, Shared kind);

/// The first time, this waits for all devices, since their kernels may be using the pages that it moves.
SharedPart export_memory(const Allocation& allocation);

/// For a free.
void check_not_opened(const Allocation& allocation);

/// What this process has mapped of others' memory.
class Imports {
 public:
  /// A context that opens the same part again gets the same address, and must close it as often.
  uintptr_t open(Context& context, const SharedPart& part);
  void close(uintptr_t start);

  /// Each call makes an allocation, which is freed as any other.
  static uintptr_t map(Context& context, const SharedPart& part, Allocation::Origin origin);

 private:
  struct Opened {
    uintptr_t start = 0;
    unsigned count = 0;
  };
  using Key = std::pair<uint64_t, SharedPart>;

  std::mutex mutex_;
  /// By the context's id.
  std::map<Key, Opened> opened_;
  std::map<uintptr_t, Key> keys_;
};

}  // namespace lockstep::driver
