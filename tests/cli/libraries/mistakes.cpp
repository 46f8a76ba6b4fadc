// A correct use of cuSPARSE and cuSOLVER, and with an argument one mistake in it.
#include <cuda_runtime.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <string>
#include <vector>

namespace {

template <class T>
T* room_for(size_t count) {
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  return data;
}

template <class T>
T* uploaded(const std::vector<T>& values) {
  T* const data = room_for<T>(values.size());
  cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

}  // namespace

int main(int count, char** arguments) {
  const std::string mistake = count > 1 ? arguments[1] : "";
  const double one = 1, zero = 0;
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cusparseHandle_t sparse = nullptr;
  cusolverDnHandle_t solver = nullptr;
  cusparseCreate(&sparse), cusolverDnCreate(&solver);
  if (mistake == "absent") return cusparseCreateBsrsv2Info(nullptr);

  int* const offsets = uploaded<int>({0, 1, 3});
  int* const columns = uploaded<int>({0, 0, mistake == "index" ? 2 : 1});
  double *const values = uploaded<double>({4, 2, 5}), *const y = room_for<double>(2);
  double* const x = mistake == "unset" ? room_for<double>(2) : uploaded<double>({1, 2});
  double* const dense = uploaded<double>({4, 2, 2, 5});
  cusparseSpMatDescr_t a = nullptr;
  cusparseDnVecDescr_t in = nullptr, out = nullptr;
  cusparseCreateCsr(&a, 2, 2, 3, offsets, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
  cusparseCreateDnVec(&in, 2, x, CUDA_R_64F), cusparseCreateDnVec(&out, 2, y, CUDA_R_64F);
  size_t bytes = 0;
  int size = 0, *const info = room_for<int>(1);
  constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  cusparseSpMV_bufferSize(sparse, kPlain, &one, a, in, &zero, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
  cusolverDnDpotrf_bufferSize(solver, CUBLAS_FILL_MODE_LOWER, 2, dense, 2, &size);
  char* const buffer = room_for<char>(bytes);
  double* const work = room_for<double>(mistake == "bytes" ? size / sizeof(double) : size);
  cudaDeviceSynchronize();

  cusparseSetStream(sparse, stream);
  if (mistake != "race") cusolverDnSetStream(solver, stream);
  cusparseSpMV(sparse, kPlain, &one, a, in, &zero, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, buffer);
  cusolverDnDpotrf(solver, CUBLAS_FILL_MODE_LOWER, 2, dense, 2, work, size, info);
  cusolverDnDpotrs(solver, CUBLAS_FILL_MODE_LOWER, 2, 1, dense, 2, y, 2, info);
  if (cudaDeviceSynchronize() != cudaSuccess) return 7;
  double solution[2] = {};
  cudaMemcpy(solution, y, sizeof solution, cudaMemcpyDeviceToHost);
  printf("%g %g\n", solution[0], solution[1]);
  for (void* data : std::vector<void*>{offsets, columns, values, x, y, dense, info, buffer, work}) cudaFree(data);
}
