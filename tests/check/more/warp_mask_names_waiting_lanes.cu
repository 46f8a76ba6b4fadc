// expect: warp-mask
__global__ void half(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __ballot_sync(0xffffffff, 1); // BUG
  __syncthreads();
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  half<<<1, 32>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
