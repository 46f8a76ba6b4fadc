// What each kind of instruction costs a warp's scheduler, in cycles:
//   NAME.latency   until an instruction that needs its result can start
//   NAME.interval  from one to the next, when many are ready
//   NAME.slots     the issue slots that it takes from other instructions
#include <cstring>

#include "measure.h"

constexpr int kWarpsPerScheduler = 8, kFillers = 48;

/// Each trip takes `steps` steps along each chain, with `fillers` independent multiply-adds after each.
template <class Op, int chains, int steps, int fillers, class T>
__global__ void __launch_bounds__(1024) repeat(int trips, T first, T operand, T zero) {
  T x[chains], y[chains];
  float filler[6];
  for (int c = 0; c < chains; ++c) x[c] = first + zero * (threadIdx.x + c), y[c] = operand + zero * (threadIdx.x - c);
  for (int f = 0; f < 6; ++f) filler[f] = threadIdx.x + f;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < steps * chains; ++step) {
      Op::apply(x[step % chains], y[step % chains]);
#pragma unroll
      for (int f = 0; f < fillers; ++f) filler[f % 6] = fmaf(filler[f % 6], filler[f % 6], 0.25f);
    }
  }
  unsigned all = 0;
  for (int c = 0; c < chains; ++c) all += unsigned(x[c] ^ y[c]) + unsigned(uint64_t(x[c]) >> 32);
  for (int f = 0; f < 6; ++f) all += __float_as_uint(filler[f]);
  watch.stop(all);
}

template <class Op, int chains, int steps, int fillers, class T>
double cycles_per_step(int threads, T first, T operand) {
  return cycles_per_trip(
             [&](int trips) { repeat<Op, chains, steps, fillers><<<1, threads>>>(trips, first, operand, T(0)); }) /
         (chains * steps);
}

/// Twice the longer loop's step less the shorter one's leaves the loop itself out.
template <class Op, class T>
double latency(T first, T operand) {
  return 2 * cycles_per_step<Op, 1, 32, 0>(32, first, operand) - cycles_per_step<Op, 1, 16, 0>(32, first, operand);
}

struct Nothing {
  __device__ static void apply(uint32_t&, uint32_t&) {}
};

/// `count` is how many instructions a step has. Many steps hide the loop, if they fit in the instruction cache.
template <class Op, int steps = 8, class T>
void measure(const std::string& name, int count, T first, T operand) {
  static const double fillers_alone = cycles_per_step<Nothing, 2, 4, kFillers>(1024, 0U, 0U);
  report(name + ".latency", latency<Op>(first, operand) / count);
  report(name + ".interval", cycles_per_step<Op, 4, steps, 0>(1024, first, operand) / kWarpsPerScheduler / count);
  report(name + ".slots",
         (cycles_per_step<Op, 2, 4, kFillers>(1024, first, operand) - fillers_alone) / kWarpsPerScheduler / count);
}

uint32_t bits(float value) {
  uint32_t all;
  memcpy(&all, &value, sizeof all);
  return all;
}
uint64_t bits(double value) {
  uint64_t all;
  memcpy(&all, &value, sizeof all);
  return all;
}

#define OPERATION(Name, T, constraint, text)                                                                \
  struct Name {                                                                                             \
    __device__ static void apply(T& x, T& y) { asm volatile("{" text "}" : constraint(x), constraint(y)); } \
  }
#define NARROW(Name, text) OPERATION(Name, uint32_t, "+r", text)
#define WIDE(Name, text) OPERATION(Name, uint64_t, "+l", text)

NARROW(FloatFma, "fma.rn.f32 %0, %0, %1, %1;");
NARROW(HalfFma, "fma.rn.f16x2 %0, %0, %1, %1;");
NARROW(Multiply, "mad.lo.s32 %0, %0, %0, %1;");
NARROW(MultiplyHigh, "mul.hi.u32 %0, %0, %1;");
NARROW(Logic, "shf.l.wrap.b32 %0, %0, %1, %0;");
NARROW(Add, "add.s32 %0, %0, %1; add.s32 %1, %1, %0;");
NARROW(Guarded, ".reg .pred p; setp.ge.f32 p, %0, %1; @p fma.rn.f32 %0, %0, %1, %1;");
NARROW(Count, "popc.b32 %0, %0;");
NARROW(Divide, "div.s32 %0, %1, %0;");
NARROW(DivideUnsigned, "div.u32 %0, %1, %0;");
NARROW(DivideInvariant, "div.s32 %0, %0, %1;");
NARROW(DivideUnsignedInvariant, "div.u32 %0, %0, %1;");
WIDE(DivideWide, "div.u64 %0, %1, %0;");
NARROW(Special, "rsqrt.approx.ftz.f32 %0, %0;");
NARROW(SpecialSubnormal, "rsqrt.approx.f32 %0, %0;");
NARROW(Sine, "sin.approx.f32 %0, %0;");
NARROW(FloatDivide, "div.rn.f32 %0, %1, %0;");
NARROW(FloatDivideApproximate, "div.approx.f32 %0, %1, %0;");
NARROW(FloatReciprocal, "rcp.rn.f32 %0, %0;");
NARROW(FloatRoot, "sqrt.rn.f32 %0, %0;");
NARROW(ToFloat, "cvt.rn.f32.s32 %0, %0;");
NARROW(ToInteger, "cvt.rzi.s32.f32 %0, %0;");
NARROW(ToHalf, "cvt.rn.f16x2.f32 %0, %0, %1;");
NARROW(ToDouble, ".reg .f64 d; .reg .b32 low; cvt.f64.f32 d, %0; mov.b64 {low, %0}, d;");
WIDE(DoubleFma, "fma.rn.f64 %0, %0, %1, %1;");
WIDE(DoubleDivide, "div.rn.f64 %0, %1, %0;");
WIDE(DoubleReciprocal, "rcp.rn.f64 %0, %0;");
WIDE(DoubleRoot, "sqrt.rn.f64 %0, %0;");
WIDE(DoubleInverseRoot, "rsqrt.approx.f64 %0, %0;");
NARROW(Shuffle, "shfl.sync.bfly.b32 %0, %0, %1, 31, -1;");
NARROW(Vote, ".reg .pred p; setp.gt.u32 p, %0, %1; vote.sync.ballot.b32 %0, p, -1;");
NARROW(Reduce, "redux.sync.add.u32 %0, %0, -1; xor.b32 %0, %0, %1;");
NARROW(Match, "match.any.sync.b32 %0, %0, -1; xor.b32 %0, %0, %1;");

/// A product of tiles. Its cost is given for each 1024 multiply-adds, but its latency whole.
template <class Product, int chains>
__global__ void __launch_bounds__(1024) multiply_tiles(int trips, uint32_t operand) {
  uint64_t sums[chains][2] = {};
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < 16; ++step) Product::apply(sums[step % chains], operand);
  }
  unsigned all = 0;
  for (int c = 0; c < chains; ++c) all += sums[c][0] + sums[c][1];
  watch.stop(all);
}

#define PRODUCT(Name, opcode)                                                                                          \
  struct Name {                                                                                                        \
    __device__ static void apply(uint64_t (&sums)[2], uint32_t operand) {                                              \
      asm volatile("{.reg .b32 a, b, c, d; mov.b64 {a, b}, %0; mov.b64 {c, d}, %1;" opcode                             \
                   " {a, b, c, d}, {%2, %2, %2, %2}, {%2, %2}, {a, b, c, d}; mov.b64 %0, {a, b}; mov.b64 %1, {c, d};}" \
                   : "+l"(sums[0]), "+l"(sums[1])                                                                      \
                   : "r"(operand));                                                                                    \
    }                                                                                                                  \
  }
PRODUCT(HalfProduct, "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
PRODUCT(Tf32Product, "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32");
PRODUCT(ByteProduct, "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32");
struct DoubleProduct {
  __device__ static void apply(uint64_t (&sums)[2], uint32_t operand) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%2}, {%0, %1};"
                 : "+l"(sums[0]), "+l"(sums[1])
                 : "l"(uint64_t(operand)));
  }
};

template <class Product>
void measure_product(const std::string& name, int multiply_adds) {
  report(name + ".latency", cycles_per_trip([](int trips) { multiply_tiles<Product, 1><<<1, 32>>>(trips, 0); }) / 16);
  report(name + ".interval", cycles_per_trip([](int trips) { multiply_tiles<Product, 4><<<1, 1024>>>(trips, 0); }) /
                                 16 / kWarpsPerScheduler * 1024 / multiply_adds);
}

int main() {
  measure<FloatFma, 64>("float", 1, bits(1.f), bits(.5f));
  measure<HalfFma, 64>("half", 1, 0U, 0U);
  measure<Multiply>("multiply", 1, 3U, 5U);
  measure<MultiplyHigh>("multiply_high", 1, 3U, 5U);
  measure<Logic, 64>("logic", 1, 3U, 5U);
  measure<Add, 64>("add", 2, 3U, 5U);
  // An instruction waits longer for its predicate than for an operand.
  report("compare.latency", latency<Guarded>(bits(1.f), bits(.5f)) - latency<FloatFma>(bits(1.f), bits(.5f)));
  measure<Count>("count_bits", 1, 3U, 5U);
  measure<Divide>("divide_signed", 1, 1000U, 1000000U);
  measure<DivideUnsigned>("divide_unsigned", 1, 1000U, 1000000U);
  measure<DivideInvariant>("divide_signed_again", 1, 1000U, 1U);
  measure<DivideUnsignedInvariant>("divide_unsigned_again", 1, 1000U, 1U);
  measure<DivideWide>("divide_wide", 1, uint64_t(1) << 20, uint64_t(1) << 40);
  measure<Special>("special", 1, bits(2.f), 0U);
  measure<SpecialSubnormal>("special_subnormal", 1, bits(2.f), 0U);
  measure<Sine>("sine", 1, bits(2.f), 0U);
  measure<FloatDivide>("float_divide", 1, bits(2.f), bits(3.f));
  measure<FloatDivideApproximate>("float_divide_approximate", 1, bits(2.f), bits(3.f));
  measure<FloatReciprocal>("float_reciprocal", 1, bits(3.f), 0U);
  measure<FloatRoot>("float_root", 1, bits(3.f), 0U);
  measure<ToFloat, 64>("to_float", 1, 3U, 0U);
  measure<ToInteger>("to_integer", 1, bits(3.f), 0U);
  measure<ToHalf, 64>("to_half", 1, bits(3.f), bits(3.f));
  measure<ToDouble>("to_double", 1, bits(3.f), 0U);
  measure<DoubleFma, 64>("double", 1, bits(1.), bits(.5));
  measure<DoubleDivide>("double_divide", 1, bits(2.), bits(3.));
  measure<DoubleReciprocal>("double_reciprocal", 1, bits(3.), bits(0.));
  measure<DoubleRoot>("double_root", 1, bits(3.), bits(0.));
  measure<DoubleInverseRoot>("double_inverse_root", 1, bits(3.), bits(0.));
  measure<Shuffle>("shuffle", 1, 3U, 1U);
  measure<Vote>("vote", 1, 3U, 1U);
  measure<Reduce>("reduce", 1, 3U, 1U);
  measure<Match>("match", 1, 3U, 1U);
  measure_product<HalfProduct>("tensor_half", 16 * 8 * 16);
  measure_product<Tf32Product>("tensor_tf32", 16 * 8 * 8);
  measure_product<ByteProduct>("tensor_byte", 16 * 8 * 32);
  measure_product<DoubleProduct>("tensor_double", 8 * 8 * 4);
}
