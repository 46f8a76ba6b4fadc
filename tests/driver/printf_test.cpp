// Device printf, through kernels that call it.
#include <array>

#include "driver/fixture.h"

namespace lockstep::driver {
namespace {

using testing::internal::CaptureStdout;
using testing::internal::GetCapturedStdout;

class Printf : public DriverTest {
 protected:
  /// Launches a printf of the format, with the members of `arguments`.
  template <class Arguments>
  void print(const std::string& format, const Arguments& arguments) {
    CUfunction function = kernel(R"(
      cvt.u64.u32 %wide, %number;
      add.u64 %wide, %wide, %address;
      { .param .b64 format; .param .b64 values; .param .b32 count;
        st.param.b64 [format], %wide;
        st.param.b64 [values], %address;
        call.uni (count), vprintf, (format, values); })",
                                 ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);");
    const CUdeviceptr address = zeros(sizeof arguments + format.size());
    EXPECT_OK(cuMemcpyHtoD(address, &arguments, sizeof arguments));
    EXPECT_OK(cuMemcpyHtoD(address + sizeof arguments, format.data(), format.size()));
    EXPECT_OK(launch(function, address, sizeof arguments));
  }

  template <class Arguments>
  std::string printed(const std::string& format, const Arguments& arguments) {
    CaptureStdout();
    print(format, arguments);
    EXPECT_OK(cuCtxSynchronize());
    return GetCapturedStdout();
  }
};

TEST_F(Printf, AlignsArgumentsAndTakesWidthsFromThem) {
  const struct {
    int width = -6, narrow = 70000;
    double real = 0.125;
    size_t size = size_t{1} << 40;
    const char* null = nullptr;
  } arguments;
  EXPECT_EQ(printed("[%*.2hd] %g %lu %s", arguments), "[4464  ] 0.125 1099511627776 (null)");
}

TEST_F(Printf, LeavesWhatItDoesNotKnowAsItIs) { EXPECT_EQ(printed("%n %5y %d %", 3), "%n %5y 3 %"); }

TEST_F(Printf, LeavesTheSizesAndPrecisionsThatAGpuLacks) {
  EXPECT_EQ(printed("%zu %jd %td %hhd %.*f", 3), "%zu %jd %td %hhd %.*f");
}

TEST_F(Printf, TakesThirtyTwoArguments) {
  std::string format;
  for (int argument = 0; argument < 33; ++argument) format += "%d";
  EXPECT_EQ(printed(format, std::array<int, 33>{}), std::string(32, '0') + "%d");
}

TEST_F(Printf, WaitsForASynchronizationUnlessTheBufferIsFull) {
  const auto without_waiting = [&](const std::string& format) {
    CaptureStdout();
    print(format, 1);
    while (cuStreamQuery(nullptr) == CUDA_ERROR_NOT_READY) {
    }
    return GetCapturedStdout();
  };
  EXPECT_OK(cuCtxSetLimit(CU_LIMIT_PRINTF_FIFO_SIZE, 512 * 1024));
  EXPECT_EQ(without_waiting("%600000d").size(), 600000);
  EXPECT_EQ(without_waiting("%d"), "");
  EXPECT_EQ(printed("", 0), "1");
}

TEST_F(Printf, IsFlushedByTheCallThatReportsAFault) {
  CUfunction trap = kernel("trap;");
  const CUdeviceptr address = zeros();
  unsigned word = 0;
  CaptureStdout();
  print("%d", 6);
  EXPECT_OK(launch(trap, 0));
  EXPECT_EQ(cuMemcpyDtoH(&word, address, sizeof word), CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(GetCapturedStdout(), "6");
}

TEST_F(Printf, AWildStringIsAFaultThatLeavesTheBufferUnlocked) {
  CaptureStdout();
  print("%d", 5);
  print("%s", uintptr_t{8});
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(GetCapturedStdout(), "5");
}

}  // namespace
}  // namespace lockstep::driver
