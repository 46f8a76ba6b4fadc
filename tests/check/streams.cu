// Gives seeded kernels and transfers on parts of one buffer to three streams, with an event wherever two conflict. For
// an odd seed it leaves out one that is needed. Usage: streams SEED [graph]
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

constexpr int kStreams = 3, kSteps = 64, kPart = 160, kParts = 16;

enum Deed { kRead, kCopy, kAdd, kWrite, kFill };

struct Step {
  Deed deed;
  int stream, first, count;
  std::vector<int> waits;
  /// A bit for each step that comes before it.
  unsigned long long past;

  bool conflicts_with(const Step& other) const {
    const bool commute = (deed <= kCopy && other.deed <= kCopy) || (deed == kAdd && other.deed == kAdd);
    return !commute && first < other.first + other.count && other.first < first + count;
  }
};

__global__ void use(Deed deed, int* part, int count, int* own, int value) {
  const int i = threadIdx.x;
  if (i >= count) return;
  if (deed == kRead) own[i] = part[i];
  if (deed == kAdd) atomicAdd(part + i, 1);
  if (deed == kWrite) part[i] = value;
}

/// Returns whether there is a race.
bool plan(std::vector<Step>& steps, std::mt19937& dice, bool forgets) {
  // Some runs are mostly reads, and some mostly transfers, so that those pile up.
  const std::vector<Deed> mixes[] = {{kRead, kCopy, kAdd, kWrite, kFill},
                                     {kRead, kRead, kRead, kRead, kRead, kRead, kWrite},
                                     {kCopy, kCopy, kCopy, kFill, kFill, kFill, kRead, kWrite}};
  const std::vector<Deed>& mix = mixes[dice() % 3];
  const int parts = 2 << dice() % 4, forgets_from = dice() % kSteps;
  for (int index = 0; index < kSteps; ++index) {
    Step step = {mix[dice() % mix.size()], int(dice() % kStreams), int(dice() % (parts * kPart)),
                 int(1 + dice() % kPart)};
    const auto follow = [&](int earlier) { step.past |= steps[earlier].past | 1ULL << earlier; };
    for (int earlier = 0; earlier < index; ++earlier) {
      if (steps[earlier].stream == step.stream) follow(earlier);
    }
    bool races = false;
    for (int earlier = index - 1; earlier >= 0 && !races; --earlier) {
      if (step.past >> earlier & 1 || !step.conflicts_with(steps[earlier])) continue;
      races = forgets && index >= forgets_from;
      if (!races) step.waits.push_back(earlier), follow(earlier);
    }
    steps.push_back(step);
    if (races) return true;
  }
  return false;
}

int main(int argc, char** argv) {
  const int seed = atoi(argv[1]);
  const bool is_graph = argc > 2;
  std::mt19937 dice(seed);
  std::vector<Step> steps;
  puts(plan(steps, dice, seed % 2) ? "race" : "clean");

  int *buffer, *spare;
  cudaMalloc(&buffer, (kParts + 1) * kPart * sizeof(int));
  cudaMalloc(&spare, kSteps * kPart * sizeof(int));
  cudaMemset(buffer, 0, (kParts + 1) * kPart * sizeof(int));
  cudaDeviceSynchronize();
  cudaStream_t streams[kStreams];
  cudaEvent_t ends[kSteps], meeting;
  for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  for (cudaEvent_t& end : ends) cudaEventCreate(&end);
  cudaEventCreate(&meeting);
  const auto order = [&](int first, int second) {
    cudaEventRecord(meeting, streams[first]);
    cudaStreamWaitEvent(streams[second], meeting);
  };

  if (is_graph) cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  for (int stream = 1; stream < kStreams; ++stream) order(0, stream);
  for (int index = 0; index < int(steps.size()); ++index) {
    const Step& step = steps[index];
    const cudaStream_t stream = streams[step.stream];
    int *const part = buffer + step.first, *const own = spare + index * kPart;
    const size_t bytes = step.count * sizeof(int);
    for (int earlier : step.waits) cudaStreamWaitEvent(stream, ends[earlier]);
    switch (step.deed) {
      case kCopy: cudaMemcpyAsync(own, part, bytes, cudaMemcpyDeviceToDevice, stream); break;
      case kFill: cudaMemsetAsync(part, index + 1, bytes, stream); break;
      default: use<<<1, kPart, 0, stream>>>(step.deed, part, step.count, own, (index + 1) * 1000);
    }
    cudaEventRecord(ends[index], stream);
  }
  for (int stream = 1; stream < kStreams; ++stream) order(stream, 0);
  if (is_graph) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, streams[0]);
  }
  cudaDeviceSynchronize();
  cudaFree(buffer);
  cudaFree(spare);
}
