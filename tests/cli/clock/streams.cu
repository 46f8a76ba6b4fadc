// What overlaps on a GPU, and what its clocks read. Every line says yes on an H100. With an argument, it prints the
// times.
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>

__global__ void nothing() {}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void stamp(unsigned long long* out) {
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(out[0]));
  out[1] = clock64();
}

__global__ void time_steps(unsigned long long* out, float x, int steps) {
  const long long start = clock64();
  for (int step = 0; step < steps; ++step) asm volatile("fma.rn.f32 %0, %0, %0, %0;" : "+f"(x));
  out[0] = clock64() - start;
  out[1] = x;
}

__global__ void await(volatile int* flag, long long patience) {
  for (const long long start = clock64(); *flag == 0 && clock64() - start < patience;) {
  }
  flag[1] = *flag;
}

cudaEvent_t start, stop, mark;
cudaStream_t streams[4];
bool prints_times;

float since_start() {
  float ms = 0;
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&ms, start, stop);
  return ms;
}

template <class Work>
float ms_of(Work work) {
  work();
  cudaDeviceSynchronize();
  cudaEventRecord(start);
  work();
  const float ms = since_start();
  if (prints_times) printf("%.6f\n", ms);
  return ms;
}

template <class Work>
float ms_as_graph(Work work) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  return ms_of([&] { cudaGraphLaunch(ready, streams[0]); });
}

void follow(cudaStream_t later, cudaStream_t earlier) {
  cudaEventRecord(mark, earlier);
  cudaStreamWaitEvent(later, mark);
}

bool near(double got, double want) { return std::abs(got / want - 1) < 0.15; }
void say(const char* claim, bool holds) { printf("%s: %s\n", claim, holds ? "yes" : "no"); }

int main(int count, char**) {
  prints_times = count > 1;
  for (cudaEvent_t* event : {&start, &stop, &mark}) cudaEventCreate(event);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  int kilohertz, multiprocessors;
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const auto take = [&](long long ms, cudaStream_t stream) { spin<<<1, 32, 0, stream>>>(ms * kilohertz); };
  // Its shared memory leaves room for one block on each multiprocessor.
  cudaFuncSetAttribute(spin, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  const auto take_all = [&](int waves, cudaStream_t stream) {
    spin<<<waves * multiprocessors, 32, 200 << 10, stream>>>(kilohertz);
  };

  say("a kernel lasts as long as it watches the clock", near(ms_of([&] { take(1, 0); }), 1));
  say("each wave of blocks does", near(ms_of([&] { take_all(2, 0); }), 2));
  say("a stream's kernels take turns", near(ms_of([&] { take(1, streams[0]), take(1, streams[0]); }), 2));
  say("small kernels of two streams overlap", near(ms_of([&] { take(1, streams[0]), take(1, streams[1]); }), 1));
  say("large ones take turns", near(ms_of([&] { take_all(1, streams[0]), take_all(1, streams[1]); }), 2));
  say("the default stream waits, and is waited for",
      near(ms_of([&] { take(1, streams[0]), take(1, 0), take(1, streams[1]); }), 3));
  say("an event orders two streams",
      near(ms_of([&] { take(1, streams[0]), follow(streams[1], streams[0]), take(1, streams[1]); }), 2));
  say("a graph's branches overlap", near(ms_as_graph([&] {
                                           follow(streams[1], streams[0]);
                                           take(1, streams[0]), take(2, streams[1]);
                                           follow(streams[0], streams[1]);
                                           take(1, streams[0]);
                                         }),
                                         3));
  const auto launch_many = [] {
    for (int each = 0; each < 200; ++each) nothing<<<1, 32, 0, streams[0]>>>();
  };
  say("a graph saves most of its launches' cost", 2 * ms_as_graph(launch_many) < ms_of(launch_many));

  constexpr size_t kBytes = 16 << 20;
  char *device, *pinned;
  std::vector<char> pageable(kBytes);
  cudaMalloc(&device, 2 * kBytes);
  cudaMallocHost(&pinned, 2 * kBytes);
  const auto in = [&](int part) {
    cudaMemcpyAsync(device + part * kBytes, pinned + part * kBytes, kBytes, cudaMemcpyDefault, streams[part]);
  };
  const auto out = [&] { cudaMemcpyAsync(pinned + kBytes, device + kBytes, kBytes, cudaMemcpyDefault, streams[1]); };
  const float copy = ms_of([&] { in(0); });
  say("copies in one direction take turns", near(ms_of([&] { in(0), in(1); }), 2 * copy));
  say("those in two overlap", ms_of([&] { in(0), out(); }) < 1.5 * copy);
  say("a copy overlaps a kernel", near(ms_of([&] { take_all(1, streams[1]), in(0); }), 1));
  say("pageable memory is slower",
      ms_of([&] { cudaMemcpy(device, pageable.data(), kBytes, cudaMemcpyDefault); }) > 2 * copy);

  auto* const stamps = reinterpret_cast<unsigned long long*>(pinned);
  stamp<<<1, 1>>>(stamps), take(10, 0), stamp<<<1, 1>>>(stamps + 2);
  time_steps<<<1, 1>>>(stamps + 4, 0, 1000), time_steps<<<1, 1>>>(stamps + 6, 0, 10000);
  cudaDeviceSynchronize();
  say("the global timer goes on from kernel to kernel", stamps[2] - stamps[0] >= 9'500'000 && stamps[2] > stamps[0]);
  say("a thread's clock counts its work", stamps[4] > 2000 && stamps[4] < 50'000 && stamps[6] > 5 * stamps[4]);

  cudaEventRecord(start), take(2000, 0), cudaEventRecord(stop);
  float ms = 0;
  say("work under way is not ready", cudaEventQuery(stop) == cudaErrorNotReady &&
                                         cudaStreamQuery(0) == cudaErrorNotReady &&
                                         cudaEventElapsedTime(&ms, start, stop) == cudaErrorNotReady);
  while (cudaEventQuery(stop) == cudaErrorNotReady) {
  }
  say("polling ends with the work", cudaEventElapsedTime(&ms, start, stop) == cudaSuccess && near(ms, 2000));

  cudaEventRecord(start);
  take(5, 0), cudaLaunchHostFunc(0, [](void*) { usleep(5000); }, nullptr), take(5, 0);
  say("a host function keeps its stream", since_start() >= 14.5);
  cudaEventRecord(start);
  take(1, 0), usleep(5000);
  say("the host's own time counts", since_start() >= 4.9);

  volatile int* const flag = reinterpret_cast<int*>(pinned);
  flag[0] = flag[1] = 0;
  await<<<1, 1>>>(flag, 5000LL * kilohertz);
  std::thread sleeper([&] { usleep(5000), flag[0] = 1; });
  cudaDeviceSynchronize();
  sleeper.join();
  say("a kernel can wait for a thread that sleeps", flag[1] == 1);
  say("no call failed", cudaDeviceSynchronize() == cudaSuccess);
}
