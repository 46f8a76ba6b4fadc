// The distributions of cuRAND's device API, and long jumps.
#include <curand_kernel.h>

#include "../common.h"

template <class State>
__global__ void draw(double* out) {
  State state;
  curand_init(99, 0x123456789ull, 0xfedcba987654ull, &state);
  *out++ = curand(&state);
  *out++ = curand_uniform(&state);
  *out++ = curand_uniform_double(&state);
  *out++ = curand_normal(&state);
  *out++ = curand_normal_double(&state);
  *out++ = curand_normal2(&state).y;
  *out++ = curand_normal(&state);
  *out++ = curand_normal_double(&state);
  *out++ = curand_normal2_double(&state).y;
  *out++ = curand_log_normal(&state, 0.5f, 0.25f);
  *out++ = curand_log_normal_double(&state, 0.5, 0.25);
  skipahead_sequence(5ull, &state);
  *out++ = curand(&state);
  if constexpr (sizeof state == sizeof(curandStatePhilox4_32_10_t)) {
    *out++ = curand_uniform4(&state).z;
    *out++ = curand_normal4(&state).w;
    *out++ = curand_uniform2_double(&state).y;
  }
}

int main() {
  for (auto kernel : {draw<curandState>, draw<curandStatePhilox4_32_10_t>}) {
    double* out = managed<double>(15);
    kernel<<<1, 1>>>(out);
    wait();
    for (int index = 0; index < 15; ++index) printf(index == 2 || index == 4 || index == 14 ? "%.11f " : "%.3f ", out[index]);
    printf("\n");
  }
  printf("sizes %zu %zu\n", sizeof(curandState), sizeof(curandStatePhilox4_32_10_t));
}
