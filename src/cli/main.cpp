#include <fmt/core.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string_view>

#include "cli/commands.h"
#include "support/error.h"

namespace lockstep::cli {

const char* const kVariablesHelp = R"(Environment, read by every program that Lockstep builds:
  LOCKSTEP_SCHEDULE=static|dynamic|single  how a block's threads share a core (static)
  LOCKSTEP_ISA=avx512|avx2|x86-64          the vector instructions to use (the CPU's widest)
  LOCKSTEP_THREADS=N                       how many threads run blocks (one for each core)
  LOCKSTEP_EXPLAIN=1                       say how each kernel runs, and why
  LOCKSTEP_DUMP=STAGE,...                  print each kernel's IR after these stages
  LOCKSTEP_DISABLE=OPTIMISATION,...        leave these optimisations out
  LOCKSTEP_CACHE_DIR=FOLDER                where compiled code is kept (~/.cache/lockstep)
  LOCKSTEP_CACHE=off                       keep no compiled code
)";

namespace {

struct Subcommand {
  std::string_view name;
  void (*action)(const Arguments&);
  std::string_view summary;
};

constexpr std::array kSubcommands = {
    Subcommand{"run", run, "compile a CUDA program and run it"},
    Subcommand{"nvcc", nvcc, "compile and link, with nvcc's flags"},
};

void print_help() {
  fmt::print(
      "Lockstep runs CUDA programs on the CPU.\n\nUsage: lockstep COMMAND [--help | ...]\n       lockstep "
      "--version\n\nCommands:\n");
  for (const Subcommand& command : kSubcommands) fmt::print("  {:<6}{}\n", command.name, command.summary);
  fmt::print("\n{}", kVariablesHelp);
}

void dispatch(const Arguments& words) {
  if (std::filesystem::path(words.at(0)).filename() == "nvcc") return nvcc({words.begin() + 1, words.end()});
  if (words.size() < 2) fail(Blame::User, "no command; try `lockstep run FILE.cu` or `lockstep --help`");
  const std::string& name = words[1];
  if (name == "--help" || name == "-h" || name == "help") return print_help();
  if (name == "--version") return fmt::print("lockstep {}\n", LOCKSTEP_VERSION);
  for (const Subcommand& command : kSubcommands) {
    if (command.name == name) return command.action({words.begin() + 2, words.end()});
  }
  fail(Blame::User, "unknown command '{}'; `lockstep --help` lists them", name);
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  using namespace lockstep;
  try {
    cli::dispatch({argv, argv + argc});
    return EXIT_SUCCESS;
  } catch (const toolchain::ToolFailed&) {
    return EXIT_FAILURE;
  } catch (const toolchain::Interrupted& interruption) {
    std::raise(interruption.signal);
  } catch (const Error& error) {
    error.print();
  } catch (const std::system_error& error) {
    Error(Blame::User, error.what()).print();
  } catch (const std::exception& error) {
    Error(Blame::Bug, error.what()).print();
  }
  return EXIT_FAILURE;
}
