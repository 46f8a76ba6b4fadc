// The conversions and operators of the small floating-point types, on every bit pattern, on the host and the device.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include "../common.h"

constexpr int kPatterns = 65536, kGroups = 6;

__host__ __device__ unsigned long long mix(unsigned long long hash, unsigned long long value) { return hash * 1000003 + value; }

#define RESULTS(T, name)                                                                                              \
  struct name##_results {                                                                                             \
    __host__ __device__ void operator()(unsigned pattern, unsigned long long* out) const {                            \
      const T a = __ushort_as_##name(pattern), b = __ushort_as_##name(pattern * 40503u >> 3);                         \
      const unsigned word = pattern * 2654435761u;                                                                    \
      const long long wide = (long long)(word * 0x9e3779b97f4a7c15ull) >> pattern % 64;                               \
      float real;                                                                                                     \
      memcpy(&real, &word, sizeof real);                                                                              \
      const auto bits = [](T value) { return __hisnan(value) ? 1 : __##name##_as_ushort(value); };                    \
      unsigned long long groups[kGroups] = {};                                                                        \
      for (T each : {__float2##name(real), __float2##name##_rz(real), __float2##name##_rd(real),                      \
                     __float2##name##_ru(real), __double2##name(real * 1.0000001)})                                   \
        groups[0] = mix(groups[0], bits(each));                                                                       \
      for (T each : {T(wide), T(int(wide)), T((unsigned long long)wide)})                                               \
        groups[1] = mix(groups[1], bits(each));                                                                       \
      for (long long each : {(long long)int(a), (long long)unsigned(a), (long long)short(a), (long long)a,            \
                             (long long)(unsigned char)a, (long long)bool(a)})                                        \
        groups[2] = mix(groups[2], each);                                                                             \
      for (T each : {a + b, a - b, a * b, -a, __habs(a), __hmax(a, b), __hmin_nan(a, b), __hsub_sat(a, b)})           \
        groups[3] = mix(groups[3], bits(each));                                                                       \
      for (int each : {int(a == b), int(a != b), int(a < b), int(a >= b), int(__hne(a, b)), __hisinf(a)})             \
        groups[4] = mix(groups[4], each);                                                                             \
      for (int each : {int(__nv_fp8_e4m3(real).__x), int(__nv_fp8_e5m2(a).__x), bits(T(__nv_fp8_e4m3(a))),            \
                       int(__nv_fp8x2_e5m2(T##2(a, b)).__x)})                                                         \
        groups[5] = mix(groups[5], each);                                                                             \
      for (int group = 0; group < kGroups; ++group) out[group * kPatterns + pattern] = groups[group];                 \
    }                                                                                                                 \
  };
RESULTS(__half, half)
RESULTS(__nv_bfloat16, bfloat16)

template <class Results>
__global__ void on_device(unsigned long long* out) {
  Results()(blockIdx.x * blockDim.x + threadIdx.x, out);
}

template <class Results>
void test(const char* name) {
  const char* groups[] = {"  from reals", "  from integers", "  to integers", "  arithmetic", "  comparisons", "  fp8"};
  auto* out = managed<unsigned long long>(kGroups * kPatterns);
  for (const bool host : {false, true}) {
    printf("%s on the %s\n", name, host ? "host" : "device");
    for (int pattern = 0; host && pattern < kPatterns; ++pattern) Results()(pattern, out);
    if (!host) on_device<Results><<<kPatterns / 256, 256>>>(out);
    for (int group = 0; group < kGroups; ++group) show_bits(groups[group], out + group * kPatterns, kPatterns);
  }
}

int main() {
  test<half_results>("half");
  test<bfloat16_results>("bfloat16");
}
