// What other threads write is seen through __restrict__ pointers after a barrier of any kind.
#include <cstdio>
#include <cooperative_groups.h>
constexpr int N = 64;
#define ROTATE(s, t, n, sync) s[t] = t; for (int i = 0; i < 3; ++i) { sync; const int x = s[(t + 1) % n]; sync; s[t] += x; } sync;
#define BODY(n, sync) { const int t = threadIdx.x % n; ROTATE(s, t, n, sync) return s[(t + 5) % n]; }
__device__ __noinline__ void hidden_barrier() { __syncthreads(); }
__device__ int inlined(int* __restrict__ s) BODY(N, __syncthreads())
__device__ __noinline__ int called(int* __restrict__ s) BODY(N, __syncthreads())
__device__ int through_call(int* __restrict__ s) BODY(N, hidden_barrier())
__device__ int through_pointer(int* __restrict__ s, void (*sync)()) BODY(N, sync())
__device__ int counting(int* __restrict__ s) BODY(N, __syncthreads_count(1))
__device__ int in_ptx(int* __restrict__ s) BODY(N, asm volatile("bar.sync 0;" ::: "memory"))
__device__ int in_group(int* __restrict__ s) BODY(N, cooperative_groups::this_thread_block().sync())
__device__ int in_warp(int* __restrict__ s) BODY(32, __syncwarp())
__device__ int by_reference(int (&__restrict__ s)[N]) BODY(N, __syncthreads())
struct Tile { int s[N]; __device__ int member() __restrict__ BODY(N, __syncthreads()) };
struct Holder { int* __restrict__ s; __device__ int field() BODY(N, __syncthreads()) };
__device__ int local(int* p) { int* __restrict__ s = p; BODY(N, __syncthreads()) }
__device__ void (*volatile barrier)() = hidden_barrier;
template <int How> __global__ void kernel(int* out) {
  __shared__ Tile tile; int* s = tile.s; int r;
  if (How == 0) r = inlined(s);
  if (How == 1) r = called(s);
  if (How == 2) r = through_call(s);
  if (How == 3) r = through_pointer(s, barrier);
  if (How == 4) r = counting(s);
  if (How == 5) r = in_ptx(s);
  if (How == 6) r = in_group(s);
  if (How == 7) r = in_warp(s + threadIdx.x / 32 * 32);
  if (How == 8) r = by_reference(tile.s);
  if (How == 9) r = tile.member();
  if (How == 10) r = Holder{s}.field();
  if (How == 11) r = local(s);
  out[threadIdx.x] = r;
}
__global__ void in_global(int* __restrict__ s) { const int t = threadIdx.x; ROTATE(s, t, N, __syncthreads()) }
__global__ void from_malloc(int* out) {
  __shared__ int* shared; int* s = nullptr; const int t = threadIdx.x;
  if (t == 0) shared = s = (int*)malloc(N * sizeof(int));
  __syncthreads();
  if (t != 0) s = shared;
  ROTATE(s, t, N, __syncthreads()) out[t] = s[t]; __syncthreads();
  if (t == 0) free(s);
}
int* out;
void report(const char* name) {
  int host[N]; cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost); unsigned h = 0; for (int x : host) h = h * 31 + x;
  printf("%s: %d %d %d, hash %08x\n", name, host[0], host[31], host[63], h); cudaMemset(out, 0, sizeof host);
}
#define RUN(how, name) kernel<how><<<1, N>>>(out); report(name);
int main() {
  cudaMalloc(&out, N * sizeof(int));
  RUN(0, "inlined") RUN(1, "called") RUN(2, "barrier in a callee") RUN(3, "barrier behind a pointer") RUN(4, "counting barrier") RUN(5, "barrier in PTX") RUN(6, "group") RUN(7, "warp")
  RUN(8, "reference") RUN(9, "this") RUN(10, "field") RUN(11, "local")
  in_global<<<1, N>>>(out); report("kernel's parameter");
  from_malloc<<<1, N>>>(out); report("malloc");
  cudaFree(out);
}
