// flags: -lcuda --default-stream per-thread
// Under per-thread default streams, stream 0 is the thread's own in the driver API and its entry points too.
#include <cstdio>
#include <thread>
#include <cuda.h>
unsigned long long own, legacy;
const char* name(unsigned long long id) { return id == own ? "its own" : id == legacy ? "legacy" : "another"; }
__global__ void digit(int* p, int n) { *p = *p * 10 + n; }
int main() {
  cudaFree(nullptr); cuStreamGetId(CU_STREAM_PER_THREAD, &own); cuStreamGetId(CU_STREAM_LEGACY, &legacy); unsigned long long id; void* f;
  cuStreamGetId(nullptr, &id); printf("the driver: %s\n", name(id)); cudaStreamGetId(nullptr, &id); printf("the runtime: %s\n", name(id));
  std::thread([&] { cudaSetDevice(0); cuStreamGetId(nullptr, &id); printf("a second thread: %s\n", name(id)); }).join();
  for (int flags : {0, 1, 2}) {
    cuGetProcAddress("cuStreamGetId", &f, 12000, flags, nullptr); ((decltype(&cuStreamGetId))f)(nullptr, &id); printf("cuGetProcAddress with %d: %s\n", flags, name(id));
    cudaGetDriverEntryPointByVersion("cuStreamGetId", &f, 12000, flags); ((decltype(&cuStreamGetId))f)(nullptr, &id); printf("cudaGetDriverEntryPointByVersion with %d: %s\n", flags, name(id));
  }
  int *d, h = 0; cudaMalloc(&d, 4); CUgraph g; CUgraphExec x; size_t n; CUfunction k; cudaGetFuncBySymbol(&k, (void*)digit); int two = 2; void* args[] = {&d, &two};
  printf("begin %d\n", cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL)); cuMemsetD32Async((CUdeviceptr)d, 1, 1, nullptr); cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, nullptr, args, nullptr); digit<<<1, 1>>>(d, 3);
  printf("end %d\n", cuStreamEndCapture(nullptr, &g)); cuGraphGetNodes(g, nullptr, &n); cuGraphInstantiate(&x, g, 0); cuGraphLaunch(x, nullptr); cuMemcpyDtoH(&h, (CUdeviceptr)d, 4); printf("%zu nodes give %d\n", n, h);
  cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_RELAXED); printf("a plain copy in a capture: %d\n", cuMemcpyDtoH(&h, (CUdeviceptr)d, 4)); printf("end %d\n", cuStreamEndCapture(nullptr, &g));
}
