// flags: -lcuda
// Contexts, the last error and resets, across host threads and between the runtime and the driver API.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// Prints a call, its error, and afterwards the values that follow it.
#define CALL(...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", #__VA_ARGS__, cudaGetErrorName(error)))
#define SHOW(...) (CALL(__VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
#include <cuda.h>
#include <thread>
#define DRIVER(...) (result = (__VA_ARGS__), printf("%s: %d\n", #__VA_ARGS__, result))
CUresult result; CUcontext primary, own;
__device__ int counter = 5;
__global__ void bump() { ++counter; }
void current(const char* when) { CUcontext c = nullptr; unsigned flags = 0; int active = -1; result = cuCtxGetCurrent(&c); cuDevicePrimaryCtxGetState(0, &flags, &active); printf("%s: %d, %s, primary active %d, flags %u\n", when, result, !c ? "none" : c == own ? "own" : "primary", active, flags); }
void count(const char* when) { int h = -1; error = cudaMemcpyFromSymbol(&h, counter, 4); cudaGetLastError(); printf("%s: %s, counter %d\n", when, cudaGetErrorName(error), h); }
template <class F> void elsewhere(F f) { std::thread(f).join(); }
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  int n; void *p, *q; CUdeviceptr address; CUcontext c; CUdevice device; unsigned flags; size_t limit; cudaStream_t s, t; cudaEvent_t e, f; float ms; cudaFuncCache cache;
  current("at the start"); cudaGetDeviceCount(&n); current("after a count"); cudaGetDevice(&n); current("after cudaGetDevice"); DRIVER(cuMemAlloc(&address, 8)); DRIVER(cuCtxGetDevice(&device)); DRIVER(cuCtxPopCurrent(&c)); DRIVER(cuDevicePrimaryCtxRelease(0));
  cudaSetDevice(0); current("after cudaSetDevice"); cuCtxGetCurrent(&primary); bump<<<1, 1>>>(); count("one launch");
  elsewhere([&] { current("a new thread"); DRIVER(cuCtxSynchronize()); cudaGetLastError(); current("after cudaGetLastError"); bump<<<1, 1>>>(); current("after a launch"); cudaMalloc(&p, 8); cudaStreamCreate(&s); cudaSetDevice(99); });
  SHOW(cudaPeekAtLastError()); SHOW(cudaMemsetAsync(p, 0, 8, s)); count("two threads");
  cudaSetDevice(99); cudaMalloc(&q, 8); SHOW(cudaPeekAtLastError()); cudaSetDevice(99); cudaFree(&n); SHOW(cudaGetLastError());
  cudaStream_t mine[2]; unsigned long long ids[2]; cudaStreamGetId(cudaStreamPerThread, ids); elsewhere([&] { cudaStreamGetId(cudaStreamPerThread, ids + 1); }); printf("per-thread streams differ: %d\n", ids[0] != ids[1]); (void)mine;
  cudaEventCreate(&e); cudaEventRecord(e, s); DRIVER(cuCtxCreate(&own, nullptr, 3, 0)); DRIVER(cuCtxCreate(&own, nullptr, 0, 99)); DRIVER(cuCtxCreate(&own, nullptr, CU_CTX_SCHED_YIELD, 0)); current("created"); VALUE(cudaGetDeviceFlags(&flags), "%u", flags);
  count("in another context"); bump<<<1, 1>>>(); count("one launch there"); cudaStreamCreate(&t); cudaEventCreate(&f);
  SHOW((bump<<<1, 1, 0, s>>>(), cudaGetLastError())); SHOW(cudaEventRecord(e, t)); SHOW(cudaStreamWaitEvent(t, e)); SHOW(cudaStreamSynchronize(s)); cudaEventRecord(f, t); cudaEventSynchronize(f); SHOW(cudaEventElapsedTime(&ms, e, f)); SHOW(cudaMemcpy(&n, p, 4, cudaMemcpyDeviceToHost)); SHOW(cudaFree(q));
  cudaDeviceSetLimit(cudaLimitStackSize, 4096); DRIVER(cuCtxPushCurrent(primary)); VALUE(cudaDeviceGetLimit(&limit, cudaLimitStackSize), "%zu", limit); DRIVER(cuCtxPushCurrent(nullptr)); DRIVER(cuCtxSetCurrent(nullptr)); current("after setting none");
  cudaSetDevice(0); current("cudaSetDevice over a created context"); DRIVER(cuCtxDestroy(primary)); DRIVER(cuCtxDestroy(nullptr)); cuCtxSetCurrent(own);
  elsewhere([&] { DRIVER(cuCtxDestroy(own)); }); current("destroyed by another thread"); DRIVER(cuMemAlloc(&address, 8)); SHOW(cudaMalloc(&q, 8)); DRIVER(cuCtxPopCurrent(&c)); current("popped"); own = nullptr;
  cudaSetDevice(0); cudaDeviceSetLimit(cudaLimitStackSize, 4096); cudaDeviceSetCacheConfig(cudaFuncCachePreferL1); cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync); current("flags set");
  cudaSetDevice(99); SHOW((cudaDeviceReset(), cudaPeekAtLastError())); current("reset"); DRIVER(cuMemAlloc(&address, 8)); SHOW(cudaFree(p)); current("used again"); count("after the reset");
  VALUE(cudaDeviceGetLimit(&limit, cudaLimitStackSize), "%zu", limit); VALUE(cudaDeviceGetCacheConfig(&cache), "%d", cache); VALUE(cudaGetDeviceFlags(&flags), "%u", flags);
  bump<<<1, 1>>>(); elsewhere([] { cudaSetDevice(0); cudaDeviceReset(); }); count("reset by another thread");
  bump<<<1, 1>>>(); DRIVER(cuDevicePrimaryCtxRetain(&c, 0)); printf("the same handle: %d\n", c == primary); DRIVER(cuDevicePrimaryCtxRelease(0)); count("retained and released"); DRIVER(cuDevicePrimaryCtxReset(0)); current("reset by the driver"); count("after that");
}
