// cuFFT against the definition, on shapes that take each way through it: lanes, folded lines, primes and strides.
#include <cuda_runtime.h>
#include <cufftXt.h>

#include <complex>
#include <cstdio>
#include <random>
#include <vector>

namespace {

using Complex = std::complex<double>;

std::mt19937 dice(1);

template <class T>
bool is_right(std::vector<int> sizes, int batch, bool is_real, int stride, bool in_place) {
  constexpr bool kIsDouble = sizeof(T) == sizeof(double);
  const int rank = sizes.size(), last = sizes.back(), kept = is_real ? last / 2 + 1 : last, parts = is_real ? 1 : 2;
  int rows = 1;
  for (int axis = 0; axis + 1 < rank; ++axis) rows *= sizes[axis];
  std::vector<int> signal_room = sizes, spectrum_room = sizes;
  spectrum_room.back() = kept;
  const int pitch = signal_room.back() = is_real && in_place ? 2 * kept : last;
  const int signal_distance = rows * pitch * stride, spectrum_distance = rows * kept * stride;
  T *signal = nullptr, *spectrum = nullptr;
  cudaMallocManaged(&signal, 2 * sizeof(T) * batch * signal_distance);
  spectrum = signal;
  if (!in_place) cudaMallocManaged(&spectrum, 2 * sizeof(T) * batch * spectrum_distance);
  const auto sample = [&](int at) { return signal + (at / last * pitch + at % last) * stride * parts; };
  std::vector<Complex> given(batch * rows * last);
  std::uniform_real_distribution<T> any(-1, 1);
  for (size_t at = 0; at < given.size(); ++at)
    given[at] = {sample(at)[0] = any(dice), is_real ? 0 : sample(at)[1] = any(dice)};

  cufftHandle there = 0, back = 0;
  const cufftType complex = kIsDouble ? CUFFT_Z2Z : CUFFT_C2C;
  cufftPlanMany(&there, rank, sizes.data(), signal_room.data(), stride, signal_distance, spectrum_room.data(), stride,
                spectrum_distance,
                !is_real    ? complex
                : kIsDouble ? CUFFT_D2Z
                            : CUFFT_R2C,
                batch);
  cufftPlanMany(&back, rank, sizes.data(), spectrum_room.data(), stride, spectrum_distance, signal_room.data(), stride,
                signal_distance,
                !is_real    ? complex
                : kIsDouble ? CUFFT_Z2D
                            : CUFFT_C2R,
                batch);
  bool holds = cufftXtExec(there, signal, spectrum, CUFFT_FORWARD) == 0 && cudaDeviceSynchronize() == 0;
  const double tolerance = kIsDouble ? 1e-12 : 1e-5;
  const int length = rows * last, bins = batch * rows * kept;
  for (const int bin : {0, bins - 1, bins / 2, int(dice() % bins), int(dice() % bins), int(dice() % bins)}) {
    Complex sum;
    for (int at = 0; at < length; ++at) {
      double turns = 0;
      for (long axis = rank - 1, place = at, frequency = bin / kept % rows * last + bin % kept; axis >= 0; --axis) {
        turns += double(place % sizes[axis] * (frequency % sizes[axis]) % sizes[axis]) / sizes[axis];
        place /= sizes[axis], frequency /= sizes[axis];
      }
      sum += given[bin / kept / rows * length + at] * std::polar(1.0, -2 * M_PI * turns);
    }
    const T* const found = spectrum + 2 * bin * stride;
    holds &= std::abs(Complex(found[0], found[1]) - sum) < tolerance * std::sqrt(length);
  }
  holds &= cufftXtExec(back, spectrum, signal, CUFFT_INVERSE) == 0 && cudaDeviceSynchronize() == 0;
  for (size_t at = 0; at < given.size(); ++at)
    holds &= std::abs(Complex(sample(at)[0], is_real ? 0 : sample(at)[1]) / double(length) - given[at]) < tolerance;
  cufftDestroy(there), cufftDestroy(back), cudaFree(signal);
  if (!in_place) cudaFree(spectrum);
  return holds;
}

}  // namespace

int main() {
  const std::vector<std::pair<std::vector<int>, int>> shapes = {
      {{1}, 3},      {{2}, 9},      {{7}, 1},      {{64}, 19},      {{211}, 5},  {{256}, 1},
      {{1000}, 2},   {{1001}, 1},   {{1009}, 1},   {{2018}, 1},     {{9000}, 9}, {{16384}, 1},
      {{12, 10}, 3}, {{300, 3}, 1}, {{2, 514}, 1}, {{5, 18, 37}, 2}};
  int wrong = 0;
  for (const auto& [sizes, batch] : shapes) {
    for (int form = 0; form < 16; ++form) {
      const auto test = form & 1 ? is_right<double> : is_right<float>;
      if (test(sizes, batch, form & 2, form & 4 ? 3 : 1, form & 8)) continue;
      printf("form %d of %d by %d is wrong\n", form, sizes.front(), sizes.back());
      ++wrong;
    }
  }
  return wrong != 0;
}
