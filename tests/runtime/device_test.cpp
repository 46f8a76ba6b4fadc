// The device's attributes, properties and limits, against those recorded on an H100.
#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <string>

namespace {

using Facts = std::map<std::string, std::string>;

Facts recorded(std::string_view wanted) {
  std::ifstream table(DEVICE_TSV);
  Facts facts;
  for (std::string kind, name, value;
       getline(table, kind, '\t') && getline(table, name, '\t') && getline(table, value);) {
    if (kind == wanted) facts[name] = value;
  }
  return facts;
}

template <class Number>
std::string text(Number number) {
  return std::to_string(number);
}

template <size_t kCount>
std::string text(const int (&numbers)[kCount]) {
  std::string joined;
  for (const int number : numbers) joined += (joined.empty() ? "" : ",") + text(number);
  return joined;
}

TEST(Device, HasTheRecordedAttributes) {
  const std::map<std::string, cudaDeviceAttr> attributes{
#define LOCKSTEP_ATTRIBUTE(number, name, driver_name) {"cudaDevAttr" #name, cudaDevAttr##name},
#include <lockstep/api_attributes.h>
  };
  const Facts facts = recorded("attribute");
  ASSERT_FALSE(facts.empty());
  for (const auto& [name, expected] : facts) {
    int value = -1;
    EXPECT_EQ(cudaDeviceGetAttribute(&value, attributes.at(name), 0), cudaSuccess);
    EXPECT_EQ(text(value), expected) << name;
  }
}

TEST(Device, HasTheRecordedPropertiesUnderItsOwnName) {
  cudaDeviceProp properties;
  ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
  EXPECT_THAT(properties.name, testing::HasSubstr("Lockstep"));
  Facts expected = recorded("property");
  expected.erase("name");
#define FIELD(name)              \
  {                              \
    #name, text(properties.name) \
  }
  const Facts actual{
      FIELD(totalGlobalMem),
      FIELD(sharedMemPerBlock),
      FIELD(regsPerBlock),
      FIELD(warpSize),
      FIELD(memPitch),
      FIELD(maxThreadsPerBlock),
      FIELD(maxThreadsDim),
      FIELD(maxGridSize),
      FIELD(totalConstMem),
      FIELD(major),
      FIELD(minor),
      FIELD(textureAlignment),
      FIELD(texturePitchAlignment),
      FIELD(multiProcessorCount),
      FIELD(integrated),
      FIELD(canMapHostMemory),
      FIELD(maxTexture1D),
      FIELD(maxTexture1DMipmap),
      FIELD(maxTexture2D),
      FIELD(maxTexture2DMipmap),
      FIELD(maxTexture2DLinear),
      FIELD(maxTexture2DGather),
      FIELD(maxTexture3D),
      FIELD(maxTexture3DAlt),
      FIELD(maxTextureCubemap),
      FIELD(maxTexture1DLayered),
      FIELD(maxTexture2DLayered),
      FIELD(maxTextureCubemapLayered),
      FIELD(maxSurface1D),
      FIELD(maxSurface2D),
      FIELD(maxSurface3D),
      FIELD(maxSurface1DLayered),
      FIELD(maxSurface2DLayered),
      FIELD(maxSurfaceCubemap),
      FIELD(maxSurfaceCubemapLayered),
      FIELD(surfaceAlignment),
      FIELD(concurrentKernels),
      FIELD(ECCEnabled),
      FIELD(tccDriver),
      FIELD(asyncEngineCount),
      FIELD(unifiedAddressing),
      FIELD(memoryBusWidth),
      FIELD(l2CacheSize),
      FIELD(persistingL2CacheMaxSize),
      FIELD(maxThreadsPerMultiProcessor),
      FIELD(streamPrioritiesSupported),
      FIELD(globalL1CacheSupported),
      FIELD(localL1CacheSupported),
      FIELD(sharedMemPerMultiprocessor),
      FIELD(regsPerMultiprocessor),
      FIELD(managedMemory),
      FIELD(isMultiGpuBoard),
      FIELD(hostNativeAtomicSupported),
      FIELD(pageableMemoryAccess),
      FIELD(concurrentManagedAccess),
      FIELD(computePreemptionSupported),
      FIELD(canUseHostPointerForRegisteredMem),
      FIELD(cooperativeLaunch),
      FIELD(sharedMemPerBlockOptin),
      FIELD(pageableMemoryAccessUsesHostPageTables),
      FIELD(directManagedMemAccessFromHost),
      FIELD(maxBlocksPerMultiProcessor),
      FIELD(accessPolicyMaxWindowSize),
      FIELD(reservedSharedMemPerBlock),
      FIELD(hostRegisterSupported),
      FIELD(sparseCudaArraySupported),
      FIELD(hostRegisterReadOnlySupported),
      FIELD(timelineSemaphoreInteropSupported),
      FIELD(memoryPoolsSupported),
      FIELD(gpuDirectRDMASupported),
      FIELD(gpuDirectRDMAFlushWritesOptions),
      FIELD(gpuDirectRDMAWritesOrdering),
      FIELD(memoryPoolSupportedHandleTypes),
      FIELD(deferredMappingCudaArraySupported),
      FIELD(ipcEventSupported),
      FIELD(clusterLaunch),
      FIELD(unifiedFunctionPointers),
      FIELD(deviceNumaConfig),
      FIELD(mpsEnabled),
      FIELD(hostNumaMultinodeIpcSupported),
  };
  EXPECT_EQ(actual, expected);
  EXPECT_EQ(text(properties.clockRate), recorded("attribute").at("cudaDevAttrClockRate"));
}

TEST(Device, HasTheRecordedLimitsAndVersions) {
  const auto limit = [](cudaLimit which) {
    size_t value = 0;
    const cudaError_t error = cudaDeviceGetLimit(&value, which);
    return error == cudaSuccess ? text(value) : cudaGetErrorName(error);
  };
#define LIMIT(name)    \
  {                    \
    #name, limit(name) \
  }
  const Facts limits{
      LIMIT(cudaLimitStackSize),
      LIMIT(cudaLimitPrintfFifoSize),
      LIMIT(cudaLimitMallocHeapSize),
      LIMIT(cudaLimitDevRuntimeSyncDepth),
      LIMIT(cudaLimitDevRuntimePendingLaunchCount),
      LIMIT(cudaLimitMaxL2FetchGranularity),
      LIMIT(cudaLimitPersistingL2CacheSize),
  };
  EXPECT_EQ(limits, recorded("limit"));

  int driver = 0, runtime = 0, least = 1, greatest = 1;
  cudaDriverGetVersion(&driver);
  cudaRuntimeGetVersion(&runtime);
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  const Facts others{{"cudaDriverGetVersion", text(driver)},
                     {"cudaRuntimeGetVersion", text(runtime)},
                     {"leastStreamPriority", text(least)},
                     {"greatestStreamPriority", text(greatest)}};
  EXPECT_EQ(others, recorded("other"));
}

}  // namespace
