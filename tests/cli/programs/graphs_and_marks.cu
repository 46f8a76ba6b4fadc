// The older forms of the graph functions, what a graph keeps alive and allocated, and NVTX's classes.
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <nvtx3/nvtx3.hpp>

struct Solver {
  static constexpr const char* name = "solver";
  static constexpr const char* message = "step";
  static constexpr uint32_t id = 2;
};

void marks() {
  NVTX3_FUNC_RANGE();
  const nvtx3::event_attributes all{nvtx3::rgb{1, 2, 3}, "first", nvtx3::payload{7}, nvtx3::category{4}, "second"};
  assert(all.get()->color == 0xff010203 && all.get()->message.ascii[0] == 'f' && all.get()->payload.iValue == 7);
  const nvtx3::scoped_range plain{all}, named{std::string("name")};
  const nvtx3::scoped_range_in<Solver> own{nvtx3::registered_string_in<Solver>::get<Solver>(),
                                           nvtx3::named_category_in<Solver>::get<Solver>()};
  nvtx3::unique_range first{"moved"}, second = std::move(first);
  nvtx3::end_range(nvtx3::start_range(L"wide"));
  nvtx3::mark("done", nvtx3::color{0xff00ff00});
}

std::atomic<int> destroyed;
struct Owned {
  ~Owned() { ++destroyed; }
};

int main() {
  marks();
  // One graph allocates and fills, and another frees.
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamCaptureStatus status;
  cudaGraph_t making, freeing;
  const cudaGraphNode_t* after;
  size_t count;
  cudaStreamGetCaptureInfo(stream, &status, nullptr, &making, &after, &count);
  cudaGraphNodeParams memory = {cudaGraphNodeTypeMemAlloc};
  memory.alloc.poolProps = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
  memory.alloc.bytesize = 4;
  cudaGraphNode_t allocation, next;
  cudaGraphAddNode(&allocation, making, after, count, &memory);
  cudaStreamUpdateCaptureDependencies(stream, &allocation, 1, cudaStreamSetCaptureDependencies);
  cudaMemsetAsync(memory.alloc.dptr, 1, 4, stream);
  assert(cudaStreamEndCapture(stream, &making) == cudaSuccess);
  count = 1;
  assert(cudaGraphNodeGetDependentNodes(allocation, &next, &count) == cudaSuccess && count == 1);
  assert(cudaGraphRemoveDependencies(making, &allocation, &next, 1) != cudaSuccess);
  cudaGraphCreate(&freeing, 0);
  cudaGraphAddMemFreeNode(&next, freeing, nullptr, 0, memory.alloc.dptr);
  void* freed = nullptr;
  assert(cudaGraphMemFreeNodeGetParams(next, &freed) == cudaSuccess && freed == memory.alloc.dptr);

  cudaUserObject_t object;
  cudaUserObjectCreate(&object, new Owned, 1, cudaUserObjectNoDestructorSync);
  cudaGraphRetainUserObject(making, object, 1, cudaGraphUserObjectMove);
  cudaGraphExec_t make, release;
  cudaGraphInstantiate(&make, making);
  cudaGraphInstantiate(&release, freeing);
  cudaGraphDestroy(making);
  int value = 0;
  assert(cudaGraphLaunch(make, 0) == cudaSuccess && cudaGraphLaunch(make, 0) != cudaSuccess);
  cudaMemcpy(&value, freed, 4, cudaMemcpyDeviceToHost);
  assert(value == 0x01010101 && cudaGraphLaunch(release, 0) == cudaSuccess && destroyed == 0);

  // A launch that has yet to end holds the object.
  static std::atomic<bool> may_end;
  cudaLaunchHostFunc(0, [](void*) { while (!may_end) usleep(100); }, nullptr);
  assert(cudaGraphLaunch(make, 0) == cudaSuccess);
  cudaGraphExecDestroy(make);
  usleep(20000);
  assert(destroyed == 0);
  may_end = true;
  cudaDeviceSynchronize();
  while (destroyed == 0) usleep(100);
  cudaGetLastError();
}
