#include "cuda/nvrtc/options.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <optional>
#include <sstream>
#include <string_view>

#include "base/error.h"

namespace lockstep::nvrtc {
namespace {

enum class Takes {
  Nothing,
  /// After `=`, or as the next word.
  Value,
  /// It may also touch the short name.
  JoinedValue,
};

struct Option {
  std::string_view short_name;
  std::string_view long_name;
  Takes takes = Takes::Nothing;
  /// nvcc's flag of the same meaning, to which the value is added. Empty if there is no effect here.
  std::string_view flag;
  /// The values allowed, each followed by a space. Empty for any.
  std::string_view choices;
};

constexpr std::string_view kTruth = "true false ";
constexpr std::string_view kArchitectures =
    "75 80 86 87 88 89 90 90a 100 100a 100f 103 103a 103f 110 110a 110f 120 120a 120f 121 121a 121f ";

using enum Takes;
constexpr auto kOptions = std::to_array<Option>({
    {"arch", "gpu-architecture", Value, "-arch=", ""},
    {"std", "std", Value, "-std=", "c++03 c++11 c++14 c++17 c++20 "},
    {"D", "define-macro", JoinedValue, "", ""},
    {"U", "undefine-macro", JoinedValue, "", ""},
    {"I", "include-path", JoinedValue, "-I=", ""},
    {"include", "pre-include", Value, "", ""},
    {"dc", "device-c", Nothing, "-rdc=true", ""},
    {"dw", "device-w", Nothing, "-rdc=false", ""},
    {"rdc", "relocatable-device-code", Value, "-rdc=", kTruth},
    {"w", "disable-warnings", Nothing, "-w", ""},
    {"G", "device-debug", Nothing, "-G", ""},
    {"ftz", "ftz", Value, "-ftz=", kTruth},
    {"fmad", "fmad", Value, "-fmad=", kTruth},
    {"prec-div", "prec-div", Value, "-prec-div=", kTruth},
    {"prec-sqrt", "prec-sqrt", Value, "-prec-sqrt=", kTruth},
    {"maxrregcount", "maxrregcount", Value, "-maxrregcount=", ""},
    {"Xptxas", "ptxas-options", Value, "-Xptxas=", ""},
    {"use_fast_math", "use_fast_math", Nothing, "-use_fast_math", ""},
    {"default-device", "device-as-default-execution-space", Nothing, "-default-device", ""},
    {"device-int128", "device-int128", Nothing, "-D__CUDACC_RTC_INT128__", ""},
    {"builtin-move-forward", "builtin-move-forward", Value, "", kTruth},
    {"builtin-initializer-list", "builtin-initializer-list", Value, "", kTruth},
    {"dopt", "dopt", Value, "", "on "},
    {"device-stack-protector", "device-stack-protector", Value, "", kTruth},
});

/// The short and the long names of those that change nothing here.
constexpr std::string_view kIdleSwitches =
    "lineinfo generate-line-info restrict extra-device-vectorization ewp extensible-whole-program device-float128 "
    "minimal no-source-include no-cache pch err-no display-error-number no-err-no no-display-error-number dlto "
    "dlink-time-opt gen-opt-lto fdevice-syntax-only Wreorder ";
constexpr std::string_view kIdleWithValue =
    "Ofc Ofast-compile diag-error diag-suppress diag-warn brief-diag "
    "brief-diagnostics time split-compile frandom-seed dQ version-ident opt-info optimization-info jtd "
    "jump-table-density modify-stack-limit warning-as-error create-pch use-pch pch-dir pch-verbose pch-messages "
    "instantiate-templates-in-pch fdevice-time-trace ";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool is_among(std::string_view choices, std::string_view value) {
  return fmt::format(" {}", choices).find(fmt::format(" {} ", value)) != std::string::npos;
}

struct Match {
  Option option;
  std::optional<std::string_view> value;
};

Match find_option(std::string_view word) {
  if (word.starts_with('-')) {
    const std::string_view body = word.substr(word.starts_with("--") ? 2 : 1), name = body.substr(0, body.find('='));
    const auto value = name == body ? std::nullopt : std::optional(body.substr(name.size() + 1));
    for (const Option& option : kOptions) {
      if (name == option.short_name || name == option.long_name) return {option, value};
    }
    if (is_among(kIdleSwitches, name)) return {{.takes = Nothing}, value};
    if (is_among(kIdleWithValue, name)) return {{.takes = Value}, value};
    for (const Option& option : kOptions) {
      if (option.takes == JoinedValue && word.substr(1).starts_with(option.short_name))
        return {option, trimmed(word.substr(2))};
    }
  }
  fail(Blame::User, "NVRTC has no option '{}'", word);
}

/// The program's macros come after the prelude, whose own names they must not replace. NDEBUG is meant for it.
void add_directive(Options& options, std::string_view option, std::string_view value) {
  const std::string_view name = value.substr(0, value.find('='));
  if (option == "include") options.pre_includes += fmt::format("#include \"{}\"\n", value);
  if (option == "U") options.macros += fmt::format("#undef {}\n", value);
  if (option == "D")
    options.macros += fmt::format("#define {} {}\n", name, name == value ? "1" : value.substr(name.size() + 1));
  if (name == "NDEBUG" && (option == "D" || option == "U"))
    options.nvcc_flags.push_back(fmt::format("-{}NDEBUG", option));
}

}  // namespace

std::vector<int> architectures() {
  std::vector<int> numbers;
  std::istringstream names{std::string(kArchitectures)};
  for (std::string name; names >> name;) {
    if (std::isdigit(name.back())) numbers.push_back(std::stoi(name));
  }
  return numbers;
}

Options parse_options(std::span<const char* const> words) {
  Options options;
  std::map<std::string_view, std::string_view> last = {{"arch", "compute_75"}};
  for (auto next = words.begin(); next != words.end();) {
    const std::string_view word = trimmed(*next ? *next : "");
    ++next;
    auto [option, given] = find_option(word);
    if (option.takes == Nothing && given) fail(Blame::User, "'{}': this option takes no value", word);
    if (option.takes != Nothing && !given && next != words.end() && *next) given = trimmed(*next++);
    if (option.takes == Value && !given) fail(Blame::User, "'{}' needs a value", word);
    const std::string_view value = given.value_or("");
    if (!option.choices.empty() && !is_among(option.choices, value))
      fail(Blame::User, "'{}' takes one of: {}", word, trimmed(option.choices));
    last[option.short_name] = value;
    add_directive(options, option.short_name, value);
    if (!option.flag.empty()) options.nvcc_flags.push_back(fmt::format("{}{}", option.flag, value));
  }

  const std::string_view architecture = last["arch"];
  options.wants_cubin = architecture.starts_with("sm_");
  if ((!options.wants_cubin && !architecture.starts_with("compute_")) ||
      !is_among(kArchitectures, architecture.substr(architecture.find('_') + 1))) {
    fail(Blame::User, "'{}' is not an architecture of CUDA 13.0, such as sm_90 or compute_75", architecture);
  }
  if (last["builtin-move-forward"] == "false") options.nvcc_flags.push_back("-D__LOCKSTEP_NO_MOVE_FORWARD");
  if (last["builtin-initializer-list"] == "false") options.nvcc_flags.push_back("-D__LOCKSTEP_NO_INITIALIZER_LIST");
  options.default_device = last.contains("default-device");
  return options;
}

}  // namespace lockstep::nvrtc
