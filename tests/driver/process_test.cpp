// The driver at the start and the end of a process.
#include <cstdlib>

#include "driver/fixture.h"

namespace lockstep::driver {
namespace {

using Process = DriverTest;
using testing::ExitedWithCode;

TEST_F(Process, ExitsWhileAnEndlessKernelRuns) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    const CUdeviceptr never = zeros();
    std::exit(launch(waiting_kernel(), never) == CUDA_SUCCESS && cuStreamQuery(nullptr) == CUDA_ERROR_NOT_READY ? 7
                                                                                                                : 1);
  };
  EXPECT_EXIT(run(), ExitedWithCode(7), "");
}

TEST_F(Process, AForkedChildIsToldThatItHasNoDevice) {
  GTEST_FLAG_SET(death_test_style, "fast");
  EXPECT_EXIT(std::_Exit(cuCtxSynchronize()), ExitedWithCode(CUDA_ERROR_NOT_INITIALIZED), "");
}

TEST(Start, FailsOnABadSettingAndNamesIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    setenv("LOCKSTEP_SCHEDULE", "sideways", 1);
    std::exit(cuInit(0));
  };
  EXPECT_EXIT(run(), ExitedWithCode(CUDA_ERROR_NOT_INITIALIZED), "LOCKSTEP_SCHEDULE");
}

TEST(Start, EntryPointsAreFoundInTheFormOfTheCallersVersion) {
  const auto find = [](const char* name, int version) {
    void* function = nullptr;
    cuGetProcAddress(name, &function, version, 0, nullptr);
    return function;
  };
  EXPECT_EQ(find("cuMemAlloc", 12000), reinterpret_cast<void*>(cuMemAlloc));
  EXPECT_EQ(find("cuCtxCreate", 11000), reinterpret_cast<void*>(cuCtxCreate_v2));
  EXPECT_EQ(find("cuCtxCreate", 13000), reinterpret_cast<void*>(cuCtxCreate_v4));
  EXPECT_EQ(find("cuNothing", 13000), nullptr);
  EXPECT_EQ(find("cuserid", 13000), nullptr);
}

}  // namespace
}  // namespace lockstep::driver
