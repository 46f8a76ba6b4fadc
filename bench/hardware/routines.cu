// What each routine of the math library costs a warp's scheduler, in cycles. The names are as in instructions.cu.
#include "measure.h"

constexpr int kWarpsPerScheduler = 8;

/// One multiply-add leads from each result to the next argument, which stays the same.
template <class Routine, int steps, class T>
__global__ void __launch_bounds__(1024) repeat(int trips, T x, T zero) {
  x += zero * threadIdx.x;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < steps; ++step) x = fma(Routine::of(x), zero, x);
  }
  watch.stop(__float_as_uint(x));
}

/// What a further step adds to a trip.
template <class Routine, class T>
double cycles(int threads) {
  return cycles_per_trip([=](int trips) { repeat<Routine, 2><<<1, threads>>>(trips, T(0.7), T(0)); }) -
         cycles_per_trip([=](int trips) { repeat<Routine, 1><<<1, threads>>>(trips, T(0.7), T(0)); });
}

#define ROUTINE(name, ...)              \
  struct Of_##name {                    \
    template <class T>                  \
    __device__ static T of(T x) {       \
      [[maybe_unused]] T first, second; \
      return __VA_ARGS__;               \
    }                                   \
  };
ROUTINE(nothing, x)

template <class Routine, class T>
void measure(const std::string& name) {
  report(name + ".latency", cycles<Routine, T>(32) - cycles<Of_nothing, T>(32));
  report(name + ".slots", (cycles<Routine, T>(1024) - cycles<Of_nothing, T>(1024)) / kWarpsPerScheduler);
}

// clang-format off
#define ROUTINES(X)                                                                                             \
  X(exp, exp(x)) X(exp2, exp2(x)) X(exp10, exp10(x)) X(expm1, expm1(x)) X(log, log(x)) X(log2, log2(x))         \
  X(log10, log10(x)) X(log1p, log1p(x)) X(pow, pow(x, x)) X(cbrt, cbrt(x)) X(sin, sin(x)) X(cos, cos(x))        \
  X(sincos, sincos(x, &first, &second), first + second) X(tan, tan(x)) X(asin, asin(x)) X(acos, acos(x))        \
  X(atan, atan(x)) X(atan2, atan2(x, 1 - x)) X(sinh, sinh(x)) X(cosh, cosh(x)) X(tanh, tanh(x)) X(erf, erf(x))  \
  X(erfc, erfc(x)) X(normcdf, normcdf(x))
// clang-format on
ROUTINES(ROUTINE)

int main() {
#define MEASURE(name, ...) \
  measure<Of_##name, float>("routine.float." #name "f"), measure<Of_##name, double>("routine.double." #name);
  ROUTINES(MEASURE)
}
