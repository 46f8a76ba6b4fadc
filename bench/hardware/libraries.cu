// The seconds that NVIDIA's libraries take, by the size of the problem.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include "measure.h"

/// Real data, since a GPU that multiplies zeros draws less power and keeps a higher clock.
__global__ void fill(unsigned* words) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  words[index] = (scramble(index) & 0x83ff83ff) | 0x3c003c00;
}

int main() {
  constexpr size_t kWords = 1 << 26;
  float *a = zeros<float>(kWords), *b = zeros<float>(kWords), *c = zeros<float>(kWords);
  for (float* operand : {a, b}) fill<<<kWords / 256, 256>>>(reinterpret_cast<unsigned*>(operand));
  cublasHandle_t handle;
  cublasCreate(&handle);
  const float floats[] = {1, 0};
  const double doubles[] = {1, 0};
  const int integers[] = {1, 0};
  const struct {
    const char* name;
    cudaDataType operands, result;
    cublasComputeType_t arithmetic;
    const void *one, *zero;
  } products[] = {{"gemm_float", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, floats, floats + 1},
                  {"gemm_double", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, doubles, doubles + 1},
                  {"gemm_tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, floats, floats + 1},
                  {"gemm_half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, floats, floats + 1},
                  {"gemm_byte", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, integers, integers + 1}};
  for (const auto& product : products) {
    for (int side = 64; side <= 4096; side *= 2) {
      report(numbered(product.name, side),
             queued_seconds(
                 [&] {
                   cublasGemmEx(handle, product.operands == CUDA_R_8I ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, side,
                                side, side, product.one, a, product.operands, side, b, product.operands, side,
                                product.zero, c, product.result, side, product.arithmetic, CUBLAS_GEMM_DEFAULT);
                 },
                 4));
    }
  }
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  for (int count = 1 << 10; count <= 1 << 26; count *= 4) {
    report(numbered("axpy", count), queued_seconds([&] { cublasSaxpy(handle, count, floats, a, 1, c, 1); }, 4));
    cufftHandle plan;
    cufftPlan1d(&plan, count / 2, CUFFT_C2C, 1);
    report(numbered("fft", count / 2), queued_seconds(
                                           [&] {
                                             cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(a),
                                                          reinterpret_cast<cufftComplex*>(c), CUFFT_FORWARD);
                                           },
                                           4));
    cufftDestroy(plan);
    report(numbered("random", count), queued_seconds([&] { curandGenerateUniform(generator, c, count); }, 4));
  }
}
