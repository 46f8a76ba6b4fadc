// expect: race
// The launch is large enough for the screen, but runs only as the program exits, when nothing can be compiled.
__managed__ int values[1 << 14];
__global__ void set() { values[blockIdx.x * blockDim.x + threadIdx.x] = 1; }  // BUG
int main() {
  set<<<64, 256>>>();
  if (CURED) cudaDeviceSynchronize();
  return values[5] != 1;  // BUG: wait for it
}
