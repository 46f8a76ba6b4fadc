// flags: -rdc=true
// The runtime API inside kernels, and when what kernels print appears.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// These print a call and its error, and VALUE also what follows it.
#define CALL(text, ...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", text, cudaGetErrorName(error)))
#define SHOW(...) (CALL(#__VA_ARGS__, __VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(#call, call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
__device__ int data[8], copy[8], codes[24];
__global__ void put(int* p, int n) { *p = *p * 10 + n; }
__global__ void wide(int* p) { extern __shared__ int tile[]; tile[0] = 1; *p = tile[0] + gridDim.y * 10 + blockDim.z * 100; }
__global__ void __launch_bounds__(32) narrow() {}
__global__ void say(int n) { printf("[kernel %d] ", n); }
__global__ void calls() {
  int* c = codes; cudaStream_t s, t; cudaEvent_t e; void* p;
  *c++ = cudaStreamCreateWithFlags(&s, cudaStreamDefault); *c++ = cudaPeekAtLastError(); *c++ = cudaGetLastError(); *c++ = cudaGetLastError(); *c++ = cudaEventCreateWithFlags(&e, 0); cudaGetLastError();
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking); cudaEventCreateWithFlags(&e, cudaEventDisableTiming);
  put<<<1, 1, 0, s>>>(data, 1); *c++ = cudaEventRecord(e, s); *c++ = cudaStreamWaitEvent(t, e, 0); put<<<1, 1, 0, t>>>(data, 2); *c++ = cudaMemcpyAsync(copy, data, 4, cudaMemcpyDeviceToDevice, t); *c++ = cudaMemsetAsync(copy + 1, 1, 2, t);
  *c++ = cudaMemcpyAsync(copy + 2, data, 4, cudaMemcpyHostToDevice, t); cudaGetLastError(); *c++ = cudaEventRecord(e, cudaStreamTailLaunch); *c++ = cudaEventRecord(e, cudaStreamFireAndForget); *c++ = cudaStreamWaitEvent(cudaStreamTailLaunch, e, 0); cudaGetLastError();
  *c++ = cudaMalloc(&p, 1 << 30); *c++ = cudaGetLastError(); *c++ = cudaMalloc(&p, 0); *c++ = cudaFree(nullptr); cudaGetLastError();
  narrow<<<1, 33>>>(); *c++ = cudaGetLastError(); narrow<<<dim3(1, 65536), 1>>>(); *c++ = cudaGetLastError(); wide<<<dim3(1, 2), dim3(1, 1, 3), 49152>>>(data + 1); *c++ = cudaGetLastError(); wide<<<1, 1, 49153>>>(data + 2); *c++ = cudaGetLastError();
  p = malloc(1 << 30); *c++ = p == nullptr; free(p); int* q = new int[1 << 28]; *c++ = q == nullptr; delete[] q;
}
#define SAYS(...) (printf("%s: ", #__VA_ARGS__), say<<<1, 1, 0, s>>>(++n), (__VA_ARGS__), printf("returned "), cudaDeviceSynchronize(), puts(""))
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  int h[24], n = 0, *d, *pin, *x; cudaStream_t s, t; cudaEvent_t e; cudaStreamCreate(&s); cudaStreamCreate(&t); cudaEventCreate(&e); cudaMalloc(&d, 64); cudaMallocHost(&pin, 64);
  calls<<<1, 1>>>(); SHOW(cudaMemcpyFromSymbol(h, codes, sizeof h));
  const char* names[] = {"a blocking stream", "peek", "last", "last again", "a timed event", "record", "wait", "copy", "fill", "copy from the host", "record in the tail stream", "record in fire-and-forget", "wait in the tail stream", "1 GiB", "last", "no bytes", "free null", "over the bounds", "a tall grid", "48 KiB", "more", "malloc fails", "new fails"};
  for (int i = 0; i < 23; ++i) printf("%s: %d\n", names[i], h[i]);
  cudaMemcpyFromSymbol(h, data, 12); cudaMemcpyFromSymbol(h + 3, copy, 12); printf("%d %d %d, %d %d %d\n", h[0], h[1], h[2], h[3], h[4], h[5]);
  SAYS(0); SAYS(cudaStreamSynchronize(s)); SAYS(cudaStreamSynchronize(0)); SAYS(cudaEventRecord(e, s), cudaEventSynchronize(e)); SAYS([&] { while (cudaStreamQuery(s)) {} }()); SAYS(cudaEventRecord(e, s), [&] { while (cudaEventQuery(e)) {} }());
  SAYS(cudaMemcpy(h, d, 4, cudaMemcpyDefault)); SAYS(cudaMemcpy(d, h, 4, cudaMemcpyDefault)); SAYS(cudaMemcpy(pin, d, 4, cudaMemcpyDefault)); SAYS(cudaMemcpy(pin, h, 4, cudaMemcpyDefault)); SAYS(cudaMemcpyAsync(h, d, 4, cudaMemcpyDefault, s)); SAYS(cudaMemset(pin, 0, 4));
  cudaMalloc(&x, 4); SAYS(cudaFree(x)); cudaMallocHost(&x, 4); SAYS(cudaFreeHost(x));
}
