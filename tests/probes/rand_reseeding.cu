// flags: -lcurand
// Where a generator goes on after a new seed, as the offset that gives the same numbers, after draws of a few values.
#include <cstdio>
#include <curand.h>
#include <initializer_list>
unsigned* d;
unsigned draw(curandGenerator_t g, int n) {
  unsigned first;
  curandGenerate(g, d, n);
  cudaMemcpy(&first, d, 4, cudaMemcpyDeviceToHost);
  return first;
}
int main() {
  cudaMalloc(&d, 1 << 16);
  for (auto type : {CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_XORWOW}) {
    unsigned known[1200];
    curandGenerator_t g;
    curandCreateGenerator(&g, type);
    curandSetPseudoRandomGeneratorSeed(g, 2);
    draw(g, 1200);
    cudaMemcpy(known, d, sizeof known, cudaMemcpyDeviceToHost);
    for (int offset : {0, 1, 2, 3, 4, 7}) {
      for (int before : {0, 1, 2, 6}) {
        if (type == CURAND_RNG_PSEUDO_XORWOW && offset + before != 3) continue;
        printf("type %d, offset %d, %d drawn, then 1 to 9, 100, 101, 1001:", type, offset, before);
        for (int n : {1, 2, 3, 4, 5, 6, 7, 8, 9, 100, 101, 1001}) {
          curandSetPseudoRandomGeneratorSeed(g, 1);
          curandSetGeneratorOffset(g, offset);
          if (before) draw(g, before);
          draw(g, n);
          curandSetPseudoRandomGeneratorSeed(g, 2);
          const unsigned next = draw(g, 1);
          int at = 1199;
          while (at >= 0 && known[at] != next) at--;
          printf(" %d", at);
        }
        printf("\n");
      }
    }
    curandDestroyGenerator(g);
  }
}
