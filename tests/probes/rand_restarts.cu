// flags: -lcurand
// Where a cuRAND generator goes on after a new seed, offset or ordering, and after one that it already has.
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
#include <curand.h>
int main() {
  unsigned* d = up(std::vector<unsigned>(1 << 20)); curandGenerator_t g;
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    auto make = [&] { curandCreateGenerator(&g, type); curandSetPseudoRandomGeneratorSeed(g, 42); };
    auto show = [&](const char* name) { int s = curandGenerate(g, d, 3); auto v = down(d, 3); printf("%d %s: %d %08x %08x %08x\n", (int)type, name, s, v[0], v[1], v[2]); };
    auto normals = [&] { make(); curandGenerateNormal(g, (float*)d, 600002, 0, 1); };
    auto doubles = [&] { make(); curandGenerateUniformDouble(g, (double*)d, 300003); };
    normals(); show("after normals"); normals(); curandSetPseudoRandomGeneratorSeed(g, 42); show("normals, the same seed"); normals(); curandSetPseudoRandomGeneratorSeed(g, 43); show("normals, another seed");
    normals(); curandGenerateSeeds(g); show("normals, curandGenerateSeeds"); normals(); curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_BEST); show("normals, another ordering");
    normals(); curandSetPseudoRandomGeneratorSeed(g, 43); curandSetPseudoRandomGeneratorSeed(g, 42); show("normals, a seed and back");
    normals(); curandSetGeneratorOffset(g, 300001); show("normals, offset 300001"); normals(); curandSetGeneratorOffset(g, 150000); show("normals, offset 150000");
    doubles(); show("after doubles"); doubles(); curandSetPseudoRandomGeneratorSeed(g, 43); show("doubles, another seed");
    make(); curandGenerateNormalDouble(g, (double*)d, 300002, 0, 1); curandSetPseudoRandomGeneratorSeed(g, 43); show("normal doubles, another seed");
    make(); show("first"); curandSetGeneratorOffset(g, 0); show("offset 0 again"); show("on"); curandSetGeneratorOffset(g, 1); show("offset 1");
    for (unsigned long long offset : {0ull, 5ull, 262145ull, 270337ull, 1000003ull}) { make(); curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DYNAMIC); curandSetGeneratorOffset(g, offset); printf("offset %llu, ", offset); show("dynamic"); curandGenerate(g, d, 300000); show("and later"); }
    make(); curandSetGeneratorOffset(g, ~0ull - 1); show("over the end"); show("past the end");
  }
}
