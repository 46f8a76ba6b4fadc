#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/config.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/stand_ins/stand_ins.h"
#include "toolchain/nvcc/precompiled.h"
#include "toolchain/nvcc/process.h"

namespace lockstep::cli {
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
      {"python", "run Python, with Lockstep as the CUDA of PyTorch, Triton and their kin", python},
      {"check", "run it and find the bugs that a GPU hides", check},
      {"profile", "run it and find where its time would go on a GPU", profile},
      {"compare", "run it on a GPU too, and find where the results part", compare},
      {"debug", "step through its kernels in gdb", debug},
      {"occupancy", "work out how many blocks fit on a multiprocessor", occupancy},
      {"nvcc", "compile and link, with nvcc's flags", nvcc},
      {"cache", "show or clear the compiled code that is kept", cache},
      plain("info", "show the device presented, and what is wrong with this installation", info,
            fmt::format("Shows the GPU that programs see, the vectors that its warps run on, and how many threads run\n"
                        "its blocks. Then tries the installation, and ends with status 1 if something is wrong.\n\n{}",
                        config::describe_for_help())),
      plain("env", "let a project's own build files find Lockstep", env,
            "Prints the shell commands that make Lockstep the CUDA toolkit, for build files and for nvidia-smi and its "
            "kin:\n\n"
            "  eval \"$(lockstep env)\"\n"),
      plain("precompile", "renew the precompiled CUDA headers", toolchain::precompile_preludes,
            "Precompiles the headers that every CUDA source includes, for all the common flags.\n"
            "Otherwise each is made when it is first needed.\n"),
  };
}

void print_help() {
  fmt::print(
      "Lockstep runs CUDA programs on the CPU.\n\n"
      "Usage: lockstep COMMAND ...\n       lockstep COMMAND --help\n       lockstep --version\n\nCommands:\n");
  for (const Subcommand& command : subcommands()) fmt::print("  {:<12}{}\n", command.name, command.summary);
  fmt::print("\n{}", config::describe_for_help());
}

void dispatch(const Arguments& words) {
  if (const auto stand_in = stand_in_named(std::filesystem::path(words.at(0)).filename().native()))
    return stand_in({words.begin() + 1, words.end()});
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
