// The driver at the start and the end of a process.
#include <cstdlib>
#include <iostream>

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

/// On a machine with four devices, prints cuInit's result and the number of each visible device.
void list_devices(const char* visible) {
  setenv("LOCKSTEP_DEVICES", "4", 1);
  setenv("CUDA_VISIBLE_DEVICES", visible, 1);
  std::cerr << cuInit(0) << ':';
  for (int bus = 0, ordinal = 0; cuDeviceGetAttribute(&bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, ordinal) == CUDA_SUCCESS;
       ++ordinal)
    std::cerr << bus;
  std::exit(0);
}

TEST(Start, ShowsTheVisibleDevices) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (const auto& [visible, expected] : std::initializer_list<std::pair<const char*, std::string>>{
           {"3,0,2", "0:302"},
           {"0,2,-1,1", "0:02"},
           {" 1, +2x,", "0:12"},
           {"1,4,1", "0:1"},
           {"1,1", "101:"},
           {"", "100:"},
           {"-1", "100:"},
           {"4,0", "100:"},
           {"all", "100:"},
           {"GPU-43505502-4C6F-636b-7374-657000000000,GPU-43505501", "0:21"},
           {"GPU-4350", "100:"},
           {"GPU-43505503,0", "0:3"},
           {"0,GPU-43505503", "0:0"}}) {
    EXPECT_EXIT(list_devices(visible), ExitedWithCode(0), "^" + expected + "$") << visible;
  }
}

}  // namespace
}  // namespace lockstep::driver
