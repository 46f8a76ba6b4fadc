#include "cuda/driver/streams/shared_events.h"

#include <array>
#include <atomic>
#include <mutex>

#include "base/immortal.h"
#include "base/refusal.h"
#include "cuda/driver/memory/shared_memory.h"
#include "cuda/driver/streams/memory_operations.h"

namespace lockstep::driver {

struct SharedEvent::Counts {
  uint64_t recorded;
  /// Records in different streams may be reached in any order, so each of the latest has its own word.
  std::array<uint64_t, 31> reached;
};

namespace {

/// Another process may outlive an event, so its place is never used again, and its file stays open.
constexpr uint64_t kEventsInFile = uint64_t{1} << 20;

struct EventFiles {
  std::mutex mutex;
  std::vector<std::shared_ptr<SharedFile>> files;
  std::shared_ptr<std::byte> latest;
  uint64_t events = 0;
};

}  // namespace

SharedEvent::SharedEvent() {
  EventFiles& all = immortal<EventFiles>();
  const std::scoped_lock lock(all.mutex);
  if (all.events == all.files.size() * kEventsInFile) {
    const std::shared_ptr<SharedFile> file = SharedFile::create(kEventsInFile * sizeof(Counts), {Shared::Events});
    all.latest = file->map();
    all.files.push_back(file);
  }
  file_ = all.files.back()->name();
  index_ = all.events++ % kEventsInFile;
  counts_ = {all.latest, reinterpret_cast<Counts*>(all.latest.get()) + index_};
}

SharedEvent::SharedEvent(const CUipcEventHandle& handle) {
  const SharedPart part = unpack(handle);
  const std::shared_ptr<std::byte> pages = open_part(part, Shared::Events)->map();
  require(part.size == sizeof(Counts) && part.offset % sizeof(Counts) == 0);
  file_ = part.file;
  index_ = part.offset / sizeof(Counts);
  counts_ = {pages, reinterpret_cast<Counts*>(pages.get()) + index_};
}

CUipcEventHandle SharedEvent::handle() const {
  return pack<CUipcEventHandle>({file_, index_ * sizeof(Counts), sizeof(Counts)});
}

uint64_t& SharedEvent::word_of(uint64_t record) const { return counts_->reached[record % counts_->reached.size()]; }

uint64_t SharedEvent::begin_record() const { return ++std::atomic_ref(counts_->recorded); }

uint64_t SharedEvent::last_record() const { return std::atomic_ref(counts_->recorded); }

bool SharedEvent::has_reached(uint64_t record) const { return std::atomic_ref(word_of(record)) >= record; }

MemoryOperations SharedEvent::reaching(uint64_t record) const {
  const auto address = reinterpret_cast<CUdeviceptr>(&word_of(record));
  return {{memory_operation(CU_STREAM_MEM_OP_WRITE_VALUE_64, address, record)}, counts_};
}

MemoryOperations SharedEvent::awaiting(uint64_t record) const {
  const auto address = reinterpret_cast<CUdeviceptr>(&word_of(record));
  return {{memory_operation(CU_STREAM_MEM_OP_WAIT_VALUE_64, address, record)}, counts_};
}

}  // namespace lockstep::driver
