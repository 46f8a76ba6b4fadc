// flags: -lcublasLt -lcublas
// cuBLASLt: which pointers, transpositions and orders each epilogue takes, and what it makes of special values.
#include <cmath>
#include <cstdio>
#include <vector>
template <class T> T* up(const std::vector<T>& v) { T* p; cudaMalloc(&p, v.size() * sizeof(T) + 16); cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice); return p; }
template <class T> std::vector<T> down(const T* p, size_t n) { std::vector<T> v(n); cudaMemcpy(v.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost); return v; }
template <class T> void list(const char* name, int status, const T* p, size_t n) {
  printf("%s: status %d:", name, status);
  for (T x : down(p, n)) (double)x != (double)x ? printf(" nan") : printf(" %.6g", (double)x);
  printf("\n");
}
typedef std::vector<float> F;
#define RUN(name, out, n, ...) do { int s_ = (__VA_ARGS__); list(name, s_, out, n); } while (0)
#include <cublasLt.h>
int main() {
  cublasLtHandle_t h; cublasLtCreate(&h); cublasLtMatmulDesc_t d; cublasLtMatmulDescCreate(&d, CUBLAS_COMPUTE_32F, CUDA_R_32F); cublasLtMatmulPreference_t p; cublasLtMatmulPreferenceCreate(&p);
  auto layout = [](int batch = 1, long long stride = 0, int order = 0) { cublasLtMatrixLayout_t l; cublasLtMatrixLayoutCreate(&l, CUDA_R_32F, 8, 8, 8); cublasLtMatrixLayoutSetAttribute(l, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, 4); cublasLtMatrixLayoutSetAttribute(l, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, 8); cublasLtMatrixLayoutSetAttribute(l, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, 4); return l; };
  struct Case { int epilogue = 1; float value = 1, alpha = 1, beta = 0; int bias = 0, aux = 0, ta = 0, tb = 0, null_c = 0, null_a = 0, compute = 68; };
  auto product = [&](const char* name, Case k, cublasLtMatrixLayout_t in, cublasLtMatrixLayout_t out) { cublasLtMatmulDescCreate(&d, (cublasComputeType_t)k.compute, CUDA_R_32F); float *bias = up(F(16, 10)), *aux = up(F(128, 1)), *a = up(F(128, k.value)), *b = up(F(128, 1)), *c = up(F(128, -7)); long long ld = 8;
    cublasLtMatmulDescSetAttribute(d, CUBLASLT_MATMUL_DESC_EPILOGUE, &k.epilogue, 4); cublasLtMatmulDescSetAttribute(d, CUBLASLT_MATMUL_DESC_TRANSA, &k.ta, 4); cublasLtMatmulDescSetAttribute(d, CUBLASLT_MATMUL_DESC_TRANSB, &k.tb, 4); if (k.bias) cublasLtMatmulDescSetAttribute(d, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, 8); if (k.aux) cublasLtMatmulDescSetAttribute(d, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, &aux, 8), cublasLtMatmulDescSetAttribute(d, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, &ld, 8);
    cublasLtMatmulHeuristicResult_t result; int found = -1; int hs = cublasLtMatmulAlgoGetHeuristic(h, d, in, in, out, out, p, 1, &result, &found);
    int s = cublasLtMatmul(h, d, &k.alpha, k.null_a ? nullptr : a, in, b, in, &k.beta, k.null_c ? nullptr : c, out, c, out, nullptr, nullptr, 0, 0); F r = down(c, 128); printf("%s: heuristic %d, status %d: %.3f %g, bias %g aux %g\n", name, hs, s, r[0] != r[0] ? NAN : r[0], r[64], down(bias, 1)[0], down(aux, 1)[0]); };
  for (int e : {1, 2, 4, 36, 160, 192, 208, 256}) for (int m = 0; m < 4; ++m) { printf("epilogue %d bias %d aux %d", e, m & 1, m / 2); product("", {e, 0.125f, 1, 0, m & 1, m / 2, 0, e == 512}, layout(), layout()); }
  for (int e : {256, 512}) for (int t = 0; t < 4; ++t) { printf("epilogue %d ta %d tb %d", e, t & 1, t / 2); product("", {e, 2, 3, 0, 1, 0, t & 1, t / 2}, layout(), layout()); }
  for (int e : {1, 2, 32}) for (int o = 1; o < 4; ++o) { printf("epilogue %d in order %d out order %d", e, o & 1, o / 2); product("", {e, -1}, layout(1, 0, o & 1), layout(1, 0, o / 2)); }
  for (int e : {2, 32}) for (float v : {NAN, INFINITY, -INFINITY, -100.f, -0.25f}) { printf("epilogue %d of %g", e, v); product("", {e, v}, layout(), layout()); }
  product("batch 2", {}, layout(2, 64), layout(2, 64)); product("batch 1, 2", {}, layout(), layout(2, 64)); product("batch 2, 1", {}, layout(2, 64), layout()); product("batch 0", {}, layout(0), layout(0));
  product("tf32", {1, 1 + 1.f / 4096, 1, 0, 0, 0, 0, 0, 0, 0, 77}, layout(), layout());
  product("alpha 0 nan", {1, NAN, 0, 2}, layout(), layout()); product("alpha 0 nan bias", {4, NAN, 0, 2, 1}, layout(), layout()); product("alpha 0 BGRADA", {256, 2, 0, 2, 1}, layout(), layout()); product("null C", {1, 1, 1, 0, 0, 0, 0, 0, 1}, layout(), layout());
  product("null C beta 1", {1, 1, 1, 1, 0, 0, 0, 0, 1}, layout(), layout()); product("null A", {1, 1, 1, 2, 0, 0, 0, 0, 0, 1}, layout(), layout());
  printf("at the end: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
