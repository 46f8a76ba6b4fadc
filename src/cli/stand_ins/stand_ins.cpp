#include "cli/stand_ins/stand_ins.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>

#include "base/error.h"
#include "base/files.h"
#include "toolchain/nvcc/toolkit.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::cli {
namespace {

void print_help(const StandIn& tool, std::span<const VendorFlag> flags) {
  fmt::print("Usage: {} {}\n\nThis is Lockstep's {}, not NVIDIA's. It {}.\n", tool.name, tool.usage, tool.name,
             tool.purpose);
  for (const bool has_effect : {true, false}) {
    const char* heading = has_effect ? "\nFlags:\n" : "\nAccepted, with no effect:\n";
    for (const auto& [names, form, action] : flags) {
      if (has_effect == (action != nullptr))
        fmt::print("{}  {}{}\n", std::exchange(heading, ""), names, form == VendorFlag::WithValue ? " VALUE" : "");
    }
  }
}

}  // namespace

std::function<void(const Arguments&)> stand_in_named(std::string_view name) {
  static const std::map<std::string_view, void (*)(const Arguments&)> commands = {
      {"bin2c", bin2c},
      {"compute-sanitizer", compute_sanitizer},
      {"cuda-gdb", cuda_gdb},
      {"cuda-memcheck", cuda_memcheck},
      {"ncu", ncu},
      {"nsys", nsys},
      {"nvcc", nvcc},
      {"nvidia-smi", nvidia_smi},
      {"nvprof", nvprof},
      {"ptxas", ptxas},
      {"fatbinary", fatbinary}};
  const auto found = commands.find(name);
  return found == commands.end() ? nullptr : found->second;
}

Arguments StandIn::take_flags(const Arguments& arguments, std::span<const VendorFlag> flags) {
  auto word = arguments.begin();
  for (; word != arguments.end() && word->starts_with('-'); ++word) {
    if (*word == "--") return {word + 1, arguments.end()};
    const size_t equals = word->find('=');
    const std::string spelling = word->substr(0, equals);
    const auto flag = std::ranges::find_if(flags, [&](const VendorFlag& each) {
      return std::ranges::count(toolchain::split_words(each.names), spelling) != 0;
    });
    if (flag == flags.end()) {
      if (*word == "--help" || *word == "-h") {
        print_help(*this, flags);
      } else if (*word == "--version" || *word == "-V" || *word == "-v") {
        fmt::print("Lockstep {}, in place of {} of CUDA {}.{}\n", LOCKSTEP_VERSION, name, toolchain::kCudaMajor,
                   toolchain::kCudaMinor);
      } else {
        fail(Blame::User, "Lockstep's {0} does not take '{1}'; `{0} --help` lists its flags", name, spelling);
      }
      throw Exit{EXIT_SUCCESS};
    }
    std::string value = equals == std::string::npos ? "" : word->substr(equals + 1);
    if (flag->form == VendorFlag::WithValue && equals == std::string::npos) {
      if (++word == arguments.end()) fail(Blame::User, "'{}' needs a value", spelling);
      value = *word;
    }
    flag->action ? flag->action(value) : ignored.push_back(spelling);
  }
  return {word, arguments.end()};
}

Arguments StandIn::take_program(const Arguments& arguments, std::span<const VendorFlag> flags) {
  Arguments program = take_flags(arguments, flags);
  if (program.empty()) fail(Blame::User, "no program to run; try `{} {}`", name, usage);
  program.insert(program.begin() + 1, "--");
  return program;
}

std::string StandIn::take_file(const Arguments& arguments, std::span<const VendorFlag> flags) {
  const Arguments rest = take_flags(arguments, flags);
  if (rest.empty() || !take_flags({rest.begin() + 1, rest.end()}, flags).empty())
    fail(Blame::User, "{} takes one file", name);
  return rest.front();
}

void StandIn::announce() const {
  fmt::print(stderr, "lockstep: this {} is Lockstep's, and uses no GPU. It {}\n", name, purpose);
  if (!ignored.empty()) fmt::print(stderr, "lockstep: note: no effect here: {}\n", fmt::join(ignored, " "));
}

void redirect(std::FILE* stream, const std::string& file) {
  write_file(file, "");
  if (!std::freopen(file.c_str(), "a", stream)) fail(Blame::User, "cannot write '{}': {}", file, std::strerror(errno));
  std::setvbuf(stream, nullptr, _IONBF, 0);
}

}  // namespace lockstep::cli
