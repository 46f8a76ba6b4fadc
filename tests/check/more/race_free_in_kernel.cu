// expect: race
// The last thread happens to run last, so no access comes after its free.
__global__ void use_scratch() {
  __shared__ int* scratch;
  if (threadIdx.x == 0) scratch = static_cast<int*>(malloc(blockDim.x * sizeof(int)));
  __syncthreads();
  scratch[threadIdx.x] = threadIdx.x;  // BUG: put a __syncthreads() between the write on line 7 and
  if (CURED) __syncthreads();
  if (threadIdx.x == blockDim.x - 1) free(scratch);  // BUG
}
int main() {
  use_scratch<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
