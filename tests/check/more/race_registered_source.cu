// expect: race
#include <vector>
int main() {
  std::vector<int> host(64);
  int* data;
  cudaMalloc(&data, 256);
  cudaHostRegister(host.data(), 256, 0);
  cudaMemcpyAsync(data, host.data(), 256, cudaMemcpyHostToDevice);
  host[3] = 1; // BUG
  return cudaHostUnregister(host.data()) || cudaFree(data);
}
