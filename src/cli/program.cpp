#include "cli/program.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/error.h"
#include "cli/python.h"
#include "gpu/model.h"
#include "platform/ranks.h"
#include "toolchain/nvcc/program_cache.h"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

/// A file that is no source, or a command to look for in PATH.
bool names_an_executable(const std::string& word) {
  static constexpr std::array kSources = {".cu", ".cpp", ".cc", ".cxx", ".c"};
  return !word.starts_with('-') && !word.starts_with('@') &&
         std::ranges::count(kSources, fs::path(word).extension()) == 0;
}

}  // namespace

Flag gpu_flag(std::string& key) {
  return {"--gpu", "NAME", "t4, v100, a100, rtx3090, rtx4090, h200 or h100 (the default)",
          [&key](const std::string& name) { key = gpu::model_named(name).key; }};
}

uint64_t parse_number(std::string_view flag, std::string_view text, uint64_t least, uint64_t most) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) {
    fail(Blame::User, "'{}' needs a whole number from {} to {}, not '{}'", flag, least, most, text);
  }
  return number;
}

double parse_ratio(std::string_view flag, std::string_view text) {
  double ratio = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), ratio);
  if (error != std::errc() || end != text.end() || !(ratio >= 1))
    fail(Blame::User, "'{}' needs a number of at least 1, not '{}'", flag, text);
  return ratio;
}

Arguments take_flags(const Arguments& arguments, std::span<const Flag> flags) {
  Arguments rest;
  auto word = arguments.begin();
  for (; word != arguments.end() && *word != "--"; ++word) {
    const size_t equals = word->find('=');
    const auto flag = std::ranges::find(flags, word->substr(0, equals), &Flag::name);
    if (flag == flags.end()) {
      rest.push_back(*word);
    } else if (flag->value.empty()) {
      if (equals != std::string::npos) fail(Blame::User, "'{}' takes no value", flag->name);
      flag->action("");
    } else if (equals != std::string::npos) {
      flag->action(word->substr(equals + 1));
    } else {
      if (++word == arguments.end()) fail(Blame::User, "'{}' needs a value", flag->name);
      flag->action(*word);
    }
  }
  rest.insert(rest.end(), word, arguments.end());
  return rest;
}

std::string describe_flags(std::span<const Flag> flags) {
  std::string text;
  for (const Flag& flag : flags)
    text += fmt::format("  {:<26} {}\n", fmt::format("{} {}", flag.name, flag.value), flag.help);
  return text;
}

bool asks_for_help(const Arguments& arguments) {
  return std::any_of(arguments.begin(), std::ranges::find(arguments, "--"),
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

Program::Program(std::string_view command_name, const Arguments& arguments, bool may_be_built, const std::string& gpu) {
  if (!gpu.empty()) environment.set("LOCKSTEP_GPU", gpu);
  const auto separator = std::ranges::find(arguments, "--");
  const std::string name = separator != arguments.begin() ? arguments.front() : "-";
  const bool is_script = !name.starts_with('-') && name.ends_with(".py");
  runs_python = is_script || (names_an_executable(name) && is_python(name));
  if (runs_python || (may_be_built && names_an_executable(name))) {
    if (separator - arguments.begin() > 1) fail(Blame::User, "put `--` between '{}' and its own arguments", name);
    if (is_script && access(name.c_str(), R_OK) != 0)
      fail(Blame::User, "cannot read '{}': {}", name, std::strerror(errno));
    command = {fs::is_regular_file(name) && name.find('/') == std::string::npos ? "./" + name : name};
    if (is_script) command = {python_interpreter(), name};
    if (runs_python) reach_python(environment);
  } else {
    options = toolchain::parse_options(toolchain::with_environment_flags({arguments.begin(), separator}));
    if (options->goal != toolchain::Goal::Link || !options->output.empty() || !options->dependency_mode.empty() ||
        options->dry_run || options->runs) {
      fail(Blame::User, "`lockstep {}` only runs a program; `lockstep nvcc` takes flags such as -o, -c and -ptx",
           command_name);
    }
    const auto source =
        std::ranges::find_if(options->inputs, [](const auto& input) { return input.language.has_value(); });
    if (source == options->inputs.end()) fail(Blame::User, "no source to run; try `lockstep {} FILE.cu`", command_name);
    command = {fs::path(source->text).replace_extension()};
    const gpu::Model& model = gpu::chosen_model(gpu);
    options->architecture = options->architecture.value_or(
        std::min<int>(options->architecture_or_default(), model.compute_major * 10 + model.compute_minor));
  }
  if (separator != arguments.end()) command.insert(command.end(), separator + 1, arguments.end());
}

int Program::run() const {
  return toolchain::run_to_end(command, environment, options ? toolchain::cached_executable(*options) : "");
}

void Program::observe(const char* tool, const fs::path& spool) {
  environment.set("LOCKSTEP_BACKEND", "cpu");
  environment.set("LOCKSTEP_OBSERVE", tool);
  environment.set("LOCKSTEP_OBSERVE_FOLDER", fs::absolute(spool).native());
}

std::string for_this_rank(const fs::path& file) {
  const std::optional<unsigned> rank = mpi_rank();
  return rank ? fs::path(file).replace_extension(fmt::format("rank{}{}", *rank, file.extension().native())) : file;
}

void prepare_output(std::string& file, const Program& program) {
  if (file.empty()) return;
  file = for_this_rank(file);
  if (fs::is_directory(file)) fail(Blame::User, "cannot write '{}': it is a folder", file);
  if (access(fs::exists(file) ? file.c_str() : fs::absolute(file).parent_path().c_str(), W_OK) != 0) {
    fail(Blame::User, "cannot write '{}': {}", file, std::strerror(errno));
  }
  std::error_code absent;
  if (!names_an_executable(file) || file.ends_with(".py") || fs::equivalent(file, program.command.front(), absent)) {
    fail(Blame::User, "'{}' is named as a report to write, but looks like part of the program", file);
  }
}

}  // namespace lockstep::cli
