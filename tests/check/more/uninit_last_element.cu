// expect: uninitialized
__global__ void fill(int* out, int n) {
  if (threadIdx.x < n - 1) out[threadIdx.x] = 1;
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  fill<<<1, 64>>>(out, 64); // BUG
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out) || host[63] != 1;
}
