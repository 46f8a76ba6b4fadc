#include "cuda/driver/module.h"

#include <algorithm>
#include <cstring>

#include "abi/condition.h"
#include "abi/marks.h"
#include "abi/memory.h"
#include "abi/rounding.h"
#include "base/config.h"
#include "compiler/ptx/syntax.h"
#include "cuda/driver/cluster_rules.h"
#include "cuda/driver/coverage.h"
#include "cuda/driver/device.h"
#include "cuda/driver/ptx_checks.h"
#include "gpu/clusters.h"
#include "gpu/occupancy.h"

namespace lockstep::driver {
namespace {

bool fits(const abi::Dim3& shape, const abi::Dim3& limit) {
  return shape.x != 0 && shape.y != 0 && shape.z != 0 && shape.x <= limit.x && shape.y <= limit.y && shape.z <= limit.z;
}

void check_size(std::string_view user, std::string_view resource, uint64_t bytes, uint64_t limit) {
  if (bytes > limit) fail(Blame::User, "{} uses {} bytes of {}; the GPU allows {}", user, bytes, resource, limit);
}

void check_static_limits(const LoadedProgram& loaded, const gpu::Model& model) {
  check_size("the module", "constant memory", loaded.constant_bytes, model.constant_bytes);
  for (const ptx::KernelInterface& kernel : loaded.program->kernels()) {
    check_size(kernel.name, "static shared memory", kernel.static_shared_bytes, model.shared_bytes_per_block);
    check_size(kernel.name, "parameters", kernel.parameter_bytes, model.max_parameter_bytes);
  }
}

/// The kernel calls that function, directly or not.
bool calls(const ptx::Module& syntax, std::string_view kernel, std::string_view callee) {
  const auto index_of = [&](std::string_view name) -> uint32_t {
    return std::ranges::find(syntax.functions, name, &ptx::Function::name) - syntax.functions.begin();
  };
  const uint32_t wanted = index_of(callee);
  if (wanted == syntax.functions.size()) return false;
  std::vector<bool> seen(syntax.functions.size());
  for (std::vector<uint32_t> waiting{index_of(kernel)}; !waiting.empty();) {
    const uint32_t index = syntax.resolve_alias(waiting.back());
    waiting.pop_back();
    if (seen[index]) continue;
    seen[index] = true;
    waiting.insert(waiting.end(), syntax.functions[index].callees.begin(), syntax.functions[index].callees.end());
  }
  return seen[wanted];
}

const char* error_for_too_many_registers(const LaunchCall& call) {
  return call.from_kernel   ? "cudaErrorInvalidConfiguration"
         : call.cooperative ? "cudaErrorCooperativeLaunchTooLarge"
                            : "cudaErrorLaunchOutOfResources";
}

/// The buffer of packed arguments that `extra` names.
std::span<const std::byte> argument_buffer(void** extra) {
  const std::byte* buffer = nullptr;
  size_t size = 0;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = static_cast<const std::byte*>(extra[1]);
    } else {
      require(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
      size = pointee(static_cast<const size_t*>(extra[1]));
    }
  }
  return {buffer, buffer ? size : 0};
}

}  // namespace

CUresult report(const Error& error) {
  error.print();
  switch (error.blame()) {
    case Blame::User: return CUDA_ERROR_INVALID_PTX;
    case Blame::Gap: return CUDA_ERROR_NOT_SUPPORTED;
    case Blame::Bug: break;
  }
  return CUDA_ERROR_UNKNOWN;
}

Function::Function(Context& context, std::shared_ptr<const LoadedProgram> loaded, const ptx::KernelInterface& interface)
    : context_(context),
      loaded_(std::move(loaded)),
      interface_(interface),
      kernel_(std::make_shared<launch::Kernel>(loaded_->program, interface, device().settings)),
      prints_(calls(loaded_->program->syntax(), interface.name, "vprintf")),
      asserts_(calls(loaded_->program->syntax(), interface.name, "__assertfail")),
      allocates_(calls(loaded_->program->syntax(), interface.name, "malloc")),
      sets_conditions_(calls(loaded_->program->syntax(), interface.name, abi::kSetConditionalSymbol)),
      stack_(ptx::static_stack(*loaded_->program, interface)),
      registers_(*kernel_, device().model),
      clusters_(std::make_shared<ClusterRules>(interface.cluster)),
      is_loaded_(config::text("CUDA_MODULE_LOADING") == "EAGER"),
      max_dynamic_shared_bytes_(device().model.shared_bytes_per_block - interface.static_shared_bytes) {}

KernelRun Function::prepare(std::shared_ptr<Function> function, const LaunchCall& call) {
  Function& self = *function;
  return {.launch = self.make_launch(call),
          .module = {std::move(function), self.loaded_.get()},
          .reachable_devices = self.context_.reach.devices,
          .pending_launches = self.context_.limit(CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT),
          .prints = self.prints_,
          .function = self.handle,
          .is_cooperative = call.cooperative,
          .sets_conditions = self.sets_conditions_,
          .cluster = call.cluster};
}

launch::Launch Function::make_launch(LaunchCall call) {
  // A block of one thread stands for the one that the kernel requires.
  if (call.block == abi::Dim3{1, 1, 1}) call.block = interface_.required_block.value_or(call.block);
  const std::optional<abi::Dim3> cluster = check_limits(call);
  require_success(failure_);
  if (call.cooperative) check_cooperative_grid(call, cluster);
  registers_.check_block(call.block.volume(), error_for_too_many_registers(call));
  if (stack_.bytes != 0) context_.grow_stack(stack_.bytes);
  try {
    launch::Launch launch(*kernel_, {.grid = call.grid,
                                     .block = call.block,
                                     .dynamic_shared_bytes = call.dynamic_shared_bytes,
                                     .arguments = pack_arguments(call),
                                     .data = loaded_->data,
                                     .stack_bytes = stack_bytes(),
                                     .reach = &context_.reach,
                                     .cluster = cluster});
    if (prints_ || asserts_) context_.fix_limit(CU_LIMIT_PRINTF_FIFO_SIZE);
    if (allocates_) context_.fix_limit(CU_LIMIT_MALLOC_HEAP_SIZE);
    return launch;
  } catch (const Error& error) {
    failure_ = report(error);
    refuse(failure_);
  }
}

void Function::describe_parameter(size_t index, size_t* offset, size_t* size) const {
  require(index < interface_.parameters.size());
  pointee(offset) = interface_.parameters[index].offset;
  if (size) *size = interface_.parameters[index].size;
}

CUmodule Function::module() const { return pointee(loaded_->module.lock().get()).handle; }

void Function::load() {
  if (device().settings.observation != abi::Observation::Debug) return;
  try {
    kernel_->code_for({.stack_bytes = stack_bytes(), .cluster = interface_.cluster.required});
  } catch (const Error& error) {
    failure_ = report(error);
  }
}

std::optional<abi::Dim3> Function::check_limits(const LaunchCall& call) const {
  const gpu::Model& model = device().model;
  const auto require_fit = [](const char* what, const abi::Dim3& shape, const abi::Dim3& limit) {
    require_because(fits(shape, limit), "the {} is {}x{}x{}, and must be from 1x1x1 to {}x{}x{}", what, shape.x,
                    shape.y, shape.z, limit.x, limit.y, limit.z);
  };
  require_fit("grid", call.grid, model.max_grid);
  require_fit("block", call.block, model.max_block);
  require_because(call.block.volume() <= max_threads(), "a block of {}x{}x{} has {} threads, and the limit is {}{}",
                  call.block.x, call.block.y, call.block.z, call.block.volume(), max_threads(),
                  max_threads() < model.max_threads_per_block ? ", from the kernel's __launch_bounds__" : "");
  const abi::Dim3 required = interface_.required_block.value_or(call.block);
  require_because(call.block == required, "the block is {}x{}x{}, and the kernel's .reqntid requires {}x{}x{}",
                  call.block.x, call.block.y, call.block.z, required.x, required.y, required.z);
  // A node may be given its clusters later. If it is not, a GPU runs it with none.
  const bool may_come_later =
      call.for_node && call.cluster == LaunchCall().cluster && clusters_->needs_launch_attribute();
  const auto cluster = may_come_later ? std::nullopt : clusters_->choose(call.cluster, call.grid);
  require_because(
      call.dynamic_shared_bytes <= max_dynamic_shared_bytes_,
      "it asks for {} bytes of dynamic shared memory, and the limit is {}; cudaFuncSetAttribute can raise it",
      call.dynamic_shared_bytes, max_dynamic_shared_bytes_.load());
  require_because(stack_.bytes < model.max_local_bytes,
                  "each thread needs {} bytes of local memory, and must need less than {}", stack_.bytes,
                  model.max_local_bytes);
  return cluster;
}

void Function::check_cooperative_grid(const LaunchCall& call, const std::optional<abi::Dim3>& cluster) const {
  const gpu::Model& model = device().model;
  const gpu::BlockNeeds needs = needs_of(call.block.volume(), call.dynamic_shared_bytes);
  const uint32_t together = cluster.value_or(abi::Dim3{}).volume();
  require(call.grid.volume() <= gpu::resident_in_all(model, together, gpu::occupancy(model, needs).blocks()),
          CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  registers_.check_cooperative_grid(call.grid.volume(), needs);
}

std::vector<std::byte> Function::pack_arguments(const LaunchCall& call) const {
  require(!call.parameters || !call.extra);
  const uint32_t workspace_offset = abi::GridWorkspace::offset_after(interface_.parameter_bytes);
  const abi::GridWorkspace workspace = {.bytes = call.cooperative ? uint32_t{sizeof workspace} : 0};
  std::vector<std::byte> bytes(workspace_offset + sizeof workspace);
  std::memcpy(&bytes[workspace_offset], &workspace, sizeof workspace);
  if (call.extra) {
    const std::span<const std::byte> buffer = argument_buffer(call.extra);
    require(buffer.size() <= interface_.parameter_bytes, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    if (buffer.size() < interface_.parameter_bytes) {
      // A GPU would run it with whatever an earlier launch left there.
      Error(Blame::User, fmt::format("{} has {} bytes of parameters, but is given {}", interface_.name,
                                     interface_.parameter_bytes, buffer.size()))
          .print();
      refuse(CUDA_ERROR_INVALID_VALUE);
    }
    std::ranges::copy(buffer, bytes.begin());
    return bytes;
  }
  require(call.parameters || interface_.parameters.empty());
  for (size_t index = 0; index < interface_.parameters.size(); ++index) {
    const auto [offset, size] = interface_.parameters[index];
    require(call.parameters[index] != nullptr);
    std::memcpy(bytes.data() + offset, call.parameters[index], size);
  }
  return bytes;
}

int Function::attribute(CUfunction_attribute which) const {
  const gpu::Model& model = device().model;
  switch (which) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return std::min(max_threads(), registers_.max_threads());
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return interface_.static_shared_bytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return loaded_->constant_bytes;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return stack_.bytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return registers_.estimate();
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return loaded_->program->architecture();
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return model.compute_major * 10 + model.compute_minor;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return max_dynamic_shared_bytes_;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return preferred_carveout_;
    case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA: return 0;
    default: require(which >= 0 && which < CU_FUNC_ATTRIBUTE_MAX); return clusters_->attribute(which);
  }
}

void Function::set_attribute(CUfunction_attribute which, int value) {
  if (which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    const int room = device().model.shared_bytes_per_block_opt_in - interface_.static_shared_bytes;
    require(value >= 0 && value <= room);
    max_dynamic_shared_bytes_ = value;
  } else if (which == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
    require(value >= -1 && value <= 100);
    preferred_carveout_ = value;
  } else {
    require(which >= CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET && which < CU_FUNC_ATTRIBUTE_MAX);
    clusters_->set_attribute(which, value);
  }
}

uint32_t Function::available_shared_bytes(uint32_t blocks, uint32_t threads) const {
  const gpu::Model& model = device().model;
  require(blocks != 0 && threads != 0 && blocks <= blocks_per_multiprocessor(threads, 0));
  // As CUDA 13.0 has it, which forgets the bytes that each block reserves.
  const uint32_t share =
      model.shared_bytes_per_multiprocessor / blocks / model.shared_granularity * model.shared_granularity;
  return std::min<uint32_t>(share - interface_.static_shared_bytes, max_dynamic_shared_bytes_);
}

uint32_t Function::max_threads() const {
  return std::min(interface_.max_threads.value_or(UINT32_MAX), device().model.max_threads_per_block);
}

uint32_t Function::stack_bytes() const {
  return stack_.recurses ? context_.get_limit(CU_LIMIT_STACK_SIZE) : context_.limit(CU_LIMIT_STACK_SIZE);
}

uint32_t Function::carveout() const {
  if (const int preferred = preferred_carveout_; preferred >= 0) return preferred;
  const CUfunc_cache own = cache_preference_;
  switch (own != CU_FUNC_CACHE_PREFER_NONE ? own : context_.cache_preference.load()) {
    case CU_FUNC_CACHE_PREFER_L1: return 0;
    case CU_FUNC_CACHE_PREFER_EQUAL: return 50;
    default: return 100;
  }
}

gpu::BlockNeeds Function::needs_of(uint32_t threads, uint64_t dynamic_shared_bytes) const {
  return {.threads = threads,
          .shared_bytes = interface_.static_shared_bytes + dynamic_shared_bytes,
          .carveout = carveout()};
}

uint32_t Function::blocks_per_multiprocessor(uint32_t threads, uint64_t dynamic_shared_bytes) const {
  const gpu::Model& model = device().model;
  // A limit that has been set below the default does not count here.
  if (dynamic_shared_bytes >
      std::max<uint32_t>(max_dynamic_shared_bytes_, model.shared_bytes_per_block - interface_.static_shared_bytes))
    return 0;
  gpu::BlockNeeds needs = needs_of(threads, dynamic_shared_bytes);
  needs.registers_per_thread = registers_.estimate();
  gpu::Occupancy room = gpu::occupancy(model, needs);
  // With a mistaken 0, a program would launch an empty grid.
  if (threads <= max_threads()) room.by_registers = std::max(room.by_registers, 1U);
  return room.blocks();
}

Module::Module(Context& context, std::string text) : context_(context) {
  loaded_->program =
      std::make_shared<const ptx::Program>(std::move(text), observer() ? observer()->spacing() : ptx::Spacing{});
  const ptx::Program& program = *loaded_->program;
  for (const ptx::DataVariable& variable : program.variables()) {
    if (variable.constant) loaded_->constant_bytes += variable.size;
  }
  loaded_->launches_kernels = std::ranges::any_of(
      program.syntax().functions, [](const ptx::Function& each) { return each.name == abi::kLaunchChildSymbol; });
  check_program(program, device().model);
  check_static_limits(*loaded_, device().model);
  if (program.data_bytes() == 0) return;

  const uint64_t alignment = std::max(program.data_alignment(), AddressSpace::kAlignment);
  const bool has_managed = std::ranges::any_of(
      program.variables(), [](const ptx::DataVariable& each) { return each.cell_offset.has_value(); });
  loaded_->block =
      device().memory.allocate(program.data_bytes() + alignment - AddressSpace::kAlignment,
                               has_managed ? AddressSpace::Use::ManagedVariables : AddressSpace::Use::Variables);
  require(loaded_->block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  const uintptr_t start = abi::round_up(reinterpret_cast<uintptr_t>(loaded_->block.get()), alignment);
  loaded_->data = reinterpret_cast<std::byte*>(start);
  program.initialize_data(loaded_->data);
  device().allocations.add({.start = start,
                            .size = program.data_bytes(),
                            .kind = MemoryKind::ModuleData,
                            .context = &context,
                            .program = loaded_->program},
                           nullptr);
  if (observer()) observer()->loaded(program, loaded_->data);
  keep_coverage(loaded_);
}

Module::~Module() {
  device().functions.remove_all_of(this);
  device().allocations.remove(reinterpret_cast<uintptr_t>(loaded_->data), {MemoryKind::ModuleData});
}

CUfunction Module::function(std::string_view name) {
  require(!name.empty());
  const ptx::KernelInterface* const interface = loaded_->program->find_kernel(name);
  require(interface != nullptr, CUDA_ERROR_NOT_FOUND);
  const std::scoped_lock lock(mutex_);
  if (functions_.empty()) loaded_->module = weak_from_this();
  CUfunction& handle = functions_[interface];
  if (handle) return handle;
  const auto function = std::make_shared<Function>(context_, loaded_, *interface);
  return handle = device().functions.add(function->handle, function, this);
}

std::shared_ptr<Function> Module::function_at(uint64_t address) {
  const ptx::KernelInterface* const interface = loaded_->program->kernel_at(address);
  return interface ? device().functions.find(function(interface->name)) : nullptr;
}

std::span<std::byte> Module::variable(std::string_view name) const {
  const ptx::DataVariable* variable = loaded_->program->find_variable(name);
  // clang mangles the name of a static variable, and nvcc does not.
  if (!variable) variable = loaded_->program->find_variable(fmt::format("_ZL{}{}", name.size(), name));
  require(variable != nullptr, loaded_->program->find_kernel(name) ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_NOT_FOUND);
  std::byte* address = loaded_->data + variable->offset;
  if (variable->cell_offset)
    std::memcpy(static_cast<void*>(&address), abi::backing(loaded_->data) + *variable->cell_offset, sizeof address);
  return {address, variable->size};
}

void Module::move_managed_variable(std::string_view name, std::byte* home) {
  const size_t size = variable(name).size();
  const std::optional<uint64_t> cell = loaded_->program->find_variable(name)->cell_offset;
  require(cell.has_value());
  device().allocations.add({reinterpret_cast<uintptr_t>(home), size, MemoryKind::ManagedVariable, &context_}, nullptr);
  std::memcpy(abi::backing(loaded_->data) + *cell, static_cast<const void*>(&home), sizeof home);
}

}  // namespace lockstep::driver
