// expect: out-of-bounds
__device__ int table[8], after[8];
__global__ void look(int* out) { out[threadIdx.x] = table[threadIdx.x] + after[0]; } // BUG
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  look<<<1, 9>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
