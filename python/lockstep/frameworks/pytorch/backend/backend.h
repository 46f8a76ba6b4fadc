// The `cuda` device of PyTorch, in place of its libtorch_cuda and libc10_cuda.
//
// It is compiled on the user's machine, since PyTorch's C++ interface changes with each release. What extensions and
// PyTorch's own bindings call is defined under PyTorch's names. This header has what the parts need of each other.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/cuda/CUDAGuard.h>
#include <cuda_runtime_api.h>
#include <torch/version.h>

#include "cuda/runtime/for_libraries.h"

/// For what Python calls through ctypes. None of it may throw.
#define LOCKSTEP_FOR_PYTHON extern "C" [[gnu::visibility("default")]]

namespace lockstep::pytorch {

inline constexpr int kMaxDevices = 16;

inline cudaStream_t current_stream() { return c10::cuda::getCurrentCUDAStream().stream(); }

bool is_capturing(cudaStream_t stream);

/// While it exists, a tool that watches takes what this thread allocates to be that tensor.
class Labelling {
 public:
  Labelling(c10::IntArrayRef sizes, c10::ScalarType type);
  Labelling(const Labelling&) = delete;
  ~Labelling();
};

/// Each allocation is one of CUDA's, so that `lockstep check` knows a tensor's bounds.
c10::Allocator& device_allocator();
c10::Allocator& pinned_allocator();

const at::Generator& default_generator(c10::DeviceIndex device);
at::Generator new_generator(c10::DeviceIndex device);
/// Moves a generator of the device on, and gives one of the CPU for the numbers that it has passed.
at::Generator draw_from(const at::Generator& generator);

/// A kernel for any of PyTorch's own operators, which has the CPU's kernel do the work.
void run_builtin(const c10::OperatorHandle& op, c10::DispatchKeySet keys, torch::jit::Stack* stack);

void refuse_types_that_a_gpu_does(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments);
/// Runs the CPU's kernel on tensors of the CPU.
void run_with_a_gpus_types(const c10::OperatorHandle& op, torch::jit::Stack& stack);

/// What a built-in operator does to device memory, for `check` and the GPU's clock.
class Footprint {
 public:
  /// From its arguments, before it runs.
  Footprint(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments);

  /// From its arguments and its results, once those have their sizes.
  void add_results(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments,
                   c10::ArrayRef<c10::IValue> results);

  /// Has the stream declare it, and then do the work, if any is left.
  void submit(cudaStream_t stream, std::function<void()> work = {}) &&;

 private:
  abi::LibraryCall call_;
  std::vector<abi::Region> reads_, writes_;
};

/// Visits the tensors in an argument or a result.
template <class Visit>
void for_each_tensor(const c10::IValue& value, const Visit& visit) {
  if (value.isTensor() && value.toTensor().defined()) visit(value.toTensor());
  if (!value.isList()) return;
  for (const c10::IValue& item : value.toListRef()) for_each_tensor(item, visit);
}

/// Likewise, and gives it with what they are changed to.
template <class Change>
c10::IValue with_tensors(const c10::IValue& value, const Change& change) {
  if (value.isTensor()) return value.toTensor().defined() ? change(value.toTensor()) : value;
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  c10::impl::GenericList list(value.toList().elementType());
  for (const c10::IValue& item : value.toListRef()) list.push_back(with_tensors(item, change));
  return list;
}

/// Without "aten::" and the overload.
inline std::string_view name_of(const c10::OperatorHandle& op) {
  return std::string_view(op.operator_name().name).substr(std::string_view("aten::").size());
}

inline bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

inline bool is_written(const c10::Argument& argument) {
  return argument.alias_info() && argument.alias_info()->isWrite();
}

inline bool is_matrix_product(std::string_view name) {
  return is_among(name, {"mm", "bmm", "addmm", "baddbmm", "addbmm", "mv", "addmv", "dot", "vdot"});
}

}  // namespace lockstep::pytorch
