// expect: race
__global__ void turn(int* out) {
  __shared__ int cells[32];
  cells[threadIdx.x] = threadIdx.x; // BUG
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = cells[threadIdx.x ^ 16];
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  turn<<<1, 32>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
