// flags: -lcuda
// The launches that keep their shape and arguments in the function, and libraries, whose kernels belong to no context.
#include <cuda.h>

#include <cstdio>
#include <cstring>

#define SHOW(...) printf("%s: %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))
#define VALUE(call, ...) (printf("%s: %d", #call, (int)(call)), printf(", " __VA_ARGS__), puts(""))

const char ptx[] = R"(.version 8.0
.target sm_90
.address_size 64
.visible .global .u32 total = 5;
.visible .global .attribute(.managed) .u32 shared_total = 6;
.visible .entry add(.param .u32 amount) {
  .reg .u32 %r<2>;
  ld.param.u32 %r0, [amount];
  atom.global.add.u32 %r1, [total], %r0;
  ret;
}
.visible .entry nothing() { ret; }
)";

__device__ float sum;
__global__ void add(int whole, float part) {
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  atomicAdd(&sum, whole + part + bytes);
}

float taken() {
  float value = 0, zero = 0;
  cudaMemcpyFromSymbol(&value, sum, 4);
  cudaMemcpyToSymbol(sum, &zero, 4);
  return value;
}
unsigned word(CUdeviceptr at) {
  unsigned value = 0;
  cuMemcpyDtoH(&value, at, 4);
  return value;
}

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  CUfunction f;
  cudaGetFuncBySymbol(&f, (const void*)add);
  SHOW(cuParamSeti(f, 0, 2));
  SHOW(cuParamSetf(f, 4, 0.5f));
  SHOW(cuParamSetSize(f, 8));
  VALUE(cuLaunch(f), "%g", taken());
  SHOW(cuFuncSetBlockShape(f, 0, 1, 1));
  SHOW(cuFuncSetBlockShape(f, -1, 1, 1));
  SHOW(cuFuncSetBlockShape(f, 2048, 1, 1));
  SHOW(cuFuncSetBlockShape(f, 64, 64, 1));
  SHOW(cuFuncSetBlockShape(nullptr, 1, 1, 1));
  SHOW(cuFuncSetBlockShape(f, 2, 2, 2));
  VALUE(cuLaunch(f), "%g", taken());
  VALUE(cuLaunchGrid(f, 3, 2), "%g", taken());
  VALUE(cuLaunch(f), "%g", taken());
  SHOW(cuLaunchGrid(f, 0, 1));
  SHOW(cuLaunchGrid(f, -1, 1));
  SHOW(cuLaunchGrid(f, 1, 65536));
  SHOW(cuFuncSetSharedSize(f, 16));
  VALUE(cuLaunchGridAsync(f, 1, 1, nullptr), "%g", taken());
  SHOW(cuFuncSetSharedSize(f, 1 << 20));
  SHOW(cuLaunch(f));
  cuFuncSetSharedSize(f, 0), taken();
  int values[2] = {7, 0};
  SHOW(cuParamSetv(f, 0, values, 4));
  VALUE(cuLaunch(f), "%g", taken());
  SHOW(cuParamSetv(f, 0, nullptr, 4));
  SHOW(cuParamSetv(f, 0, values, 0));
  SHOW(cuParamSeti(f, 8, 1));
  SHOW(cuParamSeti(f, 4092, 1));
  SHOW(cuParamSeti(f, 4096, 1));
  SHOW(cuParamSeti(f, 40000, 1));
  SHOW(cuParamSetSize(f, 40000));
  SHOW(cuParamSetSize(f, 16));
  VALUE(cuLaunch(f), "%g", taken());
  const char* name = "";
  VALUE(cuFuncGetName(&name, f), "%s", name);
  int number = 0;
  VALUE(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, f, 256, 0, 1), "%d", number);
  SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, f, 256, 0, 2));
  CUdevprop old;
  VALUE(cuDeviceGetProperties(&old, 0), "%d %d %d %d %d %d %d %d %d", old.maxThreadsPerBlock, old.maxThreadsDim[2], old.maxGridSize[1],
        old.sharedMemPerBlock, old.totalConstantMemory, old.SIMDWidth, old.memPitch, old.regsPerBlock, old.textureAlign);
  unsigned count = 0;
  VALUE(cuCtxGetApiVersion(nullptr, &count), "%u", count);

  CUlibrary library;
  CUkernel kernel, again, all[3] = {};
  CUmodule module, owner;
  CUdeviceptr total, elsewhere;
  size_t bytes = 0, offset = 9;
  SHOW(cuLibraryLoadData(&library, nullptr, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryLoadData(nullptr, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryLoadFromFile(&library, "/no/such/file", nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernel(&kernel, library, "absent"));
  SHOW(cuLibraryGetKernel(&kernel, library, nullptr));
  SHOW(cuLibraryGetKernel(&kernel, nullptr, "add"));
  SHOW(cuLibraryGetKernel(&kernel, library, "add"));
  VALUE(cuLibraryGetKernel(&again, library, "add"), "%d", again == kernel);
  VALUE(cuLibraryGetKernelCount(&count, library), "%u", count);
  VALUE(cuLibraryEnumerateKernels(all, 2, library), "%d", (all[0] == kernel) + (all[1] == kernel));
  VALUE(cuKernelGetName(&name, kernel), "%s", name);
  VALUE(cuKernelGetParamInfo(kernel, 0, &offset, &bytes), "%zu %zu", offset, bytes);
  VALUE(cuKernelGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel, 0), "%d", number);
  SHOW(cuKernelGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel, 9));
  VALUE(cuLibraryGetGlobal(&total, &bytes, library, "total"), "%zu %u", bytes, word(total));
  SHOW(cuLibraryGetGlobal(nullptr, nullptr, library, "total"));
  SHOW(cuLibraryGetGlobal(&elsewhere, &bytes, library, "absent"));
  SHOW(cuLibraryGetManaged(&elsewhere, &bytes, library, "total"));
  VALUE(cuLibraryGetManaged(&elsewhere, &bytes, library, "shared_total"), "%u", *(unsigned*)elsewhere);
  SHOW(cuKernelGetFunction(&f, kernel));
  SHOW(cuLibraryGetModule(&module, library));
  VALUE(cuFuncGetModule(&owner, f), "%d", owner == module);
  VALUE(cuModuleGetFunctionCount(&count, module), "%u", count);
  SHOW(cuModuleUnload(module));
  int amount = 10;
  void* arguments[] = {&amount};
  VALUE(cuLaunchKernel(f, 1, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr), "%u", word(total));
  VALUE(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr), "%u", word(total));
  VALUE(cudaLaunchKernel((const void*)kernel, 1, 2, arguments, 0, nullptr), "%u", word(total));
  VALUE(cuOccupancyMaxActiveBlocksPerMultiprocessor(&number, (CUfunction)kernel, 256, 0), "%d", number);
  SHOW(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 60000, nullptr, arguments, nullptr));
  SHOW(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20, kernel, 0));
  SHOW(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, kernel, 0));
  SHOW(cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 60000, nullptr, arguments, nullptr));
  SHOW(cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_L1, 0));
  CUcontext second;
  cuCtxCreate(&second, nullptr, 0, 0);
  VALUE(cuLibraryGetGlobal(&elsewhere, nullptr, library, "total"), "%d %u", elsewhere == total, word(elsewhere));
  VALUE(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 60000, nullptr, arguments, nullptr), "%u", word(elsewhere));
  cuCtxDestroy(second);
  cuCtxSetCurrent(nullptr);
  SHOW(cuKernelGetFunction(&f, kernel));
  SHOW(cuLibraryGetGlobal(&total, &bytes, library, "total"));
  SHOW(cuLibraryGetKernel(&again, library, "nothing"));
  SHOW(cuLibraryUnload(library));
  SHOW(cuLibraryUnload(nullptr));
  SHOW(cuLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryLoadData(&library, "not PTX", nullptr, nullptr, 0, nullptr, nullptr, 0));

  cudaLibrary_t loaded;
  cudaKernel_t found;
  void* variable;
  SHOW(cudaLibraryLoadData(&loaded, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cudaLibraryGetKernel(&found, loaded, "absent"));
  SHOW(cudaLibraryGetKernel(&found, loaded, "add"));
  SHOW(cudaLibraryGetGlobal(&variable, &bytes, loaded, "total"));
  VALUE(cudaLaunchKernel((const void*)found, 1, 2, arguments, 0, nullptr), "%u", word((CUdeviceptr)variable));
  SHOW(cudaLibraryUnload(loaded));
}
