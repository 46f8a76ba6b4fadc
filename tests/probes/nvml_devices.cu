// flags: -lnvidia-ml
// Listing devices with NVML, and how its answers agree with CUDA's.
#include <nvml.h>

#include <initializer_list>

#include "api_cases.h"

void listing() {
  unsigned count = 0, number = 9; nvmlDevice_t device, other; char text[96] = {};
  SHOW(nvmlDeviceGetCount(&count)); SHOW(nvmlShutdown()); SHOW(nvmlInit()); SHOW(nvmlInitWithFlags(0)); SHOW(nvmlShutdown());
  VALUE(nvmlDeviceGetCount(&count), "%u", count); SHOW(nvmlDeviceGetCount(nullptr)); SHOW(nvmlDeviceGetHandleByIndex(count, &device)); SHOW(nvmlDeviceGetHandleByIndex(0, nullptr)); SHOW(nvmlDeviceGetHandleByIndex(0, &device));
  cudaDeviceProp cuda; cudaGetDeviceProperties(&cuda, 0);
  VALUE(nvmlDeviceGetName(device, text, sizeof text), "%d", strcmp(text, cuda.name) == 0); SHOW(nvmlDeviceGetName(device, text, 4)); SHOW(nvmlDeviceGetName(device, nullptr, 96)); SHOW(nvmlDeviceGetName(nullptr, text, 96));
  VALUE(nvmlDeviceGetIndex(device, &number), "%u", number);
  char start[16]; const unsigned char* u = (const unsigned char*)cuda.uuid.bytes; snprintf(start, sizeof start, "GPU-%02x%02x%02x%02x-", u[0], u[1], u[2], u[3]);
  VALUE(nvmlDeviceGetUUID(device, text, sizeof text), "%zu %d", strlen(text), strncmp(text, start, 13) == 0); VALUE(nvmlDeviceGetHandleByUUID(text, &other), "%d", other == device); SHOW(nvmlDeviceGetHandleByUUID("GPU-11111111-2222-3333-4444-555555555555", &other)); SHOW(nvmlDeviceGetUUID(device, text, 40));
  nvmlPciInfo_t pci; cudaDeviceGetPCIBusId(text, sizeof text, 0);
  VALUE(nvmlDeviceGetPciInfo(device, &pci), "%d %zu %d %x", (int)pci.bus == cuda.pciBusID, strlen(pci.busId), strcmp(pci.busIdLegacy, text) == 0, pci.pciDeviceId & 0xffff);
  VALUE(nvmlDeviceGetHandleByPciBusId(text, &other), "%d", other == device); SHOW(nvmlDeviceGetHandleByPciBusId(pci.busId, &other)); SHOW(nvmlDeviceGetHandleByPciBusId("0fff:fe:1f.0", &other)); SHOW(nvmlDeviceGetHandleByPciBusId("nonsense", &other));
  int major = 0, minor = 9, version = 0;
  VALUE(nvmlDeviceGetCudaComputeCapability(device, &major, &minor), "%d.%d", major, minor); VALUE(nvmlSystemGetCudaDriverVersion(&version), "%d", NVML_CUDA_DRIVER_VERSION_MAJOR(version)); VALUE(nvmlSystemGetDriverVersion(text, sizeof text), "%.4s", text); VALUE(nvmlSystemGetNVMLVersion(text, sizeof text), "%.7s", text);
  nvmlMemory_t memory; nvmlMemory_v2_t more = {};
  VALUE(nvmlDeviceGetMemoryInfo(device, &memory), "%d %d", memory.total >= cuda.totalGlobalMem, memory.free + memory.used == memory.total); SHOW(nvmlDeviceGetMemoryInfo_v2(device, &more)); more.version = nvmlMemory_v2; SHOW(nvmlDeviceGetMemoryInfo_v2(device, &more));
  nvmlComputeMode_t mode; nvmlDeviceArchitecture_t architecture; unsigned current = 9, pending = 9;
  VALUE(nvmlDeviceGetComputeMode(device, &mode), "%d", mode); VALUE(nvmlDeviceGetArchitecture(device, &architecture), "%u", architecture); VALUE(nvmlDeviceGetMigMode(device, &current, &pending), "%u %u", current, pending);
  VALUE(nvmlDeviceGetNumGpuCores(device, &number), "%u", number); VALUE(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_SM, &number), "%d", number == 1980); SHOW(nvmlDeviceGetMinorNumber(device, &number)); SHOW(nvmlDeviceGetFanSpeed(device, &number));
  nvmlBrandType_t brand; VALUE(nvmlDeviceGetBrand(device, &brand), "%d", brand); SHOW(nvmlDeviceGetBrand(device, nullptr));
  for (int code : {0, 1, 2, 3, 4, 6, 7, 9, 25}) printf("%d: %s\n", code, nvmlErrorString((nvmlReturn_t)code));
  puts(nvmlErrorString(NVML_ERROR_UNKNOWN));
  SHOW(nvmlShutdown()); SHOW(nvmlDeviceGetIndex(device, &number));
}

int main() { SECTION(listing); }
