// More blocks than a GPU holds at once wait for the host.
#include <chrono>
#include <cstdio>
#include <thread>

__global__ void wait_for(volatile int* flag, int* done) {
  if (threadIdx.x == 0) {
    while (*flag == 0) {
    }
    atomicAdd(done, 1);
  }
}

int main() {
  int *flag, *done, count;
  cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
  cudaMalloc(&done, sizeof(int));
  cudaMemset(done, 0, sizeof(int));
  *flag = 0;
  wait_for<<<40000, 32>>>(flag, done);
  cudaStreamQuery(0);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  *(volatile int*)flag = 1;
  const cudaError_t status = cudaMemcpy(&count, done, sizeof count, cudaMemcpyDeviceToHost);
  printf("%s %d\n", cudaGetErrorName(status), count);
}
