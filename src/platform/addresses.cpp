#include "platform/addresses.h"

#include <sys/mman.h>
#include <unistd.h>

namespace lockstep {
namespace {

bool is_granted(uint64_t address) {
  void* const place = reinterpret_cast<void*>(address);
  void* const mapping = mmap(place, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return mapping != MAP_FAILED && munmap(mapping, 1) == 0 && mapping == place;
}

}  // namespace

uint64_t page_size() { return sysconf(_SC_PAGESIZE); }

unsigned address_bits() {
  unsigned bits = 48;
  while (bits > 32 && !is_granted(uint64_t{3} << (bits - 2))) --bits;
  return bits;
}

}  // namespace lockstep
