// flags: -arch=sm_90
// Vectors of 4-bit floats, and the scale e8m0.
#include <cuda_bf16.h>
#include <cuda_fp4.h>
#include <cuda_fp8.h>
#include <cstdio>

__global__ void convert(float* out, unsigned char exponent) {
  out[0] = __bfloat162float(__nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(exponent)));
  const __nv_fp4x4_e2m1 packed(make_float4(0.5f, 1.4f, -3.f, 100.f));
  const float4 back = float4(packed);
  out[1] = back.x, out[2] = back.y, out[3] = back.z, out[4] = back.w;
}

int main() {
  float* out;
  cudaMallocManaged(&out, 20);
  convert<<<1, 1>>>(out, 130);
  cudaDeviceSynchronize();
  printf("%g: %g %g %g %g\n", out[0], out[1], out[2], out[3], out[4]);
}
