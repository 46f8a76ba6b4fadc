// Every environment variable that Lockstep reads. `lockstep --help` and docs/commands.md are written from this table.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep::config {

enum class Group {
  Running,    ///< Read by every program that Lockstep builds.
  Compiling,  ///< Read by whatever compiles.
  Borrowed,   ///< The system's or another program's, with the meaning that they have there.
  Internal,   ///< How the command instructs the programs that it starts. Not documented.
};

enum class Type { Text, Switch, Number };

struct Variable {
  const char* name;
  Group group;
  Type type;
  /// What follows `NAME=` in the help.
  std::string_view values;
  std::string_view meaning;
  /// What holds without it, in words.
  std::string_view fallback = {};
  /// Where in docs/ to read more.
  std::string_view page = {};
  uint64_t least = 0, most = UINT32_MAX;
};

inline constexpr auto kVariables = [] {
  using enum Group;
  using enum Type;
  return std::to_array<Variable>({
      {"LOCKSTEP_BACKEND", Running, Text, "cpu|gpu|auto", "Where kernels run; auto takes a GPU if there is one", "cpu",
       "gpu.md#running-on-a-gpu"},
      {"LOCKSTEP_DEVICES", Running, Number, "N", "How many devices the CPU presents, up to 16", "1",
       "gpu.md#several-devices", 1, 16},
      {"LOCKSTEP_GPU", Running, Text, "NAME", "The GPU to present: t4, v100, a100, rtx3090, rtx4090, h200 or h100",
       "h100", "profile.md#gpu-models"},
      {"LOCKSTEP_CLOCK", Running, Text, "real|gpu", "What timers read; gpu is an estimate of that GPU's time", "real",
       "clock.md"},
      {"LOCKSTEP_TENSOR", Running, Text, "exact|fast", "Whether tensor cores sum as that GPU's do, or in plain floats",
       "exact", "libraries.md#tensor-cores"},
      {"LOCKSTEP_SCHEDULE", Running, Text, "static|dynamic|single", "How a block's threads share a core", "static",
       "architecture.md#schedules"},
      {"LOCKSTEP_TIER", Running, Text, "auto|quick|optimized|both", "Whether kernels start as quickly made code",
       "auto", "architecture.md#tiers"},
      {"LOCKSTEP_ISA", Running, Text, "avx512|avx2|x86-64|neon-lse|neon", "The vector instructions to use",
       "the CPU's widest"},
      {"LOCKSTEP_THREADS", Running, Number, "N", "How many threads run blocks", "the cores that the process may use",
       "", 1, 4096},
      {"LOCKSTEP_EXPLAIN", Running, Switch, "1", "Say how each kernel runs and why, and where its compile time went"},
      {"LOCKSTEP_DUMP", Running, Text, "PASS,...", "Print each kernel's IR after these passes", "",
       "architecture.md#the-pipeline"},
      {"LOCKSTEP_DISABLE", Running, Text, "OPTIMISATION,...", "Leave these optimisations out", "",
       "architecture.md#optimisations"},
      {"LOCKSTEP_SCREEN", Running, Text, "auto|always|never", "Which launches `lockstep check` screens first", "auto",
       "check.md#speed"},
      {"LOCKSTEP_CACHE_DIR", Running, Text, "FOLDER", "Where compiled code is kept", "~/.cache/lockstep"},
      {"LOCKSTEP_CACHE", Running, Switch, "off", "Keep no compiled code"},
      {"CUDA_VISIBLE_DEVICES", Running, Text, "DEVICE,...", "The devices that the program sees, by number or UUID",
       "all", "gpu.md#several-devices"},
      {"CUDA_LAUNCH_BLOCKING", Running, Text, "1", "Make each launch wait for its kernel"},
      {"CUDA_MODULE_LOADING", Running, Text, "EAGER", "Let a kernel's first launch overtake other streams"},
      {"NVIDIA_TF32_OVERRIDE", Running, Text, "0", "Keep cuBLAS from rounding to TF32"},

      {"LOCKSTEP_BUILD_FOR_CHECK", Compiling, Switch, "1", "Build for `lockstep check`", "", "check.md"},
      {"LOCKSTEP_BUILD_FOR_COVERAGE", Compiling, Switch, "1", "Build for `--coverage`", "", "check.md#coverage"},
      {"NVCC_PREPEND_FLAGS", Compiling, Text, "FLAGS", "Flags to put before those of the command line"},
      {"NVCC_APPEND_FLAGS", Compiling, Text, "FLAGS", "Flags to put after them"},

      {"XDG_CACHE_HOME", Borrowed, Text, "FOLDER", "Stands for ~/.cache"},
      {"HOME", Borrowed, Text, "FOLDER", "Stands for ~"},
      {"TMPDIR", Borrowed, Text, "FOLDER", "Where temporary files go", "/tmp"},
      {"NO_COLOR", Borrowed, Text, "1", "Reports have no colour"},
      {"LD_LIBRARY_PATH", Borrowed, Text, "FOLDER:...", "Where NVIDIA's libraries are looked for first"},
      {"CPATH", Borrowed, Text, "FOLDER:...", "Where headers are looked for"},
      {"C_INCLUDE_PATH", Borrowed, Text, "FOLDER:...", "Likewise, for C"},
      {"CPLUS_INCLUDE_PATH", Borrowed, Text, "FOLDER:...", "Likewise, for C++ and CUDA"},
      {"LIBRARY_PATH", Borrowed, Text, "FOLDER:...", "Where libraries are looked for, when linking"},
      {"PYTHONPATH", Borrowed, Text, "FOLDER:...", "Where Python looks for modules; a script gets Lockstep through it"},
      {"LD_PRELOAD", Borrowed, Text, "FILE:...",
       "What the loader puts first; a script gets the GPU's clock through it"},
      {"OMPI_COMM_WORLD_RANK", Borrowed, Number, "N", "Open MPI's rank, which names the reports", "", "gpu.md#mpi"},
      {"PMI_RANK", Borrowed, Number, "N", "Likewise, for MPICH"},
      {"OMPI_COMM_WORLD_LOCAL_SIZE", Borrowed, Number, "N", "How many of Open MPI's ranks share the cores", "1"},
      {"MPI_LOCALNRANKS", Borrowed, Number, "N", "Likewise, for MPICH", "1"},

      {"LOCKSTEP_OBSERVE", Internal, Text, "check|profile", "The observer that the driver loads"},
      {"LOCKSTEP_OBSERVE_FOLDER", Internal, Text, "FOLDER", "Where each process keeps what it has found so far"},
      {"LOCKSTEP_OBSERVE_SAME_VALUES", Internal, Switch, "1", "Threads that store the same value race too"},
      {"LOCKSTEP_OBSERVE_SAMPLE", Internal, Number, "N", "The most blocks of one launch to profile", "all", "", 1},
      {"LOCKSTEP_OBSERVE_REGISTERS", Internal, Number, "N", "Each thread's registers", "an estimate", "", 1, 255},
      {"LOCKSTEP_COVERAGE_FOLDER", Internal, Text, "FOLDER", "Where each process leaves its coverage"},
      {"LOCKSTEP_RECORD", Internal, Text, "FILE", "The recording to which the program appends its steps"},
      {"LOCKSTEP_DEBUGGER", Internal, Switch, "1", "The program runs in gdb"},
  });
}();

}  // namespace lockstep::config
