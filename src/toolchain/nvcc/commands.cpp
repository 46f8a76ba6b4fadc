#include "toolchain/nvcc/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/disk_cache.h"
#include "toolchain/nvcc/toolkit.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::toolchain {
namespace {

std::string use_lld() { return "--ld-path=" + llvm_tool("ld.lld").native(); }

/// What gcc and nvcc let pass, and clang by default refuses or warns of.
Command leniency_flags(Language language) {
  if (language == Language::C) {
    return {"-Wno-error=implicit-function-declaration",
            "-Wno-error=implicit-int",
            "-Wno-error=int-conversion",
            "-Wno-error=incompatible-pointer-types",
            "-Wno-error=incompatible-function-pointer-types",
            "-Wno-error=return-mismatch"};
  }
  return {"-Wno-c++11-narrowing",
          "-Wno-register",
          "-Wno-cuda-compat",
          "-Wno-reserved-user-defined-literal",
          "-Wno-vla-cxx-extension",
          "-Wno-pass-failed",
          "-Wno-missing-template-arg-list-after-template-kw",
          "-Wno-static-float-init",
          "-Wno-undefined-var-template",
          "-fno-strict-return"};
}

Command cuda_flags(const Options& options) {
  // The headers need C++11, which takes nearly all older programs.
  const bool is_too_old = options.standard.ends_with("++98") || options.standard.ends_with("++03");
  Command flags = {"-xcuda", is_too_old ? "-std=gnu++11" : "-std=" + options.standard, "-nocudainc", "-nocudalib"};
  // With no path named, clang would look for an installed toolkit.
  append(flags, {"--cuda-path=" + toolkit_root().native(), "--no-offload-new-driver", "-fuse-cuid=none"});
  // conda-forge's clang takes ours for one.
  flags.emplace_back("-Wno-unknown-cuda-version");
  // Every instruction of the device presented is there to use, whatever architecture the program asks for.
  append(flags, {"--cuda-gpu-arch=sm_90", "--cuda-feature=+ptx87", "-Xclang", "-target-sdk-version=12.8"});
  append(flags, {"-D__CUDACC__", "-D__NVCC__", fmt::format("-D__CUDACC_VER_MAJOR__={}", kCudaMajor),
                 fmt::format("-D__CUDACC_VER_MINOR__={}", kCudaMinor), "-D__CUDACC_VER_BUILD__=0"});
  append(flags, {fmt::format("-D__CUDA_API_VER_MAJOR__={}", kCudaMajor),
                 fmt::format("-D__CUDA_API_VER_MINOR__={}", kCudaMinor)});
  append(flags, {fmt::format("-D__LOCKSTEP_ARCH={}0", options.architecture_or_default()), "-U__CUDA_ARCH_LIST__",
                 "-D__CUDA_ARCH_LIST__=__LOCKSTEP_ARCH"});
  if (options.relocatable) flags.push_back("-D__CUDACC_RDC__");
  if (options.per_thread_stream) flags.push_back("-fgpu-default-stream=per-thread");
  append(flags, {"-fplugin=" + clang_plugin().native(), "-include", "lockstep/prelude.h"});
  return flags;
}

Command front_end(const Options& options, Language language) {
  Command command = {clang(), "-Qunused-arguments", "-Wno-unknown-warning-option", "-fno-crash-diagnostics",
                     "-fno-strict-aliasing"};
  switch (language) {
    case Language::Cuda: append(command, cuda_flags(options)); break;
    case Language::Cxx: append(command, {"-xc++", "-std=" + options.standard}); break;
    case Language::C: command.push_back("-xc"); break;
  }
  if (options.per_thread_stream) command.push_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  for (const std::string& folder : options.include_folders) command.push_back("-I" + folder);
  append(command, {"-isystem", toolkit_headers(), "-isystem", cccl_headers()});
  append(command, options.preprocessor_flags);
  return command;
}

/// Both passes read the whole source, so they must agree on the host flags that change what it means.
Command host_flags_for_device(const Command& host_flags) {
  static constexpr std::array kWithValue = {"-D", "-U", "-I", "-isystem", "-iquote", "-include"};
  static constexpr std::array kAlone = {"-std=",     "-m",         "-pthread",       "-fshort-enums",
                                        "--target=", "--sysroot=", "-fms-extensions"};
  // Arm's, which clang refuses in a device pass.
  static constexpr std::array kHostOnly = {"-mbranch-protection", "-msign-return-address", "-msve-vector-bits",
                                           "-mfix-cortex", "-mharden-sls"};
  Command flags;
  bool is_value = false;
  for (const std::string& flag : host_flags) {
    const auto begins = [&](const char* prefix) { return flag.starts_with(prefix); };
    const bool is_alone = (std::ranges::any_of(kAlone, begins) && std::ranges::none_of(kHostOnly, begins)) ||
                          (begins("-f") && flag.ends_with("signed-char"));
    if (is_value || is_alone || std::ranges::any_of(kWithValue, begins)) flags.push_back(flag);
    if (flag == "-fopenmp") flags.push_back("-D_OPENMP=201511");
    is_value = std::ranges::find(kWithValue, flag) != kWithValue.end();
  }
  return flags;
}

Command arithmetic_flags(const Options& options) {
  // Only operations that the source marks may fuse, which leaves the math library's arithmetic as it was written.
  Command flags = {options.fuse_multiply_add ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off", "-mllvm",
                   "-nvptx-fma-level=0"};
  if (options.fuse_multiply_add) append(flags, {"-mllvm", "-lockstep-fmad"});
  if (options.fast_math) append(flags, {"-D__USE_FAST_MATH__", "-mllvm", "-nvvm-reflect-add=__CUDA_FAST_MATH=1"});
  if (options.flush_subnormals.value_or(options.fast_math)) flags.push_back("-fgpu-flush-denormals-to-zero");
  if (!options.precise_division.value_or(!options.fast_math)) {
    // Level 0 is div.approx; level 1 is div.full, which keeps the whole range.
    append(flags, {"-mllvm", options.fast_math ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});
  }
  if (!options.precise_square_root.value_or(!options.fast_math)) append(flags, {"-mllvm", "-nvptx-prec-sqrtf32=0"});
  return flags;
}

/// How LLVM's IR becomes PTX.
Command code_flags(const Options& options) {
  // Loops stay as they were written, for the engine to analyse, unless they can be unrolled completely.
  Command flags = {"-fno-vectorize", "-fno-slp-vectorize"};
  append(flags, {"-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false", "-mllvm", "-disable-lsr"});
  append(flags, arithmetic_flags(options));
  append(flags, {"-mllvm", "-lockstep-math-library=" + device_library().native()});
  return flags;
}

/// Has clang run the passes of src/toolchain/plugin.
Command plugin_flags() { return {"-fplugin=" + clang_plugin().native(), "-fpass-plugin=" + clang_plugin().native()}; }

/// Only an executable can put a library first.
bool links_mpi(Command words, const Options& options) {
  append(words, options.host_flags);
  const auto names_mpi = [](const std::filesystem::path& word) {
    return word.native().starts_with("-lmpi") || word.filename().native().starts_with("libmpi");
  };
  return std::ranges::any_of(words, names_mpi) && std::ranges::count(words, "-shared") == 0;
}

}  // namespace

Command device_command(const Options& options) {
  Command command = front_end(options, Language::Cuda);
  append(command, host_flags_for_device(options.host_flags));
  // The host pass reads device code too, and gives its warnings.
  append(command, {"--cuda-device-only", "-w", "-U__CUDA_ARCH__", "-D__CUDA_ARCH__=__LOCKSTEP_ARCH"});
  if (options.is_architecture_specific) {
    // clang then defines __CUDA_ARCH_FEAT_SM90_ALL.
    append(command, {"--no-cuda-gpu-arch=all", "--cuda-gpu-arch=sm_90a", "-D__CUDA_ARCH_SPECIFIC__=__LOCKSTEP_ARCH",
                     "-D__CUDA_ARCH_FAMILY_SPECIFIC__=__LOCKSTEP_ARCH"});
  }
  append(command, leniency_flags(Language::Cuda));
  append(command, {"-fno-finite-loops", "-gline-directives-only"});
  // Lanes may pass a variable that only one of them has set, as to a shuffle. clang would conclude that all have set
  // it.
  append(command, {"-Xclang", "-no-enable-noundef-analysis"});
  // With the plugin's passes, these keep clang from deleting what nvcc gives a value or a fault.
  append(command, {"-fno-strict-float-cast-overflow", "-fno-delete-null-pointer-checks", "-fcheck-new"});
  // An allocation may fail, even one whose memory is never used.
  append(command, {"-fno-builtin-malloc", "-fno-builtin-free"});
  append(command, plugin_flags());
  if (options.counts_coverage) command.emplace_back("-mllvm=-lockstep-coverage");
  if (is_checked(options.purpose)) {
    // The last flag has clang say where each variable is declared, as it otherwise does only when it optimises.
    append(command, {"-O0", "-mllvm", "-lockstep-check-device", "-Xclang", "-fsanitize-address-use-after-scope"});
  }
  if (is_debugged(options.purpose)) append(command, {"-O0", "-g", "-fstandalone-debug", "-mllvm", "-lockstep-debug"});
  if (options.purpose == Purpose::Run) append(command, {"-O3", "-fdebug-compilation-dir=."});
  append(command, code_flags(options));
  append(command, {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", device_library()});
  return command;
}

Command nvvm_command(const Options& options, const std::string& folder) {
  Command command = {clang(), "-Qunused-arguments", "-fno-crash-diagnostics", "-w", "--target=nvptx64-nvidia-cuda"};
  append(command, {"--cuda-path=" + toolkit_root().native(), "-march=sm_90", "--cuda-feature=+ptx87"});
  append(command, plugin_flags());
  append(command, {"-mllvm", "-lockstep-nvvm=" + folder});
  if (options.flush_subnormals.value_or(false)) append(command, {"-mllvm", "-lockstep-ftz"});
  append(command, code_flags(options));
  return command;
}

Command host_command(const Options& options, Language language) {
  Command command = front_end(options, language);
  if (language == Language::Cuda) command.push_back("--cuda-host-only");
  // gcc fuses nothing for plain x86-64, whereas clang would in the expressions that it folds.
  command.push_back("-ffp-contract=off");
  // Messages name the host's lines. The user's own -g comes later, and wins.
  append(command, {"-gline-tables-only", "-fdebug-info-for-profiling"});
  if (options.device_debug) command.push_back("-g");
  append(command, options.host_flags);
  if (language == Language::Cuda || is_checked(options.purpose)) append(command, plugin_flags());
  if (is_checked(options.purpose)) append(command, {"-mllvm", "-lockstep-check-host"});
  if (is_debugged(options.purpose)) append(command, {"-O0", "-gdwarf-4"});
  // A program that is clean of gcc's warnings need not be clean of clang's.
  command.push_back("-Wno-error");
  // In C++, gcc's -Wconversion leaves signs alone.
  const auto has = [&](const char* flag) { return std::ranges::count(options.host_flags, flag) != 0; };
  if (language != Language::C && has("-Wconversion") && !has("-Wsign-conversion"))
    command.push_back("-Wno-sign-conversion");
  append(command, leniency_flags(language));
  return command;
}

void add_device_runtime(Command& pass, const std::string& source) {
  // The identifier makes the names of the file's static kernels and variables unique.
  append(pass, {"-Xclang", "-fgpu-rdc", "-Xclang", "-cuid=" + digest({std::filesystem::absolute(source).native()})});
  append(pass, {"-include", "cuda_device_runtime_api.h"});
}

Command strictness_flags(const Options& options) {
  if (!options.shows_warnings) return {};
  Command arguments = {fmt::format("architecture={}", options.architecture_or_default())};
  if (options.is_architecture_specific) arguments.emplace_back("specific");
  if (options.relaxed_constexpr) arguments.emplace_back("relaxed-constexpr");
  if (options.extended_lambda) arguments.emplace_back("extended-lambda");
  if (options.warnings_are_errors) arguments.emplace_back("errors");
  for (std::string& argument : arguments) argument.insert(0, "-fplugin-arg-lockstep-");
  return arguments;
}

Command link_command(const Options& options, const Command& inputs) {
  const std::string libraries = toolkit_libraries();
  Command command = {clang(), "-Qunused-arguments", use_lld(), "-L" + libraries};
  // Unlike the newer kind of run path, this one outranks LD_LIBRARY_PATH, which may name NVIDIA's libraries.
  append(command, {"-Wl,--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", libraries});
  for (const std::string& folder : options.library_folders) append(command, {"-L", folder});
  if (links_mpi(inputs, options)) append(command, {"-Wl,--push-state,--no-as-needed", "-lcuda-mpi", "-Wl,--pop-state"});
  append(command, inputs);
  append(command, options.host_flags);
  if (options.link_runtime) command.push_back("-lcudart");
  return command;
}

Command question_command(const Options& options) {
  Command command = {clang()};
  // clang's plain version is as full.
  for (const std::string& flag : options.host_flags)
    command.push_back(flag == "-dumpfullversion" ? "-dumpversion" : flag);
  return command;
}

std::string describe_toolkit(const Options& options) {
  return fmt::format("#$ TOP={}\n#$ INCLUDES={}\n#$ LIBRARIES={}\n#$ TARGET= -arch compute_{}\n",
                     toolkit_root().native(), shell_quote("-I" + toolkit_headers().native()),
                     shell_quote("-L" + toolkit_libraries().native()), options.architecture_or_default());
}

Command environment_flags(const Options& options) {
  Command settings = with_environment_flags({});
  if (is_checked(options.purpose)) settings.push_back("for check");
  if (options.counts_coverage) settings.push_back("for coverage");
  Command flags = {"-include", "lockstep/environment.h"};
  if (!settings.empty())
    flags.push_back(
        fmt::format("-D__LOCKSTEP_ENVIRONMENT=\"{}\"", digest({fmt::to_string(fmt::join(settings, "\n"))})));
  return flags;
}

Command merge_command(const std::string& object, const Command& inputs) {
  Command command = {clang(), use_lld(), "-r", "-Wl,--build-id=none", "-o", object};
  append(command, inputs);
  return command;
}

Command archive_command(const std::string& archive, const Command& objects) {
  Command command = {llvm_tool("llvm-ar"), "qcs", archive};
  append(command, objects);
  return command;
}

}  // namespace lockstep::toolchain
