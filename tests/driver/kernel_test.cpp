#include "driver/fixture.h"

namespace lockstep::driver {
namespace {

using testing::HasSubstr;
using testing::internal::CaptureStderr;
using testing::internal::GetCapturedStderr;

class Kernels : public DriverTest {
 protected:
  /// The message of a module that must not load.
  static std::string refusal(const std::string& text, CUresult expected = CUDA_ERROR_INVALID_PTX) {
    CUmodule module = nullptr;
    CaptureStderr();
    EXPECT_EQ(cuModuleLoadData(&module, text.c_str()), expected);
    return GetCapturedStderr();
  }

  /// Launches a kernel that faults, and checks that the error sticks to the device.
  void expect_fault(CUfunction function, CUdeviceptr address, CUresult expected) {
    CaptureStderr();
    EXPECT_OK(launch(function, address));
    EXPECT_EQ(cuCtxSynchronize(), expected);
    EXPECT_THAT(GetCapturedStderr(), HasSubstr("test"));
    CUdeviceptr more = 0;
    EXPECT_EQ(cuMemAlloc(&more, 1), expected);
    EXPECT_EQ(cuStreamQuery(nullptr), expected);
    CUcontext other = nullptr;
    EXPECT_EQ(cuCtxCreate(&other, 0, 0), expected);
  }
};

TEST_F(Kernels, ANullPointerIsAStickyError) { expect_fault(append_kernel(), 0, CUDA_ERROR_ILLEGAL_ADDRESS); }

TEST_F(Kernels, AWildPointerOnAStreamsThreadIsAStickyError) {
  expect_fault(waiting_kernel(), zeros() + (size_t{1} << 30), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(Kernels, AFreedLargeAllocationFaults) {
  const CUdeviceptr address = zeros(1 << 20);
  EXPECT_OK(cuMemFree(address));
  expect_fault(append_kernel(), address, CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(Kernels, ATrapIsALaunchFailure) { expect_fault(kernel("trap;"), 0, CUDA_ERROR_LAUNCH_FAILED); }

TEST_F(Kernels, AfterAFaultOnlyCallbacksRun) {
  struct Seen {
    CUresult status = CUDA_SUCCESS;
    bool host_function_ran = false;
  } seen;
  CUfunction trap = kernel("trap;");
  {
    const Gate gate(nullptr);
    EXPECT_OK(launch(trap, 0));
    EXPECT_OK(cuLaunchHostFunc(nullptr, [](void* data) { static_cast<Seen*>(data)->host_function_ran = true; }, &seen));
    const auto callback = [](CUstream, CUresult status, void* data) { static_cast<Seen*>(data)->status = status; };
    EXPECT_OK(cuStreamAddCallback(nullptr, callback, &seen, 0));
  }
  EXPECT_FALSE(seen.host_function_ran);
  EXPECT_EQ(seen.status, CUDA_ERROR_LAUNCH_FAILED);
}

TEST_F(Kernels, AModuleLivesAsLongAsAGraphMayRunIt) {
  const CUdeviceptr result = zeros();
  CUfunction copy = kernel("ld.global.u32 %value, [table]; st.global.u32 [%address], %value;",
                           ".global .align 4 .u32 table[1000000] = {42};");
  CUstream stream = new_stream();
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  EXPECT_OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_OK(launch(copy, result, 0, stream));
  EXPECT_OK(cuStreamEndCapture(stream, &graph));
  EXPECT_OK(cuGraphInstantiate(&executable, graph, 0));
  EXPECT_OK(cuModuleUnload(module_));
  EXPECT_EQ(launch(copy, result), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_OK(cuGraphLaunch(executable, stream));
  EXPECT_EQ(read(result), 42);
}

TEST_F(Kernels, VariablesKeepTheirAlignment) {
  kernel("", ".global .align 65536 .b8 aligned[8];");
  CUdeviceptr address = 0;
  EXPECT_OK(cuModuleGetGlobal(&address, nullptr, module_, "aligned"));
  EXPECT_EQ(address % 65536, 0);
}

TEST_F(Kernels, TheHostReachesAManagedVariable) {
  kernel("", ".global .attribute(.managed) .u32 both = 7;");
  CUdeviceptr address = 0;
  EXPECT_OK(cuModuleGetGlobal(&address, nullptr, module_, "both"));
  EXPECT_EQ(*reinterpret_cast<const uint32_t*>(address), 7);
}

TEST_F(Kernels, ModulesThatAGpuWouldRefuseAreRefusedWithTheReason) {
  EXPECT_THAT(refusal(module_text("", ".const .b8 table[65537];")), HasSubstr("65537 bytes of constant memory"));
  EXPECT_THAT(refusal(module_text(".shared .b8 tile[49153]; st.shared.u8 [tile], %number;")),
              HasSubstr("static shared memory"));
  EXPECT_THAT(refusal(".version 8.0\n.target sm_80\n.address_size 64\n}"), HasSubstr("4"));
  EXPECT_THAT(refusal(module_text("nonsense.u32;")), HasSubstr("nonsense.u32: there is no such instruction"));
  EXPECT_THAT(refusal(module_text("add.f32 %value, %wide, %wide;")), HasSubstr("where .f32 is needed"));
  EXPECT_THAT(refusal(module_text("elect.sync _|%again, -1;")), HasSubstr("needs .target sm_90 and .version 8.0"));
  EXPECT_THAT(refusal(module_text("vote.all.pred %again, %again;")), HasSubstr("needs .sync"));
  EXPECT_THAT(refusal("\177ELF", CUDA_ERROR_NO_BINARY_FOR_GPU), HasSubstr("PTX"));
}

TEST_F(Kernels, AnUnsupportedInstructionIsNamedOnce) {
  CUfunction function = kernel("tcgen05.fence::before_thread_sync;");
  CaptureStderr();
  EXPECT_EQ(launch(function, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_THAT(GetCapturedStderr(), HasSubstr("tcgen05"));
  CaptureStderr();
  EXPECT_EQ(launch(function, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(GetCapturedStderr(), "");
  EXPECT_OK(cuCtxSynchronize());
}

TEST_F(Kernels, OccupancyFollowsTheSharedMemoryOptIn) {
  CUfunction function = kernel("");
  const auto blocks = [&](int threads, size_t shared_bytes) {
    int count = -1;
    EXPECT_OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&count, function, threads, shared_bytes));
    return count;
  };
  EXPECT_EQ(blocks(256, 0), 8);
  EXPECT_EQ(blocks(1025, 0), 0);
  EXPECT_EQ(blocks(256, 49153), 0);
  EXPECT_OK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100'000));
  EXPECT_EQ(blocks(256, 49153), 4);

  int grid = 0, threads = 0;
  EXPECT_OK(cuOccupancyMaxPotentialBlockSize(&grid, &threads, function, nullptr, 0, 0));
  EXPECT_EQ(threads, 1024);
  EXPECT_EQ(grid, 264);
}

TEST_F(Kernels, ReportTheArchitectureOfTheirPtx) {
  int version = 0;
  EXPECT_OK(cuFuncGetAttribute(&version, CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel("")));
  EXPECT_EQ(version, 80);
}

}  // namespace
}  // namespace lockstep::driver
