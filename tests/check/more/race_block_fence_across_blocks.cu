// expect: race
__device__ int ready;
__global__ void pass(int* out) {
  if (blockIdx.x == 0) {
    out[0] = 1; // BUG
    __threadfence_block();
    atomicExch(&ready, 1);
  } else {
    while (atomicAdd(&ready, 0) == 0) {}
    __threadfence();
    out[1] = out[0];
  }
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  pass<<<2, 1>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
