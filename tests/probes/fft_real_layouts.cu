// flags: -lcufft
// cuFFT's real and double transforms in padded, strided and in-place layouts: what is written, and what is left alone.
#include <cmath>
#include <cstdio>
#include <vector>
template <class T> T* up(const std::vector<T>& v) { T* p; cudaMalloc(&p, v.size() * sizeof(T) + 16); cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice); return p; }
template <class T> std::vector<T> down(const T* p, size_t n) { std::vector<T> v(n); cudaMemcpy(v.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost); return v; }
template <class T> void list(const char* name, int status, const T* p, size_t n) {
  printf("%s: status %d:", name, status);
  for (T x : down(p, n)) (double)x != (double)x ? printf(" nan") : printf(" %.6g", (double)x);
  printf("\n");
}
typedef std::vector<float> F;
#define RUN(name, out, n, ...) do { int s_ = (__VA_ARGS__); list(name, s_, out, n); } while (0)
#include <cufftXt.h>
typedef std::vector<int> N;
// Sums with weights that show where the values are. Untouched output is 0.
template <class T> double digest(const T* p) { double sum = 0; int i = 0; for (T x : down(p, 2048)) sum += x * (i++ % 7 + 1); return sum + 0.001; }
template <class T> void both_ways(const char* name, N n, N real_room, int real_stride, int real_distance, N room, int stride, int distance, int batch, bool in_place) {
  const bool wide = sizeof(T) == 8; std::vector<T> v(2048); for (int i = 0; i < 2048; ++i) v[i] = (i * 5 % 13 - 6) / 8.;
  T *reals = up(v), *spectrum = in_place ? reals : up(std::vector<T>(2048)), *back = in_place ? reals : up(std::vector<T>(2048)); cufftHandle p, q; auto data = [](N& r) { return r.empty() ? nullptr : r.data(); };
  int made = cufftPlanMany(&p, n.size(), n.data(), data(real_room), real_stride, real_distance, data(room), stride, distance, wide ? CUFFT_D2Z : CUFFT_R2C, batch);
  made += cufftPlanMany(&q, n.size(), n.data(), data(room), stride, distance, data(real_room), real_stride, real_distance, wide ? CUFFT_Z2D : CUFFT_C2R, batch);
  printf("%s, %d bytes: plans %d", name, (int)sizeof(T), made);
  if (made == 0) { int ran = cufftXtExec(p, reals, spectrum, CUFFT_FORWARD); printf(", forward %d %.1f, input kept %d", ran, digest(spectrum), down(reals, 2048) == v);
    const auto before = down(spectrum, 2048); ran = cufftXtExec(q, spectrum, back, CUFFT_INVERSE); printf("\n back %d, input kept %d, first %.2f", ran, down(spectrum, 2048) == before, down(back, 1)[0]); if (!in_place) printf(", %.1f", digest(back)); }
  printf("\n");
}
template <class T> void all() {
  both_ways<T>("odd length, batch", {9}, {}, 1, 0, {}, 1, 0, 3, false); both_ways<T>("strided", {6}, {6}, 2, 14, {4}, 3, 13, 3, false); both_ways<T>("interleaved", {6}, {6}, 3, 1, {4}, 3, 1, 3, false);
  both_ways<T>("padded plane", {3, 6}, {3, 8}, 1, 30, {3, 5}, 1, 17, 2, false); both_ways<T>("strided plane", {4, 5}, {4, 6}, 2, 60, {4, 3}, 2, 31, 2, false); both_ways<T>("padded cube", {2, 3, 4}, {2, 4, 6}, 1, 50, {2, 5, 4}, 1, 41, 2, false);
  both_ways<T>("one row", {1, 6}, {}, 1, 0, {}, 1, 0, 2, false); both_ways<T>("one column", {6, 1}, {}, 1, 0, {}, 1, 0, 2, false); both_ways<T>("two columns", {6, 2}, {}, 1, 0, {}, 1, 0, 1, false);
  both_ways<T>("plane in place", {3, 5}, {}, 1, 0, {}, 1, 0, 2, true); both_ways<T>("padded in place", {4, 4}, {4, 8}, 1, 36, {4, 4}, 1, 18, 2, true); both_ways<T>("prime", {131}, {}, 1, 0, {}, 1, 0, 2, false);
}
int main() {
  all<float>(); all<double>();
  for (cufftType type : {CUFFT_C2C, CUFFT_R2C, CUFFT_Z2Z}) { printf("type %x needs a work area:", type);
    for (N n : {N{128}, N{131}, N{4093}, N{4099}, N{5000}, N{16384}, N{32768}, N{64, 64}, N{8, 131}, N{32768, 2}, N{16, 16, 16}}) { cufftHandle p; size_t size; cufftCreate(&p); cufftMakePlanMany(p, n.size(), n.data(), nullptr, 1, 0, nullptr, 1, 0, type, 1, &size); printf(" %d", size != 0); } printf("\n"); }
}
