// Descriptors of arrays, textures and surfaces that CUDA takes and refuses.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// These print a call and its error, and VALUE also what follows it.
#define CALL(text, ...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", text, cudaGetErrorName(error)))
#define SHOW(...) (CALL(#__VA_ARGS__, __VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(#call, call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
cudaArray_t a; cudaTextureObject_t sampler; cudaSurfaceObject_t image;
const auto U = cudaChannelFormatKindUnsigned, F = cudaChannelFormatKindFloat;
cudaError_t format(int x, int y, int z, int w, cudaChannelFormatKind kind) { auto f = cudaCreateChannelDesc(x, y, z, w, kind); return cudaMallocArray(&a, &f, 8, 8); }
cudaError_t shape(size_t w, size_t h, size_t d, unsigned flags = 0) { auto f = cudaCreateChannelDesc<unsigned char>(); return cudaMalloc3DArray(&a, &f, make_cudaExtent(w, h, d), flags); }
template <class T> cudaResourceDesc linear(void* p, size_t bytes) { cudaResourceDesc r; memset(&r, 0, sizeof r); r.resType = cudaResourceTypeLinear; r.res.linear.devPtr = p; r.res.linear.desc = cudaCreateChannelDesc<T>(); r.res.linear.sizeInBytes = bytes; return r; }
cudaResourceDesc pitched(void* p, size_t w, size_t h, size_t pitch) { cudaResourceDesc r; memset(&r, 0, sizeof r); r.resType = cudaResourceTypePitch2D; r.res.pitch2D = {p, cudaCreateChannelDesc<float>(), w, h, pitch}; return r; }
template <class T> cudaResourceDesc array(unsigned flags = 0) { cudaResourceDesc r; memset(&r, 0, sizeof r); auto f = cudaCreateChannelDesc<T>(); cudaMallocArray(&r.res.array.array, &f, 8, 8, flags); return r; }
cudaError_t sample(cudaResourceDesc r, int filter = 0, int read = 0, int address = 1) { cudaTextureDesc t; memset(&t, 0, sizeof t); t.filterMode = (cudaTextureFilterMode)filter; t.readMode = (cudaTextureReadMode)read; t.addressMode[0] = (cudaTextureAddressMode)address; return cudaCreateTextureObject(&sampler, &r, &t, nullptr); }
cudaError_t store(cudaResourceDesc r) { return cudaCreateSurfaceObject(&image, &r); }
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  char *d, *pin; static char page[4096]; cudaMalloc(&d, 1 << 16); cudaMallocHost(&pin, 4096);
  SHOW(format(32, 32, 32, 0, F)); SHOW(format(8, 0, 0, 0, F)); SHOW(format(16, 16, 0, 0, F)); SHOW(format(64, 0, 0, 0, F)); SHOW(format(8, 16, 0, 0, U)); SHOW(format(8, 0, 8, 0, U)); SHOW(format(0, 0, 0, 0, U)); SHOW(format(8, 0, 0, 0, cudaChannelFormatKindNone));
  SHOW(shape(0, 0, 0)); SHOW(shape(0, 4, 0)); SHOW(shape(4, 0, 4)); SHOW(shape(131072, 0, 0)); SHOW(shape(131073, 0, 0)); SHOW(shape(4, 65537, 0)); SHOW(shape(16385, 2, 2)); SHOW(shape(2, 2, 16385));
  SHOW(shape(4, 0, 4, cudaArrayLayered)); SHOW(shape(4, 4, 0, cudaArrayLayered)); SHOW(shape(4, 4, 2049, cudaArrayLayered)); SHOW(shape(4, 4, 6, cudaArrayCubemap)); SHOW(shape(4, 5, 6, cudaArrayCubemap)); SHOW(shape(4, 4, 12, cudaArrayCubemap));
  SHOW(shape(4, 4, 12, cudaArrayCubemap | cudaArrayLayered)); SHOW(shape(4, 4, 4, cudaArrayTextureGather)); SHOW(shape(4, 4, 0, 0x10000));
  cudaChannelFormatDesc f; cudaExtent x; unsigned flags; shape(5, 0, 0, cudaArraySurfaceLoadStore); VALUE(cudaArrayGetInfo(&f, &x, &flags, a), "%d %d %d, %zu %zu %zu, %u", f.x, f.y, f.f, x.width, x.height, x.depth, flags);
  SHOW(cudaMallocArray(&a, &f, 4, 4, cudaArrayLayered)); SHOW(cudaFreeArray(nullptr)); SHOW(cudaArrayGetInfo(&f, &x, &flags, nullptr));
  format(32, 0, 0, 0, F); SHOW(cudaMemcpy2DToArray(a, 0, 0, page, 64, 36, 8, cudaMemcpyHostToDevice)); SHOW(cudaMemcpy2DToArray(a, 0, 1, page, 64, 32, 8, cudaMemcpyHostToDevice)); SHOW(cudaMemcpy2DToArray(a, 2, 0, page, 64, 4, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, page, 64, 6, 1, cudaMemcpyHostToDevice)); SHOW(cudaMemcpy2DToArray(a, 0, 0, page, 16, 32, 2, cudaMemcpyHostToDevice)); SHOW(cudaMemcpy2DToArray(a, 0, 0, page, 64, 32, 2, cudaMemcpyDeviceToHost)); SHOW(cudaMemcpy2DFromArray(page, 64, a, 0, 0, 32, 2, cudaMemcpyHostToDevice));
  SHOW(sample(linear<float>(d, 4096))); SHOW(sample(linear<float>(d + 4, 64))); SHOW(sample(linear<float>(d + 256, 64))); SHOW(sample(linear<float>(d, 0))); SHOW(sample(linear<float>(d, 6))); SHOW(sample(linear<float>(d, 1 << 24))); SHOW(sample(linear<float>(nullptr, 64)));
  SHOW(sample(linear<float>(aligned_alloc(4096, 4096), 64))); SHOW(sample(linear<float>(pin, 64))); SHOW(sample(linear<float3>(d, 48))); SHOW(sample(linear<float>(d, 64), 1)); SHOW(sample(linear<int>(d, 64), 1));
  SHOW(sample(pitched(d, 8, 8, 32))); SHOW(sample(pitched(d, 8, 8, 48))); SHOW(sample(pitched(d, 16, 8, 32))); SHOW(sample(pitched(d + 32, 8, 8, 32))); SHOW(sample(pitched(d, 0, 8, 32))); SHOW(sample(pitched(d, 8, 0, 32))); SHOW(sample(pitched(d, 8, 65001, 32)));
  SHOW(sample(array<int>(), 1)); SHOW(sample(array<short>(), 1)); SHOW(sample(array<short>(), 1, 1)); SHOW(sample(array<int>(), 0, 1)); SHOW(sample(array<float>(), 0, 1)); SHOW(sample(array<float>(), 2)); SHOW(sample(array<float>(), 0, 0, 4));
  cudaResourceDesc r; sample(pitched(d, 8, 4, 64)); VALUE(cudaGetTextureObjectResourceDesc(&r, sampler), "%d, %zu %zu %zu", r.resType, r.res.pitch2D.width, r.res.pitch2D.height, r.res.pitch2D.pitchInBytes);
  SHOW(cudaDestroyTextureObject(sampler)); SHOW(cudaDestroyTextureObject(0));
  SHOW(store(array<float>())); SHOW(store(array<float>(cudaArraySurfaceLoadStore))); SHOW(cudaDestroySurfaceObject(image)); SHOW(store(linear<float>(d, 64))); SHOW(cudaDestroySurfaceObject(0));
}
