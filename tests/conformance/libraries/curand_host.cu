// flags: -lcurand
// The order in which cuRAND's host API deals out its sequences, and what it refuses.
#include <curand.h>

#include "../common.h"

constexpr int kCount = 300000;

template <class T>
void show_some(const char* label, const T* data, int count, const char* format) {
  wait();
  printf("  %s:", label);
  for (int index : {0, 1, 2, 5, count / 37, count / 3, count - 1}) printf(format, data[index]);
  printf("\n");
}

int main() {
  double* doubles = managed<double>(kCount);
  float* floats = (float*)doubles;
  unsigned* words = (unsigned*)doubles;
  curandGenerator_t generator;
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    for (auto create : {curandCreateGenerator, curandCreateGeneratorHost}) {
      printf("type %d\n", type);
      const auto restart = [&](unsigned long long offset) {
        create(&generator, type);
        curandSetPseudoRandomGeneratorSeed(generator, 0x500000007ull);
        curandSetGeneratorOffset(generator, offset);
      };
      for (unsigned long long offset : {0ull, 5000003ull}) {
        restart(offset);
        for (int count : {kCount, 7, 10001}) curandGenerate(generator, words, count), show_bits("  words", words, count);
        curandGenerateUniform(generator, floats, 9999), show_bits("  uniform", floats, 9999);
      }
      for (unsigned long long offset : {0ull, 8ull}) {
        restart(offset);
        for (int count : {kCount, 100})
          curandGenerateUniformDouble(generator, doubles, count), show_some("double", doubles, count, " %.12f");
        restart(offset);
        for (int count : {kCount, 100})
          curandGenerateNormal(generator, floats, count, 1, 2), show_some("normal", floats, count, " %.2f");
        restart(offset);
        for (int count : {kCount, 100})
          curandGenerateNormalDouble(generator, doubles, count, 1, 2), show_some("normal double", doubles, count, " %.8f");
      }
      restart(0);
      curandGenerateUniform(generator, floats, 1000), wait();
      curandGenerateLogNormal(generator, floats, 20000, 0, 0.5f), show_some("then log-normal", floats, 20000, " %.2f");
      curandGenerateUniformDouble(generator, doubles, 5000), show_some("then double", doubles, 5000, " %.12f");
      curandGenerate(generator, words, 9000), show_bits("  then words", words, 9000);
      curandSetPseudoRandomGeneratorSeed(generator, 3);
      curandGenerate(generator, words, 100), show_bits("  seeded again", words, 100);
    }
  }
  curandGenerator_t other;
  for (int status : {(int)curandCreateGenerator(&other, (curandRngType_t)7), (int)curandGenerateNormal(generator, floats, 3, 0, 1),
                     (int)curandGenerate(nullptr, words, 1), (int)curandSetQuasiRandomGeneratorDimensions(generator, 2),
                     (int)curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT),
                     (int)curandGenerate(generator, words, 0), (int)curandDestroyGenerator(generator)})
    printf("status %d\n", status);
}
