// Devices, their errors, and the handles of the libraries.
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/Exceptions.h>
#include <ATen/cuda/Sleep.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <chrono>
#include <thread>

#include "backend.h"

namespace c10::cuda {

#if TORCH_VERSION_MINOR >= 16
CUDAErrorLogCapture::CUDAErrorLogCapture() noexcept = default;
std::string CUDAErrorLogCapture::get_error_log_suffix() noexcept { return {}; }

void c10_cuda_check_implementation(int32_t code, const char* file, const char* function, uint32_t line, bool,
                                   CUDAErrorLogCapture*) {
#else
void c10_cuda_check_implementation(int32_t code, const char* file, const char* function, uint32_t line, bool) {
#endif
  if (code == cudaSuccess) return;
  std::ignore = cudaGetLastError();
  throw AcceleratorError({function, file, line}, code,
                         str("CUDA error: ", cudaGetErrorString(static_cast<cudaError_t>(code))));
}

cudaError_t GetDeviceCount(int* count) { return cudaGetDeviceCount(count); }

DeviceIndex device_count() noexcept {
  static const int count = [] {
    int found = 0;
    return cudaGetDeviceCount(&found) == cudaSuccess ? found : 0;
  }();
  return static_cast<DeviceIndex>(count);
}

DeviceIndex device_count_ensure_non_zero() {
  TORCH_CHECK(device_count() != 0, "No CUDA GPUs are available");
  return device_count();
}

cudaError_t GetDevice(DeviceIndex* device) {
  int number = 0;
  const cudaError_t error = cudaGetDevice(&number);
  *device = static_cast<DeviceIndex>(number);
  return error;
}

cudaError_t SetDevice(DeviceIndex device, bool) { return cudaSetDevice(device); }
cudaError_t MaybeSetDevice(DeviceIndex device) { return cudaSetDevice(device); }
void SetTargetDevice() {}

DeviceIndex current_device() {
  DeviceIndex device = 0;
  C10_CUDA_CHECK(GetDevice(&device));
  return device;
}

void set_device(DeviceIndex device, bool) { C10_CUDA_CHECK(cudaSetDevice(device)); }

DeviceIndex ExchangeDevice(DeviceIndex device) {
  const DeviceIndex old = current_device();
  if (device != old) set_device(device);
  return old;
}

DeviceIndex MaybeExchangeDevice(DeviceIndex device) { return ExchangeDevice(device); }

void warn_or_error_on_sync() {
  TORCH_CHECK(warning_state().get_sync_debug_mode() != SyncDebugMode::L_ERROR, "called a synchronizing CUDA operation");
  TORCH_WARN("called a synchronizing CUDA operation");
}

void device_synchronize() { C10_CUDA_CHECK(cudaDeviceSynchronize()); }

bool hasPrimaryContext(DeviceIndex device) { return device >= 0 && device < device_count(); }
std::optional<DeviceIndex> getDeviceIndexWithPrimaryContext() { return current_device(); }

}  // namespace c10::cuda

namespace at::cuda {

cudaDeviceProp* getDeviceProperties(DeviceIndex device) {
  static std::vector<cudaDeviceProp> all = [] {
    std::vector<cudaDeviceProp> properties(c10::cuda::device_count());
    for (int index = 0; cudaDeviceProp& each : properties) C10_CUDA_CHECK(cudaGetDeviceProperties(&each, index++));
    return properties;
  }();
  if (device == -1) device = c10::cuda::current_device();
  TORCH_CHECK(c10::cuda::hasPrimaryContext(device), "Invalid device id ", +device);
  return &all[device];
}

cudaDeviceProp* getCurrentDeviceProperties() { return getDeviceProperties(-1); }
int warp_size() { return getCurrentDeviceProperties()->warpSize; }
c10::Allocator* getCUDADeviceAllocator() { return &lockstep::pytorch::device_allocator(); }

bool canDeviceAccessPeer(DeviceIndex device, DeviceIndex peer) {
  int can = 0;
  C10_CUDA_CHECK(cudaDeviceCanAccessPeer(&can, device, peer));
  return can != 0;
}

void sleep(int64_t cycles) {
  bool is_watched = false;
  cudaStream_t stream = lockstep::pytorch::current_stream();
  C10_CUDA_CHECK(__cudaLockstepStandIn(stream, [&](bool answer) { is_watched = answer; }));
  // For the GPU's clock it is as much arithmetic as takes that long. Otherwise a cycle is half a nanosecond.
  constexpr double kLanesOfMultiprocessor = 128;
  const double cost = kLanesOfMultiprocessor * getCurrentDeviceProperties()->multiProcessorCount * cycles;
  lockstep::abi::LibraryCall call = {"torch.cuda._sleep", cost, [=](lockstep::abi::LibraryDevice&) {
                                       if (!is_watched)
                                         std::this_thread::sleep_for(std::chrono::nanoseconds(cycles / 2));
                                     }};
  C10_CUDA_CHECK(__cudaLockstepSubmit(stream, &call));
}

const char* blas::_cublasGetErrorEnum(cublasStatus_t status) { return cublasGetStatusName(status); }

cublasHandle_t getCurrentCUDABlasHandle(bool) {
  thread_local std::array<cublasHandle_t, lockstep::pytorch::kMaxDevices> handles{};
  cublasHandle_t& handle = handles[c10::cuda::current_device()];
  if (!handle) TORCH_CUDABLAS_CHECK(cublasCreate(&handle));
  TORCH_CUDABLAS_CHECK(cublasSetStream(handle, lockstep::pytorch::current_stream()));
  return handle;
}

cublasLtHandle_t getCurrentCUDABlasLtHandle() { return reinterpret_cast<cublasLtHandle_t>(getCurrentCUDABlasHandle()); }

// No handle has a workspace here.
void clearCublasWorkspaces() {}

}  // namespace at::cuda

namespace at {

struct CUDAHooks final : CUDAHooksInterface {
  explicit CUDAHooks(CUDAHooksArgs) {}

  void init() const override { c10::cuda::device_count_ensure_non_zero(); }
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return hasCUDA(); }
  bool hasCUDA() const override { return c10::cuda::device_count() != 0; }
  bool hasCUDART() const override { return true; }
  long versionCUDART() const override { return CUDART_VERSION; }
  std::string showConfig() const override { return "  - CUDA: Lockstep, on the CPU\n"; }

  int getNumGPUs() const override { return c10::cuda::device_count(); }
  DeviceIndex deviceCount() const override { return c10::cuda::device_count(); }
  DeviceIndex current_device() const override { return c10::cuda::current_device(); }
  DeviceIndex getCurrentDevice() const override { return c10::cuda::current_device(); }
  void setCurrentDevice(DeviceIndex device) const override { c10::cuda::set_device(device); }
  DeviceIndex exchangeDevice(DeviceIndex device) const override { return c10::cuda::ExchangeDevice(device); }
  DeviceIndex maybeExchangeDevice(DeviceIndex device) const override { return exchangeDevice(device); }
  bool hasPrimaryContext(DeviceIndex device) const override { return c10::cuda::hasPrimaryContext(device); }

  void deviceSynchronize(DeviceIndex device) const override {
    const c10::cuda::CUDAGuard guard(device);
    c10::cuda::device_synchronize();
  }

  Allocator* getCUDADeviceAllocator() const override { return &lockstep::pytorch::device_allocator(); }
  Allocator* getPinnedMemoryAllocator() const override { return &lockstep::pytorch::pinned_allocator(); }
  bool isPinnedPtr(const void* data) const override { return attributes_of(data).type == cudaMemoryTypeHost; }
  Device getDeviceFromPtr(void* data) const override {
    return {kCUDA, static_cast<DeviceIndex>(attributes_of(data).device)};
  }

  const Generator& getDefaultGenerator(DeviceIndex device) const override {
    return lockstep::pytorch::default_generator(device);
  }
  Generator getNewGenerator(DeviceIndex device) const override { return lockstep::pytorch::new_generator(device); }

 private:
  static cudaPointerAttributes attributes_of(const void* data) {
    cudaPointerAttributes attributes{};
    C10_CUDA_CHECK(cudaPointerGetAttributes(&attributes, data));
    return attributes;
  }
};

REGISTER_CUDA_HOOKS(CUDAHooks);

}  // namespace at

LOCKSTEP_FOR_PYTHON void* lockstep_blas_handle() { return at::cuda::getCurrentCUDABlasHandle(); }
LOCKSTEP_FOR_PYTHON void lockstep_sleep(int64_t cycles) { at::cuda::sleep(cycles); }
LOCKSTEP_FOR_PYTHON const char* lockstep_device_name(int device) { return at::cuda::getDeviceProperties(device)->name; }
