// expect: clean
// The last block has seen every ticket, so a plain store may reset the counter for the next launch.
__device__ unsigned tickets;
__global__ void add_up(volatile int* partial, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x;
    __threadfence();
    is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  if (threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
  if (threadIdx.x == 0) tickets = 0;
}
int main() {
  int *data, total;
  cudaMalloc(&data, 9 * sizeof(int));
  cudaMemset(data, 0, 9 * sizeof(int));
  for (int round = 0; round < 2; round++) add_up<<<8, 64>>>(data, data + 8);
  cudaMemcpy(&total, data + 8, sizeof total, cudaMemcpyDeviceToHost);
  cudaFree(data);
  return total != 56;
}
