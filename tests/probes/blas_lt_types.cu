// flags: -lcublasLt -lcublas
// cuBLASLt with short types: bias and auxiliary types, scale types, a separate C, scalars on the device, and batches of biases.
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
#include <cuda_bf16.h>
#include <cuda_fp16.h>
const cudaDataType R = CUDA_R_32F, H = CUDA_R_16F, B = CUDA_R_16BF;
void* filled(cudaDataType type, float value, float step = 0) { F v(1024); for (int i = 0; i < 1024; ++i) v[i] = value + i % 64 * step; return type == R ? (void*)up(v) : type == H ? (void*)up(std::vector<__half>(v.begin(), v.end())) : up(std::vector<__nv_bfloat16>(v.begin(), v.end())); }
float at(cudaDataType type, void* p, int i) { return type == R ? down((float*)p + i, 1)[0] : type == H ? (float)down((__half*)p + i, 1)[0] : (float)down((__nv_bfloat16*)p + i, 1)[0]; }
struct Case { cudaDataType in = H, c = H, out = H; int epilogue = 1, bias = -1, compute = 68; cudaDataType scale = R; int on_device = 0, batch = 1; long long bias_stride = 0, aux_ld = 16; };
cublasLtHandle_t h;
void product(const char* name, Case k) {
  cublasLtMatmulDesc_t d; cublasLtMatmulDescCreate(&d, (cublasComputeType_t)k.compute, k.scale); auto set = [&](cublasLtMatmulDescAttributes_t a, auto value) { cublasLtMatmulDescSetAttribute(d, a, &value, sizeof value); };
  auto layout = [&](cudaDataType type) { cublasLtMatrixLayout_t l; long long stride = 256; cublasLtMatrixLayoutCreate(&l, type, 16, 16, 16); cublasLtMatrixLayoutSetAttribute(l, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &k.batch, 4); cublasLtMatrixLayoutSetAttribute(l, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, 8); return l; };
  const cudaDataType bias_type = k.bias < 0 ? k.out : (cudaDataType)k.bias; void *bias = filled(bias_type, 10, 1), *aux = filled(k.out, 0), *out = filled(k.out, -7);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, k.epilogue); set(CUBLASLT_MATMUL_DESC_POINTER_MODE, k.on_device); set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, k.bias_stride); if (k.bias >= 0) set(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, k.bias);
  if (k.epilogue & 260) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias); if (k.epilogue & 128) set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux), set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, k.aux_ld);
  const float wide[] = {2, 3}; const __half narrow[] = {2.f, 3.f}; const void *alpha = k.on_device ? filled(k.scale, 2) : k.scale == R ? (void*)wide : narrow, *beta = k.on_device ? filled(k.scale, 3) : k.scale == R ? (void*)(wide + 1) : narrow + 1;
  const int s = cublasLtMatmul(h, d, alpha, filled(k.in, 0.5f), layout(k.in), filled(k.in, 0.25f), layout(k.in), beta, filled(k.c, 1), layout(k.c), out, layout(k.out), nullptr, nullptr, 0, 0);
  printf("%s: status %d: %g %g %g, bias %g, aux %g\n", name, s, at(k.out, out, 0), at(k.out, out, 1), at(k.out, out, 256), at(bias_type, bias, 0), at(k.out, aux, 1));
}
int main() {
  cublasLtCreate(&h);
  for (auto in : {R, H, B}) for (auto out : {R, H, B}) { printf("%d to %d", in, out); product("", {in, out, out}); }
  product("C of another type", {H, R, H}); product("half sums", {H, H, H, 1, -1, 64, H}); product("half sums, float scale", {H, H, H, 1, -1, 64, R}); product("float sums, half scale", {H, H, H, 1, -1, 68, H}); product("half sums with bias", {H, H, H, 4, -1, 64, H});
  for (Case k : {Case{R, R, R}, Case{H, H, H}, Case{B, B, B}, Case{H, R, R}, Case{B, R, R}}) for (int epilogue : {4, 256}) for (int bias : {(int)R, (int)H, (int)B}) { k.epilogue = epilogue, k.bias = bias; printf("%d to %d, epilogue %d, bias of %d", k.in, k.out, epilogue, bias); product("", k); }
  product("scalars on the device", {H, H, H, 4, -1, 68, R, 1}); product("one bias for a batch", {H, H, H, 4, -1, 68, R, 0, 2}); product("a bias for each", {H, H, H, 4, -1, 68, R, 0, 2, 16});
  for (long long ld : {16, 8, 24, 20}) { printf("auxiliary columns of %lld", ld); product("", {H, H, H, 164, -1, 68, R, 0, 1, 0, ld}); }
  printf("at the end: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
