// expect: race
__global__ void turn(int* out) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x; // BUG
  __syncwarp();
  out[threadIdx.x] = cells[(threadIdx.x + 1) % 64];
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  turn<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
