// expect: clean
__global__ void stages(int* out) {
  __shared__ int cells[96];
  const int t = threadIdx.x;
  cells[t] = t;
  if (t < 32) {
    __syncwarp(t < 16 ? 0xffff : 0xffff0000);
    out[t] = cells[t ^ 15];
  } else if (t < 64) {
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[t] = cells[t - 32];
  }
}
int main() {
  int *out, host[96];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  stages<<<1, 96>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
