#include "gpu/time/operations.h"

#include <algorithm>

namespace lockstep::gpu {

double copy_seconds(const Model& model, Memory to, Memory from, uint64_t bytes) {
  if (to == Memory::Device && from == Memory::Device) return fill_seconds(model, 2 * bytes);
  return 2e-6 + bytes / (to == Memory::Pageable || from == Memory::Pageable ? 12e9 : 50e9);
}

double fill_seconds(const Model& model, uint64_t bytes) { return 2e-6 + bytes / model.peak_bytes_per_second(); }

double library_seconds(const Model& model, const LibraryWork& work) {
  return 2e-6 + std::max(work.operations / model.peak_flops(), work.bytes / model.peak_bytes_per_second());
}

Overheads overheads(const Model&) { return {3e-6, 3e-6, 1e-6, 5e-6, 100e-6, 100e-6, 2e-6, 1e-6, 2e-6, 1e-6}; }

}  // namespace lockstep::gpu
