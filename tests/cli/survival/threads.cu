// Eight host threads use streams, events, pools, graphs, cuBLAS and their own block shapes at once.
#include <cublas_v2.h>

#include <atomic>
#include <thread>
#include <vector>

constexpr int kThreads = 8, kRounds = 100, kCount = 1 << 16;

__global__ void add(float* data, float amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kCount) data[i] += amount;
}

std::atomic<int> wrong, callbacks;

void work(int id, cudaStream_t common) {
  cublasHandle_t blas;
  wrong += cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS;
  const int block = 32 + 32 * (id % 3), grid = (kCount + block - 1) / block;
  for (int round = 0; round < kRounds; round++) {
    cudaStream_t own;
    cudaEvent_t done;
    float *data, *result, sum = 0;
    cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
    cudaEventCreate(&done);
    cudaMallocHost(&result, sizeof *result);
    round % 2 ? cudaMalloc(&data, kCount * sizeof *data) : cudaMallocAsync(&data, kCount * sizeof *data, own);
    cudaMemsetAsync(data, 0, kCount * sizeof *data, own);

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(own, cudaStreamCaptureModeThreadLocal);
    add<<<grid, block, 0, own>>>(data, id);
    cudaStreamEndCapture(own, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, own);
    cudaEventRecord(done, own);

    const cudaStream_t next = round % 3 ? common : nullptr;
    cudaStreamWaitEvent(next, done);
    add<<<grid, block, 0, next>>>(data, 1);
    cudaLaunchHostFunc(next, [](void*) { ++callbacks; }, nullptr);
    cudaMemcpyAsync(result, data + round, sizeof *result, cudaMemcpyDeviceToHost, next);
    cublasSetStream(blas, next);
    cublasSasum(blas, kCount, data, 1, &sum);
    cudaStreamSynchronize(next);
    wrong += *result != id + 1 || sum != (id + 1) * kCount;

    round % 2 ? cudaFree(data) : cudaFreeAsync(data, own);
    cudaFreeHost(result);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    cudaEventDestroy(done);
    cudaStreamDestroy(own);
    wrong += cudaGetLastError() != cudaSuccess;
  }
  cublasDestroy(blas);
}

int main() {
  cudaStream_t common;
  cudaStreamCreate(&common);
  std::vector<std::thread> threads;
  for (int id = 0; id < kThreads; id++) threads.emplace_back(work, id, common);
  for (std::thread& thread : threads) thread.join();
  printf("%d wrong, %d callbacks\n", wrong.load(), callbacks.load());
}
