#include "compiler/lift/kernel_lifter.h"
#include "lift/lifted.h"
#include "ptx/expect_error.h"

namespace lockstep::lift {
namespace {

using Refusals = std::vector<std::pair<std::string, std::string>>;

void expect_refusals(Blame blame, const Refusals& refusals) {
  const std::string declarations =
      ".const .u32 fixed; .extern .global .u32 elsewhere; .extern .func missing(); .extern .func free(); "
      ".extern .func cudaDeviceSynchronize(); .func one(.param .b32 a) {}";
  for (const auto& [body, message] : refusals) {
    SCOPED_TRACE(body);
    expect_error(blame, message, [&] { lift_to_text(module_with(body, declarations)); });
  }
}

TEST(LiftErrors, NameTheLineTheKernelAndTheInstruction) {
  expect_refusals(Blame::User, {{"frobnicate.u32 r0;", "PTX line 3, in kernel k: 'frobnicate.u32': there is no such"}});
  expect_error(Blame::Gap, "PTX line 3 (a.cu:12), in kernel k: 'tcgen05.fence::before_thread_sync'", [] {
    lift_to_text(
        module_with("call f;", ".file 1 \"a.cu\" .func f() { .loc 1 12 0\ntcgen05.fence::before_thread_sync; }"));
  });
}

TEST(LiftErrors, Modifiers) {
  expect_refusals(Blame::User, {
                                   {"add.fast.s32 r0, r0, r0;", "add has no modifier .fast"},
                                   {"add.sat.u32 r0, r0, r0;", "do not go together"},
                                   {"add.rn.rz.f32 f0, f0, f0;", "do not go together"},
                                   {"mul.s32 r0, r0, r0;", "a modifier is missing"},
                                   {"cvt.rn.s32.f32 r0, f0;", "do not go together"},
                                   {"cvt.f32.f64 f0, l0;", "needs .rn"},
                               });
}

TEST(LiftErrors, MatrixProducts) {
  expect_refusals(
      Blame::User,
      {
          {"wgmma.mma_async.sync.aligned.m64n12k16.f16.f16.f16 {r0, r0}, l0, l0, 1, 1, 1, 0, 0;", "a multiple of 8"},
          {"wgmma.mma_async.sync.aligned.m64n8k32.f16.f16.f16 {r0, r0}, l0, l0, 1, 1, 1, 0, 0;", "do not go together"},
          {"wgmma.mma_async.sync.aligned.m64n40k32.s32.s8.s8 {r0}, l0, l0, 1;", "a multiple of 16"},
          {"wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {r0, r0}, l0, l0, 1, 2, 1, 0, 0;", "must be 1 or -1"},
          {"wgmma.mma_async.sync.aligned.m64n8k32.f16.e4m3.e4m3 {r0, r0}, l0, l0, 1, 1, 1, 1, 1;", "too many operands"},
          {"mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {r0, r0}, {r0, r0}, {r0, r0}, {r0, r0}, r0, 4;",
           "is at most 3"},
      });
}

TEST(LiftErrors, Operands) {
  expect_refusals(Blame::User, {
                                   {"add.s32 r0, r0;", "too few operands"},
                                   {"add.s32 r0, r0, r0, r0;", "too many operands"},
                                   {"add.s32 r0, r0, l0;", "'l0' has type .b64, where .s32 is needed"},
                                   {"add.s32 r0, r0, f0;", "'f0' has type .f32"},
                                   {"add.s32 1, r0, r0;", "expected a register"},
                                   {"add.s32 r0, r0, 1.5;", "a constant does not suit"},
                                   {"add.s32 r0, -r0, r0;", "cannot be negated"},
                                   {"add.s32 r0, r0.b1, r0;", "unexpected selector"},
                                   {"add.s32 r0, %r9, r0;", "'%r9' is not a declared register"},
                                   {"@r0 ret;", "'r0' has type .b32, where .pred is needed"},
                                   {"ld.v2.b32 {r0, r1, r2}, [l0];", "expected 2 element(s), but found 3"},
                                   {"ld.b32 r0, l0;", "must be an address"},
                                   {"ld.global.b32 r0, [r0];", "'r0' has type .b32"},
                                   {"ld.shared.b32 r0, [fixed];", "another state space"},
                                   {".param .b64 x; ld.param.b64 l0, [x + 4];", "outside 'x'"},
                                   {"ld.b32 r0, [elsewhere];", "never defined"},
                                   {"st.b32 [fixed], r0;", "read-only"},
                                   {"mov.b32 r0, {h0, h1, h2};", "3 elements do not make up a .b32"},
                                   {"lop3.b32 r0, r0, r0, r0, r0;", "operand 5 must be an integer constant"},
                                   {"vadd.u32.u32.u32 r0, r0.b4, r0;", "invalid selector"},
                                   {"bar.sync 16;", "from 0 to 15"},
                                   {"a: .branchtargets a; bra a;", "expected the label of an instruction"},
                               });
}

TEST(LiftErrors, Calls) {
  expect_refusals(Blame::User, {
                                   {"call missing;", "'missing' is declared but never defined"},
                                   {"call one, (l0);", "do not match those of 'one'"},
                                   {"call (r0), one, (r0);", "do not match those of 'one'"},
                                   {"call free;", "wrong parameters"},
                                   {"call k;", "'k' is a kernel"},
                               });
}

TEST(LiftErrors, ValidInstructionsThatAreNotSupported) {
  expect_refusals(Blame::Gap, {
                                  {"sured.b.add.1d.u32.trap [l0, {r0}], r1;", "not implemented"},
                                  {"cp.async.bulk.prefetch.tensor.2d.L2.global.tile::gather4 [l0, {r0, r0}];",
                                   ".tile::gather4 is not implemented"},
                                  {"add.f32x2 l0, l0, l0;", ".f32x2 is not implemented"},
                                  {"mov.u32 r0, %gridid;", "%gridid is not implemented"},
                                  {"call cudaDeviceSynchronize;", "from a kernel is not implemented"},
                              });
}

TEST(LiftErrors, NoSuchKernel) {
  expect_error(Blame::User, "no kernel named 'k'", [] { lift_to_text(".version 8.7 .func k() {}"); });
}

TEST(LiftLimits, Expansion) {
  constexpr uint64_t kWords = 1 << 12;
  std::string body = fmt::format(".param .b32 big[{}];", kWords);
  for (uint64_t call = 0; call <= kMaxExpansion / kWords; ++call) body += "call f, (big);";
  expect_error(Blame::Gap, "over the limit",
               [&] { lift_to_text(module_with(body, fmt::format(".func f(.param .b32 a[{}]) {{}}", kWords))); });
}

}  // namespace
}  // namespace lockstep::lift
