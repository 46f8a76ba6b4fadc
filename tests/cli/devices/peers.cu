// Two devices. With an argument, peer access is never enabled.
#include "../programs/expect.h"

__device__ int own;

__global__ void add_to_all(int* data, int amount) { data[threadIdx.x] += amount; }

int main(int argc, char**) {
  int count, *data[2], host[32], value;
  cudaStream_t streams[2];
  cudaGetDeviceCount(&count);
  EXPECT(count == 2 && cudaSetDevice(2) == cudaErrorInvalidDevice);
  for (int device : {0, 1}) {
    cudaSetDevice(device);
    cudaMalloc(&data[device], sizeof host);
    cudaMemset(data[device], 0, sizeof host);
    cudaStreamCreate(&streams[device]);
    cudaMemcpyToSymbol(own, &device, sizeof device);
    add_to_all<<<1, 32, 0, streams[device]>>>(data[device], device + 1);
  }
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, data[1]);
  cudaStreamGetDevice(streams[0], &value);
  EXPECT(attributes.device == 1 && value == 0);
  cudaGetLastError();
  add_to_all<<<1, 32, 0, streams[0]>>>(data[1], 100);
  EXPECT(cudaGetLastError() == cudaErrorInvalidResourceHandle);
  cudaMemcpyPeer(data[1], 1, data[0], 0, sizeof(int));

  if (argc == 1) EXPECT(cudaDeviceEnablePeerAccess(0, 0) == cudaSuccess);
  add_to_all<<<1, 32>>>(data[0], 10);
  if (cudaDeviceSynchronize() == cudaErrorIllegalAddress) return 3;
  EXPECT(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
  cudaMemcpy(host, data[1], sizeof host, cudaMemcpyDeviceToHost);
  EXPECT(host[0] == 1 && host[1] == 2);

  // A reset leaves the other device alone, and this one chosen.
  cudaDeviceReset();
  cudaGetDevice(&value);
  EXPECT(value == 1);
  cudaSetDevice(0);
  cudaMemcpyFromSymbol(&value, own, sizeof value);
  cudaMemcpy(host, data[0], sizeof host, cudaMemcpyDeviceToHost);
  EXPECT(value == 0 && host[31] == 11);
  return cudaFree(data[0]);
}
