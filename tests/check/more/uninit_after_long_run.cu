// expect: uninitialized
// Old launches are forgotten, but not the one that a finding may yet name.
__global__ void fill(int* values) { values[threadIdx.x] = 1; }
__global__ void clamp(int* values) {
  if (values[threadIdx.x] > 1) values[threadIdx.x] = 1;  // BUG: the launch has only 32 threads
}
int main() {
  int *values, *other;
  cudaMalloc(&values, 64 * sizeof(int));
  cudaMalloc(&other, sizeof(int));
  fill<<<1, CURED ? 64 : 32>>>(values);
  for (int round = 0; round < 13000; ++round) {
    cudaMemsetAsync(other, 0, sizeof(int));
    if (round % 100 == 0) cudaDeviceSynchronize();
  }
  clamp<<<1, 64>>>(values);
  return cudaFree(values) || cudaFree(other);
}
