// expect: deadlock
__global__ void wait(int* out) {
  if (threadIdx.x == 0) {
    while (*out == 0) {} // BUG
  }
  __syncthreads();
  *out = 1;
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  wait<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
