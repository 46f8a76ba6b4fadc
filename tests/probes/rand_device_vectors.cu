// cuRAND's Philox in a kernel: fours and pairs at each place in a block of four, and the limits of uniform values.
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
#include <curand_kernel.h>
__global__ void probe() {
  curandStatePhilox4_32_10_t s;
  for (int offset = 0; offset < 4; ++offset) {
    curand_init(11, 3, offset, &s); const uint4 w = curand4(&s); printf("%d: words %08x %08x, then %08x\n", offset, w.x, w.w, curand(&s));
    curand_init(11, 3, offset, &s); const float4 u = curand_uniform4(&s); printf("%d: uniform %a %a, then %08x\n", offset, u.x, u.w, curand(&s));
    curand_init(11, 3, offset, &s); const float4 n = curand_normal4(&s); printf("%d: normal %.4f %.4f %.4f %.4f, then %08x\n", offset, n.x, n.y, n.z, n.w, curand(&s));
    curand_init(11, 3, offset, &s); const double2 d = curand_uniform2_double(&s); printf("%d: doubles %a %a, then %08x\n", offset, d.x, d.y, curand(&s));
    curand_init(11, 3, offset, &s); const double2 e = curand_normal2_double(&s); printf("%d: normal doubles %.12f %.12f, then %08x\n", offset, e.x, e.y, curand(&s));
    curand_init(11, 3, offset, &s); const double f = curand_normal_double(&s), g = curand_log_normal_double(&s, 1., 0.5); printf("%d: one of each %.12f %.12f, then %08x\n", offset, f, g, curand(&s));
    curand_init(11, 3, offset, &s); curand_normal(&s); curand_normal4(&s); printf("%d: spare after four %.4f\n", offset, curand_normal(&s));
  }
  for (unsigned word : {0u, 1u, 0x7fffffffu, 0xffffff7fu, 0xffffffffu}) {
    auto fix = [&] { curand_init(0, 0, 0, &s); s.output = make_uint4(word, word, word, word); };
    fix(); const float u = curand_uniform(&s); fix(); const double d = curand_uniform_double(&s); fix(); const double2 p = curand_uniform2_double(&s); printf("word %08x: %a %a %a\n", word, u, d, p.x);
    fix(); const float2 n = curand_normal2(&s); fix(); const double2 e = curand_normal2_double(&s); printf(" normals %.3f %.3f %.9f %.9f\n", fabsf(n.x), n.y + 0.f, e.x + 0., e.y + 0.);
  }
}
int main() { probe<<<1, 1>>>(); cudaDeviceSynchronize(); }
