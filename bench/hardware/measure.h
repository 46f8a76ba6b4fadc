// What the microbenchmarks share. Each prints lines of "NAME<tab>VALUE".
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

inline void report(const std::string& name, double value) {
  if (const cudaError_t error = cudaDeviceSynchronize() ?: cudaGetLastError()) {
    fprintf(stderr, "%s: %s\n", name.c_str(), cudaGetErrorString(error));
    exit(1);
  }
  printf("%s\t%.4g\n", name.c_str(), value);
  fflush(stdout);
}

inline std::string numbered(const std::string& name, size_t number) { return name + "." + std::to_string(number); }

__host__ __device__ inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bu;
  x = (x ^ x >> 16) * 0x45d9f3bu;
  return x ^ x >> 16;
}

inline int multiprocessors() {
  int count;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return count;
}

template <class T>
T* zeros(size_t count) {
  T* device;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemset(device, 0, count * sizeof(T));
  return device;
}

/// After a warm-up.
template <class F>
double median(F sample, int count = 9) {
  sample();
  std::vector<double> samples(count);
  for (double& each : samples) each = sample();
  std::sort(samples.begin(), samples.end());
  return samples[count / 2];
}

template <class F>
double host_seconds(F work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class F>
double event_seconds(F work) {
  static cudaEvent_t start, stop;
  if (!start) cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start);
  work();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);
  return milliseconds / 1e3;
}

static __global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

/// The GPU's own time for each of many repeats. They queue behind a long kernel, so that the host is no limit.
template <class F>
double queued_seconds(F work, int repeats = 16) {
  const auto batch = [&](int count) {
    return median(
        [&] {
          spin<<<1, 1>>>(300'000 + 30'000 * count);
          return event_seconds([&] {
            for (int each = 0; each < count; ++each) work();
          });
        },
        5);
  };
  return (batch(repeats + 2) - batch(2)) / repeats;
}

/// The same, less what an empty kernel takes.
template <class F>
double kernel_seconds(F launch, int repeats = 8) {
  static const double empty = queued_seconds([] { spin<<<1, 1>>>(0); });
  return queued_seconds(launch, repeats) - empty;
}

static __device__ long long elapsed_cycles;
static __device__ unsigned sink;

/// Times the threads of one block, from its making to `stop`.
struct Stopwatch {
  __device__ Stopwatch() {
    __syncthreads();
    start = clock64();
  }
  /// The value keeps the work from being dropped.
  __device__ void stop(unsigned value) const {
    if (value == 0x9e3779b9) sink = value;
    __syncthreads();
    if (threadIdx.x == 0) elapsed_cycles = clock64() - start;
  }
  long long start;
};

/// What the Stopwatch of a kernel reads.
template <class F>
double stopwatch_cycles(F launch) {
  return median(
      [&] {
        launch();
        long long cycles;
        cudaMemcpyFromSymbol(&cycles, elapsed_cycles, sizeof cycles);
        return double(cycles);
      },
      3);
}

/// The cycles of one trip, where `launch(trips)` runs a kernel with a Stopwatch.
template <class F>
double cycles_per_trip(F launch, int trips = 64) {
  return (stopwatch_cycles([&] { launch(2 * trips); }) - stopwatch_cycles([&] { launch(trips); })) / trips;
}
