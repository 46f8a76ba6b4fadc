#include <dlfcn.h>

#include <fstream>
#include <regex>

#include "driver/fixture.h"

namespace lockstep::driver {
namespace {

using EntryPoints = DriverTest;

constexpr cuuint64_t kPerThread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;

void* find(const std::string& name, int version, cuuint64_t flags = 0) {
  void* function = nullptr;
  EXPECT_OK(cuGetProcAddress(name.c_str(), &function, version, flags, nullptr));
  return function;
}

void* symbol(const std::string& name) { return dlsym(RTLD_DEFAULT, name.c_str()); }

TEST_F(EntryPoints, AreFoundInTheFormOfTheCallersVersion) {
  EXPECT_EQ(find("cuMemAlloc", 12000), reinterpret_cast<void*>(cuMemAlloc));
  EXPECT_EQ(find("cuCtxCreate", 11000), reinterpret_cast<void*>(cuCtxCreate_v2));
  EXPECT_EQ(find("cuCtxCreate", 11040), reinterpret_cast<void*>(cuCtxCreate_v3));
  EXPECT_EQ(find("cuCtxCreate", 13000), reinterpret_cast<void*>(cuCtxCreate_v4));
  EXPECT_EQ(find("cuCtxSynchronize", 12090), reinterpret_cast<void*>(cuCtxSynchronize));
  EXPECT_EQ(find("cuCtxSynchronize", 13000), reinterpret_cast<void*>(cuCtxSynchronize_v2));
  EXPECT_EQ(find("cuDeviceGetUuid", 9020), reinterpret_cast<void*>(cuDeviceGetUuid));
}

TEST_F(EntryPoints, AnotherRevisionNeverStandsIn) {
  EXPECT_EQ(find("cuMemAlloc", 3000), nullptr);
  EXPECT_EQ(find("cuGraphAddKernelNode", 11080), symbol("cuGraphAddKernelNode"));
  EXPECT_NE(find("cuGraphAddKernelNode", 11080), symbol("cuGraphAddKernelNode_v2"));
  EXPECT_EQ(find("cuMemAdvise", 12000), nullptr);
  EXPECT_EQ(find("cuserid", 13000), nullptr);
}

TEST_F(EntryPoints, EveryExportCanBeFoundByName) {
  const std::regex parts(R"((cu[^_]+)(_v\d)?(_ptsz|_ptds)?)");
  std::ifstream exports(DRIVER_EXPORTS);
  size_t count = 0;
  for (std::string name; exports >> name; ++count) {
    std::smatch match;
    ASSERT_TRUE(std::regex_match(name, match, parts)) << name;
    bool found = false;
    for (int version = 2000; version <= CUDA_VERSION && !found; version += 10)
      found = find(match[1], version, match[3].matched ? kPerThread : 0) == symbol(name);
    EXPECT_TRUE(found) << name;
  }
  EXPECT_GT(count, 200);
}

TEST_F(EntryPoints, ThePerThreadFormUsesTheThreadsOwnStream) {
  const auto query = reinterpret_cast<decltype(&cuStreamQuery)>(find("cuStreamQuery", 13000, kPerThread));
  const auto copy = reinterpret_cast<decltype(&cuMemcpyDtoH)>(find("cuMemcpyDtoH", 13000, kPerThread));
  const CUdeviceptr address = zeros();
  unsigned word = 1;
  const Gate gate(new_stream());
  EXPECT_EQ(cuStreamQuery(nullptr), CUDA_ERROR_NOT_READY);
  EXPECT_OK(query(nullptr));
  EXPECT_OK(copy(&word, address, sizeof word));
  EXPECT_EQ(word, 0);
}

}  // namespace
}  // namespace lockstep::driver
