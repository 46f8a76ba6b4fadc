#include "compiler/lift/instruction_set.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <unordered_map>

#include "base/error.h"

namespace lockstep::lift {
namespace {

struct Family {
  std::string_view title;
  Forms (*forms)();
};

constexpr auto kFamilies = std::to_array<Family>({
    {"Integer arithmetic", integer_forms},
    {"Logic and bits", bit_forms},
    {"Floating point", float_forms},
    {"Approximations", approximate_forms},
    {"Comparison and selection", compare_forms},
    {"Conversion", convert_forms},
    {"Moves and addresses", move_forms},
    {"Memory", memory_forms},
    {"Asynchronous copies", asynchronous_forms},
    {"Bulk copies", bulk_copy_forms},
    {"Tensor maps", tensor_map_forms},
    {"Barriers in shared memory", mbarrier_forms},
    {"Matrix products", matrix_forms},
    {"Matrix products of a warpgroup", warpgroup_forms},
    {"Matrix fragments", wmma_forms},
    {"Matrix moves", matrix_move_forms},
    {"Textures", texture_forms},
    {"Surfaces", surface_forms},
    {"Atomics", atomic_forms},
    {"Warp", warp_forms},
    {"Barriers and fences", synchronize_forms},
    {"Clusters", cluster_forms},
    {"Control flow", control_forms},
    {"Video", video_forms},
});

struct ModifierSet {
  std::string_view name;
  std::string_view members;
};

constexpr auto kModifierSets = std::to_array<ModifierSet>({
    {"BITS", "b16|b32|b64"},
    {"BYTE", "u8|s8"},
    {"INT", "u16|u32|u64|s16|s32|s64"},
    {"INT32", "u32|s32"},
    {"LONG", "u32|u64|s32|s64"},
    {"FLOAT", "f16|bf16|f32|f64"},
    {"HALF", "f16|f16x2"},
    {"BRAIN", "bf16|bf16x2"},
    {"FP8", "e4m3x2|e5m2x2"},
    {"DATA", "b8|BYTE|BITS|INT|b128|f32|f64"},
    {"VECTOR", "v2|v4|v8"},
    {"GEOMETRY", "1d|2d|3d|a1d|a2d"},
    {"RANK", "1d|2d|3d|4d|5d"},
    {"ROUND", "rn|rz|rm|rp"},
    {"WHOLE", "rni|rzi|rmi|rpi"},
    {"ORDER", "eq|ne|lt|le|gt|ge"},
    {"UNSIGNED", "lo|ls|hi|hs"},
    {"UNORDERED", "equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"BOOL", "and|or|xor"},
    {"SHARED", "shared|shared::cta|shared::cluster"},
    {"SPACE", "global|const|local|SHARED|param|param::entry|param::func"},
    {"SCOPE", "cta|cluster|gpu|sys"},
    {"SEMANTICS", "relaxed|acquire|release|acq_rel"},
    {"EVICT1", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
    {"EVICT2", "L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last"},
    {"TILE", "m16n16k16|m8n32k16|m32n8k16"},
    {"SPARSE", "sp|sp::ordered_metadata"},
    {"PREFETCH", "L2::64B|L2::128B|L2::256B"},
});

/// Valid PTX that has no form. These tell our gap from the user's mistake.
constexpr std::string_view kMissingInstructions = "istypep|sured|multimem|tcgen05|clusterlaunchcontrol";
constexpr std::string_view kMissingFeatures =
    "2dms|a2dms|p|im2col::w|im2col::w::128|tile::gather4|tile::scatter4|cta_group::1|cta_group::2|cp_mask|"
    "swizzle_atomicity|oob|rs|f32x2|e2m1x2|e2m3x2|e3m2x2|ue8m0x2";

constexpr size_t kMostGroups = 16;

/// Removes the text up to the first separator, and the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

/// A star in the name stands for a number.
bool matches(std::string_view word, std::string_view name) {
  const size_t star = name.find('*');
  if (star == std::string_view::npos) return word == name;
  const size_t rest = word.find_first_not_of("0123456789", star);
  return word.starts_with(name.substr(0, star)) && rest < word.size() && word.substr(rest) == name.substr(star + 1);
}

bool is_among(std::string_view word, std::string_view alternatives) {
  while (!alternatives.empty()) {
    const std::string_view alternative = take_until(alternatives, '|');
    const auto* set = alternative.front() >= 'a' ? kModifierSets.end()
                                                 : std::ranges::find(kModifierSets, alternative, &ModifierSet::name);
    if (set != kModifierSets.end() ? is_among(word, set->members) : matches(word, alternative)) return true;
  }
  return false;
}

std::string_view names_in(std::string_view pattern) { return pattern.substr(0, pattern.find_first_of(".{")); }

/// One place for a modifier in a pattern.
struct Group {
  std::string_view alternatives;
  bool optional;
};

std::vector<Group> groups_in(std::string_view pattern) {
  std::vector<Group> groups;
  for (size_t dot = pattern.find('.'); dot != std::string_view::npos; dot = pattern.find('.', dot + 1)) {
    const std::string_view rest = pattern.substr(dot + 1);
    groups.push_back({rest.substr(0, rest.find_first_of(".{}")), pattern[dot - 1] == '{'});
  }
  return groups;
}

bool fits(const Opcode& opcode, const Form& form) {
  const std::vector<Group> groups = groups_in(form.pattern);
  std::bitset<kMostGroups> filled;
  size_t after_last_type = 0;
  for (const std::string_view modifier : opcode.modifiers) {
    const bool is_type = ptx::type_named(modifier).has_value();
    size_t group = is_type ? after_last_type : 0;
    while (group < groups.size() && (filled.test(group) || !is_among(modifier, groups[group].alternatives))) ++group;
    if (group == groups.size()) return false;
    filled.set(group);
    if (is_type) after_last_type = group + 1;
  }
  for (size_t group = 0; group < groups.size(); ++group) {
    if (!filled.test(group) && !groups[group].optional) return false;
  }
  return true;
}

std::span<const Form* const> forms_named(std::string_view name) {
  static const auto kIndex = [] {
    std::unordered_map<std::string_view, std::vector<const Form*>> index;
    for (const Family& family : kFamilies) {
      for (const Form& form : family.forms()) {
        for (std::string_view names = names_in(form.pattern); !names.empty();) {
          index[take_until(names, '|')].push_back(&form);
        }
      }
    }
    return index;
  }();
  const auto found = kIndex.find(name);
  return found == kIndex.end() ? std::span<const Form* const>() : found->second;
}

[[noreturn]] void reject(const Opcode& opcode) {
  if (is_among(opcode.name, kMissingInstructions)) {
    fail(Blame::Gap, "this instruction is not implemented; see docs/compatibility.md");
  }
  const auto forms = forms_named(opcode.name);
  if (forms.empty()) fail(Blame::User, "there is no such instruction");
  for (const std::string_view modifier : opcode.modifiers) {
    if (is_among(modifier, kMissingFeatures))
      fail(Blame::Gap, ".{} is not implemented; see docs/compatibility.md", modifier);
  }
  for (const std::string_view modifier : opcode.modifiers) {
    const auto allows = [&](const Form* form) {
      return std::ranges::any_of(groups_in(form->pattern),
                                 [&](const Group& group) { return is_among(modifier, group.alternatives); });
    };
    if (std::ranges::none_of(forms, allows)) fail(Blame::User, "{} has no modifier .{}", opcode.name, modifier);
  }
  fail(Blame::User, "a modifier is missing, or these do not go together");
}

std::string_view without_trailing_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

}  // namespace

Opcode decode_opcode(std::string_view text) {
  std::string_view rest = text;
  Opcode opcode{.name = without_trailing_blanks(take_until(rest, '.'))};
  while (!rest.empty()) {
    opcode.modifiers.push_back(without_trailing_blanks(take_until(rest, '.')));
    if (const auto type = ptx::type_named(opcode.modifiers.back())) opcode.types.push_back(*type);
  }
  const auto forms = forms_named(opcode.name);
  const auto found = std::ranges::find_if(forms, [&](const Form* form) { return fits(opcode, *form); });
  if (found == forms.end()) reject(opcode);
  opcode.form = *found;
  return opcode;
}

bool names_an_instruction(std::string_view opcode) {
  const std::string_view name = without_trailing_blanks(take_until(opcode, '.'));
  return !forms_named(name).empty() || is_among(name, kMissingInstructions);
}

std::string describe_instruction_set() {
  std::string text = "### Sets of modifiers\n\n```\n";
  for (const auto& [name, members] : kModifierSets) text += fmt::format("{:<9} = {}\n", name, members);
  text += "```\n";
  for (const Family& family : kFamilies) {
    text += fmt::format("\n### {}\n\n```\n", family.title);
    for (const Form& form : family.forms()) text += fmt::format("{}\n", form.pattern);
    text += "```\n";
  }
  return text;
}

}  // namespace lockstep::lift
