#include "cuda/driver/streams/memory_operations.h"

#include <algorithm>
#include <atomic>
#include <span>
#include <thread>

#include "cuda/driver/device.h"
#include "platform/waiting.h"

namespace lockstep::driver {
namespace {

using namespace std::chrono_literals;
using Operation = CUstreamBatchMemOpParams;

constexpr unsigned kMostOperations = 255;
/// Nothing tells of a write by the host, a kernel or another process, so a wait looks again after this long.
constexpr auto kPollingPause = 50us;

bool waits(const Operation& each) {
  return each.operation == CU_STREAM_MEM_OP_WAIT_VALUE_32 || each.operation == CU_STREAM_MEM_OP_WAIT_VALUE_64;
}

/// 0 for one that names no word.
unsigned bytes_of(const Operation& each) {
  switch (each.operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32:
    case CU_STREAM_MEM_OP_WRITE_VALUE_32: return sizeof(uint32_t);
    case CU_STREAM_MEM_OP_WAIT_VALUE_64:
    case CU_STREAM_MEM_OP_WRITE_VALUE_64: return sizeof(uint64_t);
    case CU_STREAM_MEM_OP_BARRIER: return 0;
    case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES: refuse(CUDA_ERROR_NOT_SUPPORTED);
  }
  refuse(CUDA_ERROR_INVALID_VALUE);
}

void check(const Operation& each) {
  const unsigned bytes = bytes_of(each);
  if (bytes == 0) return;
  const CUdeviceptr address = each.waitValue.address;
  const unsigned flags = each.waitValue.flags;
  require(waits(each) ? (flags & ~CU_STREAM_WAIT_VALUE_FLUSH) <= CU_STREAM_WAIT_VALUE_NOR : flags == 0);
  require((flags & CU_STREAM_WAIT_VALUE_FLUSH) == 0, CUDA_ERROR_NOT_SUPPORTED);
  const std::optional<Allocation> allocation = device().allocations.find(address);
  require_memory(allocation && allocation->has_room(address, bytes), address, bytes);
  require_because(address % bytes == 0, "the address is no multiple of {}", bytes);
  require_because(!allocation->is_managed(), "a stream cannot wait for managed memory, or write a value there");
  require_because(waits(each) || !allocation->is_read_only, "cuMemSetAccess has made that memory read-only");
}

template <class Word>
bool is_met(Word word, Word value, unsigned how) {
  switch (how) {
    case CU_STREAM_WAIT_VALUE_EQ: return word == value;
    case CU_STREAM_WAIT_VALUE_AND: return (word & value) != 0;
    case CU_STREAM_WAIT_VALUE_NOR: return ~(word | value) != 0;
    default: return static_cast<std::make_signed_t<Word>>(word - value) >= 0;
  }
}

template <class Word>
void operate_on_word(const Operation& each, Word value, const StickyError& error) {
  const std::atomic_ref word(*reinterpret_cast<Word*>(abi::backing(each.waitValue.address)));
  if (!waits(each)) return word.store(value);
  const auto is_over = [&] { return error != CUDA_SUCCESS || is_met(word.load(), value, each.waitValue.flags); };
  if (spin_until(is_over, {.yielding = kPollingPause})) return;
  while (!is_over()) std::this_thread::sleep_for(kPollingPause);
}

}  // namespace

MemoryOperations check_memory_operations(const Operation* operations, unsigned count) {
  require(count <= kMostOperations && (operations != nullptr || count == 0));
  std::ranges::for_each(std::span(operations, count), check);
  return {{operations, operations + count}};
}

Operation memory_operation(CUstreamBatchMemOpType type, CUdeviceptr address, uint64_t value, unsigned flags) {
  return {.waitValue = {.operation = type, .address = address, .value64 = value, .flags = flags}};
}

bool has_wait(const MemoryOperations& operations) { return std::ranges::any_of(operations.all, waits); }

void operate(const MemoryOperations& operations, const StickyError& error, const observe::Submission* submission) {
  for (const Operation& each : operations.all) {
    const unsigned bytes = bytes_of(each);
    if (bytes == 0) continue;
    if (submission) observer()->signal(*submission, {each.waitValue.address, waits(each) ? 0 : bytes});
    bytes == sizeof(uint32_t) ? operate_on_word(each, each.waitValue.value, error)
                              : operate_on_word(each, each.waitValue.value64, error);
    if (submission && waits(each)) observer()->signal(*submission, {});
  }
}

}  // namespace lockstep::driver
