// flags: -lcurand
// cuRAND's MRG32k3a generator, in kernels and through the host's API, with seeds, jumps, offsets and orderings.
#include <curand_kernel.h>

#include <cstdio>
#include <vector>

using State = curandStateMRG32k3a_t;

__device__ void show(const char* what, State s) {
  printf("%s: %u %u %u, %u %u %u\n", what, s.s1[0], s.s1[1], s.s1[2], s.s2[0], s.s2[1], s.s2[2]);
}

__global__ void in_kernel() {
  State s;
  const unsigned long long seeds[] = {0, 1, 77, 0x55555555, 0xaaaaaaaa00000001, ~0ull};
  for (unsigned long long seed : seeds) curand_init(seed, 0, 0, &s), show("seeded", s);
  curand_init(77, 3, 0, &s), show("subsequence", s);
  curand_init(77, (1ull << 50) + 12345, (1ull << 62) + 999, &s), show("far", s);
  skipahead(1000, &s), show("skipahead", s);
  skipahead_subsequence(5, &s), show("skipahead_subsequence", s);
  skipahead_sequence(5, &s), show("skipahead_sequence", s);
  curand_init(77, 0, 0, &s);
  unsigned hash = 0, uniform_hash = 0;
  unsigned long long double_hash = 0;
  for (int i = 0; i < 4; ++i) printf("%u\n", curand(&s));
  for (int i = 0; i < 4; ++i) printf("%a\n", curand_uniform(&s));
  for (int i = 0; i < 4; ++i) printf("%a\n", curand_uniform_double(&s));
  for (int i = 0; i < 20000; ++i) {
    hash = hash * 31 + curand(&s);
    uniform_hash = uniform_hash * 31 + __float_as_uint(curand_uniform(&s));
    double_hash = double_hash * 31 + __double_as_longlong(curand_uniform_double(&s));
  }
  printf("hashes %x %x %llx\n", hash, uniform_hash, double_hash);
  curand_init(77, 0, 0, &s);
  for (int i = 0; i < 3; ++i) printf("normal %.3f\n", curand_normal(&s));
  for (int i = 0; i < 3; ++i) printf("normal double %.9f\n", curand_normal_double(&s));
  for (int i = 0; i < 3; ++i) printf("log-normal %.3f\n", curand_log_normal(&s, 0.5f, 0.25f));
  for (int i = 0; i < 3; ++i) printf("log-normal double %.9f\n", curand_log_normal_double(&s, 0.5, 0.25));
  const float2 pair = curand_normal2(&s);
  const double2 wide = curand_normal2_double(&s);
  printf("pairs %.3f %.3f %.9f %.9f, size %d\n", pair.x, pair.y, wide.x, wide.y, (int)sizeof s);
}

template <class T, class Fill>
void generated(const char* what, const char* format, bool on_host, size_t count, Fill fill) {
  std::vector<T> values(count);
  T* memory;
  cudaMalloc(&memory, count * sizeof(T));
  printf("%s: %d,", what, fill(on_host ? values.data() : memory, count));
  if (!on_host) cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
  for (size_t at : {size_t(0), size_t(1), size_t(2), count / 2, count - 1}) printf(format, values[at]);
  puts("");
  cudaFree(memory);
}

int main() {
  in_kernel<<<1, 1>>>();
  cudaDeviceSynchronize();
  for (bool on_host : {false, true}) {
    for (curandOrdering_t ordering : {CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_LEGACY, CURAND_ORDERING_PSEUDO_BEST, CURAND_ORDERING_PSEUDO_SEEDED}) {
      curandGenerator_t g;
      (on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&g, CURAND_RNG_PSEUDO_MRG32K3A);
      const int status = curandSetGeneratorOrdering(g, ordering);
      printf("host %d, ordering %d: %d\n", on_host, ordering, status);
      if (status) continue;
      curandSetPseudoRandomGeneratorSeed(g, 77);
      generated<unsigned>("words", " %u", on_host, 200001, [&](auto* to, size_t n) { return curandGenerate(g, to, n); });
      generated<float>("uniform", " %a", on_host, 7, [&](auto* to, size_t n) { return curandGenerateUniform(g, to, n); });
      generated<double>("double", " %a", on_host, 100001, [&](auto* to, size_t n) { return curandGenerateUniformDouble(g, to, n); });
      generated<float>("normal", " %.3f", on_host, 200000, [&](auto* to, size_t n) { return curandGenerateNormal(g, to, n, 1, 2); });
      generated<double>("normal double", " %.9f", on_host, 10, [&](auto* to, size_t n) { return curandGenerateNormalDouble(g, to, n, 1, 2); });
      generated<float>("log-normal", " %.3f", on_host, 10, [&](auto* to, size_t n) { return curandGenerateLogNormal(g, to, n, 0.5f, 0.25f); });
      curandSetGeneratorOffset(g, 123457);
      generated<unsigned>("after an offset", " %u", on_host, 5, [&](auto* to, size_t n) { return curandGenerate(g, to, n); });
      curandSetPseudoRandomGeneratorSeed(g, 0);
      generated<unsigned>("after a new seed", " %u", on_host, 5, [&](auto* to, size_t n) { return curandGenerate(g, to, n); });
      printf("an odd count: %d\n", curandGenerateNormal(g, nullptr, 3, 0, 1));
      curandDestroyGenerator(g);
    }
  }
  curandGenerator_t g;
  curandCreateGenerator(&g, CURAND_RNG_PSEUDO_MRG32K3A);
  printf("dynamic: %d\n", curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DYNAMIC));
  generated<unsigned>("words", " %u", false, 400001, [&](auto* to, size_t n) { return curandGenerate(g, to, n); });
}
