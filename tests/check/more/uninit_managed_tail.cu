// expect: uninitialized
__global__ void fill(int* out) { out[threadIdx.x] = 1; }
int main() {
  int *out, sum = 0;
  cudaMallocManaged(&out, 40 * sizeof(int));
  fill<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  for (int i = 0; i < 40; i++) sum += out[i]; // BUG
  printf("%d\n", sum);
  return cudaFree(out);
}
