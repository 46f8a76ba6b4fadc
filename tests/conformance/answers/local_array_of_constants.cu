// A local array of 64-bit numbers, each either a constant or loaded, which is laid out by word.
#include <cstdio>
__global__ void k(const bool* use, const long long* in, long long* out) {
  const unsigned t = threadIdx.x;
  long long array[3];
#pragma unroll 1
  for (unsigned i = 0; i < 3; i++) array[i] = !use[t] ? 1 : in[t];
  out[t] = array[t % 3];
}
int main() {
  const bool use[4] = {true, false, false, true};
  long long values[4] = {5ll << 32, 6, 7, -8}, *numbers;
  bool* flags;
  cudaMalloc(&flags, sizeof use);
  cudaMalloc(&numbers, 2 * sizeof values);
  cudaMemcpy(flags, use, sizeof use, cudaMemcpyHostToDevice);
  cudaMemcpy(numbers, values, sizeof values, cudaMemcpyHostToDevice);
  k<<<1, 4>>>(flags, numbers, numbers + 4);
  cudaMemcpy(values, numbers + 4, sizeof values, cudaMemcpyDeviceToHost);
  printf("%lld %lld %lld %lld\n", values[0], values[1], values[2], values[3]);
  cudaFree(flags), cudaFree(numbers);
}
