// tex and tld4. The precision of coordinates, weights and sums is what was measured on a Hopper GPU.
#include <array>

#include "base/error.h"
#include "compiler/lift/float_math.h"
#include "compiler/lift/texture_object.h"

namespace lockstep::lift {
namespace {

using abi::Addressing;
using abi::Reading;
using abi::Texture;

constexpr unsigned kChannels = 4;
constexpr unsigned kWeightBits = 8;
constexpr int kWhole = 1 << kWeightBits;
/// A position keeps one bit more than a weight, to round by.
constexpr unsigned kPositionBits = kWeightBits + 1;

Value power_of_two(Value exponent) { return ((exponent + 127) << 23).as(Type::F32); }
Value floor(Value x) { return round_to_integer(x, Rounding::Down); }
Value zero_if_nan(Value x) { return replace_if(is_nan(x), 0, x); }

/// One element that takes part in a result.
struct Tap {
  Value offset;
  /// If not, the border stands in for it.
  Value inside;
};

/// The elements that a result is mixed from, by channel, and their weights, which add up to kWhole.
struct Terms {
  std::array<Values, kChannels> channels;
  Values weights;
};

/// Reads one level.
class Sampler {
 public:
  Sampler(Step& step, const TextureObject& texture)
      : step_(step), texture_(texture), origin_{step.u32(0), step.truth(true)} {}

  /// With whole coordinates, and zeros outside.
  Values fetch(const Coordinates& coordinates) {
    enter(coordinates.layer);
    Tap tap = origin_;
    for (unsigned axis = 0; axis < coordinates.axes.size(); ++axis) {
      const Value index = coordinates.axes[axis].as_unsigned(), inside = index < texture_.size(axis).as_unsigned();
      tap = {tap.offset + select(inside, index, 0) * texture_.stride(axis), tap.inside & inside};
    }
    Values channels = decode(texel(tap));
    for (Value& channel : channels) channel = select(tap.inside, channel, 0);
    return channels;
  }

  Values sample(const Coordinates& coordinates) {
    const Values positions = locate(coordinates);
    const auto nearest = [&] { return decode(texel(nearest_to(positions))); };
    if (step_.type() != Type::F32) return nearest();
    return branch(!is_filtered(), nearest, [&] {
      Terms terms;
      add_cell(terms, positions, std::nullopt);
      return mix(terms);
    });
  }

  /// Gives that share of kWhole to the next level.
  Values sample_with(Sampler next, Value share, const Coordinates& coordinates) {
    const Values positions = locate(coordinates), next_positions = next.locate(coordinates);
    const Value rest = subtract_from(kWhole, share);
    Terms terms;
    const auto nearest = [&] {
      terms = {};
      add(terms, nearest_to(positions), rest);
      next.add(terms, next.nearest_to(next_positions), share);
      return step_.type() == Type::F32 ? mix(terms) : mix_whole_numbers(terms);
    };
    if (step_.type() != Type::F32) return nearest();
    return branch(!is_filtered(), nearest, [&] {
      terms = {};
      add_cell(terms, positions, rest);
      next.add_cell(terms, next_positions, share);
      return mix(terms);
    });
  }

  /// One channel of the four elements that filtering would use.
  Values gather(const Coordinates& coordinates, unsigned channel) {
    const std::vector<Tap> taps = surround(locate(coordinates), /*clamps_position=*/false);
    Values corners;
    for (const unsigned corner : {2, 3, 1, 0}) corners.push_back(texel(taps[corner])[channel]);
    return decode(corners);
  }

 private:
  Value uses(unsigned axis, Addressing mode) const {
    return texture_.word(offsetof(Texture, addressing), axis) == static_cast<uint32_t>(mode);
  }
  Value reads(Reading reading) const {
    return texture_.word(offsetof(Texture, reading)) == static_cast<uint32_t>(reading);
  }
  Value is_filtered() const { return texture_.word(offsetof(Texture, is_filtered)) != 0; }
  Value channel_bytes() const { return texture_.word(offsetof(Texture, channel_bytes)); }
  Value is_signed() const { return texture_.word(offsetof(Texture, is_signed)) != 0; }
  bool is_cube() const { return step_.which({"cube", "acube"}).has_value(); }

  void enter(std::optional<Value> layer) {
    if (layer) origin_.offset = min(*layer, texture_.layers() - 1) * (is_cube() ? 6 : 1) * texture_.stride(2);
  }

  /// Chooses the face that the direction points at, and gives the coordinates on it.
  Values project(const Values& direction) {
    const Value x = direction[0], y = direction[1], z = direction[2];
    const Value on_z = (abs(z) >= abs(x)) & (abs(z) >= abs(y)), on_y = abs(y) >= abs(x);
    const auto choose = [&](Value for_x, Value for_y, Value for_z) {
      return select(on_z, for_z, select(on_y, for_y, for_x));
    };
    const Value major = choose(x, y, z), negative = major < 0;
    const auto flipped = [&](Value value) { return select(negative, -value, value); };
    const Value face = choose(step_.u32(0), step_.u32(2), step_.u32(4)) + negative.to(Type::U32);
    origin_.offset = origin_.offset + face * texture_.stride(2);
    const auto scaled = [&](Value minor) { return fma(minor / abs(major), 0.5, 0.5); };
    return {scaled(choose(flipped(-z), x, flipped(x))), scaled(choose(-y, flipped(z), -y))};
  }

  /// In fixed point, from a little before the texture to a little past twice its size.
  Value position(Value coordinate, unsigned axis) const {
    const Value size = texture_.size(axis), bits = texture_.word(offsetof(Texture, coordinate_bits));
    const auto counted = [&] {
      const Value bounded = clamp_keeping_nan(zero_if_nan(coordinate), -2, 1 << 20);
      return Values{floor(bounded * (1 << kPositionBits)).to(Type::S32)};
    };
    const auto normalized = [&] {
      const Value one = power_of_two(bits), fixed = floor(coordinate * one);
      const Value period = bits + uses(axis, Addressing::Mirror).to(Type::U32);
      const Value repeated = fixed - floor(fixed * power_of_two(-period)) * power_of_two(period);
      const Value bounded = select(fixed < -one, -one, select(fixed > one + one, one + one, fixed));
      const Value near =
          zero_if_nan(select(uses(axis, Addressing::Wrap) | uses(axis, Addressing::Mirror), repeated, bounded));
      const Value unit = size.to(Type::F32) * power_of_two(subtract_from(kPositionBits, bits));
      return Values{floor(near.to(Type::F64) * unit.to(Type::F64)).to(Type::S32)};
    };
    return branch(bits == 0, counted, normalized).front();
  }

  Values locate(const Coordinates& coordinates) {
    enter(coordinates.layer);
    Values positions = is_cube() ? project(coordinates.axes) : coordinates.axes;
    for (unsigned axis = 0; axis < positions.size(); ++axis) positions[axis] = position(positions[axis], axis);
    // A line is the top edge of a plane, so a border takes half of a filtered result.
    if (positions.size() == 1) positions.push_back(step_.constant(Type::S32, 0));
    return positions;
  }

  Tap along(const Tap& tap, unsigned axis, Value index) const {
    const Value size = texture_.size(axis), last = size - 1;
    const Value before = index<0, past = index> last;
    const Value beyond = select(uses(axis, Addressing::Mirror), max(last + size - index, 0),
                                select(uses(axis, Addressing::Wrap), Term(0).like(size), last));
    const Value place = select(past, beyond, select(before, select(uses(axis, Addressing::Wrap), last, 0), index));
    return {tap.offset + place.as_unsigned() * texture_.stride(axis),
            tap.inside & !((before | past) & uses(axis, Addressing::Border))};
  }

  Tap nearest_to(const Values& positions) const {
    Tap tap = origin_;
    for (unsigned axis = 0; axis < positions.size(); ++axis) tap = along(tap, axis, positions[axis] >> kPositionBits);
    return tap;
  }

  /// From the centre of the first of two elements, in units of a weight.
  static Value from_centre(Value position) { return ((position + 1) >> 1) - kWhole / 2; }

  Value clamped(Value position, unsigned axis) const {
    const Value distance = from_centre(position);
    return select(uses(axis, Addressing::Clamp), max(min(distance, (texture_.size(axis) - 1) << kWeightBits), 0),
                  distance);
  }

  /// The corners of the cell around the position, with the first axis running fastest.
  std::vector<Tap> surround(const Values& positions, bool clamps_position) const {
    std::vector<Tap> taps = {origin_};
    for (unsigned axis = 0; axis < positions.size(); ++axis) {
      const Value start = clamps_position ? clamped(positions[axis], axis) : from_centre(positions[axis]);
      std::vector<Tap> doubled;
      for (const int side : {0, 1}) {
        for (const Tap& tap : taps) doubled.push_back(along(tap, axis, (start >> kWeightBits) + side));
      }
      taps = std::move(doubled);
    }
    return taps;
  }

  /// They add up to the level's share, or else to kWhole.
  Values weights_for(const Values& positions, std::optional<Value> level) const {
    const auto fraction = [&](unsigned axis) { return clamped(positions[axis], axis) & (kWhole - 1); };
    const auto share = [](Value total, Value part) { return (total * part + kWhole / 2) >> kWeightBits; };
    Values slices = {level.value_or(step_.constant(Type::S32, kWhole))};
    if (positions.size() == 3) {
      const Value rest = subtract_from(kWhole, fraction(2)), front = level ? share(*level, rest) : rest;
      slices = {front, slices.front() - front};
    }
    Values weights;
    for (const Value slice : slices) {
      const Value right = share(slice, fraction(0)), left = slice - right;
      const Value first = share(left, subtract_from(kWhole, fraction(1))), last = share(right, fraction(1));
      weights.insert(weights.end(), {first, right - last, left - first, last});
    }
    return weights;
  }

  /// Each channel's bits, extended to 32. LLVM drops those that the kernel does not use.
  Values texel(const Tap& tap) const { return texel(tap, step_.truth(true)); }
  Values texel(const Tap& tap, Value has_weight) const {
    const Values zeros = texture_.note_fetch(tap.offset, tap.inside & has_weight, kChannels);
    const Value spare = (subtract_from(4, channel_bytes()) << 3) & 31;
    Values channels;
    for (unsigned channel = 0; channel < kChannels; ++channel) {
      const Value exists = texture_.word(offsetof(Texture, channels)) > channel;
      const Address place = texture_.at(tap.offset + select(exists, channel_bytes() * channel, 0));
      const Value high = load_internal(place, Type::U32, 1).front() << spare;
      const Value bits = select(is_signed(), (high.as_signed() >> spare).as_unsigned(), high >> spare);
      const Value chosen = select(tap.inside, bits ^ zeros[channel], texture_.word(offsetof(Texture, border), channel));
      channels.push_back(channel == 0 ? chosen : select(exists, chosen, 0));
    }
    return channels;
  }

  static Values each(const Values& values, const std::function<Value(Value)>& operation) {
    Values results;
    for (const Value value : values) results.push_back(operation(value));
    return results;
  }

  /// The integer as a fraction of the greatest that has so many bytes.
  Value normalize(Value integer, Value bytes) const {
    const Value greatest = (step_.u32(1) << (((bytes << 3) - is_signed().to(Type::U32)) & 31)) - 1;
    const Value fraction = integer.as_signed().to(Type::F32) / greatest.as_signed().to(Type::F32);
    return replace_if(fraction < -1, -1, fraction).as(Type::U32);
  }

  Values widen_halves(const Values& channels) const {
    const auto to_float = [](Value bits) { return half_to_float(bits.to(Type::U16).as(Type::F16)).as(Type::U32); };
    return branch(reads(Reading::Half), [&] { return each(channels, to_float); }, [&] { return channels; });
  }

  Values decode(const Values& channels) const {
    if (step_.type() != Type::F32) return channels;
    const auto fractions = [&] { return each(channels, [&](Value bits) { return normalize(bits, channel_bytes()); }); };
    return branch(reads(Reading::Normalized), fractions, [&] { return widen_halves(channels); });
  }

  /// The result has 16 bits, whatever the elements have.
  Value mix_integers(const Values& terms, const Values& weights) const {
    Value sum = step_.constant(Type::S32, 0);
    for (size_t tap = 0; tap < terms.size(); ++tap) sum = sum + terms[tap].as_signed() * weights[tap];
    const Value from_byte =
        select(is_signed(), sum + (((sum >> 4) * 257 + 1024) >> 11), (sum * 257 + kWhole / 2) >> kWeightBits);
    return normalize(select(channel_bytes() == 1, from_byte, (sum + kWhole / 2) >> kWeightBits), step_.u32(2));
  }

  /// The exact sum, once the terms are cut to 27 bits below the greatest.
  Value sum_of_slice(Values terms, std::span<const Value> weights) const {
    constexpr uint32_t kExponent = 0x7f800000, kOne = 0x3f800000;
    Value greatest = step_.u32(1 << 23);
    for (size_t tap = 0; tap < terms.size(); ++tap) {
      terms[tap] = replace_if(weights[tap] == 0, -0.0, flush_subnormal(terms[tap].as(Type::F32)));
      greatest = max(greatest, terms[tap].as(Type::U32) & kExponent);
    }
    greatest = min(greatest, kExponent - (2 << 23));
    const Value inverse = subtract_from(2 * kOne, greatest).as(Type::F32);
    Value sum = step_.constant(Type::F64, uint64_t{1} << 63);
    for (size_t tap = 0; tap < terms.size(); ++tap) {
      const Value cut = round_to_integer(terms[tap] * inverse * 0x1p27, Rounding::Zero);
      sum = fma(cut.to(Type::F64), weights[tap].to(Type::F64), sum);
    }
    return sum * (0x1p-27 / kWhole) * greatest.as(Type::F32).to(Type::F64);
  }

  /// Rounds ties away from zero.
  Value mix_floats(const Values& terms, std::span<const Value> weights) const {
    constexpr uint64_t kLastFloatBit = uint64_t{1} << 29;
    constexpr size_t kSlice = 4;
    const size_t each = terms.size() < kSlice ? 1 : kSlice;
    const auto slice_from = [&](size_t first) {
      return sum_of_slice({terms.begin() + first, terms.begin() + first + each}, weights.subspan(first));
    };
    Value sum = slice_from(0);
    for (size_t first = each; first < terms.size(); first += each) sum = sum + slice_from(first);
    const Value rounded = ((sum.as(Type::U64) + kLastFloatBit / 2) & -kLastFloatBit).as(Type::F64);
    return flush_subnormal(rounded.to(Type::F32)).as(Type::U32);
  }

  void add(Terms& terms, const Tap& tap, Value weight) const {
    const Values channels = texel(tap, weight != 0);
    for (unsigned channel = 0; channel < kChannels; ++channel) terms.channels[channel].push_back(channels[channel]);
    terms.weights.push_back(weight);
  }

  void add_cell(Terms& terms, const Values& positions, std::optional<Value> level) const {
    const Values weights = weights_for(positions, level);
    const std::vector<Tap> taps = surround(positions, /*clamps_position=*/true);
    for (size_t corner = 0; corner < taps.size(); ++corner) add(terms, taps[corner], weights[corner]);
  }

  Values mix(const Terms& terms) const {
    const auto mix_each = [&](bool integers) {
      Values channels;
      for (const Values& some : terms.channels)
        channels.push_back(integers ? mix_integers(some, terms.weights)
                                    : mix_floats(widen_halves(some), terms.weights));
      return channels;
    };
    return branch(reads(Reading::Normalized), [&] { return mix_each(true); }, [&] { return mix_each(false); });
  }

  /// Only levels mix these, and the result is rounded down.
  Values mix_whole_numbers(const Terms& terms) const {
    Values channels;
    for (const Values& some : terms.channels) {
      Value sum = step_.constant(Type::S64, 0);
      for (size_t tap = 0; tap < some.size(); ++tap) {
        const Value term =
            select(is_signed(), some[tap].as_signed().to(Type::S64), some[tap].to(Type::U64).as_signed());
        sum = sum + term * terms.weights[tap].to(Type::S64);
      }
      channels.push_back((sum >> kWeightBits).as_unsigned().to(Type::U32));
    }
    return channels;
  }

  Step& step_;
  TextureObject texture_;
  /// The start of the layer or face.
  Tap origin_;
};

void write_channels(Step& step, Values channels) {
  if (step.operand(0).kind == ptx::OperandKind::Pair) fail(Blame::Gap, "sparse textures are not implemented");
  for (Value& channel : channels) channel = channel.as(step.type());
  step.write_all(channels, step.type());
}

Values sample_level(Step& step, const TextureObject& texture, const Coordinates& coordinates, Value wanted) {
  static_assert(abi::kLevelBits == kWeightBits);
  constexpr int kBeyondAny = 64;
  const auto field = [&](size_t offset) { return texture.word(offset).as_signed(); };
  const Value most = field(offsetof(Texture, most_level));
  const Value fixed = floor(clamp_keeping_nan(zero_if_nan(wanted), -kBeyondAny, kBeyondAny) * kWhole).to(Type::S32);
  const Value level =
      min(max(fixed + field(offsetof(Texture, level_bias)), field(offsetof(Texture, least_level))), most);
  const auto reader = [&](int rounding) { return Sampler(step, texture.at_level((level + rounding) >> kWeightBits)); };
  return branch(
      field(offsetof(Texture, mixes_levels)) == 0, [&] { return reader(kWhole / 2).sample(coordinates); },
      [&] { return reader(0).sample_with(reader(kWhole - 1), level & (kWhole - 1), coordinates); });
}

void lift_tex(Step& step) {
  const size_t operands = 2 + step.has("level") + 2 * step.has("grad");
  for (size_t index = 2; index < operands; ++index) step.operand(index);
  if (step.operand_count() > operands) fail(Blame::Gap, "offsets and depth comparisons are not implemented");
  const Coordinates coordinates = read_coordinates(step, 1, step.type(1));
  const TextureObject texture(step, 1);
  const bool has_indices = step.type(1) == Type::S32;
  if (step.has("level") && !has_indices)
    return write_channels(step, sample_level(step, texture, coordinates, step.read(2, Type::F32)));
  if (step.has("level") || step.has("grad")) {
    // What these would choose among several levels is not implemented, and must not pass for the first.
    const auto refuse = [&] {
      trap(step.function().builder(), abi::FaultKind::IllegalInstruction);
      return Values();
    };
    branch(texture.word(offsetof(Texture, most_level)) != 0, refuse, [] { return Values(); });
  }
  Sampler sampler(step, texture);
  write_channels(step, has_indices ? sampler.fetch(coordinates) : sampler.sample(coordinates));
}

void lift_tld4(Step& step) {
  if (step.operand_count() > 2) fail(Blame::Gap, "offsets and depth comparisons are not implemented");
  write_channels(step, Sampler(step, TextureObject(step, 1))
                           .gather(read_coordinates(step, 1, Type::F32), *step.which({"r", "g", "b", "a"})));
}

constexpr auto kForms = std::to_array<Form>({
    {"tex{.base|level|grad}.GEOMETRY.v4.INT32|f32.s32|f32", lift_tex, Guarding::Branch},
    {"tex{.base|level|grad}.cube|acube.v4.INT32|f32.f32", lift_tex, Guarding::Branch},
    {"tld4.r|g|b|a.2d|a2d.v4.INT32|f32.f32", lift_tld4, Guarding::Branch},
    {"txq.width|height|depth|array_size.b32", lift_size_query, Guarding::Branch},
});

}  // namespace

Forms texture_forms() { return kForms; }

}  // namespace lockstep::lift
