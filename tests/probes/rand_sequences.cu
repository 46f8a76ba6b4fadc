// flags: -lcurand
// cuRAND's places in a sequence: odd counts, reseeding, skipping, and distributions with odd parameters.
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
template <class State> __device__ void run(const char* name) {
  State s; const unsigned long long most = ~0ull;
  curand_init(most, most, most, &s); printf("%s at the far end: %08x\n", name, curand(&s));
  curand_init(1, 2, 3, &s); skipahead(most, &s); skipahead(6, &s); printf("%s skipping past 2^64: %08x\n", name, curand(&s));
  curand_init(1, 2, 3, &s); skipahead_sequence(1ull << 40, &s); printf("%s skipping sequences: %08x\n", name, curand(&s));
  curand_init(1, 2, 3, &s); curand_normal(&s); skipahead(5, &s); printf("%s spare after a skip: %.4f\n", name, curand_normal(&s));
  curand_init(1, 2, 3, &s); curand_normal(&s); skipahead_sequence(1, &s); printf("%s spare after a sequence: %.4f\n", name, curand_normal(&s));
  curand_init(1, 2, 1, &s); curand_normal(&s); float2 f = curand_normal2(&s); printf("%s pair before a spare: %.4f %.4f %.4f\n", name, f.x, f.y, curand_normal(&s));
  curand_init(1, 2, 1, &s); float a = curand_log_normal(&s, 1.f, 0.5f); float b = curand_normal(&s); printf("%s log-normal, then normal: %.4f %.4f\n", name, a, b);
  curand_init(1, 2, 1, &s); double c = curand_normal_double(&s); a = curand_normal(&s); double d = curand_log_normal_double(&s, 0., 1.); printf("%s doubles and floats: %.9f %.4f %.9f\n", name, c, a, d);
  curand_init(1, 2, 1, &s); f = curand_log_normal2(&s, 1.f, -2.f); double2 e = curand_log_normal2_double(&s, 1., 2.); printf("%s log-normal pairs: %.4f %.4f %.9f %.9f\n", name, f.x, f.y, e.x, e.y);
  curand_init(9, 0, 0, &s); unsigned hash = 0; for (int i = 0; i < 1000; ++i) hash = hash * 31 + __float_as_uint(curand_uniform(&s)); printf("%s uniform bits: %08x\n", name, hash);
  hash = 0; for (int i = 0; i < 1000; ++i) hash = hash * 31 + __double2loint(curand_uniform_double(&s)); printf("%s uniform double bits: %08x\n", name, hash);
  printf("%s state: %d bytes\n", name, (int)sizeof s);
}
__global__ void probe() { run<curandState>("XORWOW"); run<curandStatePhilox4_32_10_t>("Philox"); }
void four(const char* name, int status, const float* p, int n) { printf(" %s: status %d:", name, status); for (float x : down(p, n)) x != x ? printf(" nan") : printf(" %.4g", x); printf("\n"); }
int main() {
  probe<<<1, 1>>>(); cudaDeviceSynchronize(); float* r = up(F(1 << 18));
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    curandGenerator_t g; curandCreateGenerator(&g, type); printf("type %d\n", (int)type);
    four("no seed", curandGenerateUniform(g, r, 3), r, 3);
    for (int n : {1, 4095, 4097, 70001}) { printf(" %d", n); four("more", curandGenerateUniform(g, r, n), r + n - 1, 1); }
    four("none", curandGenerateUniform(g, r, 0), r, 1);
    four("normals after an odd count", curandGenerateNormal(g, r, 4, 0, 1), r, 4);
    four("uniform after normals", curandGenerateUniform(g, r, 2), r, 2);
    curandSetPseudoRandomGeneratorSeed(g, 0); four("the same seed again", curandGenerateUniform(g, r, 2), r, 2);
    curandSetGeneratorOffset(g, 7); four("an offset after use", curandGenerateUniform(g, r, 2), r, 2);
    curandSetPseudoRandomGeneratorSeed(g, ~0ull); four("a seed after an offset", curandGenerateUniform(g, r, 2), r, 2);
    curandSetGeneratorOffset(g, ~0ull); four("the last offset", curandGenerateUniform(g, r, 3), r, 3);
    curandSetGeneratorOffset(g, 0); four("deviation 0", curandGenerateNormal(g, r, 2, 3, 0), r, 2);
    four("deviation -1", curandGenerateNormal(g, r, 2, 0, -1), r, 2); four("mean nan", curandGenerateNormal(g, r, 2, NAN, 1), r, 2);
    four("log-normal", curandGenerateLogNormal(g, r, 2, 1, 2), r, 2); four("log-normal overflows", curandGenerateLogNormal(g, r, 2, 100, 1), r, 2);
    four("many normals", curandGenerateNormal(g, r, 200000, 0, 1), r + 199998, 2);
    RUN(" log-normal doubles", (double*)r, 2, curandGenerateLogNormalDouble(g, (double*)r, 2, 1, 2)); RUN(" many doubles", (double*)r + 99999, 2, curandGenerateUniformDouble(g, (double*)r, 100001));
    four("uniform after doubles", curandGenerateUniform(g, r, 2), r, 2);
    printf(" dimensions: %d\n", (int)curandSetQuasiRandomGeneratorDimensions(g, 2));
  }
}
