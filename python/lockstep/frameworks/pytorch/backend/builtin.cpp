// PyTorch's own operators run as the CPU's kernels, on *twins*: tensors of the CPU that lie in the device's memory.
#include <c10/core/CPUAllocator.h>

#include <cstring>
#include <exception>

#include "backend.h"

namespace lockstep::pytorch {
namespace {

using torch::jit::Stack;

at::Tensor tensor_like(const at::Tensor& like, c10::Storage storage, c10::DispatchKey key) {
  at::Tensor tensor =
      at::detail::make_tensor<c10::TensorImpl>(std::move(storage), c10::DispatchKeySet(key), like.dtype());
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(like.sizes(), like.strides(), like.storage_offset());
  tensor._set_conj(like.is_conj());
  tensor._set_neg(like.is_neg());
  return tensor;
}

c10::DataPtr upload(const c10::Storage& storage) {
  c10::DataPtr memory = device_allocator().allocate(storage.nbytes());
  if (memory) std::memcpy(__cudaLockstepHostAddress(memory.get()), storage.data(), storage.nbytes());
  return memory;
}

/// The twins of one call, which alias each other as their tensors do.
class Twins {
 public:
  /// With `are_copies`, what the call writes does not reach the device.
  explicit Twins(bool are_copies = false) : are_copies_(are_copies) {}

  Stack of(c10::ArrayRef<c10::IValue> arguments) {
    Stack stack;
    for (const c10::IValue& argument : arguments) {
      const auto twin = [&](const at::Tensor& tensor) { return twin_of(tensor); };
      stack.push_back(argument.isDevice() ? c10::Device(c10::kCPU) : with_tensors(argument, twin));
    }
    return stack;
  }

  /// Gives the arguments the sizes that the call has given their twins, and puts its results on the device.
  void carry_back(Stack& results) {
    for (const Pair<c10::Storage>& storage : storages_) {
      if (storage.twin.nbytes() == storage.original.nbytes()) continue;
      TORCH_CHECK(storage.original.resizable(), "Trying to resize storage that is not resizable");
      storage.original.set_data_ptr_noswap(upload(storage.twin));
      storage.original.set_nbytes(storage.twin.nbytes());
    }
    for (const auto& [original, twin] : tensors_) {
      if (original.sizes() != twin.sizes() || original.strides() != twin.strides())
        original.unsafeGetTensorImpl()->set_sizes_and_strides(twin.sizes(), twin.strides(), twin.storage_offset());
    }
    for (c10::IValue& result : results)
      result = with_tensors(result, [&](const at::Tensor& each) { return original_of(each); });
  }

 private:
  template <class T>
  struct Pair {
    T original, twin;
  };

  at::Tensor twin_of(const at::Tensor& tensor) {
    for (const auto& [original, twin] : tensors_) {
      if (original.is_same(tensor)) return twin;
    }
    TORCH_CHECK_NOT_IMPLEMENTED(tensor.layout() == c10::kStrided, "Lockstep's device has only strided tensors");
    at::Tensor twin = tensor.is_cuda() ? tensor_like(tensor, twin_of(tensor.storage()), c10::DispatchKey::CPU) : tensor;
    return tensors_.emplace_back(tensor, std::move(twin)).twin;
  }

  c10::Storage twin_of(const c10::Storage& storage) {
    for (const auto& [original, twin] : storages_) {
      if (original.is_alias_of(storage)) return twin;
    }
    void* const start = __cudaLockstepHostAddress(storage.data());
    c10::DataPtr memory =
        are_copies_ && start ? c10::GetCPUAllocator()->clone(start, storage.nbytes()) : c10::DataPtr(start, c10::kCPU);
    c10::Storage twin({}, storage.nbytes(), std::move(memory), c10::GetCPUAllocator(), /*resizable=*/true);
    return storages_.emplace_back(storage, std::move(twin)).twin;
  }

  at::Tensor original_of(const at::Tensor& result) {
    for (const auto& [original, twin] : tensors_) {
      if (twin.is_same(result)) return original;
    }
    TORCH_CHECK_NOT_IMPLEMENTED(result.layout() == c10::kStrided && !result.is_quantized() && !result.is_nested(),
                                "Lockstep's device has only strided tensors");
    for (const auto& [original, twin] : storages_) {
      if (twin.is_alias_of(result.storage())) return tensor_like(result, original, c10::DispatchKey::CUDA);
    }
    const Labelling labelling(result.sizes(), result.scalar_type());
    const c10::Storage storage({}, result.storage().nbytes(), upload(result.storage()), &device_allocator(), true);
    storages_.emplace_back(storage, result.storage());
    return tensor_like(result, storage, c10::DispatchKey::CUDA);
  }

  bool are_copies_;
  std::vector<Pair<c10::Storage>> storages_;
  std::vector<Pair<at::Tensor>> tensors_;
};

bool may_be_on_cpu(const c10::OperatorHandle& op, const c10::Argument& argument, const c10::IValue& value,
                   const at::Tensor& tensor) {
  if (name_of(op) == "copy_" || value.isOptionalTensorList()) return true;
  return tensor.dim() == 0 && !is_written(argument) && !value.isTensorList() &&
         !is_among(argument.name(), {"index", "indices", "target"});
}

/// The one device of its arguments.
c10::Device device_of(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments) {
  std::optional<c10::Device> found;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const c10::Argument& argument = op.schema().arguments()[index];
    if (arguments[index].isDevice() && !found) found = arguments[index].toDevice();
    for_each_tensor(arguments[index], [&](const at::Tensor& tensor) {
      if (tensor.is_cpu() && may_be_on_cpu(op, argument, arguments[index], tensor)) return;
      TORCH_CHECK(!found || *found == tensor.device() || name_of(op) == "copy_",
                  "Expected all tensors to be on the same device, but found at least two devices, ", *found, " and ",
                  tensor.device(), "! (when checking argument ", argument.name(), " of ", name_of(op), ")");
      if (!found) found = tensor.device();
    });
  }
  TORCH_CHECK(found && found->is_cuda(), "Expected all tensors, indices and generators to be on the same device, but ",
              "found at least two devices, cpu and cuda! (when checking the arguments of ", name_of(op), ")");
  return *found;
}

/// Turns the twins into results.
void run_on_cpu(const c10::OperatorHandle& op, Stack& stack, c10::DeviceIndex device) {
  // What lies above a kernel, such as autograd, has had its turn.
  const c10::impl::ForceDispatchKeyGuard keys(
      c10::DispatchKeySet(c10::DispatchKey::BackendSelect),
      c10::autograd_dispatch_keyset_with_ADInplaceOrView | c10::default_excluded_set);
  if (const std::optional<int> index = op.schema().argumentIndexWithName("generator")) {
    c10::IValue& generator = stack[*index];
    generator = draw_from(generator.isNone() ? default_generator(device) : generator.toGenerator());
  }
  run_with_a_gpus_types(op, stack);
}

/// On a GPU too, the host waits for the stream.
bool waits(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments) {
  if (op.hasTag(at::Tag::data_dependent_output)) return true;
  if (!op.hasTag(at::Tag::dynamic_output_shape)) return false;
  if (name_of(op) == "repeat_interleave") return arguments.back().isNone();
  bool has_mask = false;
  if (name_of(op) == "index")
    for_each_tensor(arguments[1], [&](const at::Tensor& index) { has_mask |= index.element_size() == 1; });
  return name_of(op) != "index" || has_mask;
}

/// Runs it on copies, to learn the sizes of its results, and leaves the real run to the graph.
Stack capture(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments, c10::DeviceIndex device) {
  Footprint footprint(op, arguments);
  Twins copies(/*are_copies=*/true);
  Stack results = copies.of(arguments);
  if (const auto index = op.schema().argumentIndexWithName("generator")) results[*index] = new_generator(device);
  run_on_cpu(op, results, device);
  copies.carry_back(results);
  footprint.add_results(op, arguments, results);
  // Twins do not own their memory, which the graph's pool or the program keeps.
  std::move(footprint).submit(
      current_stream(), [op, device, inputs = Twins().of(arguments), outputs = Twins().of(results)] {
        Stack stack = inputs;
        run_on_cpu(op, stack, device);
        const c10::impl::ExcludeDispatchKeyGuard guard(c10::autograd_dispatch_keyset_with_ADInplaceOrView);
        for (size_t index = 0; index < stack.size(); ++index) {
          std::vector<at::Tensor> fresh;
          for_each_tensor(stack[index], [&](const at::Tensor& tensor) { fresh.push_back(tensor); });
          auto next = fresh.begin();
          for_each_tensor(outputs[index], [&](const at::Tensor& tensor) { tensor.copy_(*next++); });
        }
      });
  return results;
}

Stack run_now(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments, c10::DeviceIndex device) {
  Stack results;
  std::exception_ptr failure;
  cudaStream_t stream = current_stream();
  C10_CUDA_CHECK(__cudaLockstepStandIn(stream, [&](bool is_watched) {
    try {
      std::optional<Footprint> footprint;
      if (is_watched) footprint.emplace(op, arguments);
      Twins twins;
      results = twins.of(arguments);
      run_on_cpu(op, results, device);
      twins.carry_back(results);
      if (!footprint) return;
      footprint->add_results(op, arguments, results);
      std::move(*footprint).submit(stream);
    } catch (...) {
      failure = std::current_exception();
    }
  }));
  if (failure) std::rethrow_exception(failure);
  return results;
}

}  // namespace

void run_builtin(const c10::OperatorHandle& op, c10::DispatchKeySet, Stack* stack) {
  const c10::ArrayRef<c10::IValue> arguments = torch::jit::last(*stack, op.schema().arguments().size());
  const c10::cuda::CUDAGuard guard(device_of(op, arguments));
  const c10::DeviceIndex device = guard.current_device().index();
  refuse_types_that_a_gpu_does(op, arguments);
  const bool host_waits = waits(op, arguments);
  const bool is_captured = is_capturing(current_stream());
  // That is an error during a capture.
  if (host_waits && is_captured) c10::cuda::stream_synchronize(current_stream());
  Stack results = is_captured ? capture(op, arguments, device) : run_now(op, arguments, device);
  if (host_waits) c10::cuda::stream_synchronize(current_stream());
  torch::jit::drop(*stack, arguments.size());
  std::ranges::move(results, std::back_inserter(*stack));
}

}  // namespace lockstep::pytorch
