// L2, DRAM and global atomics. Latencies are in cycles, and the rest in seconds on the whole GPU.
#include "measure.h"

constexpr size_t kMiB = 1 << 20, kInL2 = 8 * kMiB, kInDram = 1024 * kMiB;
constexpr int kThreads = 256;
char* memory;

int full_grid() { return multiprocessors() * 2048 / kThreads; }

/// One thread's loads, each of which needs the one before. No line comes twice.
__global__ void chase(int trips, const char* start, unsigned lines) {
  unsigned zero = 0;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip)
    zero = __ldcg(reinterpret_cast<const unsigned*>(start + size_t(trip * 40503 & (lines - 1)) * 128 + zero));
  watch.stop(zero);
}

__global__ void chase_atomics(int trips, unsigned* start) {
  unsigned zero = 0;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) zero = atomicAdd(start + trip * 1056 + zero + threadIdx.x, zero);
  watch.stop(zero);
}

enum Action { kRead, kWrite, kCopy };

/// Runs of 2^run_bits lanes touch consecutive elements, and the runs lie `pitch` bytes apart, or at random.
struct Sweep {
  unsigned run_bits, pitch;
  size_t bytes;
  bool random = false;
};

template <Action action, class T>
__global__ void sweep(char* start, Sweep how, unsigned trips) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x, run = index >> how.run_bits, mask = how.bytes - 1;
  const unsigned factor = how.random ? 1664525 : 1;
  const unsigned step = (how.random ? 2 * scramble(~run) + 1 : gridDim.x * blockDim.x >> how.run_bits) * how.pitch;
  unsigned offset = (how.random ? scramble(run) : run) * how.pitch, all = 0;
  start += (index - (run << how.run_bits)) * sizeof(T);
  const auto next = [&] { return reinterpret_cast<T*>(start + ((offset = offset * factor + step) & mask)); };
  for (unsigned trip = 0; trip < trips; trip += 8) {
    T* places[8];
    T values[8] = {};
    for (T*& place : places) place = next();
    for (int each = 0; each < 8 && action != kWrite; ++each) values[each] = __ldcg(places[each]);
    for (int each = 0; each < 8; ++each) {
      if (action != kRead) __stcg(places[each] + (action == kCopy ? how.bytes / sizeof(T) : 0), values[each]);
      for (size_t word = 0; word < sizeof(T) / 4; ++word) all |= reinterpret_cast<unsigned*>(&values[each])[word];
    }
  }
  if (all != 0) sink = all;
}

template <Action action, class T = unsigned>
double seconds_per_run(Sweep how, int blocks = full_grid(), int threads = kThreads) {
  const size_t lanes =
      how.bytes > kInL2 && !how.random ? how.bytes / how.pitch << how.run_bits : size_t(256) * blocks * threads;
  const unsigned trips = std::max<size_t>(lanes / blocks / threads / 8, 1) * 8;
  return kernel_seconds([&] { sweep<action, T><<<blocks, threads>>>(memory, how, trips); }, 2) /
         (double(trips) * blocks * threads / (1 << how.run_bits));
}

/// Each block takes one piece, which differs from launch to launch, as when one kernel reads what another wrote.
template <Action action>
__global__ void pass(uint4* start, unsigned shift) {
  uint4* const piece = start + size_t((blockIdx.x + shift) % gridDim.x) * 4 * kThreads + threadIdx.x;
  uint4 values[4] = {};
  for (int each = 0; each < 4 && action != kWrite; ++each) values[each] = piece[each * kThreads];
  for (int each = 0; each < 4; ++each) {
    if (action == kWrite) piece[each * kThreads] = values[each];
    if (values[each].x | values[each].y | values[each].z | values[each].w) sink = 1;
  }
}

/// Each warp has one load under way at a time.
__global__ void one_at_a_time(const unsigned* start, unsigned trips) {
  unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (unsigned trip = 0; trip < trips; ++trip) index += gridDim.x * blockDim.x + __ldcg(start + index);
  if (index == 1) sink = 1;
}

/// The first `lanes` of each warp add to a range of words: each to a random one, or else runs of them to neighbours.
template <class T>
__global__ void add_atomically(T* start, unsigned words, unsigned lanes, unsigned run, unsigned trips) {
  const unsigned lane = threadIdx.x % 32, group = (blockIdx.x * blockDim.x + threadIdx.x) / run;
  if (lane >= lanes) return;
#pragma unroll 4
  for (unsigned trip = 0; trip < trips; ++trip)
    atomicAdd(start + ((scramble(group * trips + trip) * run + lane % run) & (words - 1)), T(lane));
}

template <class T>
double seconds_per_atomic(unsigned words, unsigned lanes, unsigned run) {
  const unsigned trips = words < 4096 ? 4 : 32;
  T* const start = reinterpret_cast<T*>(memory);
  return kernel_seconds([&] { add_atomically<<<full_grid(), kThreads>>>(start, words, lanes, run, trips); }, 2) /
         (double(trips) * full_grid() * kThreads / 32);
}

int main() {
  memory = zeros<char>(2 * kInDram);
  uint4* const quads = reinterpret_cast<uint4*>(memory);
  const auto write = [&](uint4* start, size_t bytes) { pass<kWrite><<<bytes / (64 * kThreads), kThreads>>>(start, 0); };
  const auto read = [&](uint4* start, size_t bytes) { pass<kRead><<<bytes / (64 * kThreads), kThreads>>>(start, 0); };
  report("l2_again.latency", cycles_per_trip([&](int trips) { chase<<<1, 1>>>(trips, memory, kInL2 / 128); }, 1024));
  report("l2.latency",
         cycles_per_trip([&](int trips) { write(quads, kInL2), chase<<<1, 1>>>(trips, memory, kInL2 / 128); }, 1024));
  report("dram.latency", cycles_per_trip(
                             [&](int trips) {
                               read(quads + kInDram / 16, kInDram / 4), chase<<<1, 1>>>(trips, memory, 64 * kMiB / 128);
                             },
                             1024));
  report("atomic.latency",
         cycles_per_trip([&](int trips) { chase_atomics<<<1, 1>>>(trips, reinterpret_cast<unsigned*>(memory)); }, 512));

  // What a line of 128 bytes costs, of which so many are touched.
  for (const unsigned bits : {3, 4, 5}) {
    report(numbered("l2_read", 4 << bits), seconds_per_run<kRead>({bits, 128, kInL2}));
    report(numbered("l2_write", 4 << bits), seconds_per_run<kWrite>({bits, 128, kInL2}));
  }
  report("l2_write_part", seconds_per_run<kWrite>({0, 128, kInL2}));
  report("l2_copy", seconds_per_run<kCopy>({5, 128, kInL2}));
  report("l2_read_one_line", seconds_per_run<kRead>({5, 128, 128}));
  // The same through one multiprocessor's port.
  report("port_read", seconds_per_run<kRead>({3, 128, kInL2}, 1, 1024));
  report("port_read_line", seconds_per_run<kRead>({5, 128, kInL2}, 1, 1024));
  report("port_write", seconds_per_run<kWrite>({5, 128, kInL2}, 1, 1024));
  report("port_write_part", seconds_per_run<kWrite>({0, 128, kInL2}, 1, 1024));
  report("dram_read", seconds_per_run<kRead, uint4>({3, 128, kInDram}));
  report("dram_read_half", seconds_per_run<kRead>({3, 128, kInDram}));
  report("dram_read_half_scattered", seconds_per_run<kRead>({3, 128, kInDram, true}));
  report("dram_write", seconds_per_run<kWrite, uint4>({3, 128, kInDram}));
  report("dram_write_sector", seconds_per_run<kWrite>({3, 128, kInDram}));
  report("dram_write_sector_scattered", seconds_per_run<kWrite>({3, 128, kInDram, true}));
  report("dram_copy", seconds_per_run<kCopy, uint4>({3, 128, kInDram}));
  // A trip to DRAM, with so many warps on each multiprocessor.
  for (const int warps : {4, 32}) {
    constexpr unsigned kTrips = 1000;
    const auto run = [&] {
      one_at_a_time<<<multiprocessors(), 32 * warps>>>(reinterpret_cast<unsigned*>(memory), kTrips);
    };
    report(numbered("dram_trip", warps), kernel_seconds(run, 2) / kTrips);
  }

  // What L2 holds from one pass over a buffer to the next, in bytes: all of it, and next to none.
  const auto seconds_per_mib = [&](unsigned mib) {
    unsigned shift = 0;
    return kernel_seconds([&] { pass<kRead><<<mib * kMiB / (64 * kThreads), kThreads>>>(quads, ++shift % 7); }) / mib;
  };
  const double hit = seconds_per_mib(16), miss = seconds_per_mib(256);
  unsigned mib = 16;
  while (seconds_per_mib(mib + 1) < 0.9 * hit + 0.1 * miss) ++mib;
  report("l2_holds_all", mib * kMiB);
  while (seconds_per_mib(mib) < 0.1 * hit + 0.9 * miss) ++mib;
  report("l2_holds_none", mib * kMiB);

  // Pinned memory, which a kernel reaches over the bus.
  char* const on_device = memory;
  cudaMallocHost(&memory, 64 * kMiB);
  std::fill_n(memory, 64 * kMiB, 0);
  report("host.latency", cycles_per_trip([&](int trips) { chase<<<1, 1>>>(trips, memory, 64 * kMiB / 128); }, 256));
  report("host_read", seconds_per_run<kRead>({5, 128, 64 * kMiB}, full_grid() / 8));
  report("host_write", seconds_per_run<kWrite>({5, 128, 64 * kMiB}, full_grid() / 8));
  memory = on_device;

  // A warp's atomic. Those on one sector take turns, and so do those in one slice of L2.
  report("atomic_one_address", seconds_per_atomic<unsigned>(1, 1, 1));
  report("atomic_one_address_float", seconds_per_atomic<float>(1, 1, 1));
  report("atomic_one_address_double", seconds_per_atomic<double>(1, 1, 1));
  report("atomic_one_address_float_warp", seconds_per_atomic<float>(1, 32, 1));
  report("atomic_4_kib", seconds_per_atomic<unsigned>(1024, 1, 1));
  report("atomic_one_lane", seconds_per_atomic<unsigned>(1 << 20, 1, 1));
  report("atomic_line", seconds_per_atomic<unsigned>(1 << 20, 32, 32));
  report("atomic_line_double", seconds_per_atomic<double>(1 << 20, 16, 16));
  report("atomic_32_lines", seconds_per_atomic<unsigned>(1 << 20, 32, 1));
}
