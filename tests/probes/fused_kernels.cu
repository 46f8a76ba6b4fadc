// The exact bits of everyday kernels, which depend on which products the compiler fuses into sums.
#include <cstdio>
#include <cuda_fp16.h>
constexpr int N = 256;
#define KERNEL(name) __global__ void name(const float* in, float* out, float s, int n)
#define I const int i = threadIdx.x;
__device__ float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ float3 operator*(float3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 cross(float3 a, float3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
__device__ float3 at(const float* p, int i) { return {p[3 * i], p[3 * i + 1], p[3 * i + 2]}; }
KERNEL(axpby) { I out[i] = s * in[i] + 0.3f * in[i + N]; }
KERNEL(blend) { I out[i] = (1 - s) * in[i] + s * in[i + N]; }
KERNEL(inner_product) { I float sum = 0; for (int k = 0; k < n; ++k) sum += in[i + k] * in[k]; out[i] = s * sum + 0.7f * in[i]; }
KERNEL(distance) { I float sum = 0; for (int k = 0; k < 4; ++k) { const float d = in[i + k] - in[k]; sum += d * d; } out[i] = sqrtf(sum); }
KERNEL(short_product) { I float sum = 0; for (int k = 0; k < 3; ++k) sum += in[i + k] * in[k]; out[i] = sum; }
KERNEL(magnitudes) { I float sum = 0; for (int k = 0; k < 3; ++k) sum += fabsf(in[i + k]) * fabsf(in[k]); out[i] = sum; }
KERNEL(variance) { I float a = 0, b = 0; for (int k = 0; k < n; ++k) { a += in[i + k]; b += in[i + k] * in[i + k]; } a /= n; out[i] = b / n - a * a; }
KERNEL(welford) { I float mean = 0, m2 = 0; for (int k = 0; k < n; ++k) { const float d = in[i + k] - mean; mean += d / (k + 1); m2 += d * (in[i + k] - mean); } out[i] = m2; }
KERNEL(kahan) { I float sum = 0, c = 0; for (int k = 0; k < n; ++k) { const float y = in[i + k] * in[k] - c, t = sum + y; c = (t - sum) - y; sum = t; } out[i] = sum + c * 1e6f; }
KERNEL(heat) { I const float* u = in + i + 16; out[i] = u[0] + s * (u[-1] + u[1] + u[-16] + u[16] - 4 * u[0]); }
KERNEL(weighted_stencil) { I const float* u = in + i + 2; out[i] = 0.1f * u[-2] + 0.2f * u[-1] + 0.4f * u[0] + 0.2f * u[1] + 0.1f * u[2]; }
KERNEL(wave) { I const float* u = in + i + 1; out[i] = 2 * u[0] - u[N] + s * s * (u[-1] - 2 * u[0] + u[1]); }
KERNEL(grey) { I out[i] = 0.299f * in[3 * i] + 0.587f * in[3 * i + 1] + 0.114f * in[3 * i + 2]; }
KERNEL(bilinear) { I const float x = in[i], y = in[i + N]; out[i] = (1 - x) * (1 - y) * in[0] + x * (1 - y) * in[1] + (1 - x) * y * in[2] + x * y * in[3]; }
KERNEL(horner) { I const float x = in[i]; out[i] = ((0.3f * x - 1.7f) * x + 0.9f) * x - s; }
KERNEL(powers) { I const float x = in[i]; out[i] = 0.3f * x * x * x - 1.7f * x * x + 0.9f * x - s; }
KERNEL(mandelbrot) { I const float cr = in[i] * 0.2f, ci = in[i + N] * 0.2f; float x = 0, y = 0; for (int k = 0; k < n && x * x + y * y < 4; ++k) { const float t = x * x - y * y + cr; y = 2 * x * y + ci; x = t; } out[i] = x + y; }
KERNEL(julia) { I float x = in[i] * 0.3f, y = in[i + N] * 0.3f; for (int k = 0; k < n; ++k) { const float t = x * x - y * y - 0.8f; y = 2 * x * y + 0.156f; x = t; if (x * x + y * y > 100) break; } out[i] = x - y; }
KERNEL(gravity) { I const float3 p = at(in, i); float3 f = {}; for (int k = 0; k < n; ++k) { const float3 d = at(in, k) - p; const float r2 = dot(d, d) + 0.01f; f = f + d * (1 / (r2 * sqrtf(r2))); } out[i] = f.x + f.y + f.z; }
KERNEL(triple_product) { I out[i] = dot(cross(at(in, i), at(in, i + 1)), at(in, i + 2)); }
KERNEL(reflect) { I const float3 v = at(in, i), m = at(in, i + 1), r = v - m * (2 * dot(v, m)); out[i] = dot(r, r); }
KERNEL(sphere) { I const float3 o = at(in, i), d = at(in, i + 1); const float a = dot(d, d), b = 2 * dot(o, d), c = dot(o, o) - 4, q = b * b - 4 * a * c; out[i] = q < 0 ? q : (-b - sqrtf(q)) / (2 * a); }
KERNEL(rotation) { I const float c = in[0], z = in[1], x = in[i], y = in[i + N]; out[i] = (x * c - y * z) / (x * z + y * c); }
KERNEL(butterfly) { I const float wr = in[0], wi = in[1], br = in[i], bi = in[i + N], tr = wr * br - wi * bi, ti = wr * bi + wi * br; out[i] = (in[2] + tr) * (in[3] - ti); }
KERNEL(verlet) { I out[i] = in[i] + in[i + N] * s + 0.5f * in[i + 2 * N] * s * s; }
KERNEL(adam) { I const float g = in[i], m = 0.9f * in[i + N] + (1 - 0.9f) * g, v = s * fabsf(in[i + 2 * N]) + (1 - s) * g * g; out[i] = in[i + 1] - 0.01f * m / (sqrtf(v) + 1e-8f); }
KERNEL(normalise) { I out[i] = (in[i] - in[0]) * (1 / sqrtf(s + 1e-5f)) * in[i + N] + in[i + 2 * N]; }
KERNEL(lorenz) { I float x = in[i], y = in[i + N], z = 20; for (int k = 0; k < n; ++k) { const float dx = 10 * (y - x), dy = x * (28 - z) - y, dz = x * y - 8.f / 3 * z; x += 0.01f * dx; y += 0.01f * dy; z += 0.01f * dz; } out[i] = x; }
KERNEL(guarded) { I const float p = in[i] * s; out[i] = p > 0 ? p + in[i + N] : in[i + N]; }
KERNEL(leaky) { I const float x = in[i] * s + in[0]; out[i] = (x > 0 ? x : 0.01f * x) + in[i + N]; }
KERNEL(invariant_product) { I float x = in[i]; for (int k = 0; k < n; ++k) x = x * in[k] + s * in[0]; out[i] = x; }
KERNEL(warp_sum) { I float x = in[i] * in[i + N]; for (int d = 16; d; d /= 2) x += __shfl_down_sync(~0u, x, d); out[i] = x; }
KERNEL(double_literals) { I out[i] = 0.5 * in[i] * (1.0 + 0.044715 * in[i] * in[i]) - 0.1 * in[i + N]; }
KERNEL(grid_points) { I const float x = -1.3f + i * s, y = (i + 0.5f) / n * 2.1f - 1; out[i] = x * x + y * y; }
KERNEL(half_product) { I __half2 sum = __floats2half2_rn(0, 0); for (int k = 0; k < n; ++k) sum += __floats2half2_rn(in[i + k], in[k]) * __floats2half2_rn(in[k + 9], in[i]); out[i] = sum.x + sum.y * __half(s); }
#define RUN(name) { name<<<1, N>>>(in, out, 0.37f, 19); unsigned bits[N], h = 0; cudaMemcpy(bits, out, sizeof bits, cudaMemcpyDeviceToHost); for (unsigned b : bits) h = h * 31 + b; printf("%08x %s\n", h, #name); }
int main() {
  float host[4 * N], *in, *out; unsigned seed = 1;
  for (float& x : host) x = (int)(seed = seed * 1664525u + 1013904223u) * 0x1p-30f;
  cudaMalloc(&in, sizeof host); cudaMalloc(&out, N * sizeof(float)); cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  RUN(axpby) RUN(blend) RUN(inner_product) RUN(distance) RUN(short_product) RUN(magnitudes) RUN(variance) RUN(welford) RUN(kahan)
  RUN(heat) RUN(weighted_stencil) RUN(wave) RUN(grey) RUN(bilinear) RUN(horner) RUN(powers) RUN(mandelbrot) RUN(julia)
  RUN(gravity) RUN(triple_product) RUN(reflect) RUN(sphere) RUN(rotation) RUN(butterfly) RUN(verlet) RUN(adam) RUN(normalise)
  RUN(lorenz) RUN(guarded) RUN(leaky) RUN(invariant_product) RUN(warp_sum) RUN(double_literals) RUN(grid_points) RUN(half_product)
}
