// What the API says of kernels, their occupancy, and the launches that they allow.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// These print a call and its error, and VALUE also what follows it.
#define CALL(text, ...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", text, cudaGetErrorName(error)))
#define SHOW(...) (CALL(#__VA_ARGS__, __VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(#call, call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
#include <cooperative_groups.h>
__constant__ int table[64];
__global__ void plain(int* p) { if (p) *p = 1; }
__global__ void __launch_bounds__(96) bounded(int* p) { if (p) *p = table[threadIdx.x]; }
__global__ void tiled(int* p) { __shared__ int tile[2500]; tile[threadIdx.x] = 1; __syncthreads(); if (p) *p = tile[*p]; }
__global__ void together(int* p) { auto grid = cooperative_groups::this_grid(); if (threadIdx.x == 0) atomicAdd(p, 1); grid.sync(); if (grid.thread_rank() == 0) p[1] = p[0]; }
__global__ void valid(int* p) { *p = cooperative_groups::this_grid().is_valid(); }
template <class K> void describe(const char* name, K kernel) { cudaFuncAttributes a; error = cudaFuncGetAttributes(&a, kernel); printf("%s: %s, threads %d, shared %zu, dynamic %d, carveout %d, constant %zu, local %zu, versions %d %d\n", name, cudaGetErrorName(error), a.maxThreadsPerBlock, a.sharedSizeBytes, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout, a.constSizeBytes, a.localSizeBytes, a.ptxVersion, a.binaryVersion); }
#define LAUNCH(...) SHOW((__VA_ARGS__, cudaGetLastError()))
#define BLOCKS(...) (n = -1, VALUE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, __VA_ARGS__), "%d", n))
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  int *d, n, grid, block, h[2], *null = nullptr; cudaMalloc(&d, 8); cudaMemset(d, 0, 8); void* args[] = {&d}; cudaFuncAttributes a;
  const auto dynamic = cudaFuncAttributeMaxDynamicSharedMemorySize, carveout = cudaFuncAttributePreferredSharedMemoryCarveout;
  describe("plain", plain); describe("bounded", bounded); describe("tiled", tiled); SHOW(cudaFuncGetAttributes(&a, (const void*)nullptr)); SHOW(cudaFuncGetAttributes(&a, (const void*)puts)); SHOW(cudaFuncGetAttributes(nullptr, plain));
  LAUNCH(bounded<<<1, 96>>>(null)); LAUNCH(bounded<<<1, 97>>>(null)); LAUNCH(bounded<<<1, dim3(10, 10)>>>(null)); LAUNCH(tiled<<<1, 1, 39152>>>(null)); LAUNCH(tiled<<<1, 1, 39153>>>(null)); LAUNCH(plain<<<1, 1, (1ull << 32) + 8>>>(null));
  BLOCKS(plain, 1, 0); BLOCKS(plain, 65, 0); BLOCKS(plain, 1024, 0); BLOCKS(plain, -1, 0); BLOCKS(plain, 32, 49152); BLOCKS(plain, 32, 49153); BLOCKS(bounded, 96, 0); BLOCKS(bounded, 128, 0); BLOCKS(tiled, 32, 0); BLOCKS(tiled, 32, 20000);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&n, plain, 32, 0, 2));
  VALUE(cudaOccupancyMaxPotentialBlockSize(&grid, &block, plain), "%d %d", grid, block); VALUE(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded), "%d %d", grid, block);
  VALUE(cudaOccupancyMaxPotentialBlockSize(&grid, &block, plain, 0, 100), "%d %d", grid, block); VALUE(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiled, 30000), "%d %d", grid, block); VALUE(cudaOccupancyMaxPotentialBlockSize(&grid, &block, plain, 60000), "%d %d", grid, block);
  SHOW(cudaFuncSetAttribute(tiled, dynamic, 222449)); SHOW(cudaFuncSetAttribute(tiled, dynamic, 222448)); LAUNCH(tiled<<<1, 1, 222448>>>(null)); BLOCKS(tiled, 32, 100000); SHOW(cudaFuncSetAttribute(tiled, dynamic, -1));
  SHOW(cudaFuncSetAttribute(tiled, dynamic, 100)); LAUNCH(tiled<<<1, 1, 101>>>(null)); BLOCKS(tiled, 32, 101);
  SHOW(cudaFuncSetAttribute(tiled, carveout, 101)); SHOW(cudaFuncSetAttribute(tiled, carveout, -2)); SHOW(cudaFuncSetAttribute(tiled, carveout, 25)); describe("tiled", tiled); BLOCKS(tiled, 32, 0);
  SHOW(cudaFuncSetAttribute(tiled, carveout, 0)); BLOCKS(tiled, 32, 0); SHOW(cudaFuncSetAttribute(tiled, (cudaFuncAttribute)0, 1));
  SHOW(cudaFuncSetCacheConfig(plain, (cudaFuncCache)4)); SHOW(cudaFuncSetCacheConfig(plain, cudaFuncCachePreferL1)); BLOCKS(plain, 32, 4096);
  valid<<<1, 1>>>(d); VALUE(cudaMemcpy(h, d, 4, cudaMemcpyDeviceToHost), "valid %d", h[0]); cudaMemset(d, 0, 8);
  SHOW(cudaLaunchCooperativeKernel((void*)together, 265, 1024, args, 0, 0)); SHOW(cudaLaunchCooperativeKernel((void*)together, 0, 32, args, 0, 0)); SHOW(cudaLaunchCooperativeKernel((void*)together, 529, 32, args, 49152, 0));
  SHOW(cudaLaunchCooperativeKernel((void*)together, dim3(4, 3, 2), 64, args, 0, 0)); VALUE(cudaMemcpy(h, d, 8, cudaMemcpyDeviceToHost), "%d", h[1]);
  cudaLaunchConfig_t config = {}; cudaLaunchAttribute attribute = {}; SHOW(cudaLaunchKernelEx(&config, valid, d)); config.gridDim = 2; config.blockDim = 2; config.attrs = &attribute; config.numAttrs = 1; SHOW(cudaLaunchKernelEx(&config, valid, d));
  attribute.id = cudaLaunchAttributeCooperative; attribute.val.cooperative = 1; SHOW(cudaLaunchKernelEx(&config, valid, d)); VALUE(cudaMemcpy(h, d, 4, cudaMemcpyDeviceToHost), "valid %d", h[0]);
  attribute.id = (cudaLaunchAttributeID)999; SHOW(cudaLaunchKernelEx(&config, valid, d)); SHOW(cudaLaunchKernel((void*)plain, 1, 1, nullptr, 0, 0));
  cudaDeviceReset(); describe("tiled after a reset", tiled);
  together<<<2, 2>>>((cudaMalloc(&d, 8), d)); SHOW(cudaDeviceSynchronize());
}
