#include <thread>

#include "driver/fixture.h"

namespace lockstep::driver {
namespace {

using Streams = DriverTest;

TEST_F(Streams, ALaunchThatWaitsDoesNotHoldTheCaller) {
  void* flag = nullptr;
  EXPECT_OK(cuMemAllocHost(&flag, sizeof(unsigned)));
  const std::atomic_ref<unsigned> word(*static_cast<unsigned*>(flag));
  word = 0;
  EXPECT_OK(launch(waiting_kernel(), reinterpret_cast<CUdeviceptr>(flag)));
  EXPECT_EQ(cuStreamQuery(nullptr), CUDA_ERROR_NOT_READY);
  word = 1;
  EXPECT_OK(cuStreamSynchronize(nullptr));
}

TEST_F(Streams, TheLegacyStreamJoinsBlockingStreamsOnly) {
  CUfunction append = append_kernel();
  const CUdeviceptr log = zeros(), other_log = zeros();
  CUstream first = new_stream(), second = new_stream(), independent = new_stream(CU_STREAM_NON_BLOCKING);
  Gate gate(first);
  EXPECT_OK(launch(append, log, 1, first));
  EXPECT_OK(launch(append, log, 2));
  EXPECT_OK(launch(append, log, 3, second));
  EXPECT_OK(launch(append, log, 4));
  EXPECT_OK(launch(append, log, 5, CU_STREAM_PER_THREAD));
  EXPECT_OK(launch(append, other_log, 9, independent));
  EXPECT_OK(cuStreamSynchronize(independent));
  EXPECT_EQ(cuStreamQuery(second), CUDA_ERROR_NOT_READY);
  gate.open();
  EXPECT_EQ(read(log), 12345);
}

TEST_F(Streams, AnEventOrdersStreamsAndOutlivesThem) {
  CUfunction append = append_kernel();
  const CUdeviceptr log = zeros();
  CUstream producer = new_stream(), consumer = new_stream();
  CUevent done = new_event();
  Gate gate(producer);
  EXPECT_OK(launch(append, log, 1, producer));
  EXPECT_OK(cuEventRecord(done, producer));
  EXPECT_OK(cuStreamDestroy(producer));
  EXPECT_OK(cuStreamWaitEvent(consumer, done, 0));
  EXPECT_OK(launch(append, log, 2, consumer));
  EXPECT_EQ(cuEventQuery(done), CUDA_ERROR_NOT_READY);
  EXPECT_OK(cuEventDestroy(done));
  gate.open();
  EXPECT_EQ(read(log), 12);
}

TEST_F(Streams, StaleHandlesAreRefused) {
  CUstream stream = new_stream();
  CUevent event = new_event();
  EXPECT_OK(cuStreamDestroy(stream));
  EXPECT_OK(cuEventDestroy(event));
  EXPECT_EQ(cuStreamSynchronize(stream), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuStreamDestroy(nullptr), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuEventRecord(event, nullptr), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Streams, APageableSourceIsReadBeforeTheCallReturns) {
  const CUdeviceptr address = zeros();
  unsigned value = 1;
  Gate gate(nullptr);
  EXPECT_OK(cuMemcpyHtoDAsync(address, &value, sizeof value, nullptr));
  value = 2;
  gate.open();
  EXPECT_EQ(read(address), 1);
}

TEST_F(Streams, TheBacklogIsBounded) {
  constexpr int kCalls = 20'000;
  struct Progress {
    std::atomic<int> submitted, done, most_behind;
  } progress{};
  const auto step = [](void* data) {
    auto& [submitted, done, most_behind] = *static_cast<Progress*>(data);
    most_behind = std::max(most_behind.load(), submitted - ++done);
    if (done % 1000 == 1) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  };
  for (; progress.submitted < kCalls; ++progress.submitted) EXPECT_OK(cuLaunchHostFunc(nullptr, step, &progress));
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(progress.done, kCalls);
  EXPECT_LE(progress.most_behind, 2048);
}

TEST_F(Streams, AHostFunctionMayNotWait) {
  CUresult result = CUDA_SUCCESS;
  std::pair call{context_, &result};
  const auto wait = [](void* data) {
    const auto [context, outcome] = *static_cast<decltype(call)*>(data);
    cuCtxSetCurrent(context);
    *outcome = cuCtxSynchronize();
  };
  EXPECT_OK(cuLaunchHostFunc(nullptr, wait, &call));
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(result, CUDA_ERROR_NOT_PERMITTED);
}

TEST_F(Streams, ThreadsThatShareAStreamNeverOverlapInIt) {
  constexpr unsigned kThreads = 8, kLaunches = 500;
  CUfunction add =
      kernel("ld.global.u32 %value, [%address]; add.u32 %value, %value, 1; st.global.u32 [%address], %value;");
  const CUdeviceptr count = zeros();
  const auto work = [&] {
    EXPECT_OK(cuCtxSetCurrent(context_));
    for (unsigned step = 0; step < kLaunches; ++step) {
      EXPECT_OK(launch(add, count));
      if (step % 50 == 0) EXPECT_OK(cuLaunchHostFunc(CU_STREAM_PER_THREAD, [](void*) {}, nullptr));
      if (step % 70 == 0) EXPECT_OK(cuMemFree(zeros()));
    }
  };
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();
  EXPECT_EQ(read(count), kThreads * kLaunches);
}

TEST_F(Streams, ACapturedGraphRunsAtEachLaunchAndNotBefore) {
  CUfunction append = append_kernel();
  const CUdeviceptr log = zeros();
  CUstream origin = new_stream(), side = new_stream();
  CUevent event = new_event();
  CUgraph graph = nullptr;
  EXPECT_OK(cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_OK(launch(append, log, 1, origin));
  for (const auto& [from, to, digit] : {std::tuple{origin, side, 2}, std::tuple{side, origin, 3}}) {
    EXPECT_OK(cuEventRecord(event, from));
    EXPECT_OK(cuStreamWaitEvent(to, event, 0));
    EXPECT_OK(launch(append, log, digit, to));
  }
  EXPECT_OK(cuStreamEndCapture(origin, &graph));
  EXPECT_EQ(read(log), 0);

  CUgraphExec executable = nullptr;
  EXPECT_OK(cuGraphInstantiate(&executable, graph, 0));
  Gate gate(origin);
  EXPECT_OK(cuGraphLaunch(executable, origin));
  EXPECT_OK(cuGraphLaunch(executable, side));
  EXPECT_EQ(cuStreamQuery(side), CUDA_ERROR_NOT_READY);
  gate.open();
  EXPECT_EQ(read(log), 123123);
}

TEST_F(Streams, UsingTheLegacyStreamSpoilsACapture) {
  const CUdeviceptr address = zeros();
  CUstream stream = new_stream();
  CUgraph graph = nullptr;
  EXPECT_OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_EQ(cuMemsetD8(address, 0, 1), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  EXPECT_EQ(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  EXPECT_OK(cuMemsetD8(address, 0, 1));
}

}  // namespace
}  // namespace lockstep::driver
