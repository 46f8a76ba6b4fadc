#pragma once

#include "toolchain/nvcc/options.h"
#include "toolchain/nvcc/process.h"

/// nvcc's options as clang's command lines. The caller adds the stage, the input and the output.
namespace lockstep::toolchain {

/// Compiles a CUDA source's device code.
Command device_command(const Options& options);
/// For libNVVM's modules in that folder.
Command nvvm_command(const Options& options, const std::string& folder);

/// Compiles a C or C++ source, or a CUDA source's host code.
Command host_command(const Options& options, Language language);

/// Adds what either pass needs besides, if the source's kernels call the runtime API.
void add_device_runtime(Command& pass, const std::string& source);

/// Has the plugin hold either pass to nvcc's rules, unless warnings are not wanted.
Command strictness_flags(const Options& options);

Command link_command(const Options& options, const Command& inputs);

/// Has the host compiler answer a flag such as -dumpversion.
Command question_command(const Options& options);

/// The first lines of --verbose, in the form that CMake reads from nvcc.
std::string describe_toolkit(const Options& options);

/// For preprocessing: shows a compiler cache the variables that change a compilation.
Command environment_flags(const Options& options);

/// Makes one object of several objects and assembly files.
Command merge_command(const std::string& object, const Command& inputs);

Command archive_command(const std::string& archive, const Command& objects);

}  // namespace lockstep::toolchain
