#include "cuda/driver/memory/shared_memory.h"

#include <algorithm>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "cuda/driver/device.h"
#include "platform/aliases.h"

namespace lockstep::driver {

std::shared_ptr<SharedFile> open_part(const SharedPart& part, Shared kind) {
  if (part.file.is_own()) {
    explain_refusal("only another process can open that handle");
    refuse(CUDA_ERROR_INVALID_CONTEXT);
  }
  std::shared_ptr<SharedFile> file = SharedFile::from_name(part.file);
  if (file && file->label().kind == kind && part.size != 0 && part.size <= file->size() &&
      part.offset <= file->size() - part.size)
    return file;
  explain_refusal("that handle leads to nothing that a running process of this user has exported");
  refuse(kind == Shared::Events ? CUDA_ERROR_MAP_FAILED : CUDA_ERROR_INVALID_VALUE);
}

std::shared_ptr<SharedFile> open_descriptor(const void* descriptor, Shared kind) {
  std::shared_ptr<SharedFile> file =
      SharedFile::from_descriptor(static_cast<int>(reinterpret_cast<intptr_t>(descriptor)));
  if (file && file->label().kind == kind) return file;
  explain_refusal(
      "that is no exported file descriptor; pass the descriptor itself as the pointer, and not its address");
  refuse(CUDA_ERROR_UNKNOWN);
}

SharedPart export_memory(const Allocation& allocation) {
  Device& all = device();
  if (observer()) observer()->exported(allocation.start);
  const abi::Range bytes = {allocation.start, allocation.size};
  if (!all.memory.file_holding(bytes)) all.while_idle([&] { all.memory.move_to_file(bytes, {Shared::Buffers}); });
  const AddressSpace::InFile place = all.memory.file_holding(bytes).value();
  return {.file = place.file->name(),
          .offset = allocation.start - place.pages.start,
          .size = allocation.size,
          .device = all.numbers[allocation.context->ordinal]};
}

void check_not_opened(const Allocation& allocation) {
  require_because(allocation.origin != Allocation::Origin::Opened,
                  "that memory is another process's; close it with cudaIpcCloseMemHandle");
}

uintptr_t Imports::map(Context& context, const SharedPart& part, Allocation::Origin origin) {
  const std::shared_ptr<SharedFile> file = open_part(part, Shared::Buffers);
  const abi::Range in_file = pages_of({part.offset, part.size});
  const uint64_t padding = pages_of({0, abi::kReadablePadding}).size;
  const uint64_t reserved = abi::round_up(in_file.size + 2 * padding, kHugePage);
  const Block addresses = device().memory.reserve(reserved);
  require(addresses != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  const auto first = reinterpret_cast<uintptr_t>(addresses.get());
  protect({first, reserved}, Protection::ReadAndWrite);
  const abi::Range pages = {first + padding, in_file.size};
  file->map_at(pages, in_file.start);
  const uintptr_t start = pages.start + (part.offset - in_file.start);
  const Block block(reinterpret_cast<std::byte*>(start), [addresses, pages](std::byte*) {
    end_alias(pages);
    protect(pages, Protection::ReadAndWrite);
  });
  const std::vector<int>& numbers = device().numbers;
  const auto home = std::ranges::find(numbers, part.device);
  // Opening it gives the context's device access, wherever it lies.
  const uint32_t readers = 1U << context.ordinal | (home == numbers.end() ? 0 : 1U << (home - numbers.begin()));
  device().allocations.add(
      {.start = start, .size = part.size, .context = &context, .readers = readers, .origin = origin}, block);
  if (observer()) observer()->exported(start);
  return start;
}

uintptr_t Imports::open(Context& context, const SharedPart& part) {
  const Key key = {context.id(), part};
  const std::scoped_lock lock(mutex_);
  if (!opened_.contains(key)) {
    const uintptr_t start = map(context, part, Allocation::Origin::Opened);
    opened_[key].start = start;
    keys_[start] = key;
  }
  Opened& opened = opened_[key];
  ++opened.count;
  return opened.start;
}

void Imports::close(uintptr_t start) {
  const std::optional<Allocation> allocation = device().allocations.find(start);
  std::unique_lock lock(mutex_);
  const auto key = keys_.find(start);
  require_because(allocation && allocation->origin == Allocation::Origin::Opened && key != keys_.end(),
                  "that address is not one that cudaIpcOpenMemHandle gave, or has been closed");
  if (--opened_[key->second].count != 0) return;
  opened_.erase(key->second);
  keys_.erase(key);
  lock.unlock();
  allocation->context->timeline.drain();
  device().allocations.remove(start, {MemoryKind::Device});
}

}  // namespace lockstep::driver
