// expect: out-of-bounds
__global__ void left(int* out) {
  __shared__ int first[64], second[64];
  first[threadIdx.x] = second[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = first[0] + second[(int)threadIdx.x - 1]; // BUG
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  left<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
