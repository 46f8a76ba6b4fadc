// The seconds that it takes to start grids and blocks, and to copy and fill so many bytes.
#include "measure.h"

__global__ void empty() {}
__global__ void store_one(unsigned* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

/// One of its blocks says how long it lasted.
__global__ void timed_blocks(long long cycles, unsigned long long* lasted) {
  const long long start = clock64();
  long long now;
  do now = clock64();
  while (now - start < cycles);
  if (threadIdx.x == 0 && blockIdx.x == gridDim.x / 2) *lasted = now - start;
}

int main() {
  constexpr size_t kMost = 256 << 20;
  char* const device = zeros<char>(2 * kMost);
  unsigned* const words = reinterpret_cast<unsigned*>(device);
  const double hertz = 2e7 / kernel_seconds([] { spin<<<multiprocessors(), 32>>>(20'000'000); }, 2);
  report("clock", hertz);

  report("kernel.empty", queued_seconds([] { empty<<<1, 32>>>(); }, 100));
  report("kernel.one_store", queued_seconds([&] { store_one<<<multiprocessors(), 32>>>(words); }, 100));

  // How fast blocks start, and how long a block's place stays empty until the next one runs there.
  constexpr int kBlocks = 100000, kRounds = 50;
  for (const int warps : {1, 16, 32})
    report(numbered("block.interval", warps), kernel_seconds([&] { empty<<<kBlocks, 32 * warps>>>(); }) / kBlocks);
  auto* const lasted = reinterpret_cast<unsigned long long*>(device);
  const double round =
      kernel_seconds([&] { timed_blocks<<<kRounds * multiprocessors() * 8, 256>>>(8000, lasted); }, 2) / kRounds;
  unsigned long long cycles;
  cudaMemcpy(&cycles, lasted, sizeof cycles, cudaMemcpyDeviceToHost);
  report("block.turnover", round - cycles / hertz);

  std::vector<char> pageable(kMost, 1);
  char* pinned;
  cudaMallocHost(&pinned, kMost);
  const struct {
    const char* name;
    void *to, *from;
  } copies[] = {{"pinned_in", device, pinned},
                {"pinned_out", pinned, device},
                {"pageable_in", device, pageable.data()},
                {"pageable_out", pageable.data(), device},
                {"device_copy", device + kMost, device}};
  for (size_t bytes = 4096; bytes <= kMost; bytes *= bytes < 16 << 20 ? 4 : 2) {
    for (const auto& copy : copies) {
      const auto run = [&] { cudaMemcpyAsync(copy.to, copy.from, bytes, cudaMemcpyDefault); };
      // A copy of pageable memory keeps the host busy, and so cannot be queued.
      const bool is_pageable = copy.to == pageable.data() || copy.from == pageable.data();
      report(numbered(copy.name, bytes),
             is_pageable ? median([&] { return host_seconds([&] { run(), run(), cudaDeviceSynchronize(); }) / 2; }, 5)
                         : queued_seconds(run, bytes < 1 << 20 ? 32 : 4));
    }
    report(numbered("fill", bytes), queued_seconds([&] { cudaMemsetAsync(device, 0, bytes); }));
  }
}
