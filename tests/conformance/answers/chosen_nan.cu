// A NaN that a program puts in the place of a square root's keeps its bits.
#include <cstdio>
__global__ void k(const float* in, unsigned* out) {
  const float root = sqrtf(in[threadIdx.x]);
  const double wide = sqrt((double)in[threadIdx.x]);
  out[threadIdx.x] = root != root ? 0x7fc00000 : __float_as_uint(root);
  out[threadIdx.x + 4] = __double2hiint(wide == wide ? wide : __hiloint2double(0x7ff80045, 0));
}
int main() {
  const float values[4] = {4, -1, -129, -0.f};
  float* in;
  unsigned *out, host[8];
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  k<<<1, 4>>>(in, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 8; i++) printf("%08x%c", host[i], i % 4 == 3 ? '\n' : ' ');
  cudaFree(in), cudaFree(out);
}
