// Linked with one generated kernel under the static schedule. Reads a Job, and writes the output to the file named.
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>

#include "abi/deferred_atomics.h"
#include "abi/guards.h"
#include "arm/job.h"
#include "platform/cpu.h"

using namespace lockstep;

extern "C" uint32_t lockstep_kernel(abi::BlockContext* block, const std::byte* arguments, abi::Warp* warp);

/// Generated kernels call the host only to report a fault.
extern "C" uint64_t lockstep_service() { std::abort(); }
extern "C" void lockstep_violate() { std::abort(); }

/// No atomic is put off here.
extern "C" void lockstep_defer(abi::ApplyAtomics apply, uint64_t lanes, void* const* addresses,
                               const uint64_t* operands) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    apply(addresses[lane], &operands[lane], 1);
  }
}
extern "C" const abi::PendingRange* lockstep_pending() {
  static const abi::PendingRange nothing;
  return &nothing;
}
extern "C" void lockstep_settle() {}

namespace {

std::byte* allocate(size_t bytes) {
  constexpr size_t kPadding = abi::kReadablePadding;
  static auto* next = reinterpret_cast<std::byte*>(abi::kOpenZone.start);
  const size_t size = (bytes / kPadding + 3) * kPadding;
  if (mmap(next, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != next) std::abort();
  return std::exchange(next, next + size + abi::kSharedMargin) + kPadding;
}

std::byte* receive(void* place, size_t bytes) {
  if (std::fread(place, 1, bytes, stdin) != bytes) std::abort();
  return static_cast<std::byte*>(place);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  arm::Job job{};
  receive(&job, sizeof job);
  std::array<std::byte*, 2> buffers{};
  std::byte* arguments = allocate(sizeof buffers + job.number_bytes);
  receive(arguments + sizeof buffers, job.number_bytes);
  buffers[0] = receive(allocate(job.input_bytes), job.input_bytes);
  buffers[1] = receive(allocate(job.output_bytes), job.output_bytes);
  std::ranges::copy(std::as_bytes(std::span(buffers)), arguments);

  abi::BlockContext context = {.data = receive(allocate(job.variable_bytes), job.variable_bytes),
                               .shared = allocate(size_t{job.dynamic_shared_offset} + job.dynamic_shared_bytes),
                               .local = allocate(job.traits.local_bytes_per_block),
                               .frames = allocate(job.traits.frame_bytes),
                               .block_size = {job.block.x, job.block.y, job.block.z},
                               .grid_size = {job.grid.x, job.grid.y, job.grid.z},
                               .dynamic_shared_bytes = job.dynamic_shared_bytes};
  const DefaultFloatingPoint mode;
  for (uint32_t row = 0; row < job.grid.y * job.grid.z; ++row) {
    for (uint32_t x = 0; x < job.grid.x; x += job.traits.max_blocks) {
      context.block_index = {x, row % job.grid.y, row / job.grid.y};
      context.block_count = std::min(job.traits.max_blocks, job.grid.x - x);
      context.resumed = 0;
      while (!lockstep_kernel(&context, arguments, nullptr)) context.resumed = 1;
    }
  }
  FILE* file = std::fopen(argv[1], "wb");
  return file && std::fwrite(buffers[1], job.output_bytes, 1, file) == 1 && std::fclose(file) == 0 ? 0 : 1;
}
