#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <vector>

int main() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, R"(extern "C" __global__ void show() { printf("%d\n", 42); })", "show.cu", 0, nullptr,
                     nullptr);
  if (nvrtcCompileProgram(program, 0, nullptr) != NVRTC_SUCCESS) return 1;
  size_t size;
  nvrtcGetPTXSize(program, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(program, ptx.data());

  CUcontext context;
  CUmodule module;
  CUfunction show;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuModuleLoadData(&module, ptx.data());
  cuModuleGetFunction(&show, module, "show");
  cuLaunchKernel(show, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  return cuCtxSynchronize();
}
