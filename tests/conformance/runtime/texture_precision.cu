// The exact bits of filtered and unfiltered fetches, for random elements and coordinates.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kSamples = 4096;
enum Geometry { kLine, kPlane, kVolume, kLayers, kGather, kCube };

unsigned next_random() {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return state >> 32;
}

float between(float low, float high) { return low + (double)(high - low) * (next_random() >> 8) / (1 << 24); }

template <Geometry kGeometry>
__global__ void sample(cudaTextureObject_t texture, float4* data) {
  float4& at = data[blockIdx.x * blockDim.x + threadIdx.x];
  if (kGeometry == kLine) at = tex1D<float4>(texture, at.x);
  if (kGeometry == kPlane) at = tex2D<float4>(texture, at.x, at.y);
  if (kGeometry == kVolume) at = tex3D<float4>(texture, at.x, at.y, at.z);
  if (kGeometry == kLayers) at = tex2DLayered<float4>(texture, at.x, at.y, threadIdx.x % 4);
  if (kGeometry == kGather) at = tex2Dgather<float4>(texture, at.x, at.y, 1);
  if (kGeometry == kCube) at = texCubemap<float4>(texture, at.x, at.y, at.z);
}

template <Geometry kGeometry, class Channel>
void run(const char* name, cudaExtent extent, unsigned flags = 0) {
  const bool is_float = sizeof(Channel) == 4;
  const size_t height = extent.height ? extent.height : 1, depth = extent.depth ? extent.depth : 1;
  std::vector<Channel> elements(4 * extent.width * height * depth);
  // Lockstep's last bit may differ where a volume's neighbouring slices are far apart in magnitude.
  const auto real = [] { return kGeometry == kVolume ? between(1, 2) : between(-1, 1); };
  for (Channel& each : elements) {
    const int scale = kGeometry == kVolume ? 1 : 1 << next_random() % 8;
    each = is_float ? Channel(real() * scale) : Channel(next_random());
  }
  const int bits = 8 * sizeof(Channel);
  const cudaChannelFormatDesc format = {bits, bits, bits, bits,
                                        is_float          ? cudaChannelFormatKindFloat
                                        : Channel(-1) < 0 ? cudaChannelFormatKindSigned
                                                          : cudaChannelFormatKindUnsigned};
  cudaResourceDesc resource = {};
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(elements.data(), extent.width * 4 * sizeof(Channel), extent.width, height);
  copy.dstArray = resource.res.array.array;
  copy.extent = make_cudaExtent(extent.width, height, depth);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);

  float4* data;
  cudaMallocManaged(&data, kSamples * sizeof(float4));
  for (int linear = 0; linear < (kGeometry == kCube || kGeometry == kGather ? 1 : 2); ++linear) {
    printf("%s, %s:", name, linear ? "linear" : "point");
    for (int variant = kGeometry == kCube ? 5 : 0; variant < (kGeometry == kCube ? 6 : 8); ++variant) {
      cudaTextureDesc sampling = {};
      for (auto& mode : sampling.addressMode) mode = cudaTextureAddressMode(variant % 4);
      sampling.normalizedCoords = variant / 4;
      sampling.filterMode = cudaTextureFilterMode(linear);
      sampling.readMode = is_float ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
      sampling.borderColor[1] = 1;
      cudaTextureObject_t texture;
      cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
      const auto along = [&](size_t size) { return between(-1.25f, 2.25f) * (sampling.normalizedCoords ? 1 : size); };
      for (int i = 0; i < kSamples; ++i) data[i] = {along(extent.width), along(height), along(depth), 0};
      sample<kGeometry><<<kSamples / 128, 128>>>(texture, data);
      if (cudaError_t error = cudaDeviceSynchronize()) printf(" %s", cudaGetErrorName(error));
      unsigned hash = 2166136261u;
      for (size_t i = 0; i < kSamples * sizeof(float4); ++i) hash = (hash ^ ((unsigned char*)data)[i]) * 16777619u;
      printf(" %08x", hash);
      cudaDestroyTextureObject(texture);
    }
    printf("\n");
  }
  cudaFree(data);
  cudaFreeArray(resource.res.array.array);
}

int main() {
  run<kLine, float>("line of 1000", {1000, 0, 0});
  run<kLine, float>("line of 8192", {8192, 0, 0});
  run<kLine, float>("line of 8193", {8193, 0, 0});
  run<kLine, float>("line of 100000", {100000, 0, 0});
  run<kPlane, float>("plane", {37, 21, 0});
  run<kPlane, float>("long plane", {20000, 7, 0});
  run<kPlane, unsigned char>("unsigned bytes", {37, 21, 0});
  run<kPlane, signed char>("signed bytes", {37, 21, 0});
  run<kPlane, unsigned short>("unsigned shorts", {37, 21, 0});
  run<kPlane, short>("signed shorts", {37, 21, 0});
  run<kVolume, float>("volume", {9, 10, 11});
  run<kVolume, unsigned char>("volume of bytes", {9, 10, 11});
  run<kLayers, float>("layers", {9, 10, 3}, cudaArrayLayered);
  run<kGather, float>("gather", {9, 10, 0}, cudaArrayTextureGather);
  run<kCube, float>("cube", {4, 4, 6}, cudaArrayCubemap);
}
