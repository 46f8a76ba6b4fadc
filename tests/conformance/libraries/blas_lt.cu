// flags: -lcublasLt
// cuBLASLt's epilogues, batches and row-major layouts.
#include <cublasLt.h>

#include "../common.h"

constexpr int m = 16, n = 24, k = 32, ld = 32, size = ld * ld;

template <class T>
void test(const char* label, cudaDataType type, cublasLtEpilogue_t epilogue, cublasOperation_t trans_b = CUBLAS_OP_N,
          int batch = 1, cublasLtOrder_t order = CUBLASLT_ORDER_COL) {
  T *a = managed<T>(3 * size, -1, 1), *b = managed<T>(3 * size, -1, 1), *c = managed<T>(3 * size, -2, 2);
  T *d = managed<T>(3 * size), *bias = managed<T>(ld, -2, 2), *aux = managed<T>(size, -3, 3);
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t product;
  cublasLtCreate(&handle);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    cublasLtMatmulDescSetAttribute(product, attribute, &value, sizeof value);
  };
  set(CUBLASLT_MATMUL_DESC_TRANSB, trans_b);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  if (epilogue & (4 | 16 | 256 | 512)) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  if (epilogue & 128) set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux), set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{ld});
  const auto layout = [&](int rows, int columns) {
    cublasLtMatrixLayout_t made;
    const int64_t stride = size;
    cublasLtMatrixLayoutCreate(&made, type, rows, columns, ld);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
    return made;
  };
  const auto left = layout(m, k), right = trans_b ? layout(n, k) : layout(k, n), result = layout(m, n);
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulPreferenceCreate(&preference);
  const size_t room = 1 << 22;
  cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room, sizeof room);
  cublasLtMatmulHeuristicResult_t choice;
  int found = 0;
  cublasLtMatmulAlgoGetHeuristic(handle, product, left, right, result, result, preference, 1, &choice, &found);
  const float alpha = 0.5f, beta = 1;
  const int status = cublasLtMatmul(handle, product, &alpha, a, left, b, right, &beta, c, result, d, result, &choice.algo,
                                    managed<char>(room), room, 0);
  wait();
  printf("%s: found %d, status %d,", label, found, status);
  for (int index : {0, 1, 2, 3, ld + 5, 9 * ld + 15, size + 1}) printf(" %.1f", float(d[index]) + 0.013f);
  printf("\n");
  if (!(epilogue & (32 | 64))) show_numbers("  result", d, 3 * size, 2);
  if (!(epilogue & 16)) show_numbers("  bias", bias, ld, 2);
  if (epilogue & 16) printf("  gradient %.1f %.1f\n", float(bias[0]), float(bias[m - 1]));
  show_numbers("  aux", aux, size, 2);
}

int main() {
  test<float>("batch", CUDA_R_32F, CUBLASLT_EPILOGUE_DEFAULT, CUBLAS_OP_T, 3);
  test<float>("row-major", CUDA_R_32F, CUBLASLT_EPILOGUE_DEFAULT, CUBLAS_OP_T, 1, CUBLASLT_ORDER_ROW);
  test<nv_bfloat16>("bias", CUDA_R_16BF, CUBLASLT_EPILOGUE_BIAS);
  test<half>("relu", CUDA_R_16F, CUBLASLT_EPILOGUE_RELU_BIAS);
  test<float>("gelu", CUDA_R_32F, CUBLASLT_EPILOGUE_GELU);
  test<half>("gelu and aux", CUDA_R_16F, CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
  test<float>("dgelu", CUDA_R_32F, CUBLASLT_EPILOGUE_DGELU);
  test<float>("dgelu and bias", CUDA_R_32F, CUBLASLT_EPILOGUE_DGELU_BGRAD);
  test<float>("bias of A", CUDA_R_32F, CUBLASLT_EPILOGUE_BGRADA, CUBLAS_OP_T);
  test<nv_bfloat16>("bias of B", CUDA_R_16BF, CUBLASLT_EPILOGUE_BGRADB, CUBLAS_OP_T);
}
