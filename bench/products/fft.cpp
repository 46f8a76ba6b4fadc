// cuFFT beside FFTW, which measures its plans and uses as many threads as the argument says.
#include <cuda_runtime.h>
#include <cufftXt.h>
#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#include "bench.h"

struct Case {
  const char* name;
  cufftType type;
  std::vector<int> sizes;
  int batch;
};

static double best_ms(const std::function<void()>& transform) {
  double best = INFINITY;
  for (const double end = bench::now_ms() + 200; bench::now_ms() < end;) {
    const double start = bench::now_ms();
    transform();
    best = std::min(best, bench::now_ms() - start);
  }
  return best;
}

template <class T>
static bool compare(Case test) {
  const bool is_real = test.type == CUFFT_R2C;
  const int rank = test.sizes.size(), *sizes = test.sizes.data(), last = test.sizes.back();
  const int length = std::accumulate(sizes, sizes + rank, 1, std::multiplies<>());
  const int bins = is_real ? length / last * (last / 2 + 1) : length;
  const size_t inputs = size_t(length) * test.batch * (is_real ? 1 : 2), outputs = size_t(bins) * test.batch * 2;
  // Both work on the same memory.
  T *in, *out;
  cudaMallocManaged(&in, inputs * sizeof(T));
  cudaMallocManaged(&out, outputs * sizeof(T));
  std::function<void()> theirs;
  if (sizeof(T) == sizeof(double)) {
    theirs = std::bind(fftw_execute, fftw_plan_many_dft(rank, sizes, test.batch, (fftw_complex*)in, nullptr, 1, length,
                                                        (fftw_complex*)out, nullptr, 1, bins, -1, FFTW_MEASURE));
  } else if (is_real) {
    theirs = std::bind(fftwf_execute, fftwf_plan_many_dft_r2c(rank, sizes, test.batch, (float*)in, nullptr, 1, length,
                                                              (fftwf_complex*)out, nullptr, 1, bins, FFTW_MEASURE));
  } else {
    theirs =
        std::bind(fftwf_execute, fftwf_plan_many_dft(rank, sizes, test.batch, (fftwf_complex*)in, nullptr, 1, length,
                                                     (fftwf_complex*)out, nullptr, 1, bins, -1, FFTW_MEASURE));
  }
  for (size_t at = 0; at < inputs; ++at) in[at] = T(at * 7919 % 1009) / 1009 - T(0.5);
  const double their_ms = best_ms(theirs);
  const std::vector<T> expected(out, out + outputs);
  std::fill_n(out, outputs, 0);

  cufftHandle plan;
  cufftPlanMany(&plan, rank, test.sizes.data(), nullptr, 1, 0, nullptr, 1, 0, test.type, test.batch);
  const double our_ms = best_ms([&] { cufftXtExec(plan, in, out, CUFFT_FORWARD), cudaDeviceSynchronize(); });
  double error = 0, norm = 0;
  for (size_t at = 0; at < outputs; ++at)
    error += std::pow(out[at] - expected[at], 2), norm += std::pow(expected[at], 2);
  printf("%s: %.4f ms, FFTW %.4f ms\n", test.name, our_ms, their_ms);
  cufftDestroy(plan), cudaFree(in), cudaFree(out);
  return std::sqrt(error / norm) < (sizeof(T) == sizeof(double) ? 1e-14 : 1e-5);
}

int main(int, char** arguments) {
  const int threads = atoi(arguments[1]);
  const double seconds_to_plan = 10;
  fftw_init_threads(), fftw_plan_with_nthreads(threads), fftw_set_timelimit(seconds_to_plan);
  fftwf_init_threads(), fftwf_plan_with_nthreads(threads), fftwf_set_timelimit(seconds_to_plan);
  const Case cases[] = {
      {"1,024 lines of 1,024", CUFFT_C2C, {1024}, 1024},       {"1,024 lines of 1,000", CUFFT_C2C, {1000}, 1024},
      {"256 lines of 1,009, a prime", CUFFT_C2C, {1009}, 256}, {"512 real lines of 2,048", CUFFT_R2C, {2048}, 512},
      {"One line of 2^20", CUFFT_C2C, {1 << 20}, 1},           {"One real line of 2^20", CUFFT_R2C, {1 << 20}, 1},
      {"1,024 x 1,024", CUFFT_C2C, {1024, 1024}, 1},           {"1,024 x 1,024, real", CUFFT_R2C, {1024, 1024}, 1},
      {"512 x 512, double", CUFFT_Z2Z, {512, 512}, 1},         {"128 x 128 x 128", CUFFT_C2C, {128, 128, 128}, 1}};
  for (const Case& test : cases) {
    if (!(test.type == CUFFT_Z2Z ? compare<double>(test) : compare<float>(test))) return puts("the results differ"), 1;
  }
}
