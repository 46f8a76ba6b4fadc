// Whether a product is fused into a sum in another basic block, by what its factors are and where it is used.
#include <cstdio>
constexpr int N = 256;
__device__ volatile int sink;
#define KERNEL(name, product, ...) __global__ void name(const float* in, float* out, float s, float z, int n) { const int i = threadIdx.x; const float a = in[i], b = in[i + N], t = product; float x = in[i + 2 * N]; __VA_ARGS__ out[i] = x; }
#define KERNELS(use, ...) KERNEL(literal_##use, a * 0.3f, __VA_ARGS__) KERNEL(parameter_##use, a * s, __VA_ARGS__) KERNEL(variables_##use, a * b, __VA_ARGS__) KERNEL(square_##use, a * a, __VA_ARGS__) KERNEL(parameters_##use, s * z, __VA_ARGS__)
KERNELS(loop, _Pragma("unroll 1") for (int k = 0; k < n; ++k) x = t + x / in[k];)
KERNELS(unrolled, for (int k = 0; k < n; ++k) x = t + x / in[k];)
KERNELS(live, _Pragma("unroll 1") for (int k = 0; k < n; ++k) x = t + x / in[k]; out[i + N] = a - b;)
KERNELS(subtracted, _Pragma("unroll 1") for (int k = 0; k < n; ++k) x = x / in[k] - t;)
KERNELS(branch, if (x > 0) { sink = 0; x = (x + t) / in[0]; } x = x / in[1] + t;)
KERNELS(after, x += t; _Pragma("unroll 1") for (int k = 0; k < n; ++k) x /= in[k]; x = (x + t) / in[1];)
KERNELS(stored, out[i + N] = t; _Pragma("unroll 1") for (int k = 0; k < n; ++k) x = t + x / in[k];)
#define RUN(name) { name<<<1, N>>>(in, out, 0.37f, 1.71f, 5); unsigned bits[N], h = 0; cudaMemcpy(bits, out, sizeof bits, cudaMemcpyDeviceToHost); for (unsigned b : bits) h = h * 31 + b; printf("%08x %s\n", h, #name); }
#define RUNS(use) RUN(literal_##use) RUN(parameter_##use) RUN(variables_##use) RUN(square_##use) RUN(parameters_##use)
int main() {
  float host[4 * N], *in, *out; unsigned seed = 1;
  for (float& x : host) x = (int)(seed = seed * 1664525u + 1013904223u) * 0x1p-30f;
  cudaMalloc(&in, sizeof host); cudaMalloc(&out, 2 * N * sizeof(float)); cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  RUNS(loop) RUNS(unrolled) RUNS(live) RUNS(subtracted) RUNS(branch) RUNS(after) RUNS(stored)
}
