// A process with an LLVM of its own, as Triton and Numba give one. Neither may get the other's functions.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

extern "C" void LLVMInitializeX86Target() { abort(); }
extern "C" void LLVMInitializeAArch64Target() { abort(); }

__global__ void show() { printf("%d\n", 42); }

int main() {
  show<<<1, 1>>>();
  cudaDeviceSynchronize();
  void* driver = dlopen("libcuda-cpu.so.1", RTLD_NOW | RTLD_NOLOAD);
  return !driver || dlsym(driver, "LLVMInitializeX86Target") || dlsym(driver, "_ZSt9terminatev");
}
