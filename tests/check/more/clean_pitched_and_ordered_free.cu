// expect: clean
#include <vector>
__global__ void fill(char* rows, size_t pitch) { ((float*)(rows + blockIdx.x * pitch))[threadIdx.x] = 1; }
int main() {
  char *rows, *scratch;
  size_t pitch;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocPitch(&rows, &pitch, 40, 3);
  cudaMallocAsync(&scratch, 40, stream);
  fill<<<3, 10, 0, stream>>>(rows, pitch);
  fill<<<1, 10, 0, stream>>>(scratch, 0);
  cudaFreeAsync(scratch, stream);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
  std::vector<char> host(3 * pitch);
  cudaMemcpy(host.data(), rows, host.size(), cudaMemcpyDeviceToHost);
  return cudaFree(rows);
}
