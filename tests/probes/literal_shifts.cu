// Shifts of constants by the width or more, as templates and macros make them when they build a mask.
#include <cstdio>

#define MASK(n) ((1u << (n)) - 1)

template <int N>
__device__ unsigned mask() { return (1u << N) - 1; }

template <int N>
__device__ unsigned named_mask() {
  const unsigned bits = (1u << N) - 1;
  return bits;
}

template <int N>
struct Field {
  __device__ unsigned long long of(unsigned long long word) const { return word & ((1ull << N) - 1); }
  static __device__ unsigned above() { return ~0u << N; }
};

template <int N>
__global__ void sum(int* out) {
  int total = 1;
  for (int step = N / 2; step > 0; step /= 2) total += __shfl_xor_sync((1u << N) - 1, total, step);
  if (threadIdx.x == 0) *out = total;
}

__global__ void show(unsigned long long word) {
  constexpr int kWidth = 32;
  printf("macro: %x %x\n", MASK(31), MASK(32));
  printf("template: %x %x %x\n", mask<5>(), mask<32>(), mask<40>());
  printf("named: %x %x\n", named_mask<5>(), named_mask<32>());
  printf("member: %llx %llx %x\n", Field<12>().of(word), Field<64>().of(word), Field<32>::above());
  printf("right: %x %x %llx\n", 0xffffffffu >> kWidth, 0xffffffffu >> (kWidth - 0 * 5 + 1), ~0ull >> 64);
  printf("signed right: %d %d\n", -5 >> kWidth, 5 >> kWidth);
  printf("signed left: %d\n", (1 << kWidth) - 1);
  printf("lambda: %x\n", [](auto x) { return x & ((1u << 8 * sizeof(x)) - 1); }(unsigned(word)));
  printf("condition: %s\n", (1u << kWidth) ? "set" : "clear");
}

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof(int));
  show<<<1, 1>>>(0x123456789abcdef0);
  sum<32><<<1, 32>>>(out);
  cudaDeviceSynchronize();
  printf("warp sum: %d\n", *out);
}
