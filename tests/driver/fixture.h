#pragma once

#include <cuda.h>
#include <gmock/gmock.h>

#include <atomic>
#include <string>
#include <vector>

#define EXPECT_OK(call) EXPECT_EQ(call, CUDA_SUCCESS)

namespace lockstep::driver {

/// Keeps a stream busy until it is opened.
class Gate {
 public:
  explicit Gate(CUstream stream) {
    EXPECT_OK(cuLaunchHostFunc(stream, [](void* gate) { static_cast<Gate*>(gate)->open_.wait(false); }, this));
  }

  ~Gate() {
    open();
    cuCtxSynchronize();
  }

  void open() {
    open_ = true;
    open_.notify_all();
  }

 private:
  std::atomic<bool> open_ = false;
};

/// Each test has a context of its own, and from CTest a process, which one that faults needs. Its kernels all take an
/// address and a number.
class DriverTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
    ASSERT_EQ(cuCtxCreate(&context_, 0, 0), CUDA_SUCCESS);
  }

  void TearDown() override { EXPECT_OK(cuCtxDestroy(context_)); }

  /// A module whose kernel `test` runs `body` with its arguments in %address and %number.
  static std::string module_text(const std::string& body, const std::string& declarations = "") {
    return ".version 8.0\n.target sm_80\n.address_size 64\n" + declarations + R"(
      .visible .entry test(.param .u64 address, .param .u32 number) {
        .reg .b64 %address, %wide;
        .reg .b32 %number, %value;
        .reg .pred %again;
        ld.param.u64 %address, [address];
        ld.param.u32 %number, [number];
      )" + body +
           "\nret;\n}\n";
  }

  CUfunction kernel(const std::string& body, const std::string& declarations = "") {
    CUfunction function = nullptr;
    EXPECT_OK(cuModuleLoadData(&module_, module_text(body, declarations).c_str()));
    EXPECT_OK(cuModuleGetFunction(&function, module_, "test"));
    return function;
  }

  /// Appends the number to the decimal digits at the address, which so record the order of launches.
  CUfunction append_kernel() {
    return kernel(
        "ld.global.u32 %value, [%address]; mad.lo.u32 %value, %value, 10, %number;"
        "st.global.u32 [%address], %value;");
  }

  /// Runs until the word at the address is not zero.
  CUfunction waiting_kernel() {
    return kernel("POLL: ld.volatile.global.u32 %value, [%address]; setp.eq.u32 %again, %value, 0; @%again bra POLL;");
  }

  static CUresult launch(CUfunction function, CUdeviceptr address, unsigned number = 0, CUstream stream = nullptr) {
    void* arguments[] = {&address, &number};
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
  }

  static CUdeviceptr zeros(size_t words = 1) {
    CUdeviceptr address = 0;
    EXPECT_OK(cuMemAlloc(&address, words * sizeof(unsigned)));
    EXPECT_OK(cuMemsetD32(address, 0, words));
    return address;
  }

  static unsigned read(CUdeviceptr address) {
    unsigned word = 0;
    EXPECT_OK(cuMemcpyDtoH(&word, address, sizeof word));
    return word;
  }

  static CUstream new_stream(unsigned flags = CU_STREAM_DEFAULT) {
    CUstream stream = nullptr;
    EXPECT_OK(cuStreamCreate(&stream, flags));
    return stream;
  }

  static CUevent new_event() {
    CUevent event = nullptr;
    EXPECT_OK(cuEventCreate(&event, CU_EVENT_DEFAULT));
    return event;
  }

  CUcontext context_ = nullptr;
  /// That of the latest kernel.
  CUmodule module_ = nullptr;
};

}  // namespace lockstep::driver
