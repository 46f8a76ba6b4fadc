// expect: uninitialized
__global__ void pick(int* out, int n) {
  int places[4];
  for (int i = 0; i < n; i++) places[i] = i;
  out[places[threadIdx.x % 4]] = 1; // BUG
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  pick<<<1, 4>>>(out, 3);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
