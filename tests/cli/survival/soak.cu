// Prints how many KiB the process grows by over a million launches and 100,000 cycles of each other kind.
#include <unistd.h>

__global__ void count(int* total) { ++*total; }

long resident_kib() {
  long size, resident = 0;
  FILE* file = fopen("/proc/self/statm", "r");
  fscanf(file, "%ld %ld", &size, &resident);
  fclose(file);
  return resident * sysconf(_SC_PAGESIZE) / 1024;
}

void cycle(int* total, int times) {
  for (int round = 0; round < times; ++round) {
    void* memory;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaMalloc(&memory, 1 + round % 5000 * 64);
    cudaStreamCreate(&stream);
    cudaEventCreate(&event);
    for (int launch = 0; launch < 10; ++launch) count<<<1, 1, 0, stream>>>(total);
    cudaEventRecord(event, stream);
    cudaEventDestroy(event);
    cudaStreamDestroy(stream);
    cudaFree(memory);
  }
}

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  cycle(total, 5000);
  const long before = resident_kib();
  cycle(total, 100000);
  printf("%d %ld\n", *total, resident_kib() - before);
  return cudaGetLastError();
}
