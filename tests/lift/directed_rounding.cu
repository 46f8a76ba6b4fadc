// Compares directed rounding with the host processor's own, on seeded operands that crowd where it is hard:
// underflow, overflow, cancellation and exact results. An argument sets the number of batches.
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

constexpr int kCases = 1 << 16, kOperations = 5, kModes = 3;
const char* const kNames[kOperations] = {"add", "mul", "fma", "div", "sqrt"};
const int kHostModes[kModes] = {FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

template <class T>
struct Case {
  T a, b, c, results[kModes][kOperations];
};

#define IN_MODE(r, mode, type, letter)                                                                         \
  asm("add" mode type " %0, %5, %7; mul" mode type " %1, %5, %6; fma" mode type " %2, %5, %6, %7;"             \
      "div" mode type " %3, %5, %6; sqrt" mode type " %4, %5;"                                                 \
      : "=&" letter(r[0]), "=&" letter(r[1]), "=&" letter(r[2]), "=&" letter(r[3]), "=&" letter(r[4])          \
      : letter(x.a), letter(x.b), letter(x.c))
#define KERNEL(T, type, letter)                                  \
  __global__ void compute(Case<T>* cases) {                      \
    Case<T>& x = cases[blockIdx.x * blockDim.x + threadIdx.x];   \
    IN_MODE(x.results[0], ".rz", type, letter);                  \
    IN_MODE(x.results[1], ".rm", type, letter);                  \
    IN_MODE(x.results[2], ".rp", type, letter);                  \
  }
KERNEL(float, ".f32", "f")
KERNEL(double, ".f64", "d")

std::mt19937_64 generator(1);

int between(int low, int high) { return low + generator() % (high - low + 1); }

// Of about that size, with any number of leading bits that are random and the rest all zeros or all ones.
template <class T>
T draw(int exponent) {
  constexpr int digits = std::numeric_limits<T>::digits;
  const uint64_t top = 1ull << (digits - 1), tail = (1ull << between(0, digits - 1)) - 1;
  const uint64_t significand = ((top | generator() % top) & ~tail) | (generator() % 2 ? tail : generator() % 2);
  return std::ldexp(generator() % 2 ? T(significand) : -T(significand), exponent - digits);
}

template <class T>
Case<T> draw_case() {
  using Limits = std::numeric_limits<T>;
  const int lowest = Limits::min_exponent - Limits::digits, highest = Limits::max_exponent, near = 3 * Limits::digits;
  const int sizes[] = {between(lowest - near, lowest + near), between(highest - 2, highest + 2), between(lowest, highest)};
  const int size = sizes[generator() % 3], exponent = between(lowest, highest);
  Case<T> x{draw<T>(exponent), draw<T>(generator() % 4 ? size - exponent : exponent - size)};
  const T addends[] = {draw<T>(size + between(-near, near)), draw<T>(between(lowest, highest)), -(x.a * x.b),
                       std::nextafter(-(x.a * x.b), T(0)), draw<T>(exponent + between(-2, 2)), T(0)};
  x.c = addends[generator() % 6];
  return x;
}

template <class T>
int count_differences() {
  std::vector<Case<T>> cases(kCases);
  for (Case<T>& x : cases) x = draw_case<T>();
  Case<T>* device;
  cudaMalloc(&device, sizeof(Case<T>) * kCases);
  cudaMemcpy(device, cases.data(), sizeof(Case<T>) * kCases, cudaMemcpyHostToDevice);
  compute<<<kCases / 128, 128>>>(device);
  cudaMemcpy(cases.data(), device, sizeof(Case<T>) * kCases, cudaMemcpyDeviceToHost);
  cudaFree(device);

  int differences = 0;
  for (int mode = 0; mode < kModes; mode++) {
    std::fesetround(kHostModes[mode]);
    for (const Case<T>& x : cases) {
      const volatile T a = x.a, b = x.b, c = x.c;  // Keeps the arithmetic between the changes of mode.
      const volatile T exact[kOperations] = {a + c, a * b, std::fma(a, b, c), a / b, std::sqrt(a)};
      for (int operation = 0; operation < kOperations; operation++) {
        const T wanted = exact[operation], got = x.results[mode][operation];
        if ((std::isnan(wanted) && std::isnan(got)) || std::memcmp(&wanted, &got, sizeof got) == 0) continue;
        if (differences++ < 10) printf("%s, mode %d, of %a %a %a: %a, not %a\n", kNames[operation], mode, a, b, c, got, wanted);
      }
    }
  }
  std::fesetround(FE_TONEAREST);
  return differences;
}

int main(int argc, char** argv) {
  int differences = 0;
  for (int batches = argc > 1 ? atoi(argv[1]) : 2; batches > 0; batches--) {
    differences += count_differences<float>() + count_differences<double>();
  }
  printf("%d differences\n", differences);
  return differences != 0;
}
