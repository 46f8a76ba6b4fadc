// expect: barrier
__device__ void wait() { __syncthreads(); } // BUG
__global__ void parts(int* out) {
  if (threadIdx.x % 2) {
    wait();
    out[threadIdx.x] = 1;
  } else {
    out[threadIdx.x] = 2;
    wait();
  }
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  parts<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
