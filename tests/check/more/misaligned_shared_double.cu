// expect: misaligned
__global__ void carve(int* out) {
  extern __shared__ int words[];
  double* reals = (double*)(words + 3);
  reals[threadIdx.x] = 1; // BUG
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  carve<<<1, 4, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
