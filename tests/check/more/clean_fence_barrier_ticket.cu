// expect: clean
__device__ unsigned tickets;
__global__ void gather(int* out) {
  __shared__ bool is_last;
  out[blockIdx.x * 64 + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  __threadfence();
  for (int block = 1; block < gridDim.x; block++) out[threadIdx.x] += out[block * 64 + threadIdx.x];
}
int main() {
  int *out, host[512];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  gather<<<8, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
