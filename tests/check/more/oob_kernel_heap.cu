// expect: out-of-bounds
__global__ void scratch(int* out) {
  int* cells = (int*)malloc(3 * sizeof(int));
  cells[3] = 1; // BUG
  free(cells);
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  scratch<<<1, 4>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
