// Pinned, mapped and registered memory, and what the API says of each kind of pointer.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// These print a call and its error, and VALUE also what follows it.
#define CALL(text, ...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", text, cudaGetErrorName(error)))
#define SHOW(...) (CALL(#__VA_ARGS__, __VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(#call, call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
__device__ int variable[4];
__constant__ int constant[4];
__global__ void add(int* p) { *p += 5; }
void describe(const char* name, const void* p) {
  cudaPointerAttributes a; memset(&a, 0x55, sizeof a); error = cudaPointerGetAttributes(&a, p); cudaGetLastError();
  auto is = [&](void* q) { return !q ? "null" : q == p ? "same" : "other"; };
  printf("%s: %s, type %d, device %d, on the device %s, on the host %s\n", name, cudaGetErrorName(error), a.type, a.device, is(a.devicePointer), is(a.hostPointer));
}
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  char *d, *pin, *managed, *p, *page = (char*)aligned_alloc(4096, 16 * 4096); void* q; unsigned flags; memset(page, 0, 16 * 4096);
  cudaMalloc(&d, 1000); cudaMallocHost(&pin, 1000); cudaMallocManaged(&managed, 1000);
  describe("null", nullptr); describe("pageable", page); describe("device", d + 999); describe("pinned", pin + 5); describe("managed", managed + 5);
  cudaGetSymbolAddress(&q, variable); describe("variable", q); cudaGetSymbolAddress(&q, constant); describe("constant", q); describe("the symbol itself", variable);
  for (unsigned f : {0u, 1u, 2u, 4u, 7u, 8u}) { flags = 99; error = cudaHostAlloc(&p, 4 << 20, f); if (!error) cudaHostGetFlags(&flags, p + 1), cudaFreeHost(p); printf("cudaHostAlloc with flags %u: %s, %u\n", f, cudaGetErrorName(error), flags); cudaGetLastError(); }
  p = page; VALUE(cudaMallocHost(&p, 0), "null %d", !p); SHOW(cudaMallocHost(&p, ~size_t(0)));
  SHOW(cudaHostGetFlags(&flags, page)); SHOW(cudaHostGetFlags(&flags, d)); SHOW(cudaHostGetFlags(&flags, managed));
  VALUE(cudaHostGetDevicePointer(&q, pin + 8, 0), "same %d", q == pin + 8); SHOW(cudaHostGetDevicePointer(&q, pin, 1)); SHOW(cudaHostGetDevicePointer(&q, page, 0)); SHOW(cudaHostGetDevicePointer(&q, d, 0)); SHOW(cudaHostGetDevicePointer(&q, managed, 0));
  SHOW(cudaFreeHost(nullptr)); SHOW(cudaFreeHost(page)); SHOW(cudaFreeHost(d)); SHOW(cudaFreeHost(managed)); SHOW(cudaFreeHost(pin + 8)); SHOW(cudaFree(pin)); SHOW(cudaFree(page)); SHOW(cudaFree(d + 8));
  SHOW(cudaHostRegister(nullptr, 64, 0)); SHOW(cudaHostRegister(page, 0, 0)); SHOW(cudaHostRegister(page, 64, 0x100)); SHOW(cudaHostRegister(pin, 64, 0)); SHOW(cudaHostRegister(d, 64, 0)); SHOW(cudaHostRegister(managed, 64, 0));
  SHOW(cudaHostRegister((void*)4096, 4096, 0)); SHOW(cudaHostRegister(page + 100, 200, cudaHostRegisterMapped));
  describe("registered", page + 150); describe("before it, in its page", page + 50); describe("after it, in its page", page + 300); VALUE(cudaHostGetFlags(&flags, page + 100), "%u", flags);
  SHOW(cudaHostRegister(page + 100, 200, 0)); SHOW(cudaHostRegister(page + 200, 200, 0)); SHOW(cudaHostRegister(page, 4096, 0)); SHOW(cudaHostRegister(page + 1000, 200, 0));
  VALUE(cudaHostGetDevicePointer(&q, page + 104, 0), "same %d", q == page + 104); add<<<1, 1>>>((int*)q); VALUE(cudaDeviceSynchronize(), "%d", page[104]);
  SHOW(cudaMemcpy(d, page + 200, 200, cudaMemcpyHostToDevice)); SHOW(cudaMemcpy(d, page, 200, cudaMemcpyHostToDevice)); SHOW(cudaMemset(page + 100, 1, 200));
  SHOW(cudaFreeHost(page + 100)); SHOW(cudaFree(page + 100)); SHOW(cudaHostUnregister(page + 104)); SHOW(cudaHostUnregister(pin)); SHOW(cudaHostUnregister(d)); SHOW(cudaHostUnregister(nullptr));
  SHOW(cudaHostUnregister(page + 100)); SHOW(cudaHostUnregister(page + 100)); describe("unregistered", page + 150);
  SHOW(cudaHostRegister(page + 8192, 8192, cudaHostRegisterPortable)); VALUE(cudaHostGetFlags(&flags, page + 8192), "%u", flags);
  cudaFree(d); describe("freed", d); SHOW(cudaFree(d)); cudaFreeHost(pin); describe("freed pinned", pin); SHOW(cudaFreeHost(pin));
}
