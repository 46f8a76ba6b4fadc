// expect: use-after-free
__global__ void set(int* out) { *out = 1; } // BUG
int main() {
  int *old, *fresh;
  cudaMalloc(&old, 256);
  cudaFree(old);
  cudaMalloc(&fresh, 256);
  set<<<1, 1>>>(old);
  return cudaFree(fresh);
}
