// expect: uninitialized
__global__ void count(int* out) {
  if (out[threadIdx.x]) printf("set\n"); // BUG
}
int main() {
  int *a, *b;
  cudaMalloc(&a, 128);
  cudaMalloc(&b, 128);
  cudaMemset(a, 0, 64);
  cudaMemcpy(b, a, 128, cudaMemcpyDeviceToDevice);
  count<<<1, 32>>>(b);
  return cudaFree(a) || cudaFree(b);
}
