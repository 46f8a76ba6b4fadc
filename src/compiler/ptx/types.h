// PTX's fundamental and packed types.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep::ptx {

// clang-format off
enum class Type : uint8_t {
  Pred,
  B8, B16, B32, B64, B128,
  U8, U16, U32, U64, U16x2,
  S8, S16, S32, S64, S16x2,
  F16, BF16, F32, F64, F16x2, BF16x2, TF32, E4M3x2, E5M2x2,
};
// clang-format on

enum class Category : uint8_t { Predicate, Bits, Unsigned, Signed, Float };

struct TypeFacts {
  std::string_view name;
  Category category;
  unsigned bits;
};

/// In the order of Type.
inline constexpr auto kTypeFacts = std::to_array<TypeFacts>({
    {"pred", Category::Predicate, 1}, {"b8", Category::Bits, 8},         {"b16", Category::Bits, 16},
    {"b32", Category::Bits, 32},      {"b64", Category::Bits, 64},       {"b128", Category::Bits, 128},
    {"u8", Category::Unsigned, 8},    {"u16", Category::Unsigned, 16},   {"u32", Category::Unsigned, 32},
    {"u64", Category::Unsigned, 64},  {"u16x2", Category::Unsigned, 32}, {"s8", Category::Signed, 8},
    {"s16", Category::Signed, 16},    {"s32", Category::Signed, 32},     {"s64", Category::Signed, 64},
    {"s16x2", Category::Signed, 32},  {"f16", Category::Float, 16},      {"bf16", Category::Float, 16},
    {"f32", Category::Float, 32},     {"f64", Category::Float, 64},      {"f16x2", Category::Float, 32},
    {"bf16x2", Category::Float, 32},  {"tf32", Category::Float, 32},     {"e4m3x2", Category::Float, 16},
    {"e5m2x2", Category::Float, 16},
});

constexpr const TypeFacts& facts_of(Type type) { return kTypeFacts[static_cast<size_t>(type)]; }
constexpr std::string_view name_of(Type type) { return facts_of(type).name; }
constexpr unsigned bits_of(Type type) { return facts_of(type).bits; }
constexpr unsigned bytes_of(Type type) { return (bits_of(type) + 7) / 8; }
constexpr bool is_untyped(Type type) { return facts_of(type).category == Category::Bits; }
constexpr bool is_signed(Type type) { return facts_of(type).category == Category::Signed; }
constexpr bool is_float(Type type) { return facts_of(type).category == Category::Float; }

/// The type with that name, which has no leading dot.
constexpr std::optional<Type> type_named(std::string_view name) {
  for (size_t index = 0; index < kTypeFacts.size(); ++index) {
    if (kTypeFacts[index].name == name) return static_cast<Type>(index);
  }
  return std::nullopt;
}

/// One half of a packed pair of 16-bit values. Any other type is its own element.
constexpr Type element_of(Type type) {
  switch (type) {
    case Type::U16x2: return Type::U16;
    case Type::S16x2: return Type::S16;
    case Type::F16x2: return Type::F16;
    case Type::BF16x2: return Type::BF16;
    default: return type;
  }
}

}  // namespace lockstep::ptx
