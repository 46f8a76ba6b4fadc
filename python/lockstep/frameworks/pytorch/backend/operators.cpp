// The operators that allocate or copy, and which kernel each of the others gets.
#include <ATen/EmptyTensor.h>
#include <ATen/cuda/EmptyTensor.h>
#include <ATen/native/Resize.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <torch/library.h>

#include "backend.h"

namespace at::detail {

TensorBase empty_strided_cuda(IntArrayRef sizes, IntArrayRef strides, ScalarType type, std::optional<Device> device) {
  const c10::cuda::CUDAGuard guard(device.value_or(kCUDA));
  const lockstep::pytorch::Labelling labelling(sizes, type);
  return empty_strided_generic(sizes, strides, &lockstep::pytorch::device_allocator(),
                               c10::DispatchKeySet(c10::DispatchKey::CUDA), type);
}

TensorBase empty_cuda(IntArrayRef sizes, ScalarType type, std::optional<Device> device,
                      std::optional<MemoryFormat> format) {
  const c10::cuda::CUDAGuard guard(device.value_or(kCUDA));
  const lockstep::pytorch::Labelling labelling(sizes, type);
  return empty_generic(sizes, &lockstep::pytorch::device_allocator(), c10::DispatchKeySet(c10::DispatchKey::CUDA), type,
                       format);
}

}  // namespace at::detail

namespace at::native {

[[gnu::visibility("default")]] void resize_bytes_cuda(StorageImpl* storage, size_t bytes) {
  TORCH_CHECK(storage->resizable(), "Trying to resize storage that is not resizable");
  const c10::cuda::CUDAGuard guard(storage->device());
  c10::Allocator& allocator = lockstep::pytorch::device_allocator();
  DataPtr memory = allocator.allocate(bytes);
  if (const size_t kept = std::min(bytes, storage->nbytes())) allocator.copy_data(memory.get(), storage->data(), kept);
  storage->set_data_ptr_noswap(std::move(memory));
  storage->set_nbytes(bytes);
}

}  // namespace at::native

namespace lockstep::pytorch {
namespace {

using c10::IntArrayRef;
using std::optional;

at::Tensor empty(IntArrayRef sizes, optional<c10::ScalarType> type, optional<c10::Layout>, optional<c10::Device> device,
                 optional<bool> is_pinned, optional<c10::MemoryFormat> format) {
  TORCH_CHECK(!is_pinned.value_or(false), "Only dense CPU tensors can be pinned");
  return at::detail::empty_cuda(sizes, c10::dtype_or_default(type), device, format);
}

at::Tensor empty_strided(IntArrayRef sizes, IntArrayRef strides, optional<c10::ScalarType> type, optional<c10::Layout>,
                         optional<c10::Device> device, optional<bool>) {
  return at::detail::empty_strided_cuda(sizes, strides, c10::dtype_or_default(type), device);
}

/// Gives it those sizes, and a storage that is large enough.
void lay_out(const at::Tensor& self, IntArrayRef sizes, IntArrayRef strides, int64_t offset) {
  c10::TensorImpl& tensor = *self.unsafeGetTensorImpl();
  strides.data() ? tensor.set_sizes_and_strides(sizes, strides) : tensor.set_sizes_contiguous(sizes);
  tensor.set_storage_offset(offset);
  const size_t bytes = at::detail::computeStorageNbytes(sizes, tensor.strides(), self.itemsize(), offset);
  if (bytes > self.storage().nbytes()) at::native::resize_bytes_cuda(self.storage().unsafeGetStorageImpl(), bytes);
}

const at::Tensor& resize(const at::Tensor& self, IntArrayRef sizes, optional<c10::MemoryFormat> format) {
  if (self.sizes() != sizes) lay_out(self, sizes, {}, self.storage_offset());
  if (format) self.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  return self;  // NOLINT(bugprone-return-const-ref-from-parameter): the operator's signature.
}

at::Tensor& set_storage(at::Tensor& self, c10::Storage storage, int64_t offset, IntArrayRef sizes,
                        IntArrayRef strides) {
  at::native::checkSetStorage(self, std::move(storage), offset, sizes, strides);
  lay_out(self, sizes, strides, offset);
  return self;
}

at::Tensor& set_nothing(at::Tensor& self) { return set_storage(self, self.new_empty({0}).storage(), 0, {0}, {}); }

void record_stream(at::Tensor& self, c10::Stream stream) {
  c10::cuda::CUDACachingAllocator::recordStream(self.storage().data_ptr(), c10::cuda::CUDAStream(stream));
}

bool has_same_bytes(const at::Tensor& to, const at::Tensor& from) {
  return to.dtype() == from.dtype() && to.sizes() == from.sizes() && to.is_conj() == from.is_conj() &&
         to.is_neg() == from.is_neg() && to.is_non_overlapping_and_dense() && from.layout() == c10::kStrided &&
         (to.strides() == from.strides() || (to.is_contiguous() && from.is_contiguous())) && !to.is_alias_of(from);
}

void make_wait(c10::Device waiter, c10::Device other) {
  c10::Event event(c10::kCUDA);
  event.record(c10::cuda::getCurrentCUDAStream(other.index()));
  event.block(c10::cuda::getCurrentCUDAStream(waiter.index()));
}

/// A plain copy is the stream's, so that one which is not waited for comes late, as on a GPU.
void copy(const c10::OperatorHandle& op, c10::DispatchKeySet keys, torch::jit::Stack* stack) {
  const at::Tensor to = torch::jit::peek(*stack, 0, 3).toTensor(), from = torch::jit::peek(*stack, 1, 3).toTensor();
  const bool is_blocking = !stack->back().toBool(), is_with_host = to.is_cpu() || from.is_cpu();
  TORCH_CHECK_NOT_IMPLEMENTED(!from.is_meta(), "Cannot copy out of meta tensor; no data!");
  const c10::cuda::CUDAGuard guard(to.is_cuda() ? to.device() : from.device());
  const bool is_between_devices = !is_with_host && to.device() != from.device();
  if (is_between_devices) make_wait(to.device(), from.device());
  if (has_same_bytes(to, from)) {
    torch::jit::drop(*stack, 2);
    if (to.numel() == 0) return;
    C10_CUDA_CHECK(cudaMemcpyAsync(to.mutable_data_ptr(), from.const_data_ptr(), to.nbytes(), cudaMemcpyDefault,
                                   current_stream()));
  } else {
    run_builtin(op, keys, stack);
  }
  if (is_between_devices) make_wait(from.device(), to.device());
  if (is_with_host && is_blocking) c10::cuda::stream_synchronize(current_stream());
}

/// For an operator that touches no elements, whose kernel for the CPU serves any device.
void run_as_it_is(const c10::OperatorHandle& op, c10::DispatchKeySet, torch::jit::Stack* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

bool touches_no_elements(const c10::OperatorHandle& op) {
  const std::vector<c10::Argument>& results = op.schema().returns();
  return is_among(name_of(op), {"set_", "is_set_to"}) ||
         (!results.empty() && results.front().alias_info() && !is_written(results.front()));
}

/// It has one kernel for all devices, which on a GPU would go on to what the CPU lacks.
bool is_whole_on_cpu(const c10::OperatorHandle& op) {
  return is_among(name_of(op), {"convolution", "convolution_backward", "_convolution"}) &&
         op.operator_name().overload_name.empty();
}

}  // namespace
}  // namespace lockstep::pytorch

/// Leaves alone the operators that have a kernel already.
LOCKSTEP_FOR_PYTHON void lockstep_register_operators() {
  using namespace lockstep::pytorch;
  using torch::CppFunction;
  c10::SetAllocator(c10::kCUDA, &device_allocator());
  auto& library = *new torch::Library(torch::Library::IMPL, "aten", c10::DispatchKey::CUDA, __FILE__, __LINE__);
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("resize_", resize);
  library.impl("set_", set_nothing);
  library.impl("set_.source_Storage_storage_offset", set_storage);
  library.impl("record_stream", record_stream);
  library.impl("copy_", CppFunction::makeFromBoxedFunction<copy>());
  c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
  for (const c10::OperatorName& name : dispatcher.getAllOpNames()) {
    const std::optional<c10::OperatorHandle> op = dispatcher.findSchema(name);
    if (!op || !name.name.starts_with("aten::") || op->hasKernelForDispatchKey(c10::DispatchKey::CUDA)) continue;
    if (!op->hasKernelForDispatchKey(c10::DispatchKey::CPU) && !is_whole_on_cpu(*op)) continue;
    library.impl(toString(name).c_str(), touches_no_elements(*op) ? CppFunction::makeFromBoxedFunction<run_as_it_is>()
                                                                  : CppFunction::makeFromBoxedFunction<run_builtin>());
  }
}

LOCKSTEP_FOR_PYTHON int lockstep_resize_storage(c10::StorageImpl* storage, size_t bytes) try {
  at::native::resize_bytes_cuda(storage, bytes);
  return true;
} catch (const c10::Error&) {
  return false;
}
