// Results that the hashes in tests/hardware do not cover. They come from the ISA's formulas, or where a test says
// so, from single observations of an H100.
#include <gtest/gtest.h>

#include "lift/lifted.h"

namespace lockstep::lift {
namespace {

/// Runs the instruction on r1, r2 and r3.
uint32_t apply(const std::string& instruction, uint32_t a, uint32_t b = 0, uint32_t c = 0) {
  return evaluate("mov.b32 r1, " + std::to_string(a) + "; mov.b32 r2, " + std::to_string(b) + "; mov.b32 r3, " +
                  std::to_string(c) + ";" + instruction + ";");
}

TEST(AsOnAnH100, DivisionNeverTraps) {
  for (const char* operation : {"div.s32", "div.u32", "rem.s32", "rem.u32"}) {
    EXPECT_EQ(apply(std::string(operation) + " r0, r1, r2", 7, 0), 0xffffffff) << operation;
  }
  EXPECT_EQ(apply("div.s32 r0, r1, r2", 0x80000000, 0xffffffff), 0x80000000);
  EXPECT_EQ(apply("rem.s32 r0, r1, r2", 0x80000000, 0xffffffff), 0);
}

TEST(AsOnAnH100, BitFieldsPast255) {
  EXPECT_EQ(apply("bfe.u32 r0, r1, r2, r3", 0x12345678, 0x104, 8), 0x67);
  EXPECT_EQ(evaluate("bfe.u64 l0, 0x12345678, 0x104, 8; cvt.u32.u64 r0, l0;"), 0);
  EXPECT_EQ(evaluate("bfe.u64 l0, 0x12345678, 4, 0x108; cvt.u32.u64 r0, l0;"), 0x1234567);
}

TEST(AsOnAnH100, NansInShortFormats) {
  EXPECT_EQ(apply("cvt.rn.f16.f32 r0, r1", 0xffa55555), 0x7fff);
  EXPECT_EQ(apply("cvt.rn.bf16.f32 r0, r1", 0x7f800001), 0x7fff);
  EXPECT_EQ(apply("neg.f16x2 r0, r1", 0x3c00fe02), 0xbc007fff);
  EXPECT_EQ(evaluate("cvt.rn.f16.f64 r0, 0dFFF5555555555555;"), 0xff55);
  EXPECT_EQ(apply("cvt.rn.satfinite.e5m2x2.f32 r0, r1, r1", 0xffa55555), 0x7f7f);
  EXPECT_EQ(apply("cvt.rn.tf32.f32 r0, r1", 0xffa55555), 0x7fffe000);
  EXPECT_EQ(apply("cvt.rna.tf32.f32 r0, r1", 0x7f800001), 0x7f800000);
  EXPECT_EQ(apply("cvt.rna.satfinite.tf32.f32 r0, r1", 0xffa55555), 0xffa52000);
}

TEST(AsOnAnH100, FlushingOnTheWayToShortFormats) {
  EXPECT_EQ(apply("cvt.rp.ftz.f16.f32 r0, r1", 1), 1);
  EXPECT_EQ(apply("cvt.rp.ftz.bf16.f32 r0, r1", 1), 0);
}

// The ISA's formulas give the opposite. These are the constants that NVIDIA's assembler folds the same text to.
TEST(Semantics, ABorrowIsAClearCarryFlag) {
  EXPECT_EQ(evaluate("sub.cc.u32 r0, 3, 5; addc.u32 r0, 0x1000, 0;"), 0x1000);
  EXPECT_EQ(evaluate("add.cc.u32 r0, 3, 5; subc.u32 r0, 0x1000, 0;"), 0xfff);
}

TEST(Semantics, Lop3SetsAPredicate) {
  const std::string read_p0 = "; selp.b32 r0, 1, 0, p0";
  EXPECT_EQ(apply("lop3.or.b32 _|p0, r1, r2, r3, 0x80, p1" + read_p0, 3, 6, 2), 1);
  EXPECT_EQ(apply("lop3.or.b32 _|p0, r1, r2, r3, 0x80, p1" + read_p0, 3, 6, 1), 0);
  EXPECT_EQ(apply("lop3.and.b32 _|p0, r1, r2, r3, 0x80, p1" + read_p0, 3, 6, 2), 0);
}

TEST(Semantics, ParametersKeepBytesAcrossWords) {
  EXPECT_EQ(evaluate(R"(.param .align 4 .b8 x[12];
    st.param.b64 [x + 2], 0x8877665544332211; st.param.b8 [x + 4], 0x1ff; ld.param.b32 r0, [x + 3];)"),
            0x5544ff22);
  EXPECT_EQ(evaluate(".param .b64 x; st.param.v2.b32 [x], {1, 0x8000}; ld.param.s16 r0, [x + 4];"), 0xffff8000);
}

TEST(Semantics, VectorRegisters) {
  EXPECT_EQ(evaluate(".reg .v2 .b16 v<2>; mov.v2.b16 v1, {1, 2}; mov.b16 v1.x, 3; mov.b32 r0, v1;"), 0x00020003);
}

TEST(Video, Scalar) {
  EXPECT_EQ(apply("vadd.s32.s32.u32 r0, r1.b1, r2.h1", 0xff00, 0x80000000), 0x7fff);
  EXPECT_EQ(apply("vadd.u32.u32.u32.sat r0, r1, r2", 0xffffffff, 2), 0xffffffff);
  EXPECT_EQ(apply("vsub.u32.u32.u32.sat r0, r1, r2", 1, 2), 0);
  EXPECT_EQ(apply("vsub.s32.s32.s32.sat r0.b2, r1, r2, r3", 0, 1000, 0x11223344), 0x11803344);
  EXPECT_EQ(apply("vabsdiff.u32.s32.u32.add r0, r1, r2, r3", -5, 5, 100), 110);
  EXPECT_EQ(apply("vmin.s32.s32.u32.max r0, r1, r2, r3", -5, -1, -7), -5U);
  EXPECT_EQ(apply("vset.s32.u32.lt.add r0, r1, r2, r3", -1, -1, 10), 11);
  EXPECT_EQ(apply("vshl.u32.u32.u32.wrap r0, r1, r2", 3, 33), 6);
  EXPECT_EQ(apply("vshr.s32.s32.u32.clamp r0, r1.h0, r2", 0x8000, 99), 0xffffffff);
}

TEST(Video, MultiplyAdd) {
  EXPECT_EQ(apply("vmad.s32.s32.s32 r0, -r1.b0, r2, r3", 0xfe, 10, 1), 21);
  EXPECT_EQ(apply("vmad.u32.u32.u32.po.shr7 r0, r1, r2, r3", 16, 15, 15), 2);
  EXPECT_EQ(apply("vmad.u32.u32.u32.sat r0, r1, r2, r3", -1, -1, 0), 0xffffffff);
  EXPECT_EQ(apply("vmad.s32.u32.u32.sat r0, -r1, r2, r3", -1, -1, 0), 0x80000000);
  EXPECT_EQ(apply("vmad.s32.u32.u32.shr15 r0, r1, r2, -r3", 1, 1, 0x8001), 0xffffffff);
}

TEST(Video, Packed) {
  EXPECT_EQ(apply("vadd4.u32.u32.u32.sat r0, r1, r2, r3", 0xff801001, 0x01801002), 0xffff2003);
  EXPECT_EQ(apply("vabsdiff4.u32.u32.u32.add r0, r1, r2, r3", 0x01020304, 0x04030201, 100), 108);
  EXPECT_EQ(apply("vsub2.s32.s32.s32.sat r0.h1, r1, r2, r3", 0x80000005, 0x00010001, 0x1234abcd), 0x8000abcd);
  EXPECT_EQ(apply("vavrg2.s32.s32.s32 r0, r1, r2, r3", 0xffff0001, 0xfffe0002), 0xfffe0002);
  EXPECT_EQ(apply("vmax4.u32.u32.u32 r0.b20, r1.b0123, r2.b4444, r3", 0x01020304, 2, 0xaabbccdd), 0xaa03cc02);
  EXPECT_EQ(apply("vset4.s32.s32.lt r0, r1, r2, r3", 0x80007f01, 0x00000002), 0x01000001);
}

}  // namespace
}  // namespace lockstep::lift
