// expect: invalid-pointer
#if CURED
__device__ int table[4];
#else
__constant__ int table[4];
#endif
__global__ void set() { table[threadIdx.x] = 1; }  // BUG: make it a __device__ variable
int main() {
  set<<<1, 4>>>();
  return cudaDeviceSynchronize();
}
