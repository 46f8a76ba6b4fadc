// expect: race
__global__ void reset(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 5;
  __syncthreads();
  out[threadIdx.x] = count;
  if (threadIdx.x == 63) count = 0; // BUG
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  reset<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
