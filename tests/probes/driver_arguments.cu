// flags: -lcuda
// Bad arguments and stale handles in the driver API: memory, arrays, streams, events, modules and linking.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
// These print a call and its error, and VALUE also what follows it.
#define CALL(text, ...) printf("%s: %d", text, (int)(__VA_ARGS__))
#define SHOW(...) (CALL(#__VA_ARGS__, __VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(#call, call), printf(", " __VA_ARGS__), puts(""))
#define HEAD ".version 8.0\n.target sm_90\n.address_size 64\n"
char caller[] = HEAD ".extern .func helper();\n.visible .entry k(.param .u8 a, .param .u64 b) .reqntid 32, 2 { call helper, (); ret; }\n", callee[] = HEAD ".visible .func helper() { ret; }\n.visible .global .u32 g[3];\n.visible .global .u32 h[5];\n";
CUresult array(size_t w, size_t h, int format, unsigned channels) { CUarray a; CUDA_ARRAY_DESCRIPTOR d = {w, h, (CUarray_format)format, channels}; return cuArrayCreate(&a, &d); }
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  int n, m; unsigned flags; char name[8]; size_t size, offset; CUcontext c; CUdevice device; CUdeviceptr p, q, base; void* pin; CUstream s; CUevent e, untimed, never; float ms; CUmodule module; CUfunction f; CUlinkState link; void* image;
  cuInit(0); SHOW(cuDeviceGet(&device, -1)); SHOW(cuDeviceGet(nullptr, 0)); VALUE(cuDeviceGetName(name, 4, 0), "%zu letters", strnlen(name, 4)); SHOW(cuDeviceGetAttribute(&n, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 7)); SHOW(cuDeviceTotalMem(&size, 7));
  SHOW(cuStreamCreate(&s, 0)); SHOW(cuStreamSynchronize(nullptr)); SHOW(cuMemFreeHost(nullptr)); SHOW(cuCtxGetFlags(&flags)); SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_MAP_HOST)); SHOW(cuDevicePrimaryCtxReset(0));
  cuCtxCreate(&c, nullptr, 0, 0); VALUE(cuCtxGetFlags(&flags), "%u", flags); VALUE(cuCtxGetStreamPriorityRange(&n, &m), "%d %d", n, m); SHOW(cuCtxSetCacheConfig((CUfunc_cache)4)); SHOW(cuCtxSetLimit((CUlimit)99, 1));
  SHOW(cuMemAlloc(nullptr, 4)); SHOW(cuMemAlloc(&p, 1ull << 50)); SHOW(cuMemAllocManaged(&p, 0, CU_MEM_ATTACH_GLOBAL)); SHOW(cuMemAllocHost(&pin, 0)); SHOW(cuMemAllocPitch(&p, &size, 0, 2, 4)); VALUE(cuMemAllocPitch(&p, &size, 100, 2, 4), "%zu", size); SHOW(cuMemGetInfo(nullptr, nullptr)); SHOW(cuMemAllocAsync(&q, 0, nullptr));
  cuMemAllocHost(&pin, 100); VALUE(cuMemGetAddressRange(&base, &size, (CUdeviceptr)pin + 9), "%zu", size); SHOW(cuMemFree((CUdeviceptr)pin)); cuMemAllocHost(&pin, 100); VALUE(cuMemHostGetFlags(&flags, pin), "%u", flags);
  SHOW(cuMemsetD32(p, 0, 257)); SHOW(cuMemsetD32(p + 2, 0, 0)); SHOW(cuMemsetD2D32(p, 6, 0, 1, 2)); SHOW(cuMemsetD2D16(p, 4, 0, 3, 2)); SHOW(cuMemcpyDtoD(p, 0, 0)); SHOW(cuMemcpyHtoD(p, nullptr, 4)); SHOW(cuMemcpy2D(nullptr)); CUDA_MEMCPY2D flat = {}; SHOW(cuMemcpy2D(&flat)); flat.WidthInBytes = flat.Height = 1; SHOW(cuMemcpy2D(&flat));
  SHOW(array(0, 0, 1, 1)); SHOW(array(4, 0, 1, 3)); SHOW(array(4, 4, 5, 1)); SHOW(array(1 << 20, 1, 1, 1)); SHOW(cuArrayDestroy(nullptr));
  cuStreamCreate(&s, 0); cuEventCreate(&e, 0); cuEventCreate(&never, 0); cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING); cuEventRecord(e, s); cuEventRecord(untimed, s); cuCtxSynchronize();
  SHOW(cuEventElapsedTime(&ms, e, untimed)); SHOW(cuEventElapsedTime(&ms, never, e)); SHOW(cuEventElapsedTime(nullptr, e, e)); SHOW(cuEventSynchronize(never)); SHOW(cuEventCreate(&never, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING)); SHOW(cuStreamAddCallback(s, nullptr, nullptr, 0)); SHOW(cuStreamDestroy(CU_STREAM_LEGACY)); VALUE(cuStreamGetPriority(CU_STREAM_LEGACY, &n), "%d", n);
  SHOW(cuModuleLoadData(&module, "")); SHOW(cuModuleLoadData(&module, nullptr)); SHOW(cuModuleLoadData(&module, caller)); SHOW(cuModuleLoadData(&module, HEAD)); SHOW(cuModuleUnload(nullptr));
  cuLinkCreate(0, nullptr, nullptr, &link); cuLinkAddData(link, CU_JIT_INPUT_PTX, caller, sizeof caller, "a", 0, nullptr, nullptr); SHOW(cuLinkComplete(link, &image, &size));
  cuLinkCreate(0, nullptr, nullptr, &link); char broken[] = HEAD "}"; SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, broken, sizeof broken, "a", 0, nullptr, nullptr));
  cuLinkCreate(0, nullptr, nullptr, &link); cuLinkAddData(link, CU_JIT_INPUT_PTX, caller, sizeof caller, "a", 0, nullptr, nullptr); cuLinkAddData(link, CU_JIT_INPUT_PTX, callee, sizeof callee, "b", 0, nullptr, nullptr); SHOW(cuLinkComplete(link, &image, &size)); SHOW(cuModuleLoadData(&module, image));
  SHOW(cuModuleGetFunction(&f, module, "helper")); SHOW(cuModuleGetFunction(&f, module, "")); SHOW(cuModuleGetFunction(&f, module, "k")); VALUE(cuFuncGetParamInfo(f, 1, &offset, &size), "%zu %zu", offset, size); SHOW(cuFuncGetParamInfo(f, 2, &offset, &size));
  VALUE(cuFuncGetAttribute(&n, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, f), "%d", n); SHOW(cuFuncGetAttribute(&n, (CUfunction_attribute)99, f)); void* args[] = {&n, &p};
  SHOW(cuLaunchKernel(f, 1, 1, 1, 32, 2, 1, 0, s, args, nullptr)); SHOW(cuLaunchKernel(f, 1, 1, 1, 64, 1, 1, 0, s, args, nullptr)); SHOW(cuLaunchKernel(f, 1, 65536, 1, 32, 2, 1, 0, s, args, nullptr));
  cuModuleLoadData(&module, callee); cuModuleGetGlobal(&q, nullptr, module, "h"); VALUE(cuMemGetAddressRange(&base, &size, q + 4), "its own %d, %zu", base == q, size); SHOW(cuModuleGetGlobal(&q, &size, module, "helper")); SHOW(cuModuleGetGlobal(&q, &size, module, "absent")); SHOW(cuCtxSynchronize());
}
