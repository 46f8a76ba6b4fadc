#include "platform/fenced_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "abi/rounding.h"

namespace lockstep {

void* allocate_before_gap(size_t bytes, size_t gap) {
  const size_t pages = abi::round_up(bytes, static_cast<size_t>(getpagesize()));
  void* const start = mmap(nullptr, pages + gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start, pages, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return static_cast<std::byte*>(start) + pages - bytes;
}

}  // namespace lockstep
