// What the runtime adds to the driver. The programs of tests/conformance cover launches and symbols.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>
#include <thread>

#include "lockstep/unsupported_api.h"

namespace {

using testing::internal::CaptureStderr;
using testing::internal::GetCapturedStderr;

class Runtime : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(cudaDeviceReset(), cudaSuccess); }
};

TEST_F(Runtime, AMissingFunctionFailsAndNamesItselfOnce) {
  CaptureStderr();
  EXPECT_EQ(cudaGraphicsUnregisterResource(nullptr), cudaErrorNotSupported);
  EXPECT_THAT(GetCapturedStderr(), testing::HasSubstr("cudaGraphicsUnregisterResource"));
  CaptureStderr();
  EXPECT_EQ(cudaGraphicsUnregisterResource(nullptr), cudaErrorNotSupported);
  EXPECT_EQ(GetCapturedStderr(), "");
  EXPECT_EQ(cudaGetLastError(), cudaErrorNotSupported);
}

TEST_F(Runtime, ACopyInTheWrongDirectionIsRefused) {
  void* device = nullptr;
  int host = 0;
  ASSERT_EQ(cudaMalloc(&device, sizeof host), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(&host, device, sizeof host, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(device, &host, sizeof host, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
}

TEST_F(Runtime, NullResultsAndUnknownKernelsAreRefused) {
  const int not_a_kernel = 0;
  EXPECT_EQ(cudaMalloc(nullptr, 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaStreamCreate(nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetDeviceProperties(nullptr, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaLaunchKernel(&not_a_kernel, 1, 1, nullptr, 0, nullptr), cudaErrorInvalidResourceHandle);
}

TEST_F(Runtime, TakesBothFormsOfPrefetchAndAdvise) {
  void *managed = nullptr, *device = nullptr;
  ASSERT_EQ(cudaMallocManaged(&managed, 64), cudaSuccess);
  ASSERT_EQ(cudaMalloc(&device, 64), cudaSuccess);
  const cudaMemLocation host{cudaMemLocationTypeHost, 0};
  EXPECT_EQ(cudaMemPrefetchAsync(managed, 64, cudaCpuDeviceId), cudaSuccess);
  EXPECT_EQ(cudaMemPrefetchAsync(managed, 64, host, 0), cudaSuccess);
  EXPECT_EQ(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, 0), cudaSuccess);
  EXPECT_EQ(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, host), cudaSuccess);
  EXPECT_EQ(cudaMemPrefetchAsync(managed, 64, 1), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaMemPrefetchAsync(device, 64, 0), cudaErrorInvalidValue);
}

TEST_F(Runtime, CopiesARectangleThroughAnArray) {
  const cudaChannelFormatDesc shorts = cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindSigned);
  const std::array<short, 6> rows{1, 2, 3, 4, 5, 6};
  std::array<short, 2> column{};
  cudaArray_t array = nullptr;
  ASSERT_EQ(cudaMallocArray(&array, &shorts, 3, 2), cudaSuccess);
  EXPECT_EQ(cudaMemcpy2DToArray(array, 0, 0, rows.data(), 6, 6, 2, cudaMemcpyHostToDevice), cudaSuccess);
  EXPECT_EQ(cudaMemcpy2DFromArray(column.data(), 2, array, 4, 0, 2, 2, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_THAT(column, testing::ElementsAre(3, 6));
  const cudaChannelFormatDesc three = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned);
  EXPECT_EQ(cudaMallocArray(&array, &three, 3, 2), cudaErrorInvalidChannelDescriptor);
}

TEST_F(Runtime, FindsTheDriversFunctions) {
  const auto find = [](const char* name, unsigned version, unsigned long long flags) {
    void* function = nullptr;
    EXPECT_EQ(cudaGetDriverEntryPointByVersion(name, &function, version, flags), cudaSuccess);
    return function;
  };
  void* latest = nullptr;
  cudaDriverEntryPointQueryResult status = cudaDriverEntryPointSuccess;
  EXPECT_EQ(cudaGetDriverEntryPoint("cuCtxCreate", &latest, cudaEnableDefault), cudaSuccess);
  EXPECT_EQ(latest, find("cuCtxCreate", 12050, cudaEnableDefault));
  EXPECT_NE(latest, find("cuCtxCreate", 12040, cudaEnableDefault));
  EXPECT_NE(find("cuMemcpy", 13000, cudaEnableLegacyStream), find("cuMemcpy", 13000, cudaEnablePerThreadDefaultStream));
  EXPECT_EQ(cudaGetDriverEntryPointByVersion("cuMemAllocAsync", &latest, 11000, 0, &status), cudaSuccess);
  EXPECT_EQ(status, cudaDriverEntryPointVersionNotSufficent);
}

TEST_F(Runtime, CarriesOnAfterAnotherThreadResetsTheDevice) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  std::thread(cudaDeviceReset).join();
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaThreadSynchronize(), cudaSuccess);
}

/// The symbols of the functions that a header declares, and which the library beside it lacks.
std::vector<std::string> missing_symbols(const char* header, const char* library) {
  const std::filesystem::path toolkit = TOOLKIT;
  void* const handle = dlopen((toolkit / "lib64" / library).c_str(), RTLD_NOW);
  std::stringstream stream;
  stream << std::ifstream(toolkit / "include" / header).rdbuf();
  const std::string text = stream.str();
  if (!handle || text.empty()) return {"everything"};

  std::vector<std::string> missing;
  const std::regex use(R"(LOCKSTEP_API [^(]*\b(_*cu\w+)\(|LOCKSTEP_PER_THREAD\((\w+)\);)");
  for (std::sregex_iterator match(text.begin(), text.end(), use), end; match != end; ++match) {
    std::string symbol = (*match)[1].matched ? match->str(1) : match->str(2) + "_ptsz";
    const std::string definition = "#define " + symbol + " ";
    if (const size_t at = text.find(definition); at != std::string::npos)
      std::istringstream(text.substr(at + definition.size())) >> symbol;
    if (!dlsym(handle, symbol.c_str())) missing.push_back(symbol);
  }
  return missing;
}

TEST(Libraries, DefineEveryFunctionThatTheHeadersDeclare) {
  EXPECT_THAT(missing_symbols("cuda.h", "libcuda.so.1"), testing::IsEmpty());
  EXPECT_THAT(missing_symbols("cuda_runtime_api.h", "libcudart.so"), testing::IsEmpty());
  EXPECT_THAT(missing_symbols("cuda_profiler_api.h", "libcudart.so"), testing::IsEmpty());
}

}  // namespace
