// expect: clean
// flags: -lcuda
// A stream waits for a word that another writes later, and the host polls for a second one.
#include <cuda.h>

__global__ void add(int* cells, int value) { cells[threadIdx.x] += value; }

int main() {
  int *cells, *pinned;
  cudaMalloc(&cells, 33 * sizeof(int));
  cudaMallocHost(&pinned, 2 * sizeof(int));
  cudaMemset(cells, 0, 33 * sizeof(int));
  volatile int* const done = pinned + 1;
  *done = 0;
  // On a GPU, loading the kernel would wait for the blocked stream.
  add<<<1, 32>>>(cells, 0);
  cudaDeviceSynchronize();
  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cuStreamWaitValue32(second, (CUdeviceptr)(cells + 32), 1, CU_STREAM_WAIT_VALUE_EQ);
  add<<<1, 32, 0, second>>>(cells, 2);
  cudaMemcpyAsync(pinned, cells, sizeof(int), cudaMemcpyDeviceToHost, second);
  cuStreamWriteValue32(second, (CUdeviceptr)done, 1, 0);
  add<<<1, 32, 0, first>>>(cells, 40);
  cuStreamWriteValue32(first, (CUdeviceptr)(cells + 32), 1, 0);
  while (*done == 0) {}
  const int result = *pinned;
  return cudaFree(cells) || cudaFreeHost(pinned) || result != 42;
}
