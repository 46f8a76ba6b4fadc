// expect: out-of-bounds
__device__ void clear(int* cells, int n) {
  for (int i = 0; i <= n; i++) cells[i] = 0; // BUG
}
__global__ void two(int* out) {
  int a[4], b[4];
  clear(a, 4);
  clear(b, 3);
  out[threadIdx.x] = a[0] + b[0];
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  two<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
