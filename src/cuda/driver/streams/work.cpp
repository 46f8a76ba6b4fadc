#include "cuda/driver/streams/work.h"

#include <algorithm>
#include <cstdio>

#include "base/error.h"
#include "base/refusal.h"
#include "cuda/driver/clock/gpu_clock.h"
#include "cuda/driver/device.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/streams/children.h"
#include "cuda/driver/streams/conditions.h"
#include "cuda/driver/streams/copy_and_fill.h"
#include "cuda/driver/streams/library_run.h"
#include "cuda/driver/streams/memory_operations.h"
#include "cuda/driver/streams/spoiled_inputs.h"
#include "launch/services/device_printf.h"

namespace lockstep::driver {
namespace {

constexpr size_t kBriefBytes = 256 * 1024;
constexpr size_t kBriefRows = 1024;
constexpr size_t kBriefSteps = 32;

// What an H100 does in a few microseconds.
constexpr size_t kQuickBusBytes = 256 << 10, kQuickLocalBytes = 8 << 20;
constexpr uint64_t kQuickInstructions = 1 << 25;

bool is_small(const Extent& extent) {
  return extent.bytes() <= kBriefBytes && extent.height * extent.depth <= kBriefRows;
}

CUresult error_for(abi::FaultKind kind) {
  switch (kind) {
    case abi::FaultKind::HostCallTarget:
    case abi::FaultKind::StackOverflow:
    case abi::FaultKind::IllegalAddress: return CUDA_ERROR_ILLEGAL_ADDRESS;
    case abi::FaultKind::MisalignedAddress: return CUDA_ERROR_MISALIGNED_ADDRESS;
    case abi::FaultKind::IllegalInstruction: return CUDA_ERROR_ILLEGAL_INSTRUCTION;
    case abi::FaultKind::InvalidCallTarget: return CUDA_ERROR_INVALID_PC;
    case abi::FaultKind::Assert: return CUDA_ERROR_ASSERT;
    case abi::FaultKind::Deadlock: return CUDA_ERROR_LAUNCH_TIMEOUT;
    case abi::FaultKind::Trap: break;
  }
  return CUDA_ERROR_LAUNCH_FAILED;
}

std::unique_ptr<abi::LaunchObserver> observer_for(const KernelRun& run, const observe::Submission* submission) {
  if (!submission) return nullptr;
  const launch::Launch& launch = run.launch;
  const launch::Request& request = launch.request();
  return observer()->launch(*submission, {launch.kernel().program(), launch.kernel().interface(), request.grid,
                                          request.block, request.dynamic_shared_bytes, request.arguments,
                                          run.reachable_devices, request.cluster.value_or(abi::Dim3{})});
}

void call_host(const HostCall& call, CUresult error, const observe::Submission* submission) {
  launch::flush_device_output();
  const auto function = [&] { run_as_host_function([&] { call.function(error); }); };
  if (!submission) return function();
  observer()->call_host(*submission, [&] { gpu_clock() ? gpu_clock()->call_back(*submission, function) : function(); });
}

void tell_of(const Marker& marker, const observe::Submission& submission) {
  if (marker.frees) observer()->free_in_order(submission, reinterpret_cast<uintptr_t>(marker.held.get()));
  if (marker.lends != 0) observer()->lend_in_order(submission, marker.lends, /*begins=*/true);
  if (marker.takes_back != 0) observer()->lend_in_order(submission, marker.takes_back, /*begins=*/false);
}

CUresult report_overrun(const launch::Kernel& kernel) {
  const std::optional<abi::Range> block = device().memory.take_overrun();
  if (!block) return CUDA_SUCCESS;
  fmt::print(stderr,
             "lockstep: error: illegal write past the end of the allocation at {:#x}, found after kernel {}\n"
             "lockstep: note: `lockstep check` finds the line\n",
             block->start, kernel.readable_name());
  return CUDA_ERROR_ILLEGAL_ADDRESS;
}

CUresult run_grid(const KernelRun& run, uint64_t depth, const observe::Submission* submission,
                  std::vector<Children::Child>& waiting) {
  Children children(run, depth);
  const std::optional<launch::Fault> fault = run.launch.run(observer_for(run, submission).get(), &children);
  children.move_onto(waiting);
  if (!fault) return report_overrun(run.launch.kernel());
  std::fputs(fault->message.c_str(), stderr);
  return error_for(fault->kind);
}

CUresult run_kernel(const KernelRun& run, const observe::Submission* submission) {
  try {
    std::vector<Children::Child> waiting;
    CUresult result = run_grid(run, 0, submission, waiting);
    while (result == CUDA_SUCCESS && !waiting.empty()) {
      const KernelRun child = waiting.back().prepare();
      const uint64_t depth = waiting.back().depth;
      waiting.pop_back();
      result = run_grid(child, depth, submission, waiting);
    }
    return result;
  } catch (const Refusal& refusal) {
    return static_cast<CUresult>(refusal.code);
  } catch (const Error& error) {
    error.print();
    return CUDA_ERROR_LAUNCH_FAILED;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  }
}

/// Each run of a body takes its own place on the GPU's time line.
void run_body(const Work& body, StickyError& error, const observe::Submission* submission) {
  const auto step = [&](const Work& work) { perform(work, error, submission); };
  gpu_clock() ? gpu_clock()->run(*submission, body, step) : step(body);
}

bool has_step(const Work& work, bool (*is_wanted)(const Work&)) {
  const auto in_sequence = [&](const auto& sequence) { return std::ranges::any_of(sequence->steps, is_wanted); };
  if (const auto* const branch = std::get_if<Branch>(&work)) return std::ranges::any_of(branch->bodies, in_sequence);
  const auto* const sequence = std::get_if<std::shared_ptr<const Sequence>>(&work);
  return sequence && in_sequence(*sequence);
}

}  // namespace

void run_as_host_function(const std::function<void()>& function) {
  ++running_host_functions;
  runs_host_function = true;
  function();
  runs_host_function = false;
  --running_host_functions;
}

bool is_brief(const Work& work) {
  return std::visit(
      Overloaded{
          [](const Marker&) { return true; },
          [](const Failure&) { return true; },
          [](const KernelRun& kernel) { return kernel.launch.is_tiny() && !kernel.module->launches_kernels; },
          [](const Copy& copy) { return is_small(copy.extent); },
          [](const Fill& fill) { return is_small(fill.extent); },
          [](const abi::LibraryCall& call) { return call.cost < abi::LibraryCall::kBriefCost; },
          [](const HostCall&) { return false; },
          [](const Timestamp&) { return true; },
          [](const MemoryOperations& operations) { return !has_wait(operations); },
          [](const AssignDefaults&) { return true; },
          [](const Branch&) { return false; },
          [](const std::shared_ptr<const Sequence>& sequence) {
            return sequence->steps.size() <= kBriefSteps && std::ranges::all_of(sequence->steps, is_brief);
          },
      },
      work);
}

bool is_quick_on_gpu(const Work& work) {
  if (const auto* const kernel = std::get_if<KernelRun>(&work))
    return kernel->launch.ends_within(kQuickInstructions) && !kernel->module->launches_kernels;
  if (const auto* const copy = std::get_if<Copy>(&work))
    return copy->extent.bytes() <= (copy->is_local ? kQuickLocalBytes : kQuickBusBytes);
  if (const auto* const fill = std::get_if<Fill>(&work)) return fill->extent.bytes() <= kQuickLocalBytes;
  return is_brief(work);
}

bool may_wait(const Work& work) {
  if (const auto* const kernel = std::get_if<KernelRun>(&work))
    return kernel->launch.may_wait() || kernel->module->launches_kernels;
  if (const auto* const operations = std::get_if<MemoryOperations>(&work)) return has_wait(*operations);
  // A loop's kernels may well poll.
  if (const auto* const branch = std::get_if<Branch>(&work); branch && branch->kind == CU_GRAPH_COND_TYPE_WHILE)
    return true;
  return std::holds_alternative<HostCall>(work) || has_step(work, may_wait);
}

bool prints(const Work& work) {
  const auto* const kernel = std::get_if<KernelRun>(&work);
  return kernel ? kernel->prints : has_step(work, prints);
}

bool only_writes_memory(const Work& work) {
  const auto* const kernel = std::get_if<KernelRun>(&work);
  return kernel ? !kernel->prints : std::holds_alternative<Fill>(work) || std::holds_alternative<Copy>(work);
}

void perform(const Work& work, StickyError& error, const observe::Submission* submission) {
  const bool healthy = error == CUDA_SUCCESS;
  const auto keep = [&](CUresult result) {
    CUresult none = CUDA_SUCCESS;
    if (result != CUDA_SUCCESS) error.compare_exchange_strong(none, result);
  };
  std::visit(Overloaded{
                 [&](const Marker& marker) {
                   if (submission) tell_of(marker, *submission);
                 },
                 [&](const Failure& failure) { keep(failure.error); },
                 [&](const KernelRun& kernel) {
                   const auto run = [&] { return run_kernel(kernel, submission); };
                   if (healthy) keep(kernel.sets_conditions ? run_condition_setter(kernel, run) : run());
                 },
                 [&](const abi::LibraryCall& call) {
                   if (healthy) keep(run_library_call(call, submission));
                 },
                 [&](const Copy& copy) {
                   if (healthy && submission) observer()->copy(*submission, copy.to, copy.from, copy.extent);
                   if (!healthy) return;
                   check_for_spoiled_input({copy.from.start, copy.extent.width}, "a copy");
                   copy_rows(copy);
                 },
                 [&](const Fill& fill) {
                   if (healthy && submission) observer()->fill(*submission, fill.to, fill.extent);
                   if (healthy) fill_rows(fill);
                 },
                 [&](const HostCall& call) { call_host(call, error, submission); },
                 [](const Timestamp&) {},
                 [&](const MemoryOperations& operations) { operate(operations, error, submission); },
                 [](const AssignDefaults& defaults) {
                   std::ranges::for_each(defaults.conditions, &Condition::assign_default);
                 },
                 [&](const Branch& branch) {
                   take_branch(branch, error, [&](const Work& body) { run_body(body, error, submission); });
                 },
                 [&](const std::shared_ptr<const Sequence>& sequence) {
                   for (size_t index = sequence->first_node; const Work& step : sequence->steps) {
                     const auto node =
                         submission ? observer()->enter_node(*submission, *sequence->graph, index++) : nullptr;
                     perform(step, error, node ? node.get() : submission);
                   }
                 },
             },
             work);
}

}  // namespace lockstep::driver
