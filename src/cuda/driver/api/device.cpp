// The device's properties, and contexts.
#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

#include <cudaProfiler.h>

#include "cuda/driver/api/entry.h"
#include "cuda/driver/visible_devices.h"
#include "gpu/identity.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

constexpr std::pair<int, std::string_view> kAttributeNames[] = {
#define LOCKSTEP_ATTRIBUTE(number, name, driver_name) {number, #name},
#include <lockstep/api_attributes.h>
};

/// What only the driver's API asks about, and every model has.
constexpr std::array kFeatures = {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS,
                                  CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR};

int attribute_of(const gpu::Model& model, CUdevice_attribute attribute) {
  const auto* const named = std::ranges::find(kAttributeNames, attribute, &std::pair<int, std::string_view>::first);
  require(named != std::end(kAttributeNames));
  if (const auto fact = model.attributes.find(named->second); fact != model.attributes.end()) return fact->second;
  if (std::ranges::count(kFeatures, attribute) != 0) return 1;
  // The rest identify one card, or are features that this device lacks.
  return attribute == CU_DEVICE_ATTRIBUTE_NUMA_ID ? -1 : 0;
}

void copy_text(std::string_view text, char* buffer, int length) {
  require(buffer != nullptr && length > 0);
  buffer[text.copy(buffer, length - 1)] = '\0';
}

void check_context_flags(unsigned flags) {
  const unsigned schedule = flags & CU_CTX_SCHED_MASK;
  require((flags & ~CU_CTX_FLAGS_MASK) == 0 && (schedule & (schedule - 1)) == 0);
}

Context& named_or_current(CUcontext handle) {
  Context& context = handle ? Context::from(handle) : Context::require_current();
  require(context.id() != 0, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return context;
}

}  // namespace

CUresult cuDeviceGet(CUdevice* result, int ordinal) {
  return initialized([&] {
    device(ordinal);
    pointee(result) = ordinal;
  });
}

CUresult cuDeviceGetCount(int* count) {
  return question([&] { pointee(count) = device().count; });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice ordinal) {
  return question([&] { copy_text(device(ordinal).model.name, name, length); });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice ordinal) {
  return question([&] { pointee(uuid) = uuid_of(device(ordinal).numbers[ordinal]); });
}

CUresult cuDeviceGetPCIBusId(char* id, int length, CUdevice ordinal) {
  return initialized([&] {
    const std::string text = fmt::format("0000:{:02x}:00.0", device(ordinal).numbers[ordinal]);
    copy_text(text, id, length);
    require(std::cmp_less(text.size(), length));
  });
}

CUresult cuDeviceGetByPCIBusId(CUdevice* ordinal, const char* id) {
  return initialized([&] {
    const std::optional<int> number = gpu::number_at_bus_id(&pointee(id));
    require(ordinal != nullptr && number.has_value());
    const std::vector<int>& numbers = device().numbers;
    const auto found = std::ranges::find(numbers, *number);
    require(found != numbers.end(), CUDA_ERROR_INVALID_DEVICE);
    *ordinal = static_cast<CUdevice>(found - numbers.begin());
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice ordinal) {
  return question([&] { pointee(bytes) = device(ordinal).model.memory_bytes; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice ordinal) {
  return question([&] {
    pointee(value) = attribute_of(device(ordinal).model, attribute);
    if (attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) *value = device().numbers[ordinal];
  });
}

CUresult cuDeviceGetProperties(CUdevprop* properties, CUdevice ordinal) {
  return initialized([&] {
    const auto get = [&](const char* name) -> int { return device(ordinal).model.attribute(name); };
    pointee(properties) = {get("MaxThreadsPerBlock"),
                           {get("MaxBlockDimX"), get("MaxBlockDimY"), get("MaxBlockDimZ")},
                           {get("MaxGridDimX"), get("MaxGridDimY"), get("MaxGridDimZ")},
                           get("MaxSharedMemoryPerBlock"),
                           get("TotalConstantMemory"),
                           get("WarpSize"),
                           get("MaxPitch"),
                           get("MaxRegistersPerBlock"),
                           get("ClockRate"),
                           get("TextureAlignment")};
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice ordinal) {
  return initialized([&] {
    pointee(major) = device(ordinal).model.compute_major;
    pointee(minor) = device(ordinal).model.compute_minor;
  });
}

CUresult cuDeviceCanAccessPeer(int* can_access, CUdevice ordinal, CUdevice peer) {
  return initialized([&] { pointee(can_access) = &device(ordinal) == &device(peer) && ordinal != peer; });
}

CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute, CUdevice source, CUdevice destination) {
  return initialized([&] {
    require(&device(source) == &device(destination) && source != destination, CUDA_ERROR_INVALID_DEVICE);
    require(attribute >= CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK &&
            attribute <= CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED);
    pointee(value) = attribute != CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK;
  });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags) {
  return in_context([&](Context& context) {
    const uint32_t bit = 1U << Context::from(peer).ordinal;
    require(flags == 0);
    require(bit != 1U << context.ordinal, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    require((context.reach.devices.fetch_or(bit) & bit) == 0, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return in_context([&](Context& context) {
    const uint32_t bit = 1U << Context::from(peer).ordinal;
    require(bit != 1U << context.ordinal && (context.reach.devices.fetch_and(~bit) & bit) != 0,
            CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice ordinal) {
  return initialized([&] {
    require(context != nullptr);
    device(ordinal).retain_primary(ordinal);
    *context = device().primary_context(ordinal).handle();
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice ordinal) {
  return initialized([&] { device(ordinal).release_primary(ordinal); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice ordinal) {
  return initialized([&] { device(ordinal).reset_primary(ordinal); });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice ordinal, unsigned int flags) {
  return initialized([&] {
    check_context_flags(flags);
    require((flags & CU_CTX_MAP_HOST) == 0);
    device(ordinal).primary_context(ordinal).flags = flags;
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice ordinal, unsigned int* flags, int* active) {
  return initialized([&] {
    pointee(flags) = device(ordinal).primary_context(ordinal).flags;
    pointee(active) = device(ordinal).primary_context(ordinal).id() != 0;
  });
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned int flags, CUdevice ordinal) {
  return initialized([&] {
    require(context != nullptr);
    check_context_flags(flags);
    Context::push(device(ordinal).create_context(ordinal, flags));
    *context = Context::current()->handle();
  });
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam_st* affinities, int count, unsigned int flags,
                        CUdevice ordinal) {
  CUctxCreateParams params{.execAffinityParams = count == 0 ? nullptr : affinities, .numExecAffinityParams = count};
  return cuCtxCreate_v4(context, &params, flags, ordinal);
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* params, unsigned int flags, CUdevice ordinal) {
  if (params && (params->execAffinityParams || params->cigParams)) return unsupported("cuCtxCreate with parameters");
  return cuCtxCreate_v2(context, flags, ordinal);
}

CUresult cuCtxDestroy(CUcontext handle) {
  return initialized([&] {
    require(handle != nullptr);
    Context& context = Context::from(handle);
    device().destroy_context(context);
    if (Context::current() == &context) Context::pop();
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return initialized([&] {
    require(context != nullptr);
    Context::push(Context::from(context));
  });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return initialized([&] {
    Context* const popped = Context::pop();
    require(popped != nullptr, CUDA_ERROR_INVALID_CONTEXT);
    if (context) *context = popped->handle();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return initialized([&] {
    Context::pop();
    if (context) Context::push(Context::from(context));
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return initialized([&] { pointee(context) = Context::current() ? Context::current()->handle() : nullptr; });
}

CUresult cuCtxGetDevice(CUdevice* ordinal) { return cuCtxGetDevice_v2(ordinal, nullptr); }

CUresult cuCtxGetDevice_v2(CUdevice* ordinal, CUcontext context) {
  return initialized([&] { pointee(ordinal) = named_or_current(context).ordinal; });
}

CUresult cuCtxGetFlags(unsigned int* flags) {
  return initialized([&] {
    const Context& context = Context::require_current();
    pointee(flags) = context.flags | (&context == &device().primary_context(context.ordinal) ? CU_CTX_MAP_HOST : 0);
  });
}

CUresult cuCtxSetFlags(unsigned int flags) {
  return in_context([&](Context& context) {
    check_context_flags(flags);
    context.flags = flags;
  });
}

CUresult cuCtxGetApiVersion(CUcontext handle, unsigned int* version) {
  return initialized([&] {
    constexpr unsigned kFirstWith64BitAddresses = 3020;
    if (!handle) Context::require_current();
    pointee(version) = kFirstWith64BitAddresses;
  });
}

CUresult cuProfilerStart() {
  return in_context([](Context&) {});
}
CUresult cuProfilerStop() { return cuProfilerStart(); }

CUresult cuCtxGetId(CUcontext handle, unsigned long long* id) {
  return initialized([&] {
    // The runtime asks this on each new thread, so the answer "none" is not thrown.
    const Context* const context = handle ? &Context::from(handle) : Context::current();
    if (!context) return CUDA_ERROR_INVALID_CONTEXT;
    pointee(id) = context->id();
    return *id == 0 ? CUDA_ERROR_CONTEXT_IS_DESTROYED : CUDA_SUCCESS;
  });
}

CUresult cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

CUresult cuCtxSynchronize_v2(CUcontext handle) {
  return initialized([&] {
    Context& context = named_or_current(handle);
    context.timeline.forbid_captures();
    context.synchronize();
    Pool::note_synchronization();
  });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return in_context([&](Context& context) {
    forbid_unsafe_call();
    context.set_limit(limit, value);
  });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return in_context([&](Context& context) { pointee(value) = context.get_limit(limit); });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return in_context([&](Context& context) {
    require(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    forbid_unsafe_call();
    context.cache_preference = config;
  });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* config) {
  return in_context([&](Context& context) { pointee(config) = context.cache_preference; });
}

// Every GPU since Maxwell has four-byte banks, whatever is asked for.
CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  return in_context([&](Context&) { require(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE); });
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config) {
  return in_context([&](Context&) { pointee(config) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE; });
}

// Nothing persists in a cache here.
CUresult cuCtxResetPersistingL2Cache() {
  return in_context([](Context&) {});
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return in_context([&](Context&) {
    if (least) *least = 0;
    if (greatest) *greatest = device().model.greatest_stream_priority;
  });
}
