// expect: clean
// flags: -rdc=true
// Local arrays in a file whose kernels launch kernels, and one that is cast to a wider type.
#include <cstdio>
__device__ void print_depth(int depth) {
  char bars[8];
  for (int i = 0; i < depth; i++) bars[i] = '|';
  bars[depth] = 0;
  printf("%s\n", bars);
}
__global__ void descend(int depth, int4* out) {
  print_depth(depth);
  int odd[3], numbers[8];
  for (int i = 0; i < 8; i++) numbers[i] = odd[i % 3] = depth;
  *out = reinterpret_cast<int4*>(numbers)[depth % 2];
  if (depth < 3) descend<<<1, 1>>>(odd[depth] + 1, out);
}
int main() {
  int4 *out, last;
  cudaMalloc(&out, sizeof last);
  descend<<<1, 1>>>(0, out);
  cudaMemcpy(&last, out, sizeof last, cudaMemcpyDeviceToHost);
  cudaFree(out);
  return last.w != 3;
}
