#include "toolchain/nvcc/options.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <string_view>

#include "base/config.h"
#include "base/error.h"
#include "base/files.h"
#include "toolchain/nvcc/toolkit.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::toolchain {
namespace {

constexpr int kMaxOptionFiles = 1000;
constexpr int kOldestArchitecture = 10;

struct Parser {
  Options options;
  std::deque<std::string> pending;
  std::string flag;  ///< The one being read, as the user spelled it.
  std::optional<Language> forced_language;
  /// The last -arch, and the newest -gencode.
  int architecture = 0, generated = 0;
  bool forward_unknown = false;
  bool awaits_max_registers = false;
  Command unknown;
  int option_files = 0;
};

/// How a flag's value is written. Any value may follow after `=` or as the next word.
enum class Takes {
  Nothing,
  Value,
  Number,      ///< It may also touch the flag, as in -O3.
  List,        ///< Values with commas between them.
  JoinedList,  ///< A list that may also touch the flag, as in -Ia,b.
};

using Action = std::function<void(Parser&, const std::string& value)>;

struct Flag {
  std::string_view short_name;
  std::string_view long_name;
  Takes takes;
  Action action = nullptr;  ///< None for a flag that cannot matter on a CPU.
  std::string_view help = {};
};

template <class T>
T choose(const Parser& parser, const std::string& value, const std::map<std::string, T>& choices) {
  if (const auto found = choices.find(value); found != choices.end()) return found->second;
  std::string names;
  for (const auto& [name, meaning] : choices) names += (names.empty() ? "" : ", ") + name;
  fail(Blame::User, "'{}' takes one of {}, not '{}'", parser.flag, names, value);
}

template <class Field, class T>
Action set(Field Options::* field, T meaning) {
  return [=](Parser& parser, const std::string&) { parser.options.*field = meaning; };
}

template <class Field, class T>
Action select(Field Options::* field, const std::map<std::string, T>& choices) {
  return [=](Parser& parser, const std::string& value) { parser.options.*field = choose(parser, value, choices); };
}

template <class Field>
Action boolean(Field Options::* field) {
  return select<Field, bool>(field, {{"true", true}, {"false", false}, {"1", true}, {"0", false}});
}

Action goal(Goal meaning) { return set(&Options::goal, meaning); }

Action text(std::string Options::* field) {
  return [=](Parser& parser, const std::string& value) { parser.options.*field = value; };
}

/// Hands clang one word: the prefix, then the value.
Action pass(Command Options::* flags, const char* prefix) {
  return [=](Parser& parser, const std::string& value) { (parser.options.*flags).push_back(prefix + value); };
}

Action folder(Command Options::* flags, const char* prefix = "") {
  return [=](Parser& parser, const std::string& value) {
    if (!is_foreign_toolkit_folder(value)) pass(flags, prefix)(parser, value);
  };
}

/// Sets the field, and hands clang a flag.
Action set_and_pass(bool Options::* field, bool meaning, const char* flag) {
  return [=](Parser& parser, const std::string&) {
    parser.options.*field = meaning;
    parser.options.preprocessor_flags.emplace_back(flag);
  };
}

void make_errors(Parser& parser, const std::string& kind) {
  parser.options.warnings_are_errors |= kind == "all-warnings";
}

void add_include_folder(Parser& parser, const std::string& value) {
  folder (&Options::include_folders)(parser, value);
  parser.options.names_toolkit |= is_toolkit_include_folder(value);
}

Action dependencies(const char* mode) {
  return [=](Parser& parser, const std::string&) {
    parser.options.dependency_mode = mode;
    if (!parser.options.dependency_mode.ends_with('D')) parser.options.goal = Goal::Dependencies;
  };
}

Action unsupported(const char* reason) {
  return [=](Parser& parser, const std::string&) { fail(Blame::Gap, "'{}': {}", parser.flag, reason); };
}

void add_library(Parser& parser, const std::string& name) {
  // A Makefile may name libraries that its program never calls. If it does call them, the linker says which functions.
  if (is_absent_toolkit_library(name)) return;
  // clang's code needs clang's runtimes, in place of gcc's.
  static const std::map<std::string, std::string> runtimes = {{"gomp", "-fopenmp"},
                                                              {"gcov", "--coverage"},
                                                              {"asan", "-fsanitize=address"},
                                                              {"tsan", "-fsanitize=thread"},
                                                              {"ubsan", "-fsanitize=undefined"}};
  const auto runtime = runtimes.find(name);
  parser.options.inputs.push_back({runtime == runtimes.end() ? "-l" + name : runtime->second});
}

void add_host_flags(Parser& parser, const std::string& value) {
  const bool is_quoted = value.size() > 1 && value.starts_with('"') && value.find('"', 1) == value.size() - 1;
  append(parser.options.host_flags, split_words(is_quoted ? value.substr(1, value.size() - 2) : value));
}

void add_linker_flags(Parser& parser, const std::string& value) {
  for (const std::string& word : split_words(value))
    parser.options.inputs.insert(parser.options.inputs.end(), {{"-Xlinker"}, {word}});
}

void add_run_argument(Parser& parser, const std::string& value) {
  append(parser.options.run_arguments, split_words(value));
}

void set_language(Parser& parser, const std::string& value) {
  parser.forced_language =
      choose<Language>(parser, value, {{"cu", Language::Cuda}, {"c++", Language::Cxx}, {"c", Language::C}});
}

int architecture_named(Parser& parser, const std::string& value) {
  constexpr int kOldestSupported = 75, kPresented = 90;
  int number = 0;
  if (value == "native" || value == "all" || value == "all-major") {
    number = kPresented;
  } else if (value.starts_with("sm_") || value.starts_with("compute_") || value.starts_with("lto_")) {
    std::from_chars(value.data() + value.find('_') + 1, value.data() + value.size(), number);
  }
  if (number < kOldestArchitecture) {
    fail(Blame::User, "'{}' takes an architecture such as sm_90 or compute_75, not '{}'", parser.flag, value);
  }
  if (number < kOldestSupported) parser.options.dropped_architecture = value;
  parser.options.is_architecture_specific |= value.ends_with('a') || value.ends_with('f');
  return std::min(number, kPresented);
}

void set_architecture(Parser& parser, const std::string& value) {
  // Only the last -arch counts.
  if (parser.generated == 0) parser.options.dropped_architecture.clear();
  parser.architecture = architecture_named(parser, value);
}

void add_generated_code(Parser& parser, const std::string& value) {
  std::string unquoted = value;
  std::erase(unquoted, '"');
  for (const std::string& item : split_list(unquoted)) {
    if (!item.starts_with("arch=")) continue;
    parser.generated = std::max(parser.generated, architecture_named(parser, item.substr(item.find('=') + 1)));
    return;
  }
  fail(Blame::User, "'{}' takes arch=...,code=..., not '{}'", parser.flag, value);
}

void set_max_registers(Parser& parser, const std::string& value) {
  unsigned count = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), count);
  if (error != std::errc() || *end != '\0') fail(Blame::User, "'{}' takes a number, not '{}'", parser.flag, value);
  parser.options.max_registers = count;
}

/// Only -v and the limit on registers matter here. That limit's value may be in a later flag.
void add_assembler_flags(Parser& parser, const std::string& value) {
  for (const std::string& word : split_words(value)) {
    parser.options.shows_resources |= word == "-v" || word == "--verbose";
    const std::string name = word.substr(0, word.find('='));
    const bool is_limit = name == "-maxrregcount" || name == "--maxrregcount";
    if (parser.awaits_max_registers || (is_limit && name != word)) {
      const std::string count = word.substr(word.find('=') + 1);
      // The assembler also takes names, such as archmax.
      if (!count.empty() && std::isdigit(static_cast<unsigned char>(count.front()))) set_max_registers(parser, count);
    }
    parser.awaits_max_registers = is_limit && name == word;
  }
}

void set_machine(Parser& parser, const std::string& bits) {
  if (bits != "64") fail(Blame::Gap, "'{}': only 64-bit programs can be built", parser.flag);
}

void read_option_file(Parser& parser, const std::string& path) {
  if (++parser.option_files > kMaxOptionFiles) fail(Blame::User, "option file '{}' includes itself", path);
  std::string contents = read_file(path);
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (contents.starts_with(kByteOrderMark)) contents.erase(0, kByteOrderMark.size());
  const Command words = split_words(contents);
  parser.pending.insert(parser.pending.begin(), words.begin(), words.end());
}

void compile_relocatable(Parser& parser, const std::string& /*value*/) {
  parser.options.goal = Goal::Object;
  parser.options.relocatable = true;
}

void forward_unknown(Parser& parser, const std::string& /*value*/) { parser.forward_unknown = true; }

void use_host_compiler(Parser& parser, const std::string& compiler) {
  if (!std::filesystem::path(compiler).filename().native().starts_with("mpi")) return;
  const Command words = split_words(output_of({compiler, "-show"}));
  // The first is the compiler that it wraps.
  for (size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (word.starts_with("-I") || word.starts_with("-D")) parser.options.preprocessor_flags.push_back(word);
    if (word.starts_with("-L") || word.starts_with("-l") || word.starts_with("-Wl,"))
      parser.options.inputs.push_back({word});
  }
}

const std::vector<Flag>& flag_table() {
  using enum Takes;
  using O = Options;
  // clang-format off
  static const std::vector<Flag> table = {
      {"o", "output-file", Value, text(&O::output), "name the output"},
      {"odir", "output-directory", Value, text(&O::output_folder), "where unnamed outputs go"},
      {"link", "link", Nothing, goal(Goal::Link), "make an executable (the default)"},
      {"shared", "shared", Nothing, pass(&O::host_flags, "-shared"), "make a shared library"},
      {"lib", "lib", Nothing, goal(Goal::Archive), "make a static library"},
      {"c", "compile", Nothing, goal(Goal::Object), "make an object of each source"},
      {"dc", "device-c", Nothing, compile_relocatable, "-c with -rdc=true"},
      {"rdc", "relocatable-device-code", Value, boolean(&O::relocatable), "true: device code may use other files'"},
      {"dw", "device-w", Nothing, goal(Goal::Object), "as -c"},
      {"dlink", "device-link", Nothing, goal(Goal::DeviceLink), "make an empty object: device code is linked as it loads"},
      {"ptx", "ptx", Nothing, goal(Goal::Ptx), "write each source's PTX"},
      {"cubin", "cubin", Nothing, goal(Goal::Cubin), "write a module for cuModuleLoad (it holds PTX)"},
      {"fatbin", "fatbin", Nothing, goal(Goal::Fatbin), "as -cubin"},
      {"cuda", "cuda", Nothing, goal(Goal::HostSource), "write each source as a file that a host compiler takes"},
      {"E", "preprocess", Nothing, goal(Goal::Preprocess), "only preprocess"},
      {"x", "x", Value, set_language, "take all sources as cu, c++ or c"},
      {"optf", "options-file", List, read_option_file, "read flags from a file"},

      {"I", "include-path", JoinedList, add_include_folder, "search a folder for headers"},
      {"isystem", "system-include", JoinedList, folder(&O::preprocessor_flags, "-isystem"), "likewise, with no warnings"},
      {"include", "pre-include", List, pass(&O::preprocessor_flags, "--include="), "include a header first"},
      {"D", "define-macro", JoinedList, pass(&O::preprocessor_flags, "-D"), "define a macro"},
      {"U", "undefine-macro", JoinedList, pass(&O::preprocessor_flags, "-U"), "undefine a macro"},
      {"std", "std", Value, text(&O::standard), "the C++ standard (c++17 by default)"},
      {"w", "disable-warnings", Nothing, set_and_pass(&O::shows_warnings, false, "-w"), "show no warnings"},
      {"Werror", "", List, make_errors, "all-warnings: refuse what nvcc would, in place of warning"},

      {"O", "optimize", Number, pass(&O::host_flags, "-O"), "optimise host code; device code always is"},
      {"g", "debug", Nothing, pass(&O::host_flags, "-g"), "debug information for host code"},
      {"pg", "profile", Nothing, pass(&O::host_flags, "-pg"), "instrument host code for gprof"},
      {"m", "machine", Number, set_machine, "only 64"},
      {"Xcompiler", "compiler-options", List, add_host_flags, "flags for the host compiler, which is clang"},
      {"forward-unknown-to-host-compiler", "", Nothing, forward_unknown, "give it unknown flags too"},
      {"forward-unknown-opts", "", Nothing, forward_unknown, "likewise"},
      {"Xlinker", "linker-options", List, add_linker_flags, "flags for the linker, which is lld"},
      {"L", "library-path", JoinedList, folder(&O::library_folders), "search a folder for libraries"},
      {"l", "library", JoinedList, add_library, "link a library"},
      {"cudart", "cudart", Value,
       select<bool, bool>(&O::link_runtime, {{"none", false}, {"shared", true}, {"static", true}}),
       "none, shared or static (which is shared too)"},

      {"arch", "gpu-architecture", Value, set_architecture, "set __CUDA_ARCH__ (sm_75 by default, sm_90 at most)"},
      {"gencode", "generate-code", Value, add_generated_code, "likewise; the newest counts"},
      {"G", "device-debug", Nothing, set_and_pass(&O::device_debug, true, "-D__CUDACC_DEBUG__"), "add device code for `lockstep debug`"},
      {"extended-lambda", "", Nothing, set_and_pass(&O::extended_lambda, true, "-D__CUDACC_EXTENDED_LAMBDA__"), "allow __device__ on a lambda"},
      {"expt-extended-lambda", "", Nothing, set_and_pass(&O::extended_lambda, true, "-D__CUDACC_EXTENDED_LAMBDA__"), "likewise"},
      {"expt-relaxed-constexpr", "", Nothing, set_and_pass(&O::relaxed_constexpr, true, "-D__CUDACC_RELAXED_CONSTEXPR__"), "let device code call constexpr host functions"},
      {"use_fast_math", "use_fast_math", Nothing, set(&O::fast_math, true), "fast intrinsics, and the next three"},
      {"ftz", "ftz", Value, boolean(&O::flush_subnormals), "true: flush subnormal floats to zero"},
      {"prec-div", "prec-div", Value, boolean(&O::precise_division), "false: approximate float division"},
      {"prec-sqrt", "prec-sqrt", Value, boolean(&O::precise_square_root), "false: approximate sqrtf"},
      {"fmad", "fmad", Value, boolean(&O::fuse_multiply_add), "false: never fuse a * b + c"},
      {"maxrregcount", "maxrregcount", Value, set_max_registers, "bound the estimate of each kernel's registers"},
      {"res-usage", "resource-usage", Nothing, set(&O::shows_resources, true), "show each kernel's registers and memory, as -Xptxas -v does"},
      {"default-stream", "default-stream", Value,
       select<bool, bool>(&O::per_thread_stream, {{"legacy", false}, {"null", false}, {"per-thread", true}}),
       "legacy or per-thread"},

      {"M", "generate-dependencies", Nothing, dependencies("-M"), "write a rule for make"},
      {"MM", "generate-nonsystem-dependencies", Nothing, dependencies("-MM"), "likewise, without system headers"},
      {"MD", "generate-dependencies-with-compile", Nothing, dependencies("-MD"), "as -M, and compile"},
      {"MMD", "generate-nonsystem-dependencies-with-compile", Nothing, dependencies("-MMD"), "as -MM, and compile"},
      {"MF", "dependency-output", Value, text(&O::dependency_file), "where the rule goes"},
      {"MT", "dependency-target-name", Value, text(&O::dependency_target), "the rule's target"},
      {"MP", "generate-dependency-targets", Nothing, set(&O::phony_dependency_targets, true), "add a rule per header"},

      {"v", "verbose", Nothing, set(&O::verbose, true), "show each command"},
      {"run", "run", Nothing, set(&O::runs, true), "run the executable, and end with its status"},
      {"run-args", "run-args", List, add_run_argument, "its arguments"},
      {"dryrun", "dryrun", Nothing, set(&O::dry_run, true), "show each command, and run none"},
      {"arch-ls", "list-gpu-arch", Nothing, goal(Goal::ListArchitectures), "list compute_ architectures"},
      {"code-ls", "list-gpu-code", Nothing, goal(Goal::ListCodes), "list sm_ architectures"},
      {"V", "version", Nothing, goal(Goal::Version), "show the version"},
      {"h", "help", Nothing, goal(Goal::Help), "show this text"},

      {kRtcFlag + 1, "", Value, text(&O::rtc_root)},
      {"default-device", "", Nothing, set(&O::default_device, true)},

      {"optix-ir", "optix-ir", Nothing, unsupported("there is no OptiX")},
      {"ltoir", "ltoir", Nothing, unsupported("PTX is the only form of device code")},

      {"allow-unsupported-compiler", "", Nothing},
      {"brief-diag", "brief-diagnostics", Value},
      {"ccbin", "compiler-bindir", Value, use_host_compiler, "an MPI wrapper adds its flags; clang is used in any case"},
      {"code", "gpu-code", Value},
      {"compress-mode", "", Value},
      {"cudadevrt", "", Value},
      {"device-entity-has-hidden-visibility", "", Value},
      {"deviceemu", "device-emulation", Nothing},
      {"diag-error", "", List},
      {"diag-suppress", "", List},
      {"diag-warn", "", List},
      {"dlto", "dlink-time-opt", Nothing},
      {"dopt", "", Value},
      {"err-no", "display-error-number", Nothing},
      {"extra-device-vectorization", "", Nothing},
      {"forward-unknown-to-host-linker", "", Nothing},
      {"gen-opt-lto", "", Nothing},
      {"jtd", "jump-table-density", Value},
      {"keep", "", Nothing},
      {"keep-dir", "", Value},
      {"lineinfo", "generate-line-info", Nothing},
      {"no-compress", "", Nothing},
      {"no-err-no", "no-display-error-number", Nothing},
      {"nohdinitlist", "no-host-device-initializer-list", Nothing},
      {"nohdmoveforward", "no-host-device-move-forward", Nothing},
      {"noprof", "dont-use-profile", Nothing},
      {"objtemp", "objdir-as-tempdir", Nothing},
      {"Ofc", "Ofast-compile", Value},
      {"reloc-ptx", "relocatable-ptx", Nothing},
      {"restrict", "", Nothing},
      {"save-temps", "", Nothing},
      {"split-compile", "", Value},
      {"split-compile-extended", "", Value},
      {"src-in-ptx", "source-in-ptx", Nothing},
      {"static-global-template-stub", "", Value},
      {"t", "threads", Number},
      {"target-dir", "target-directory", Value},
      {"Wdefault-stream-launch", "", Nothing},
      {"Wext-lambda-captures-this", "", Nothing},
      {"Wmissing-launch-bounds", "", Nothing},
      {"Wno-deprecated-declarations", "", Nothing},
      {"Wno-deprecated-gpu-targets", "", Nothing},
      {"Wreorder", "", Nothing},
      {"Xarchive", "archive-options", List},
      {"Xcicc", "", List},
      {"Xcudafe", "", List},
      {"Xfatbin", "fatbin-options", List},
      {"Xnvlink", "nvlink-options", List},
      {"Xptxas", "ptxas-options", List, add_assembler_flags},
  };
  // clang-format on
  return table;
}

struct Match {
  const Flag* flag;
  std::optional<std::string> value;
};

std::optional<Match> find_flag(const std::string& word) {
  const std::string body = word.substr(word.starts_with("--") ? 2 : 1);
  const size_t equals = body.find('=');
  const std::string name = body.substr(0, equals);
  for (const Flag& flag : flag_table()) {
    if (name.empty() || (name != flag.short_name && name != flag.long_name)) continue;
    return Match{&flag, equals == std::string::npos ? std::nullopt : std::optional(body.substr(equals + 1))};
  }
  for (const Flag& flag : flag_table()) {
    if (word.compare(1, flag.short_name.size(), flag.short_name) != 0) continue;
    const std::string value = word.substr(1 + flag.short_name.size());
    const bool is_number = std::isdigit(static_cast<unsigned char>(value[0])) != 0;
    if (flag.takes == Takes::JoinedList || (flag.takes == Takes::Number && is_number)) return Match{&flag, value};
  }
  return std::nullopt;
}

std::string next_word(Parser& parser) {
  std::string word = std::move(parser.pending.front());
  parser.pending.pop_front();
  return word;
}

void apply(Parser& parser, Match match) {
  const Flag& flag = *match.flag;
  if (flag.takes == Takes::Nothing) {
    if (match.value) fail(Blame::User, "'{}': this flag takes no value", parser.flag);
  } else if (!match.value) {
    if (parser.pending.empty()) fail(Blame::User, "'{}' needs a value", parser.flag);
    match.value = next_word(parser);
  }
  if (!flag.action) return;
  const std::string value = match.value.value_or("");
  const bool is_list = flag.takes == Takes::List || flag.takes == Takes::JoinedList;
  for (const std::string& item : is_list ? split_list(value) : Command{value}) flag.action(parser, item);
}

bool is_question(const std::string& host_flag) {
  return host_flag == "-dumpfullversion" || host_flag == "-dumpversion" || host_flag == "-dumpmachine" ||
         host_flag == "--version" || host_flag.starts_with("-print-");
}

/// What `--run` names, if that needs no building. nvcc gives it to a shell, so Meson quotes it.
std::optional<std::string> built_program(const Options& options) {
  if (!options.runs || options.inputs.size() != 1 || !options.output.empty()) return std::nullopt;
  const std::string& word = options.inputs.front().text;
  std::filesystem::path file =
      word.size() > 1 && word.starts_with('"') && word.ends_with('"') ? word.substr(1, word.size() - 2) : word;
  if (file.has_extension() && file.extension() != ".exe" && file.extension() != ".out") return std::nullopt;
  return file;
}

std::optional<Language> language_of(const std::filesystem::path& file, std::optional<Language> forced) {
  static const std::map<std::string, std::optional<Language>> known = {
      {".cu", Language::Cuda}, {".c", Language::C},     {".cc", Language::Cxx},
      {".cpp", Language::Cxx}, {".cxx", Language::Cxx}, {".C", Language::Cxx},
      {".o", std::nullopt},    {".obj", std::nullopt},  {".a", std::nullopt}};
  const auto found = known.find(file.extension());
  if (is_shared_library(file) || (found != known.end() && !found->second)) return std::nullopt;
  if (forced) return forced;
  if (found == known.end())
    fail(Blame::User, "cannot tell what '{}' is from its name; -x cu takes it as CUDA", file.native());
  return found->second;
}

}  // namespace

bool is_shared_library(std::filesystem::path file) {
  const auto is_version = [](const std::string& extension) {
    return extension.size() > 1 && extension.find_first_not_of("0123456789", 1) == std::string::npos;
  };
  while (is_version(file.extension())) file.replace_extension();
  return file.extension() == ".so";
}

bool builds_for_check() { return config::is_on("LOCKSTEP_BUILD_FOR_CHECK"); }

Command with_environment_flags(const Command& arguments) {
  if (!arguments.empty() && arguments.front() == kRtcFlag) return arguments;
  Command words = split_words(config::text("NVCC_PREPEND_FLAGS"));
  append(words, arguments);
  append(words, split_words(config::text("NVCC_APPEND_FLAGS")));
  return words;
}

Options parse_options(const Command& arguments) {
  Parser parser{.pending = {arguments.begin(), arguments.end()}};
  if (builds_for_check()) parser.options.purpose = Purpose::Check;
  parser.options.counts_coverage = config::is_on("LOCKSTEP_BUILD_FOR_COVERAGE");
  std::vector<size_t> files;
  while (!parser.pending.empty()) {
    const std::string word = next_word(parser);
    if (word.starts_with('@')) {
      read_option_file(parser, word.substr(1));
    } else if (!word.starts_with('-')) {
      files.push_back(parser.options.inputs.size());
      parser.options.inputs.push_back({word});
    } else if (const std::optional<Match> match = find_flag(word)) {
      parser.flag = word;
      apply(parser, *match);
    } else {
      parser.unknown.push_back(word);
    }
  }
  if (!parser.unknown.empty() && !parser.forward_unknown) {
    fail(Blame::User, "unknown flag '{}'; -Xcompiler passes a flag to the host compiler", parser.unknown.front());
  }
  for (const std::string& word : parser.unknown) {
    word.starts_with("-Wl,") ? parser.options.inputs.push_back({word}) : parser.options.host_flags.push_back(word);
  }
  // A build file asks the host compiler about itself through nvcc.
  if (std::ranges::any_of(parser.options.host_flags, is_question)) {
    parser.options.goal = Goal::AskHostCompiler;
    return parser.options;
  }
  if (const std::optional<std::string> program = built_program(parser.options)) {
    parser.options.output = *program;
    parser.options.goal = Goal::Run;
    return parser.options;
  }
  for (const size_t index : files) {
    Input& input = parser.options.inputs[index];
    input.language = language_of(input.text, parser.forced_language);
  }
  if (const int newest = std::max(parser.architecture, parser.generated)) parser.options.architecture = newest;
  return parser.options;
}

std::string describe_flags() {
  constexpr size_t kWidth = 100;
  std::string described;
  std::string ignored;
  std::string line = " ";
  for (const Flag& flag : flag_table()) {
    std::string names = fmt::format("-{}", flag.short_name);
    if (!flag.action) {
      if (line.size() + names.size() >= kWidth) ignored += std::exchange(line, " ") + '\n';
      line += ' ' + names;
    } else if (!flag.help.empty()) {
      if (!flag.long_name.empty()) names += fmt::format(", --{}", flag.long_name);
      described += fmt::format("  {:<42} {}\n", names + (flag.takes == Takes::Nothing ? "" : " X"), flag.help);
    }
  }
  return fmt::format("Flags:\n{}\nAccepted, with no effect:\n{}{}\n", described, ignored, line);
}

}  // namespace lockstep::toolchain
