// Which calls wait for the earlier work of their stream. Each answer is an H200's.
#include <functional>
#include <map>
#include <thread>

#include "driver/fixture.h"

namespace lockstep::driver {
namespace {

enum class Kind { Pageable, Pinned, Device, Managed };
using enum Kind;

class Order : public DriverTest {
 protected:
  static constexpr size_t kBytes = 4 << 20;

  void SetUp() override {
    DriverTest::SetUp();
    void* pinned = nullptr;
    EXPECT_OK(cuMemAllocHost(&pinned, kBytes));
    EXPECT_OK(cuMemAlloc(&memory_[Device], kBytes));
    EXPECT_OK(cuMemAllocManaged(&memory_[Managed], kBytes, CU_MEM_ATTACH_GLOBAL));
    memory_[Pinned] = reinterpret_cast<CUdeviceptr>(pinned);
    memory_[Pageable] = reinterpret_cast<CUdeviceptr>(pageable_.data());
    stream_ = new_stream();
  }

  /// A call that waits where it should not never returns. The delay only gives one that should the time not to.
  void expect(bool waits, const std::function<CUresult()>& call) {
    Gate gate(stream_);
    std::atomic<bool> opened = false;
    const std::jthread opener([&] {
      if (!waits) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      opened = true;
      gate.open();
    });
    EXPECT_OK(call());
    EXPECT_EQ(opened, waits);
  }

  std::vector<char> pageable_ = std::vector<char>(kBytes);
  std::map<Kind, CUdeviceptr> memory_;
  CUstream stream_ = nullptr;
};

TEST_F(Order, OfCopiesBetweenEachKindOfMemory) {
  const auto is_host = [](Kind kind) { return kind == Pageable || kind == Pinned; };
  for (const auto [from, source] : memory_) {
    for (const auto [to, target] : memory_) {
      SCOPED_TRACE(testing::PrintToString(std::pair(static_cast<int>(from), static_cast<int>(to))));
      expect(to == Pageable || (is_host(from) && is_host(to)),
             [&] { return cuMemcpyAsync(target + 64, source, 64, stream_); });
      expect(from != Device || to != Device, [&] { return cuMemcpy(target + 64, source, 64); });
      expect(false, [&] { return cuMemcpy(target, source, 0); });
    }
  }
}

TEST_F(Order, ManagedMemoryThatIsCalledTheHostsHoldsTheCaller) {
  void* const managed = reinterpret_cast<void*>(memory_[Managed]);
  expect(true, [&] { return cuMemcpyHtoDAsync(memory_[Device], managed, 64, stream_); });
  expect(true, [&] { return cuMemcpyDtoHAsync(managed, memory_[Device], 64, stream_); });
}

TEST_F(Order, OnlyALargePageableSourceHoldsTheCaller) {
  expect(false, [&] { return cuMemcpyHtoDAsync(memory_[Device], pageable_.data(), 2 << 20, stream_); });
  expect(true, [&] { return cuMemcpyHtoDAsync(memory_[Device], pageable_.data(), 3 << 20, stream_); });
}

TEST_F(Order, APlainFillWaitsWhereTheHostCouldTell) {
  for (const Kind kind : {Pinned, Device, Managed}) {
    expect(kind != Device, [&] { return cuMemsetD2D8(memory_[kind], 64, 0, 8, 4); });
    expect(false, [&] { return cuMemsetD8Async(memory_[kind], 0, 64, stream_); });
  }
}

TEST_F(Order, AGraphsLaunchWaitsForTheCopiesThatWouldHaveHeldTheirCaller) {
  for (const Kind to : {Pageable, Pinned}) {
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    EXPECT_OK(cuStreamBeginCapture(stream_, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EXPECT_OK(cuMemcpyAsync(memory_[to], memory_[Device], 64, stream_));
    EXPECT_OK(cuStreamEndCapture(stream_, &graph));
    EXPECT_OK(cuGraphInstantiate(&executable, graph, 0));
    expect(to == Pageable, [&] { return cuGraphLaunch(executable, stream_); });
  }
}

TEST_F(Order, OfFrees) {
  CUdeviceptr pooled = 0;
  EXPECT_OK(cuMemAllocAsync(&pooled, kBytes, stream_));
  expect(false, [&] {
    EXPECT_OK(cuMemsetD8Async(pooled, 1, kBytes, stream_));
    return cuMemFree(pooled);
  });
  expect(true, [&] { return cuMemFree(memory_[Device]); });
}

TEST_F(Order, DestroyingATextureDoesNotWait) {
  CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_LINEAR};
  resource.res.linear = {memory_[Device], CU_AD_FORMAT_FLOAT, 1, 64};
  const CUDA_TEXTURE_DESC sampling{};
  CUtexObject texture = 0;
  EXPECT_OK(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  expect(false, [&] { return cuTexObjectDestroy(texture); });
}

TEST_F(Order, LoadingAndUnloadingAModuleWait) {
  expect(true, [&] { return cuModuleLoadData(&module_, module_text("").c_str()); });
  expect(true, [&] { return cuModuleUnload(module_); });
}

TEST_F(Order, AnIdleStreamIsNotBehindTheLegacyStream) {
  CUstream idle = std::exchange(stream_, CU_STREAM_LEGACY);
  expect(false, [&] { return cuStreamSynchronize(idle); });
  expect(true, [&] {
    EXPECT_OK(cuEventRecord(new_event(), idle));
    return cuStreamSynchronize(idle);
  });
}

}  // namespace
}  // namespace lockstep::driver
