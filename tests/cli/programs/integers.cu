#include "expect.h"

__host__ __device__ void check_extremes() {
  EXPECT(__vimax3_s32(opaque(-5), -2, -9) == -2 && __vimax3_s32_relu(opaque(-5), -2, -9) == 0);
  EXPECT(__vimin3_u32(opaque(~0u), 7, 8) == 7 && __viaddmin_s32(opaque(3), -10, 1) == -7);
  EXPECT(__vimax3_s16x2(opaque(0xffff0001u), 0xfffe0005, 0x80000002) == 0xffff0005);
  EXPECT(__viaddmax_u16x2(opaque(0x0001ffffu), 0x00010002, 0) == 0x00020001);
  EXPECT(__vimin_s16x2_relu(opaque(0xffff0009u), 0x00040003) == 3);
  bool high, low;
  EXPECT(__vibmax_s16x2(opaque(0x0002ffffu), 0x00020001, &high, &low) == 0x00020001 && high && !low);
}

__global__ void check() {
  check_extremes();
  EXPECT(__funnelshift_l(opaque(0x80000000u), 1, 33) == 3 && __funnelshift_lc(opaque(5u), 1, 33) == 5);
  EXPECT(__funnelshift_r(opaque(2u), 1, 33) == 0x80000001 && __funnelshift_rc(opaque(5u), 1, 33) == 1);
  EXPECT(__dp4a(opaque(0x01ff0203), 0x02020202, 100) == 110);
  EXPECT(__dp4a(make_uchar4(opaque(255), 1, 0, 0), make_uchar4(2, 3, 9, 9), 1u) == 514);
  EXPECT(__dp2a_hi(make_short2(opaque(-300), 2), make_char4(9, 9, 1, 4), 0) == -292);
  EXPECT(__fns(opaque(0xf0u), 0, 2) == 5);
  EXPECT(__vadd4(opaque(0xff010203u), 0x02010101) == 0x01020304 && __vaddus4(opaque(0xff000000u), 0x02000001) == 0xff000001);
  EXPECT(__vcmpgts2(opaque(0xffff0002u), 0x00010001) == 0xffff && __vsadu4(opaque(0x01050000u), 0x04010002) == 9);
  EXPECT(__vmaxs2(opaque(0x0001fffeu), 0x0002ffff) == 0x0002ffff && __vabsss4(opaque(0x80ff0100u)) == 0x7f010100);
}

int main() {
  check_extremes();
  check<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
