// Memory pools and stream-ordered allocation: attributes, what a pool counts, and bad arguments.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// Prints a call, its error, and afterwards the values that follow it.
#define CALL(...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", #__VA_ARGS__, cudaGetErrorName(error)))
#define SHOW(...) (CALL(__VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
__global__ void set(int* p, int v) { *p = v; }
void usage(const char* when, cudaMemPool_t pool) {
  unsigned long long v[4] = {1, 1, 1, 1};
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, v); cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, v + 1);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, v + 2); cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemHigh, v + 3);
  printf("%s: used %llu, most %llu, reserved %llu, most %llu\n", when, v[0], v[1], v[2], v[3]);
}
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaStream_t s, t; cudaStreamCreate(&s); cudaStreamCreate(&t); cudaMemPool_t standard, pool, got; int on = -1, h = 0; unsigned long long big = 1, zero = 0, one = 1, all = ~0ull; char *p, *q, *plain, *pin, *managed;
  SHOW(cudaDeviceGetDefaultMemPool(&standard, 0)); SHOW(cudaDeviceGetDefaultMemPool(&got, 99)); SHOW(cudaDeviceGetMemPool(&got, -1)); VALUE(cudaDeviceGetMemPool(&got, 0), "default %d", got == standard);
  VALUE(cudaMemPoolGetAttribute(standard, cudaMemPoolReuseFollowEventDependencies, &on), "%d", on); VALUE(cudaMemPoolGetAttribute(standard, cudaMemPoolReuseAllowOpportunistic, &on), "%d", on);
  VALUE(cudaMemPoolGetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &big), "%llu", big); SHOW(cudaMemPoolGetAttribute(standard, (cudaMemPoolAttr)99, &big));
  on = 0; SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolReuseAllowInternalDependencies, &on)); on = -1; VALUE(cudaMemPoolGetAttribute(standard, cudaMemPoolReuseAllowInternalDependencies, &on), "%d", on);
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &zero)); SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &one)); SHOW(cudaMemPoolDestroy(standard));
  usage("new", standard); SHOW(cudaMallocAsync(&p, 1000, s)); usage("1000 bytes", standard); cudaMallocAsync(&q, 40 << 20, s); usage("and 40 MiB", standard);
  cudaFreeAsync(q, s); usage("40 MiB freed", standard); cudaStreamSynchronize(s); usage("synchronised", standard); cudaFreeAsync(p, s); cudaStreamSynchronize(s); usage("all freed", standard);
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &zero)); SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReservedMemHigh, &zero)); usage("marks reset", standard);
  cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &all); cudaMallocAsync(&p, 1 << 20, s); cudaFreeAsync(p, s); cudaDeviceSynchronize(); usage("kept", standard);
  SHOW(cudaMemPoolTrimTo(standard, 1 << 30)); usage("trimmed to 1 GiB", standard); SHOW(cudaMemPoolTrimTo(standard, 0)); usage("trimmed to 0", standard);
  p = (char*)1; VALUE(cudaMallocAsync(&p, 0, s), "null %d", !p); SHOW(cudaMallocAsync(&p, 1ull << 50, s)); SHOW(cudaFreeAsync(nullptr, s));
  cudaMalloc(&plain, 64); cudaMallocHost(&pin, 64); cudaMallocManaged(&managed, 64);
  SHOW(cudaFreeAsync(plain, s)); SHOW(cudaFreeAsync(pin, s)); SHOW(cudaFreeAsync(managed, s)); SHOW(cudaFreeAsync(&h, s));
  cudaMallocAsync(&p, 1024, s); printf("aligned to 256: %d\n", (size_t)p % 256 == 0); SHOW(cudaFreeAsync(p + 256, s)); SHOW(cudaFreeHost(p));
  cudaPointerAttributes a; VALUE(cudaPointerGetAttributes(&a, p), "type %d, device %d", a.type, a.device);
  set<<<1, 1, 0, s>>>((int*)p, 7); cudaEvent_t e; cudaEventCreate(&e); cudaEventRecord(e, s); cudaStreamWaitEvent(t, e); cudaMemcpyAsync(&h, p, 4, cudaMemcpyDeviceToHost, t);
  SHOW(cudaFreeAsync(p, t)); VALUE(cudaStreamSynchronize(t), "%d", h); SHOW(cudaFreeAsync(p, t));
  cudaMemPoolProps props; memset(&props, 0, sizeof props); SHOW(cudaMemPoolCreate(&pool, &props)); props.allocType = cudaMemAllocationTypePinned; SHOW(cudaMemPoolCreate(&pool, &props));
  props.location.type = cudaMemLocationTypeDevice; props.location.id = 99; SHOW(cudaMemPoolCreate(&pool, &props)); props.location.id = 0; props.maxSize = 64 << 20; SHOW(cudaMemPoolCreate(&pool, &props));
  SHOW(cudaMallocFromPoolAsync((void**)&p, 48 << 20, pool, s)); SHOW(cudaMallocFromPoolAsync((void**)&q, 48 << 20, pool, s)); usage("own pool", pool); cudaFreeAsync(p, s); cudaStreamSynchronize(s);
  SHOW(cudaDeviceSetMemPool(99, pool)); SHOW(cudaDeviceSetMemPool(0, pool)); cudaMallocAsync(&p, 4096, s); usage("as the current pool", pool);
  SHOW(cudaMemPoolDestroy(pool)); VALUE(cudaDeviceGetMemPool(&got, 0), "default %d", got == standard);
  set<<<1, 1, 0, s>>>((int*)p, 9); VALUE(cudaMemcpy(&h, p, 4, cudaMemcpyDeviceToHost), "%d", h); SHOW(cudaFree(p)); SHOW(cudaDeviceSynchronize());
}
