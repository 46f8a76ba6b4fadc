// Prints the microseconds of library calls, by the names that bench/hardware/libraries.cu gives the same calls.
#include <cublas_v2.h>
#include <cufft.h>

#include <cstdio>

template <class F>
void time_it(const char* name, F call) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start);
  call();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms;
  cudaEventElapsedTime(&ms, start, stop);
  printf("%s\t%f\n", name, 1000 * ms);
}

int main() {
  constexpr int kSide = 1024, kCount = kSide * kSide;
  float *a, *c, one = 1, zero = 0;
  cudaMallocManaged(&a, kCount * sizeof(float));
  cudaMallocManaged(&c, kCount * sizeof(float));
  for (int i = 0; i < kCount; i++) a[i] = c[i] = 0;
  cublasHandle_t handle;
  cublasCreate(&handle);
  const auto product = [&](cudaDataType type, cublasComputeType_t compute) {
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, kSide, kSide, kSide, &one, a, type, kSide, a, type, kSide, &zero, c,
                 type, kSide, compute, CUBLAS_GEMM_DEFAULT);
  };
  time_it("gemm_float.1024", [&] { product(CUDA_R_32F, CUBLAS_COMPUTE_32F); });
  time_it("gemm_tf32.1024", [&] { product(CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32); });
  time_it("gemm_half.1024", [&] { product(CUDA_R_16F, CUBLAS_COMPUTE_32F); });
  time_it("axpy.1048576", [&] { cublasSaxpy(handle, kCount, &one, a, 1, c, 1); });
  cufftHandle plan;
  cufftPlan1d(&plan, kCount / 2, CUFFT_C2C, 1);
  time_it("fft.524288", [&] { cufftExecC2C(plan, (cufftComplex*)a, (cufftComplex*)c, CUFFT_FORWARD); });
}
