// expect: uninitialized
__global__ void total(int* out, int n) {
  int sum; // BUG
  for (int i = 0; i < n; i++) sum += i;
  out[threadIdx.x] = sum;
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  total<<<1, 64>>>(out, 4);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
