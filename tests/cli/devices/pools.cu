// Each device has its own default pool, whose memory a peer can use once it has been given access. An argument skips that.
#include <cassert>
#include <initializer_list>

__global__ void add_one(int* cell) { ++*cell; }

int main(int count, char**) {
  cudaMemPool_t pools[2];
  for (int device : {0, 1}) cudaDeviceGetDefaultMemPool(&pools[device], device);
  assert(pools[0] != pools[1]);
  int *before, *after, values[2] = {};
  cudaMallocAsync(&before, sizeof(int), 0);
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1}};
  cudaMemPoolGetAccess(&access.flags, pools[0], &access.location);
  assert(access.flags == cudaMemAccessFlagsProtNone);
  access.flags = cudaMemAccessFlagsProtReadWrite;
  if (count == 1) cudaMemPoolSetAccess(pools[0], &access, 1);
  cudaMallocAsync(&after, sizeof(int), 0);
  for (int* cell : {before, after}) cudaMemset(cell, 0, sizeof(int));
  cudaDeviceSynchronize();

  cudaSetDevice(1);
  for (int* cell : {before, after}) add_one<<<1, 1>>>(cell);
  if (cudaDeviceSynchronize() != cudaSuccess) return 3;
  cudaMemcpy(values, before, sizeof(int), cudaMemcpyDefault);
  cudaMemcpy(values + 1, after, sizeof(int), cudaMemcpyDefault);
  assert(values[0] == 1 && values[1] == 1);
  return cudaFree(before) || cudaFree(after);
}
