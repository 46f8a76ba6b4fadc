// Ways to get 16 MiB to a kernel and back, and to start many small kernels.
#include "timer.h"

constexpr int kCount = 1 << 22, kBytes = kCount * sizeof(float);

__global__ void scale(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 0.5f; }

int main() {
  std::vector<float> pageable(kCount, 1);
  float *device = random_floats(kCount), *other = random_floats(kCount), *pinned;
  cudaMallocHost(&pinned, kBytes);
  std::fill_n(pinned, kCount, 1);
  const auto round_trip = [&](float* host, int pieces) {
    for (int first = 0; first < kCount; first += kCount / pieces)
      cudaMemcpy(device + first, host + first, kBytes / pieces, cudaMemcpyHostToDevice);
    scale<<<kCount / 256, 256>>>(device);
    cudaMemcpy(host, device, kBytes, cudaMemcpyDeviceToHost);
  };
  time_it("pageable", [&] { round_trip(pageable.data(), 1); });
  time_it("pinned", [&] { round_trip(pinned, 1); });
  time_it("pinned_in_1024_pieces", [&] { round_trip(pinned, 1024); });
  time_it("zero_copy", [&] { scale<<<kCount / 256, 256>>>(pinned); });
  time_it("fill_and_copy", [&] {
    cudaMemset(device, 0, kBytes);
    cudaMemcpy(other, device, kBytes, cudaMemcpyDeviceToDevice);
  });

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const auto launches = [&](auto after_each) {
    for (int each = 0; each < 100; each++) {
      scale<<<64, 256, 0, stream>>>(device);
      after_each();
    }
  };
  time_it("launches", [&] { launches([] {}); });
  time_it("launches_and_waits", [&] { launches(cudaDeviceSynchronize); });
  time_it("launches_and_reads", [&] { launches([&] { cudaMemcpy(&pageable[0], device, 4, cudaMemcpyDeviceToHost); }); });
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launches([] {});
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  time_it("graph", [&] { cudaGraphLaunch(runnable, stream); });
}
