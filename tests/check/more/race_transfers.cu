// expect: race
// Copies, fills and allocations against other streams and against the host's libraries.
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <sstream>

__global__ void read_first(const int* cells, int* out) { *out = cells[0]; }  // BUG: cudaStreamWaitEvent
int registered[64];

int main() {
  constexpr int kRows = 300;
  int *cells, *out, *pinned, *early;
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaStreamCreate(&first), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking), cudaEventCreate(&done);
  cudaMalloc(&cells, kRows * 16), cudaMalloc(&out, 16), cudaMallocHost(&pinned, 32);
  const auto order = [&] {
    if (CURED) cudaEventRecord(done, first), cudaStreamWaitEvent(second, done);
  };

  // The one that is raced with has been followed by many more.
  for (int row = 0; row < kRows; row++) cudaMemsetAsync(cells + 4 * row, 1, 16, first);
  order();
  if (!CURED) usleep(100000);
  read_first<<<1, 1, 0, second>>>(cells, out);
  cudaMemcpyAsync(out, cells + 8, 16, cudaMemcpyDeviceToDevice, second);  // BUG: cudaStreamWaitEvent
  cudaDeviceSynchronize();

  cudaMallocAsync(&early, 16, first);  // BUG: record an event after the allocation
  order();
  cudaMemsetAsync(early, 0, 16, second);
  cudaFreeAsync(early, second);
  cudaDeviceSynchronize();

  const auto fetch = [&](int* to) {
    cudaMemcpyAsync(to, cells, 32, cudaMemcpyDeviceToHost, first);
    if (CURED) cudaStreamSynchronize(first);
  };
  char bytes[16] = {};
  FILE* zeros = fopen("/dev/zero", "r");
  std::ostringstream text;
  cudaHostRegister(registered, sizeof registered, 0);
  fetch(registered);
  int sum = registered[1];  // BUG: wait for it with cudaStreamSynchronize
  fetch(pinned);
  sum += memcmp(bytes, pinned + 3, 8) < 0;  // BUG
  text.write((char*)(pinned + 5), 8); // BUG
  sum += read(fileno(zeros), pinned, 4);  // BUG
  sum += fread(pinned + 1, 4, 1, zeros);  // BUG
  sscanf("5", "%d", pinned + 2);          // BUG
  cudaHostUnregister(registered);
  return cudaFree(cells) || cudaFree(out) || cudaFreeHost(pinned) || sum != 0x01010101 + 6;
}
