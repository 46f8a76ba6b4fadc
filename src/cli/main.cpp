#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/error.h"
#include "cli/commands.h"
#include "toolchain/nvcc/precompiled.h"
#include "toolchain/nvcc/process.h"

namespace lockstep::cli {

const char* const kVariablesHelp = R"(Environment, read by every program that Lockstep builds:
  LOCKSTEP_BACKEND=cpu|gpu|auto            where kernels run; auto takes a GPU if there is one (cpu)
  LOCKSTEP_DEVICES=N                       how many devices the CPU presents (1)
  LOCKSTEP_GPU=NAME                        the GPU to present: t4, v100, a100, rtx3090, rtx4090 (h100)
  LOCKSTEP_SCHEDULE=static|dynamic|single  how a block's threads share a core (static)
  LOCKSTEP_ISA=avx512|avx2|x86-64          the vector instructions to use (the CPU's widest)
  LOCKSTEP_THREADS=N                       how many threads run blocks (one for each core)
  LOCKSTEP_EXPLAIN=1                       say how each kernel runs, and why
  LOCKSTEP_DUMP=PASS,...                   print each kernel's IR after these passes
  LOCKSTEP_DISABLE=OPTIMISATION,...        leave these optimisations out
  LOCKSTEP_CACHE_DIR=FOLDER                where compiled code is kept (~/.cache/lockstep)
  LOCKSTEP_CACHE=off                       keep no compiled code
)";

namespace {

bool asks_for_help(std::string_view word) { return word == "--help" || word == "-h"; }

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  std::function<void(const Arguments&)> action;
};

/// A command that takes no arguments, other than --help.
Subcommand plain(std::string_view name, std::string_view summary, void (*action)(), const std::string& help) {
  return {name, summary, [=](const Arguments& arguments) {
            if (arguments.empty()) return action();
            if (!asks_for_help(arguments.front())) fail(Blame::User, "`lockstep {}` takes no arguments", name);
            fmt::print("Usage: lockstep {}\n\n{}", name, help);
          }};
}

std::vector<Subcommand> subcommands() {
  return {
      {"run", "compile a CUDA program and run it", run},
      {"check", "run it and find the bugs that a GPU hides", check},
      {"profile", "run it and count what would slow it on a GPU", profile},
      {"compare", "run it on a GPU too, and find where the results part", compare},
      {"debug", "step through its kernels in gdb", debug},
      {"occupancy", "work out how many blocks fit on a multiprocessor", occupancy},
      {"nvcc", "compile and link, with nvcc's flags", nvcc},
      {"cache", "show or clear the compiled code that is kept", cache},
      plain("info", "show the device presented, and how the CPU stands in for it", info,
            fmt::format("Shows the GPU that programs see, the vectors that its warps run on, and how many threads run\n"
                        "its blocks.\n\n{}",
                        kVariablesHelp)),
      plain("env", "let a project's own build files find Lockstep", env,
            "Prints the shell commands that make Lockstep the CUDA toolkit for make and CMake:\n\n"
            "  eval \"$(lockstep env)\"\n"),
      plain("precompile", "renew the precompiled CUDA headers", toolchain::precompile_preludes,
            "Precompiles the headers that every CUDA source includes, as building Lockstep does.\n"
            "After Lockstep is moved or the system's headers change, compiling is slower until this is run.\n"),
  };
}

void print_help() {
  fmt::print(
      "Lockstep runs CUDA programs on the CPU.\n\n"
      "Usage: lockstep COMMAND ...\n       lockstep COMMAND --help\n       lockstep --version\n\nCommands:\n");
  for (const Subcommand& command : subcommands()) fmt::print("  {:<12}{}\n", command.name, command.summary);
  fmt::print("\n{}", kVariablesHelp);
}

void dispatch(const Arguments& words) {
  if (std::filesystem::path(words.at(0)).filename() == "nvcc") return nvcc({words.begin() + 1, words.end()});
  if (words.size() < 2) fail(Blame::User, "no command; try `lockstep run FILE.cu` or `lockstep --help`");
  const std::string& name = words[1];
  if (asks_for_help(name) || name == "help") return print_help();
  if (name == "--version") return fmt::print("lockstep {}\n", LOCKSTEP_VERSION);
  for (const Subcommand& command : subcommands()) {
    if (command.name == name) return command.action({words.begin() + 2, words.end()});
  }
  fail(Blame::User, "unknown command '{}'; `lockstep --help` lists them", name);
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  using namespace lockstep;
  toolchain::keep_exit_statuses();
  try {
    cli::dispatch({argv, argv + argc});
    return EXIT_SUCCESS;
  } catch (const cli::Exit& exit) {
    return exit.status;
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
