// Sine, cosine, tangent and arctangent, and sine and cosine of multiples of pi.
#include "toolchain/devicelib/coefficients.h"
#include "toolchain/devicelib/options.h"
#include "toolchain/devicelib/real.h"

using namespace lockstep::devicelib;

namespace {

constexpr double kPi = 0x1.921fb54442d18p+1;

/// quadrant * pi/2 + remainder. Only the low two bits of the quadrant count.
template <class T>
struct Angle {
  T remainder;
  Bits<T> quadrant;
};

/// 2/pi in binary, after one word of zeros.
constexpr uint64_t kTwoOverPi[] = {0,
                                   0xa2f9836e4e441529,
                                   0xfc2757d1f534ddc0,
                                   0xdb6295993c439041,
                                   0xfe5163abdebbc561,
                                   0xb7246e3a424dd2e0,
                                   0x06492eea09d1921c,
                                   0xfe1deb1cb129a73e,
                                   0xe88235f52ebb4484,
                                   0xe99c7026b45f7e41,
                                   0x3991d639835339f4,
                                   0x9c845f8bbdf9283b,
                                   0x1ff897ffde05980f,
                                   0xef2f118b5a0a6d1f,
                                   0x6d367ecf27cb09b7,
                                   0x4f463f669e5fea2d,
                                   0x7527bac7ebe5f17b,
                                   0x3d0739f78a5292ea,
                                   0x6bfb5fb11f8d5d08,
                                   0x56033046fc7b6bab};

/// The 32 or 64 bits that start `shift` bits into `high`.
template <class Word>
Word window(Word high, Word low, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, static_cast<Word>(shift));
}

// Payne and Hanek's reduction: multiply the significand by just those bits of 2/pi that reach the quadrant and the
// fraction below it. An infinity gives NaN.

[[gnu::noinline]] Angle<float> reduce_huge(float x) {
  const uint32_t significand = (to_bits(x) & kFractionMask<float>) | 1 << 23;
  const unsigned start = (to_bits(abs(x)) >> 23) - 120;
  const auto word = [start](unsigned offset) {
    // Choosing among constants spares the lanes a gather.
    uint32_t chosen = 0;
#pragma unroll
    for (unsigned i = 0; i < 5; ++i) {
      const unsigned half = i + offset + 1;
      chosen = select<uint32_t>(start >= 32 * i, kTwoOverPi[half / 2] >> (half % 2 == 0 ? 32 : 0), chosen);
    }
    return chosen;
  };
  const uint32_t middle = window(word(1), word(2), start);
  const uint32_t carried = __nvvm_mulhi_ui(significand, window(word(2), word(3), start));
  const uint32_t low = significand * middle + carried;
  const uint32_t high = significand * window(word(0), word(1), start) + __nvvm_mulhi_ui(significand, middle) +
                        static_cast<uint32_t>(low < carried);

  const double fraction = fma<double>(static_cast<int32_t>(low >> 1), 0x1p-29, static_cast<int32_t>(high << 2));
  const auto remainder = static_cast<float>(fraction * (kPi * 0x1p-33));
  const uint32_t quadrant = (high + (1U << 29)) >> 30;
  return {fma(x, 0, select(x < 0, -remainder, remainder)), select(x < 0, -quadrant, quadrant)};
}

[[gnu::noinline]] Angle<double> reduce_huge(double x) {
  const uint64_t significand = (to_bits(x) & kFractionMask<double>) | uint64_t{1} << 52;
  const unsigned start = (to_bits(abs(x)) >> 52) - 1013;
  const uint64_t* words = kTwoOverPi + start / 64;
  const uint64_t middle = window(words[1], words[2], start);
  const uint64_t carried = __nvvm_mulhi_ull(significand, window(words[2], words[3], start));
  const uint64_t low = significand * middle + carried;
  const uint64_t high = significand * window(words[0], words[1], start) + __nvvm_mulhi_ull(significand, middle) +
                        static_cast<uint64_t>(low < carried);

  // The fraction's top 53 bits convert exactly.
  const auto top = static_cast<double>(static_cast<int64_t>(high << 2) >> 11);
  const Wide<double> fraction = exact_sum(top, static_cast<double>(window(high, low, 55)) * 0x1p-64);
  constexpr Wide<double> kUnit = {kPi * 0x1p-54, 0x1.1a62633145c07p-107};
  const double remainder = fma(fraction.high, kUnit.high, fma(fraction.high, kUnit.low, fraction.low * kUnit.high));
  const uint64_t quadrant = (high + (uint64_t{1} << 61)) >> 62;
  return {fma(x, 0, select(x < 0, -remainder, remainder)), select(x < 0, -quadrant, quadrant)};
}

template <class T>
Angle<T> reduce(T x) {
  // The parts of pi/2 are all positive, which keeps the sign of -0.
  static constexpr float kFloatParts[] = {0x1.921fb4p+0f, 0x1.4442dp-24f, 0x1.84698ap-48f};
  static constexpr double kDoubleParts[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54, 0x1.c1cd129024e09p-107};
  const T sum = fma(x, T(2 / kPi), kRounder<T>);
  Angle<T> angle = {x, to_bits(sum)};
  for (const T part : by_type<T>(kFloatParts, kDoubleParts)) {
    angle.remainder = fma(sum - kRounder<T>, -part, angle.remainder);
  }
  if (abs(x) > by_type<T>(0x1p17f, 0x1p40)) [[unlikely]] {
    angle = reduce_huge(x);
  }
  return angle;
}

/// A point on the unit circle, given as one near (1, 0) and a number of quarter turns.
template <class T>
struct Point {
  T x;
  T y;
  Bits<T> turns;

  [[nodiscard]] T sine() const {
    const Bits<T> sign = (turns & 2) << (8 * sizeof(T) - 2);
    return from_bits<T>(to_bits(select((turns & 1) != 0, x, y)) ^ sign);
  }

  [[nodiscard]] T cosine() const { return Point{x, y, turns + 1}.sine(); }
};

template <class T>
[[gnu::always_inline]] Point<T> at_radians(T angle) {
  const auto [r, quadrant] = reduce(flushed(angle));
  const T square = r * r;
  // Adding zero makes the cube of -0 positive, so that the sine stays -0.
  return {fma(square, polynomial(square, by_type<T>(kCosFloat, kCosDouble)), 1),
          fma(fma(r, square, 0), polynomial(square, by_type<T>(kSinFloat, kSinDouble)), r), quadrant};
}

template <class T>
Point<T> at_half_turns(T angle) {
  const T within_turn = fma(rint(angle / 2), -2, angle);
  const T sum = fma(within_turn, 2, kRounder<T>);
  const T t = fma(sum - kRounder<T>, -0.5, within_turn);
  const T square = t * t;
  return {fma(square, polynomial(square, by_type<T>(kCosPiFloat, kCosPiDouble)), 1),
          fma(t, kPi, t * polynomial(square, by_type<T>(kSinPiFloat, kSinPiDouble))), to_bits(sum)};
}

// IEEE 754 gives the zeros of sinpi the sign of the argument, and those of cospi none.

template <class T>
T sinpi(T x) {
  const T sine = at_half_turns(x).sine();
  return replace_if(sine == 0, sine, copysign(T{0}, x));
}

template <class T>
T cospi(T x) {
  return at_half_turns(x).cosine() + 0;
}

template <class T>
void store(Point<T> point, T* sine, T* cosine) {
  *sine = point.sine();
  *cosine = point.cosine();
}

/// The arctangent of t in [0, 1], or of 1/t if `steep`.
float arctangent(float t, bool steep) {
  const float angle = odd_polynomial(t, kAtan);
  // Two floats whose product is pi/2 to twice the precision of one.
  return select(steep, fma(0x1.006726p+0f, 0x1.917dfp+0f, -angle), angle);
}

}  // namespace

extern "C" {

float __nv_sinf(float x) { return uses_fast_math() ? __nv_fast_sinf(x) : at_radians(x).sine(); }
float __nv_cosf(float x) { return uses_fast_math() ? __nv_fast_cosf(x) : at_radians(x).cosine(); }
double __nv_sin(double x) { return at_radians(x).sine(); }
double __nv_cos(double x) { return at_radians(x).cosine(); }
void __nv_sincos(double x, double* sine, double* cosine) { store(at_radians(x), sine, cosine); }

void __nv_sincosf(float x, float* sine, float* cosine) {
  if (uses_fast_math()) return __nv_fast_sincosf(x, sine, cosine);
  store(at_radians(x), sine, cosine);
}

float __nv_sinpif(float x) { return sinpi(flushed(x)); }
double __nv_sinpi(double x) { return sinpi(x); }
float __nv_cospif(float x) { return cospi(x); }
double __nv_cospi(double x) { return cospi(x); }

void __nv_sincospif(float x, float* sine, float* cosine) {
  *sine = sinpi(flushed(x));
  *cosine = cospi(flushed(x));
}

void __nv_sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}

float __nv_tanf(float x) {
  if (uses_fast_math()) return __nv_fast_tanf(x);
  const auto [r, quadrant] = reduce(flushed(x));
  const float tangent = odd_polynomial(r, kTan);
  return select((quadrant & 1) != 0, -1 / tangent, tangent);
}

float __nv_atanf(float x) {
  const float a = abs(flushed(x));
  return copysign(arctangent(select(a > 1, 1 / a, a), a > 1), x);
}

float __nv_atan2f(float y, float x) {
  const float rise = abs(flushed(y));
  const float run = abs(flushed(x));
  const bool steep = rise > run;
  // Two zeros, or two infinities, have no quotient.
  const float t =
      select(rise == run, select(run == 0, 0.0f, 1.0f), select(steep, run, rise) / select(steep, rise, run));
  const float angle = arctangent(t, steep);
  return flushed(copysign(select(static_cast<int32_t>(to_bits(x)) < 0, float{kPi} - angle, angle), y));
}
}
