// cuComplex.h at its extremes, on the host and in a kernel.
#include <cmath>
#include <cstdio>
#include <vector>
template <class T> T* up(const std::vector<T>& v) { T* p; cudaMalloc(&p, v.size() * sizeof(T) + 16); cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice); return p; }
template <class T> std::vector<T> down(const T* p, size_t n) { std::vector<T> v(n); cudaMemcpy(v.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost); return v; }
template <class T> void list(const char* name, int status, const T* p, size_t n) {
  printf("%s: status %d:", name, status);
  for (T x : down(p, n)) (double)x != (double)x ? printf(" nan") : printf(" %.6g", (double)x);
  printf("\n");
}
typedef std::vector<float> F;
#define RUN(name, out, n, ...) do { int s_ = (__VA_ARGS__); list(name, s_, out, n); } while (0)
#include <cuComplex.h>
__host__ __device__ void apply(const float* in, float* out) {
  const cuComplex a = make_cuComplex(in[0], in[1]), b = make_cuComplex(in[2], in[3]), results[] = {cuCmulf(a, b), cuCdivf(a, b), cuCfmaf(a, b, a)};
  for (int i = 0; i < 3; ++i) out[2 * i] = results[i].x, out[2 * i + 1] = results[i].y;
  const cuDoubleComplex wide = cuComplexFloatToDouble(a), quotient = cuCdiv(wide, cuComplexFloatToDouble(b));
  out[6] = cuCabsf(a), out[7] = cuCabs(wide), out[8] = quotient.x, out[9] = quotient.y;
}
__global__ void kernel(const float* in, float* out) { apply(in, out); }
int main() {
  const float N = NAN, I = INFINITY; float* out = up(F(10));
  for (F v : {F{3, 4, 1, -2}, F{0, 0, 0, 0}, F{1, 1, 0, 0}, F{-0.f, 0, 1, 0}, F{I, 1, 1, 1}, F{I, N, 1, 0}, F{N, I, 1, 0}, F{N, 1, 1, 0}, F{1, N, 1, 0}, F{0, N, 1, 0}, F{1, 1, I, 0}, F{3e38f, 1e38f, 1, 0}, F{3e38f, 3e38f, 3e38f, 3e38f}, F{3e-30f, 4e-30f, 1e-30f, 0}, F{3e-40f, 4e-40f, 1e-40f, 0}}) {
    F host(10); apply(v.data(), host.data()); kernel<<<1, 1>>>(up(v), out); printf("%g %g, %g %g", v[0], v[1], v[2], v[3]); list(" on the host", 0, up(host), 10); list(" in a kernel", 0, out, 10); }
  unsigned s = 1, hashes[2][10] = {};
  for (int i = 0; i < 200; ++i) { F v(4), host(10); for (float& e : v) e = (int)((s = s * 1664525 + 1013904223) >> 8) / 8388608.f - 1; apply(v.data(), host.data()); kernel<<<1, 1>>>(up(v), out); auto device = down((unsigned*)out, 10), bits = down((unsigned*)up(host), 10);
    for (int j = 0; j < 10; ++j) hashes[0][j] = hashes[0][j] * 31 + bits[j], hashes[1][j] = hashes[1][j] * 31 + device[j]; }
  for (int j = 0; j < 8; j += 2) for (int where = 0; where < 2; ++where) printf("bits of result %d %s: %08x %08x\n", j / 2, where ? "in a kernel" : "on the host", hashes[where][j], hashes[where][j + 1]);
}
