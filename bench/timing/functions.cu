// The math library, in floats and in doubles.
#include "timer.h"

constexpr int kCount = 1 << 19;

template <class T, class F>
__global__ void apply(float* values, int steps, F function) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  T x = values[i], sum = 0;
  for (int step = 0; step < steps; step++) sum += function(x += T(0.01));
  values[kCount + i] = sum;
}

#define FUNCTION(label, T, expression)                        \
  struct Of_##label {                                         \
    __device__ T operator()(T x) const { return expression; } \
  };                                                          \
  void label(float* values) { time_it(#label, [&] { apply<T><<<kCount / 256, 256>>>(values, 32, Of_##label()); }); }

FUNCTION(float_exp, float, expf(x))
FUNCTION(float_log, float, logf(x))
FUNCTION(float_pow, float, powf(x, 1.7f))
FUNCTION(float_tanh, float, tanhf(x))
FUNCTION(float_erf, float, erff(x))
FUNCTION(float_atan2, float, atan2f(x, 1 - x))
FUNCTION(float_sqrt, float, sqrtf(x))
FUNCTION(float_sin_cos, float, sinf(x) * cosf(x))
FUNCTION(fast_exp_log, float, __expf(x) + __logf(x))
FUNCTION(double_exp, double, exp(x))
FUNCTION(double_log, double, log(x))
FUNCTION(double_pow, double, pow(x, 1.7))
FUNCTION(double_sin, double, sin(x))
FUNCTION(double_inverse_root, double, 1 / sqrt(x))

int main() {
  float* values = random_floats(2 * kCount);
  for (auto each : {float_exp, float_log, float_pow, float_tanh, float_erf, float_atan2, float_sqrt, float_sin_cos,
                    fast_exp_log, double_exp, double_log, double_pow, double_sin, double_inverse_root})
    each(values);
}
