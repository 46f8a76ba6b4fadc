// For probes of mipmapped arrays.
#pragma once

#include <vector>

#include "api_cases.h"

// `element(level, index)` gives what each holds.
template <class T, class Element>
cudaMipmappedArray_t pyramid(cudaExtent extent, unsigned levels, unsigned flags, Element element) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaMipmappedArray_t whole = nullptr;
  cudaMallocMipmappedArray(&whole, &format, extent, levels, flags);
  for (unsigned level = 0; level < levels; ++level) {
    cudaMemcpy3DParms copy = {};
    cudaGetMipmappedArrayLevel(&copy.dstArray, whole, level);
    cudaArrayGetInfo(nullptr, &copy.extent, nullptr, copy.dstArray);
    copy.extent.height += !copy.extent.height, copy.extent.depth += !copy.extent.depth;
    std::vector<T> values(copy.extent.width * copy.extent.height * copy.extent.depth);
    for (size_t index = 0; index < values.size(); ++index) values[index] = element(level, index);
    copy.srcPtr =
        make_cudaPitchedPtr(values.data(), copy.extent.width * sizeof(T), copy.extent.width, copy.extent.height);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
  }
  return whole;
}
inline cudaTextureDesc sampling(bool between_levels, bool within_level = false) {
  cudaTextureDesc t = {};
  t.normalizedCoords = 1, t.maxMipmapLevelClamp = 99;
  t.mipmapFilterMode = (cudaTextureFilterMode)between_levels, t.filterMode = (cudaTextureFilterMode)within_level;
  return t;
}
inline cudaTextureObject_t texture_of(cudaMipmappedArray_t whole, const cudaTextureDesc& t) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray, resource.res.mipmap.mipmap = whole;
  cudaTextureObject_t object = 0;
  if (const cudaError_t status = cudaCreateTextureObject(&object, &resource, &t, nullptr))
    printf("(creating: %d) ", status);
  return object;
}

enum Shape { Plane, NoLevel, Line, Volume, Layers, Cube, Integers };
// Each place is x, y, z and the level.
template <Shape shape>
__global__ void fetch_each(cudaTextureObject_t t, float4* places, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float4 p = places[i];
  places[i].x = shape == Plane     ? tex2DLod<float>(t, p.x, p.y, p.w)
                : shape == NoLevel ? tex2D<float>(t, p.x, p.y)
                : shape == Line    ? tex1DLod<float>(t, p.x, p.w)
                : shape == Volume  ? tex3DLod<float>(t, p.x, p.y, p.z, p.w)
                : shape == Layers  ? tex2DLayeredLod<float>(t, p.x, p.y, (int)p.z, p.w)
                : shape == Cube    ? texCubemapLod<float>(t, p.x, p.y, p.z, p.w)
                                   : (float)tex2DLod<int>(t, p.x, p.y, p.w);
}
template <Shape shape = Plane>
std::vector<float> fetch(cudaTextureObject_t t, std::vector<float4> places) {
  if (!t) return {};
  float4* on_device;
  cudaMalloc(&on_device, 16 * places.size());
  cudaMemcpy(on_device, places.data(), 16 * places.size(), cudaMemcpyHostToDevice);
  fetch_each<shape><<<places.size() / 64 + 1, 64>>>(t, on_device, places.size());
  cudaMemcpy(places.data(), on_device, 16 * places.size(), cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  std::vector<float> results;
  for (const float4& place : places) results.push_back(place.x);
  return results;
}
inline unsigned random_word() {
  static unsigned long long state = 1;
  return (state = state * 6364136223846793005 + 1442695040888963407) >> 32;
}
inline float random_fraction() { return (random_word() >> 8) * 0x1p-24f; }
