#include "math/device.h"

#include <cuda.h>

#include <stdexcept>

namespace lockstep::math_test {
namespace {

CUmodule kernels = nullptr;

void check(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  const char* name = "an unknown error";
  cuGetErrorName(result, &name);
  throw std::runtime_error(name);
}

}  // namespace

void load_kernels(const std::string& ptx_file) {
  CUcontext context = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  check(cuModuleLoad(&kernels, ptx_file.c_str()));
}

template <class T>
std::vector<T> run_kernel(const std::string& name, const std::vector<T>& columns) {
  constexpr int kBlock = 128;
  int count = static_cast<int>(columns.size() / 4);
  std::vector<T> results(count);
  CUfunction kernel = nullptr;
  CUdeviceptr input = 0;
  CUdeviceptr output = 0;
  void* parameters[] = {&input, &output, &count};
  check(cuModuleGetFunction(&kernel, kernels, name.c_str()));
  check(cuMemAlloc(&input, columns.size() * sizeof(T)));
  check(cuMemAlloc(&output, results.size() * sizeof(T)));
  check(cuMemcpyHtoD(input, columns.data(), columns.size() * sizeof(T)));
  check(cuLaunchKernel(kernel, (count + kBlock - 1) / kBlock, 1, 1, kBlock, 1, 1, 0, nullptr, parameters, nullptr));
  check(cuMemcpyDtoH(results.data(), output, results.size() * sizeof(T)));
  check(cuMemFree(input));
  check(cuMemFree(output));
  return results;
}

template std::vector<float> run_kernel(const std::string&, const std::vector<float>&);
template std::vector<double> run_kernel(const std::string&, const std::vector<double>&);

}  // namespace lockstep::math_test
