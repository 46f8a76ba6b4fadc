// A chunk is passed as `chunk - first`, so that the kernel can use global indices. No access leaves the chunk.
#include <cstdio>
#include <vector>
__global__ void fill(int* whole, int first, int n) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < first + n) whole[i] = i;
}
int main() {
  const int n = 1 << 20, chunks = 16;
  int *chunk, right = 0;
  cudaMalloc(&chunk, n * sizeof(int));
  std::vector<int> host(n * chunks);
  for (int c = 0; c < chunks; c++) {
    fill<<<n / 256, 256>>>(chunk - c * n, c * n, n);
    cudaMemcpy(&host[c * n], chunk, n * sizeof(int), cudaMemcpyDeviceToHost);
    right += host[c * n + 5] == c * n + 5;
  }
  printf("%d of %d chunks right, %s\n", right, chunks, cudaGetErrorName(cudaGetLastError()));
  cudaFree(chunk);
}
