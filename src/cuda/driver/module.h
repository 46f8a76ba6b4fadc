#pragma once

#include <cuda.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/error.h"
#include "compiler/ptx/program.h"
#include "compiler/ptx/stack_use.h"
#include "cuda/driver/handles.h"
#include "cuda/driver/memory/address_space.h"
#include "cuda/driver/register_budget.h"
#include "cuda/driver/streams/work.h"
#include "launch/launch.h"

namespace lockstep::driver {

class ClusterRules;
class Context;
class Module;

/// A program and its variables, which live as long as anything may run it.
struct LoadedProgram {
  std::shared_ptr<const ptx::Program> program;
  Block block;
  std::byte* data = nullptr;
  uint64_t constant_bytes = 0;
  bool launches_kernels = false;
  /// Where its kernels find the kernels that they launch.
  std::weak_ptr<Module> module;
};

/// A launch as the caller describes it.
struct LaunchCall {
  abi::Dim3 grid, block;
  uint32_t dynamic_shared_bytes = 0;
  void** parameters = nullptr;
  void** extra = nullptr;
  bool cooperative = false;
  bool from_kernel = false;
  /// The launch's attribute, or zeros. The function may have its own.
  abi::Dim3 cluster = {0, 0, 0};
  bool for_node = false;
};

/// What cuLaunchGrid will use.
struct StoredLaunch {
  abi::Dim3 block = {1, 1, 1};
  uint32_t shared_bytes = 0;
  std::vector<std::byte> arguments;
  size_t argument_bytes = 0;
};

/// A kernel, and the limits that a GPU would put on launching it.
class Function {
 public:
  Function(Context& context, std::shared_ptr<const LoadedProgram> loaded, const ptx::KernelInterface& interface);

  /// Checks the launch, copies its arguments, and compiles the kernel if that is still to do.
  static KernelRun prepare(std::shared_ptr<Function> function, const LaunchCall& call);

  /// Returns whether it is the first. CUDA loads a function then, unless CUDA_MODULE_LOADING says otherwise.
  bool note_use() { return !is_loaded_ && !is_loaded_.exchange(true); }

  /// Compiles it now if that can be done before the shape of its launch is known, which is only for a debugger.
  void load();

  int attribute(CUfunction_attribute which) const;
  void set_attribute(CUfunction_attribute which, int value);
  void set_cache_preference(CUfunc_cache preference) { cache_preference_ = preference; }

  /// Gives its clusters.
  std::optional<abi::Dim3> check_limits(const LaunchCall& call) const;
  const ptx::KernelInterface& interface() const { return interface_; }
  void describe_parameter(size_t index, size_t* offset, size_t* size) const;
  const Context& context() const { return context_; }
  CUmodule module() const;
  /// The largest block to advise.
  uint32_t likely_threads() const { return std::min(max_threads(), registers_.likely_threads()); }
  uint32_t blocks_per_multiprocessor(uint32_t threads, uint64_t dynamic_shared_bytes) const;

  const ClusterRules& clusters() const { return *clusters_; }

  /// The most that leaves room for so many blocks on a multiprocessor. Refuses if even none would not.
  uint32_t available_shared_bytes(uint32_t blocks, uint32_t threads) const;

  const CUfunction handle = reinterpret_cast<CUfunction>(unique_id());
  StoredLaunch stored_launch;

 private:
  launch::Launch make_launch(LaunchCall call);
  std::vector<std::byte> pack_arguments(const LaunchCall& call) const;
  uint32_t max_threads() const;
  uint32_t stack_bytes() const;
  uint32_t carveout() const;
  /// All but registers.
  gpu::BlockNeeds needs_of(uint32_t threads, uint64_t dynamic_shared_bytes) const;
  void check_cooperative_grid(const LaunchCall& call, const std::optional<abi::Dim3>& cluster) const;

  Context& context_;
  const std::shared_ptr<const LoadedProgram> loaded_;
  const ptx::KernelInterface& interface_;
  const std::shared_ptr<launch::Kernel> kernel_;
  const bool prints_, asserts_, allocates_, sets_conditions_;
  const ptx::StaticStack stack_;
  const RegisterBudget registers_;
  const std::shared_ptr<ClusterRules> clusters_;
  std::atomic<bool> is_loaded_;
  std::atomic<uint32_t> max_dynamic_shared_bytes_;
  std::atomic<int> preferred_carveout_ = -1;
  std::atomic<CUfunc_cache> cache_preference_ = CU_FUNC_CACHE_PREFER_NONE;
  /// Why it cannot be compiled, once that has been found and printed.
  std::atomic<CUresult> failure_ = CUDA_SUCCESS;
};

class Module : public std::enable_shared_from_this<Module> {
 public:
  /// Throws an Error if the text is malformed, or needs more than the GPU has.
  Module(Context& context, std::string text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  Context& context() const { return context_; }
  const ptx::Program& program() const { return *loaded_->program; }
  CUfunction function(std::string_view name);
  /// The kernel that device code knows by this address, or null.
  std::shared_ptr<Function> function_at(uint64_t address);
  std::span<std::byte> variable(std::string_view name) const;
  /// See Extensions::move_managed_variable.
  void move_managed_variable(std::string_view name, std::byte* home);

  const CUmodule handle = reinterpret_cast<CUmodule>(unique_id());
  /// Then only the library may unload it.
  bool is_librarys = false;

 private:
  Context& context_;
  const std::shared_ptr<LoadedProgram> loaded_ = std::make_shared<LoadedProgram>();
  std::mutex mutex_;
  std::map<const ptx::KernelInterface*, CUfunction> functions_;
};

/// What `cuLinkCreate` begins.
struct Link;

/// Prints an error from parsing or compiling, and returns CUDA's code for it.
CUresult report(const Error& error);

}  // namespace lockstep::driver
