// Copies to and from symbols, fills in two and three dimensions, and the calls on managed memory.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// These print a call and its error, and VALUE also what follows it.
#define CALL(text, ...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", text, cudaGetErrorName(error)))
#define SHOW(...) (CALL(#__VA_ARGS__, __VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(#call, call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
__device__ int words[4] = {1, 2, 3, 4};
__constant__ short shorts[3] = {7, 8, 9};
__device__ int* where = words + 2;
int ordinary[4];
__global__ void sum(int* p) { *p = words[0] + words[3] + shorts[1] + *where; }
unsigned char* d;
void bytes() { unsigned char h[48]; cudaMemcpy(h, d, 48, cudaMemcpyDeviceToHost); for (int b : h) printf("%x", b & 15); puts(""); cudaMemset(d, 0, 1024); }
#define FILL(...) (CALL(#__VA_ARGS__, __VA_ARGS__), printf(", "), bytes())
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  int h[8] = {10, 20, 30, 40}; size_t size, pitch; void* p; char* m; cudaMalloc(&d, 1024); cudaMemset(d, 0, 1024); cudaMallocManaged(&m, 8192);
  VALUE(cudaGetSymbolSize(&size, shorts), "%zu", size); SHOW(cudaGetSymbolSize(&size, ordinary)); SHOW(cudaGetSymbolAddress(&p, (const void*)"words")); SHOW(cudaGetSymbolAddress(&p, (const void*)nullptr)); SHOW(cudaGetSymbolAddress(&p, (const void*)sum));
  SHOW(cudaMemcpyToSymbol(words, h, 20)); SHOW(cudaMemcpyToSymbol(words, h, 8, 12)); SHOW(cudaMemcpyToSymbol(words, h, 0, 99)); SHOW(cudaMemcpyToSymbol(words, h, 8, ~size_t(3))); SHOW(cudaMemcpyToSymbol(ordinary, h, 0));
  SHOW(cudaMemcpyToSymbol((const void*)((char*)words + 4), h, 4)); SHOW(cudaMemcpyToSymbol(words, h, 4, 0, cudaMemcpyDeviceToHost)); SHOW(cudaMemcpyToSymbol(words, h, 4, 0, cudaMemcpyHostToHost)); SHOW(cudaMemcpyFromSymbol(h, words, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol(words, nullptr, 4)); SHOW(cudaMemcpyToSymbol(words, h, 4, 12, cudaMemcpyDefault)); sum<<<1, 1>>>((int*)d); SHOW(cudaMemcpyToSymbol(shorts, d, 2, 4, cudaMemcpyDeviceToDevice)); VALUE(cudaMemcpyFromSymbol(h, shorts, 4, 2), "%#x", h[0]);
  cudaGetSymbolAddress(&p, words); SHOW(cudaMemcpyToSymbol((const void*)p, h, 4)); SHOW(cudaFree(p)); SHOW(cudaMemset(p, 0, 16)); SHOW(cudaMemset(p, 0, 17)); SHOW(cudaMemcpy(h, p, 20, cudaMemcpyDeviceToHost)); SHOW(cudaMemset(words, 0, 4)); bytes();
  FILL(cudaMemset(d + 1, 0x1234, 5)); FILL(cudaMemset(d, 1, 1025)); SHOW(cudaMemset(nullptr, 0, 0)); SHOW(cudaMemset(nullptr, 0, 1));
  FILL(cudaMemset2D(d + 1, 7, 1, 3, 4)); FILL(cudaMemset2D(d, 2, 1, 3, 4)); FILL(cudaMemset2D(d, 2, 1, 3, 1)); FILL(cudaMemset2D(d, 0, 1, 0, 4)); FILL(cudaMemset2D(d, 1020, 1, 4, 2)); FILL(cudaMemset2D(d, 1020, 1, 5, 2));
  FILL(cudaMemset3D(make_cudaPitchedPtr(d, 4, 4, 3), 2, make_cudaExtent(3, 2, 3))); FILL(cudaMemset3D(make_cudaPitchedPtr(d, 4, 4, 3), 2, make_cudaExtent(5, 2, 2))); FILL(cudaMemset3D(make_cudaPitchedPtr(d, 4, 4, 3), 2, make_cudaExtent(2, 4, 2)));
  FILL(cudaMemset3D(make_cudaPitchedPtr(d, 4, 4, 3), 2, make_cudaExtent(2, 4, 1))); FILL(cudaMemset3D(make_cudaPitchedPtr(d, 4, 1, 3), 2, make_cudaExtent(3, 2, 2))); FILL(cudaMemset3D(make_cudaPitchedPtr(d, 4, 4, 3), 2, make_cudaExtent(3, 2, 0))); FILL(cudaMemset3D(make_cudaPitchedPtr(d, 4, 4, 3), 2, make_cudaExtent(4, 3, 100)));
  VALUE(cudaMallocPitch(&p, &pitch, 513, 2), "%zu", pitch); VALUE(cudaMallocPitch(&p, &pitch, 0, 2), "%zu, null %d", pitch, !p); VALUE(cudaMallocPitch(&p, &pitch, 8, 0), "%zu, null %d", pitch, !p); SHOW(cudaMallocPitch(&p, &pitch, 1ull << 40, 1ull << 40));
  cudaPitchedPtr box; VALUE(cudaMalloc3D(&box, make_cudaExtent(10, 3, 2)), "%zu %zu %zu", box.pitch, box.xsize, box.ysize);
  SHOW(cudaMallocManaged(&p, 0)); SHOW(cudaMallocManaged(&p, 8, 0)); SHOW(cudaMallocManaged(&p, 8, cudaMemAttachSingle)); SHOW(cudaMallocManaged(&p, 8, cudaMemAttachHost));
  cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0}, absent = {cudaMemLocationTypeDevice, 99}, nowhere = {}; cudaStream_t s; cudaStreamCreate(&s);
  SHOW(cudaMemPrefetchAsync(m + 1, 100, gpu, 0)); SHOW(cudaMemPrefetchAsync(m, 8192, host, 0)); SHOW(cudaMemPrefetchAsync(m, 0, gpu, 0)); SHOW(cudaMemPrefetchAsync(m, 8193, gpu, 0)); SHOW(cudaMemPrefetchAsync(m, 8, absent, 0)); SHOW(cudaMemPrefetchAsync(m, 8, nowhere, 0)); SHOW(cudaMemPrefetchAsync(m, 8, gpu, 1)); SHOW(cudaMemPrefetchAsync(d, 8, gpu, 0));
  SHOW(cudaMemAdvise(m, 8, cudaMemAdviseSetReadMostly, absent)); SHOW(cudaMemAdvise(m, 8, cudaMemAdviseSetPreferredLocation, absent)); SHOW(cudaMemAdvise(m, 8, cudaMemAdviseSetAccessedBy, host)); SHOW(cudaMemAdvise(m, 8, (cudaMemoryAdvise)0, gpu)); SHOW(cudaMemAdvise(d, 8, cudaMemAdviseSetReadMostly, gpu));
  SHOW(cudaStreamAttachMemAsync(s, m)); SHOW(cudaStreamAttachMemAsync(0, m)); SHOW(cudaStreamAttachMemAsync(s, m, 8)); SHOW(cudaStreamAttachMemAsync(s, m + 8)); SHOW(cudaStreamAttachMemAsync(s, m, 0, 3)); SHOW(cudaStreamAttachMemAsync(s, d));
}
