// expect: race
__device__ int lock;
__global__ void add(int* out) {
  while (atomicCAS(&lock, 0, 1) != 0) {}
  *out += 1; // BUG
  atomicExch(&lock, 0);
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  add<<<4, 1>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
