#include "expect.h"

#define CHECK_SCOPE(scope)                                                                        \
  template <class T>                                                                              \
  __device__ void check_integer##scope(T* p) {                                                    \
    *p = 12;                                                                                      \
    EXPECT(atomicOr##scope(p, T(3)) == 12 && atomicAnd##scope(p, T(6)) == 15);                    \
    EXPECT(atomicXor##scope(p, T(5)) == 6 && atomicMin##scope(p, T(-1)) == 3);                    \
    EXPECT(atomicMax##scope(p, T(4)) == min(T(-1), T(3)) && *p == 4);                             \
  }                                                                                               \
  template <class T>                                                                              \
  __device__ void check_add##scope(T* p) {                                                        \
    *p = 1;                                                                                       \
    EXPECT(atomicAdd##scope(p, 2) == 1 && *p == 3);                                               \
    if constexpr (!kSame<T, double>) EXPECT(atomicExch##scope(p, 9) == 3 && *p == 9);             \
  }                                                                                               \
  template <class T>                                                                              \
  __device__ void check_cas##scope(T* p) {                                                        \
    *p = 1;                                                                                       \
    EXPECT(atomicCAS##scope(p, 2, 3) == 1 && atomicCAS##scope(p, 1, 4) == 1 && *p == 4);          \
  }                                                                                               \
  __global__ void check##scope(void* p) {                                                         \
    check_integer##scope((int*)p), check_integer##scope((unsigned*)p);                            \
    check_integer##scope((long long*)p), check_integer##scope((unsigned long long*)p);            \
    check_add##scope((int*)p), check_add##scope((unsigned long long*)p);                          \
    check_add##scope((float*)p), check_add##scope((double*)p);                                    \
    check_cas##scope((int*)p), check_cas##scope((unsigned long long*)p);                          \
    unsigned* count = (unsigned*)p;                                                               \
    *count = 2;                                                                                   \
    EXPECT(atomicInc##scope(count, 2) == 2 && atomicDec##scope(count, 7) == 0);                   \
    EXPECT(atomicSub##scope(count, 3) == 7 && *count == 4);                                       \
    float2* pair = (float2*)p;                                                                    \
    *pair = {1, 2};                                                                               \
    EXPECT(atomicAdd##scope(pair, make_float2(10, 20)).y == 2 && pair->x == 11 && pair->y == 22); \
  }

CHECK_SCOPE()
CHECK_SCOPE(_block)
CHECK_SCOPE(_system)

__global__ void check_short(unsigned short* p) { check_cas(p); }

int main() {
  void* memory;
  cudaMalloc(&memory, 16);
  check<<<1, 1>>>(memory);
  check_block<<<1, 1>>>(memory);
  check_system<<<1, 1>>>(memory);
  check_short<<<1, 1>>>((unsigned short*)memory + 1);
  return cudaDeviceSynchronize();
}
