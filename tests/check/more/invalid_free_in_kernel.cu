// expect: invalid-free
__global__ void twice(int* out) {
  void* block = malloc(8);
  free(block);
  free(block); // BUG
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  twice<<<1, 1>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
