// NVML's list of the machine's devices. Like nvidia-smi, it takes no notice of CUDA_VISIBLE_DEVICES.
#include <dlfcn.h>
#include <fmt/core.h>
#include <lockstep/api_common.h>
#include <nvml.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "base/config.h"
#include "base/error.h"
#include "base/refusal.h"
#include "cuda/backend/backend.h"
#include "gpu/identity.h"
#include "gpu/model.h"
#include "platform/forwarding.h"
#include "platform/host_memory.h"

namespace lockstep::nvml {
namespace {

std::atomic<int> users = 0;

void demand(bool condition, nvmlReturn_t code = NVML_ERROR_INVALID_ARGUMENT) { require(condition, code); }

template <class T>
T& out(T* pointer) {
  demand(pointer != nullptr);
  return *pointer;
}

const gpu::Model& model() { return gpu::chosen_model(); }
unsigned device_count() { return config::number("LOCKSTEP_DEVICES").value_or(1); }

nvmlDevice_t handle_of(unsigned number) { return reinterpret_cast<nvmlDevice_t>(uintptr_t{number} + 1); }

unsigned number_of(nvmlDevice_t device) {
  const uintptr_t number = reinterpret_cast<uintptr_t>(device) - 1;
  demand(number < device_count());
  return number;
}

void write_text(std::string_view text, char* buffer, size_t length) {
  demand(buffer != nullptr);
  demand(text.size() < length, NVML_ERROR_INSUFFICIENT_SIZE);
  buffer[text.copy(buffer, length)] = '\0';
}

void start() {
  // A bad setting is reported here, and not by a later call.
  model();
  device_count();
  ++users;
}

void find_by_uuid(const char* uuid, nvmlDevice_t* device) {
  demand(uuid != nullptr);
  unsigned number = 0;
  while (number < device_count() && gpu::uuid_text(static_cast<int>(number)) != uuid) ++number;
  demand(number < device_count(), NVML_ERROR_NOT_FOUND);
  out(device) = handle_of(number);
}

void find_by_bus_id(const char* id, nvmlDevice_t* device) {
  const std::optional<int> number = gpu::number_at_bus_id(&out(id));
  demand(number.has_value());
  demand(*number >= 0 && std::cmp_less(*number, device_count()), NVML_ERROR_NOT_FOUND);
  out(device) = handle_of(*number);
}

void describe_bus(unsigned number, nvmlPciInfo_t* pci) {
  constexpr unsigned kNvidia = 0x10de;
  out(pci) = {.bus = number, .pciDeviceId = kNvidia};
  write_text(fmt::format("0000:{:02X}:00.0", number), pci->busIdLegacy, sizeof pci->busIdLegacy);
  write_text(fmt::format("00000000:{:02X}:00.0", number), pci->busId, sizeof pci->busId);
}

nvmlDeviceArchitecture_t architecture() {
  const unsigned capability = model().compute_major * 10 + model().compute_minor;
  constexpr std::array kFirsts = {30U, 50U, 60U, 70U, 75U, 80U, 89U, 90U, 100U};
  return NVML_DEVICE_ARCH_KEPLER + std::ranges::count_if(kFirsts, [&](unsigned first) { return first <= capability; }) -
         1;
}

nvmlBrandType_t brand() {
  if (model().name.find("RTX") != std::string_view::npos) return NVML_BRAND_GEFORCE;
  return architecture() <= NVML_DEVICE_ARCH_VOLTA ? NVML_BRAND_TESLA : NVML_BRAND_NVIDIA;
}

unsigned top_clock(nvmlClockType_t type) {
  demand(type <= NVML_CLOCK_VIDEO);
  demand(type != NVML_CLOCK_VIDEO, NVML_ERROR_NOT_SUPPORTED);
  return model().attribute(type == NVML_CLOCK_MEM ? "MemoryClockRate" : "ClockRate") / 1000;
}

/// What the machine cannot give counts as used.
nvmlMemory_t memory() {
  const uint64_t total = model().memory_bytes, free = std::min(total, spare_host_memory());
  return {total, free, total - free};
}

const char* text_of(nvmlReturn_t result) {
  constexpr std::array kTexts = {"Success",
                                 "Uninitialized",
                                 "Invalid Argument",
                                 "Not Supported",
                                 "Insufficient Permissions",
                                 "Already Initialized",
                                 "Not Found",
                                 "Insufficient Size",
                                 "Insufficient External Power",
                                 "Driver Not Loaded"};
  if (result == NVML_ERROR_FUNCTION_NOT_FOUND) return "Function Not Found";
  if (result == NVML_ERROR_ARGUMENT_VERSION_MISMATCH) return "Argument version mismatch";
  return result < kTexts.size() ? kTexts[result] : "Unknown Error";
}

/// On a real GPU, the answers are the vendor's.
const void* choose(const char* symbol, const void* ours) {
  static void* const vendors = runs_on_gpu() ? open_vendor_library({"libnvidia-ml.so.1"}) : nullptr;
  const void* const theirs = vendors ? dlsym(vendors, symbol) : nullptr;
  return theirs ? theirs : ours;
}

template <class Body>
nvmlReturn_t status_of(const Body& body) {
  try {
    return code_of<nvmlReturn_t>(body);
  } catch (const Error& error) {
    error.print();
    return NVML_ERROR_UNKNOWN;
  }
}

/// A body takes a device's number in place of its handle.
template <class T>
T for_body(T argument) {
  return argument;
}
unsigned for_body(nvmlDevice_t device) { return number_of(device); }

template <bool kNeedsStart, class Body, class... Parameters>
const void* entry(nvmlReturn_t (*)(Parameters...), Body) {
  return reinterpret_cast<const void*>(+[](Parameters... arguments) {
    return status_of([&] {
      demand(!kNeedsStart || users > 0, NVML_ERROR_UNINITIALIZED);
      Body()(for_body(arguments)...);
    });
  });
}

// NOLINTBEGIN(bugprone-throwing-static-initialization)
#define EXPORT_SYMBOL(symbol, ...) LOCKSTEP_FORWARD(symbol, choose(#symbol, __VA_ARGS__))
#define EXPORT_AS(symbol, needs_start, ...) \
  EXPORT_SYMBOL(symbol, entry<needs_start>(decltype (&::symbol)(), __VA_ARGS__))
#define EXPORT(name, ...) EXPORT_AS(name, true, __VA_ARGS__)
#define EXPORT_UNSUPPORTED(name) EXPORT(name, [](auto...) { refuse(NVML_ERROR_NOT_SUPPORTED); })

EXPORT_AS(nvmlInit, false, [] { start(); })
EXPORT_AS(nvmlInitWithFlags, false, [](unsigned) { start(); })
EXPORT(nvmlShutdown, [] { --users; })
EXPORT_SYMBOL(nvmlErrorString, reinterpret_cast<const void*>(text_of))

EXPORT(nvmlSystemGetDriverVersion, [](char* text, unsigned length) { write_text(gpu::kDriverVersion, text, length); })
EXPORT(nvmlSystemGetNVMLVersion, [](char* text, unsigned length) {
  write_text(fmt::format("{}.{}", NVML_API_VERSION, gpu::kDriverVersion), text, length);
})
EXPORT_AS(nvmlSystemGetCudaDriverVersion, false, [](int* version) { out(version) = LOCKSTEP_CUDA_VERSION; })
EXPORT_AS(nvmlSystemGetCudaDriverVersion_v2, false, [](int* version) { out(version) = LOCKSTEP_CUDA_VERSION; })

EXPORT(nvmlDeviceGetCount, [](unsigned* count) { out(count) = device_count(); })
EXPORT(nvmlDeviceGetHandleByIndex, [](unsigned number, nvmlDevice_t* device) {
  demand(number < device_count());
  out(device) = handle_of(number);
})
EXPORT(nvmlDeviceGetHandleByUUID, [](auto... all) { find_by_uuid(all...); })
EXPORT(nvmlDeviceGetHandleByPciBusId, [](auto... all) { find_by_bus_id(all...); })

EXPORT(nvmlDeviceGetIndex, [](unsigned number, unsigned* index) { out(index) = number; })
EXPORT(nvmlDeviceGetMinorNumber, [](unsigned number, unsigned* minor) { out(minor) = number; })
EXPORT(nvmlDeviceGetName, [](unsigned, char* text, unsigned length) { write_text(model().name, text, length); })
EXPORT(nvmlDeviceGetBrand, [](unsigned, nvmlBrandType_t* which) { out(which) = brand(); })
EXPORT(nvmlDeviceGetUUID,
       [](int number, char* text, unsigned length) { write_text(gpu::uuid_text(number), text, length); })
EXPORT(nvmlDeviceGetPciInfo, [](auto... all) { describe_bus(all...); })
EXPORT(nvmlDeviceGetArchitecture, [](unsigned, nvmlDeviceArchitecture_t* which) { out(which) = architecture(); })
EXPORT(nvmlDeviceGetCudaComputeCapability, [](unsigned, int* major, int* minor) {
  out(major) = static_cast<int>(model().compute_major);
  out(minor) = static_cast<int>(model().compute_minor);
})
EXPORT(nvmlDeviceGetNumGpuCores,
       [](unsigned, unsigned* cores) { out(cores) = model().multiprocessors * model().float_lanes_per_multiprocessor; })
EXPORT(nvmlDeviceGetMaxClockInfo, [](unsigned, nvmlClockType_t type, unsigned* rate) { out(rate) = top_clock(type); })
EXPORT(nvmlDeviceGetClockInfo, [](unsigned, nvmlClockType_t type, unsigned* rate) { out(rate) = top_clock(type); })
EXPORT(nvmlDeviceGetMemoryInfo, [](unsigned, nvmlMemory_t* info) { out(info) = memory(); })
EXPORT(nvmlDeviceGetMemoryInfo_v2, [](unsigned, nvmlMemory_v2_t* info) {
  demand(out(info).version == nvmlMemory_v2, NVML_ERROR_FUNCTION_NOT_FOUND);
  const nvmlMemory_t now = memory();
  *info = {.version = nvmlMemory_v2, .total = now.total, .reserved = now.used, .free = now.free};
})
EXPORT(nvmlDeviceGetComputeMode, [](unsigned, nvmlComputeMode_t* mode) { out(mode) = NVML_COMPUTEMODE_DEFAULT; })
EXPORT(nvmlDeviceGetMigMode,
       [](unsigned, unsigned* current, unsigned* pending) { out(current) = out(pending) = NVML_DEVICE_MIG_DISABLE; })

EXPORT_UNSUPPORTED(nvmlDeviceGetSerial)
EXPORT_UNSUPPORTED(nvmlDeviceGetCurrentClocksThrottleReasons)
EXPORT_UNSUPPORTED(nvmlDeviceGetFanSpeed)
EXPORT_UNSUPPORTED(nvmlDeviceGetTemperature)
EXPORT_UNSUPPORTED(nvmlDeviceGetTemperatureThreshold)
EXPORT_UNSUPPORTED(nvmlDeviceGetPowerUsage)
EXPORT_UNSUPPORTED(nvmlDeviceGetPowerManagementLimit)
EXPORT_UNSUPPORTED(nvmlDeviceGetTotalEnergyConsumption)
EXPORT_UNSUPPORTED(nvmlDeviceGetUtilizationRates)
EXPORT_UNSUPPORTED(nvmlDeviceGetPersistenceMode)
EXPORT_UNSUPPORTED(nvmlDeviceGetComputeRunningProcesses)
EXPORT_UNSUPPORTED(nvmlDeviceSetComputeMode)
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace
}  // namespace lockstep::nvml
