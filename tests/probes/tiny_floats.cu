// The formats of 4 and 6 bits, and the power-of-two scale e8m0, on the device and on the host.
#include <cuda_fp4.h>
#include <cuda_fp6.h>

#include <cmath>
#include <cstdio>

__host__ __device__ void convert(const double* values, int count) {
  for (int i = 0; i < count; ++i) {
    const double x = values[i];
    const __half_raw half = __float2half(x);
    const __nv_bfloat16_raw brain = __float2bfloat16(x);
    printf("%d:", i);
    for (int mode = 0; mode < 2; ++mode) {
      const cudaRoundMode rounding = mode ? cudaRoundZero : cudaRoundNearest;
      printf(" fp4 %x %x %x %x", __nv_cvt_double_to_fp4(x, __NV_E2M1, rounding), __nv_cvt_float_to_fp4(x, __NV_E2M1, rounding),
             __nv_cvt_halfraw_to_fp4(half, __NV_E2M1, rounding), __nv_cvt_bfloat16raw_to_fp4(brain, __NV_E2M1, rounding));
      printf(" fp6 %x %x %x %x", __nv_cvt_double_to_fp6(x, __NV_E2M3, rounding), __nv_cvt_float_to_fp6(x, __NV_E3M2, rounding),
             __nv_cvt_halfraw_to_fp6(half, __NV_E2M3, rounding), __nv_cvt_bfloat16raw_to_fp6(brain, __NV_E3M2, rounding));
    }
    printf(" e8m0");
    for (int mode = 0; mode < 4; ++mode) {
      const cudaRoundMode rounding = mode & 1 ? cudaRoundPosInf : cudaRoundZero;
      const __nv_saturation_t saturation = mode & 2 ? __NV_SATFINITE : __NV_NOSAT;
      printf(" %x %x %x", __nv_cvt_double_to_e8m0(x, saturation, rounding), __nv_cvt_float_to_e8m0(x, saturation, rounding),
             __nv_cvt_bfloat16raw_to_e8m0(brain, saturation, rounding));
    }
    printf(" types %x %x %x %x\n", __nv_fp4_e2m1(x).__x, __nv_fp6_e2m3((float)x).__x, __nv_fp6_e3m2(__half(half)).__x, __nv_fp8_e8m0(x).__x);
  }
  for (int bits = 0; bits < 256; bits += 7) {
    __nv_fp8_e8m0 scale;
    __nv_fp4_e2m1 four;
    scale.__x = bits * 73, four.__x = bits;
    printf("bits %x: %x %x %x, %x %a %x %d %llu %d, %g %d\n", bits, __nv_cvt_fp4_to_halfraw(bits, __NV_E2M1).x, __nv_cvt_fp6_to_halfraw(bits, __NV_E2M3).x,
           __nv_cvt_fp6_to_halfraw(bits, __NV_E3M2).x, __nv_cvt_e8m0_to_bf16raw(scale.__x).x, (double)scale, __half_raw(__half(scale)).x, (int)scale,
           (unsigned long long)scale, (bool)scale, (float)four, (int)(float)four);
  }
  printf("NaN scale %x\n", __nv_cvt_e8m0_to_bf16raw(255).x);
  const float2 pair = {1.4f, -3};
  const float4 quad = {0.5f, 1.4f, -3, 100};
  printf("vectors %x %x %x %x %x %x %x %x\n", __nv_fp4x2_e2m1(pair).__x, __nv_fp4x4_e2m1(quad).__x, __nv_fp6x2_e2m3(pair).__x, __nv_fp6x4_e3m2(quad).__x,
         __nv_fp8x2_e8m0(pair).__x, __nv_fp8x4_e8m0(quad).__x, __nv_cvt_float2_to_fp4x2(pair, __NV_E2M1, cudaRoundZero),
         __nv_cvt_float2_to_e8m0x2(pair, __NV_NOSAT, cudaRoundZero));
  printf("back %g %g %g %g %x %x\n", float2(__nv_fp4x2_e2m1(pair)).y, float4(__nv_fp6x4_e3m2(quad)).w, float2(__nv_fp8x2_e8m0(pair)).y,
         float4(__nv_fp8x4_e8m0(quad)).w, __nv_cvt_fp4x2_to_halfraw2(0x93, __NV_E2M1).y, __nv_cvt_e8m0x2_to_bf162raw(0x8100).y);
  printf("integers %x %x %x, sizes %d %d %d %d\n", __nv_fp4_e2m1(5).__x, __nv_fp6_e3m2(-100ll).__x, __nv_fp8_e8m0(5u).__x, (int)sizeof(__nv_fp4x2_e2m1),
         (int)alignof(__nv_fp4x4_e2m1), (int)sizeof(__nv_fp6x2_e2m3), (int)alignof(__nv_fp6x4_e2m3));
}

__global__ void in_kernel(const double* values, int count) { convert(values, count); }

int main() {
  const double values[] = {0, -0., 0.0625, 0.25, 0.25000000001, 0.75, 1, 1.0000000001, 1.25, -1.75, 2.5, 3.5, 5, 6, 7, -7.75, 26, 30, 1e10, 0x1p127, 0x1.8p127, 1e300,
                           0x1p-126, 0x1p-127, 0x1.8p-127, 0x1p-128, 1e-300, INFINITY, -INFINITY, NAN, -NAN};
  double* copy;
  cudaMalloc(&copy, sizeof values);
  cudaMemcpy(copy, values, sizeof values, cudaMemcpyHostToDevice);
  in_kernel<<<1, 1>>>(copy, sizeof values / 8);
  cudaDeviceSynchronize();
  puts("on the host");
  convert(values, sizeof values / 8);
}
