// The seconds that lie around a GPU's work: in the host's calls, and between the entries of streams.
#include "measure.h"

constexpr int kCalls = 100;
constexpr size_t kSmall = 2 << 20, kLarge = 128 << 20;

__global__ void empty(const void*, int) {}

void launch(cudaStream_t stream = nullptr) { empty<<<1, 32, 0, stream>>>(nullptr, 0); }

/// The host's time in each of many calls. Its device is idle at their start.
template <class F>
double call_seconds(F call, int calls = kCalls) {
  return median(
      [&] {
        cudaDeviceSynchronize();
        return host_seconds([&] {
                 for (int each = 0; each < calls; ++each) call();
               }) /
               calls;
      },
      21);
}

/// Of two calls that undo each other.
template <class Make, class Undo>
void measure_pair(const std::string& make_name, Make make, const std::string& undo_name, Undo undo) {
  for (const size_t bytes : {kSmall, kLarge}) {
    void* memory;
    const auto time = [&](bool of_making) {
      const double making = host_seconds([&] { make(&memory, bytes); });
      const double undoing = host_seconds([&] { undo(memory); });
      return of_making ? making : undoing;
    };
    report(numbered(make_name, bytes), median([&] { return time(true); }));
    report(numbered(undo_name, bytes), median([&] { return time(false); }));
  }
}

cudaGraphExec_t graph_of(int launches, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int each = 0; each < launches; ++each) launch(stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t runnable;
  cudaGraphInstantiate(&runnable, graph, 0);
  return runnable;
}

int main() {
  char *const device = zeros<char>(2 * kLarge), *pinned;
  cudaMallocHost(&pinned, 2 * kLarge);
  std::vector<char> pageable(kSmall, 1);
  cudaStream_t one, other;
  cudaStreamCreate(&one), cudaStreamCreate(&other);
  cudaEvent_t timed, marker;
  cudaEventCreate(&timed), cudaEventCreateWithFlags(&marker, cudaEventDisableTiming);
  const auto copy_in = [&](const char* from, size_t bytes) {
    cudaMemcpyAsync(device, from, bytes, cudaMemcpyHostToDevice, one);
  };

  const double launch_call = call_seconds([] { launch(); }),
               wait_call = call_seconds([&] { cudaStreamSynchronize(one); });
  report("call.launch", launch_call);
  report("call.queue", call_seconds([&] { copy_in(pinned, 4096); }));
  report("call.event", call_seconds([&] { cudaEventRecord(timed); }));
  report("call.marker", call_seconds([&] { cudaStreamWaitEvent(one, timed); }));
  report("call.query", call_seconds([&] { cudaEventQuery(timed); }));
  report("call.wait", wait_call);
  report("staging_per_byte", call_seconds([&] { copy_in(pageable.data(), 256 << 10); }, 1) / (256 << 10));
  measure_pair("allocate", [](void** memory, size_t bytes) { cudaMalloc(memory, bytes); }, "free", cudaFree);
  measure_pair("pin", [](void** memory, size_t bytes) { cudaMallocHost(memory, bytes); }, "unpin", cudaFreeHost);

  // An idle GPU starts on a kernel some time after its call, and a host that waits goes on some time after its end.
  const double kernel = queued_seconds([] { launch(); }, kCalls);
  report("start_and_wake", call_seconds([] { launch(), cudaDeviceSynchronize(); }) - launch_call - kernel);
  report("event", queued_seconds([&] { cudaEventRecord(timed); }, kCalls));
  // What two events read around one kernel, beyond that kernel, when the GPU was idle.
  report("around_kernel", median([] { return event_seconds([] { launch(); }); }, 101) - kernel);
  report("around_nothing", median([] { return event_seconds([] {}); }, 101));
  report("host_function", queued_seconds([] { cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr); }));
  report("stream_switch", queued_seconds([&] {
                            for (const auto [from, to] : {std::pair(one, other), std::pair(other, one)}) {
                              launch(from);
                              cudaEventRecord(marker, from);
                              cudaStreamWaitEvent(to, marker);
                            }
                          }) / 2 -
                              kernel);
  const auto graph_seconds = [&](int launches) {
    const cudaGraphExec_t graph = graph_of(launches, one);
    return queued_seconds([&] { cudaGraphLaunch(graph, nullptr); }, 4);
  };
  const double node = (graph_seconds(2 * kCalls) - graph_seconds(kCalls)) / kCalls;
  report("graph_saving", kernel - node);
  report("graph", graph_seconds(1) - node);

  const auto copies = [&](bool both_ways) {
    return call_seconds(
        [&] {
          copy_in(pinned, kLarge);
          if (both_ways) cudaMemcpyAsync(pinned + kLarge, device + kLarge, kLarge, cudaMemcpyDeviceToHost, other);
          cudaDeviceSynchronize();
        },
        1);
  };
  report("both_ways", copies(true) / copies(false));

  // How many calls a host gets ahead of a busy GPU before one of them waits.
  spin<<<1, 1>>>(200'000'000);
  int depth = 0;
  while (depth < 10'000 && host_seconds([] { launch(); }) < 0.01) ++depth;
  report("queue_depth", depth);
}
