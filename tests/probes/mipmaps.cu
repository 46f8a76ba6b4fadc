// Mipmapped arrays: their levels, and which of them a fetch reads.
#include <cmath>

#include "mipmap_cases.h"

const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
void levels(size_t width, size_t height, size_t depth, unsigned count, unsigned flags = 0) {
  cudaMipmappedArray_t whole; cudaArray_t level; cudaExtent e; unsigned got;
  const cudaError_t status = cudaMallocMipmappedArray(&whole, &floats, make_cudaExtent(width, height, depth), count, flags);
  printf("%zux%zux%zu, %u levels, flags %u: %d", width, height, depth, count, flags, status);
  for (unsigned i = 0; !status && i < 20 && !cudaGetMipmappedArrayLevel(&level, whole, i); ++i) cudaArrayGetInfo(nullptr, &e, &got, level), printf(" %zux%zux%zu/%u", e.width, e.height, e.depth, got);
  puts("");
  if (!status) cudaFreeMipmappedArray(whole);
}

void allocating() {
  levels(8, 4, 0, 4); levels(8, 4, 0, 9); levels(8, 4, 0, 0); levels(13, 0, 0, 9); levels(5, 3, 17, 9); levels(4, 4, 9, 9, cudaArrayLayered); levels(4, 0, 3, 2, cudaArrayLayered); levels(4, 4, 6, 9, cudaArrayCubemap); levels(4, 4, 0, 2, cudaArraySurfaceLoadStore);
  levels(0, 0, 0, 1); levels(4, 2, 6, 2, cudaArrayCubemap); levels(4, 4, 0, 2, cudaArrayTextureGather); levels(32768, 1, 0, 1); levels(32769, 1, 0, 1); levels(32769, 1, 0, 2); levels(32769, 0, 0, 2);
  cudaMipmappedArray_t whole; cudaArray_t a, b;
  SHOW(cudaMallocMipmappedArray(nullptr, &floats, make_cudaExtent(4, 4, 0), 2)); SHOW(cudaMallocMipmappedArray(&whole, nullptr, make_cudaExtent(4, 4, 0), 2)); SHOW(cudaMallocMipmappedArray(&whole, &floats, make_cudaExtent(4, 4, 0), 2));
  cudaGetMipmappedArrayLevel(&a, whole, 1); VALUE(cudaGetMipmappedArrayLevel(&b, whole, 1), "%d", a == b); SHOW(cudaGetMipmappedArrayLevel(&b, whole, 2)); SHOW(cudaGetMipmappedArrayLevel(nullptr, whole, 0)); SHOW(cudaGetMipmappedArrayLevel(&b, nullptr, 0));
  cudaResourceDesc resource = {}; cudaSurfaceObject_t surface;
  VALUE(cudaGetTextureObjectResourceDesc(&resource, texture_of(whole, sampling(false))), "%d %d", resource.resType, resource.res.mipmap.mipmap == whole); SHOW(cudaCreateSurfaceObject(&surface, &resource));
  SHOW(cudaFreeMipmappedArray(nullptr)); SHOW(cudaFreeMipmappedArray(whole));
  cudaMallocMipmappedArray(&whole, &floats, make_cudaExtent(4, 4, 0), 2); cudaGetMipmappedArrayLevel(&a, whole, 1); SHOW(cudaFreeArray(a));
}

template <Shape shape = Plane>
void show(const char* name, cudaMipmappedArray_t whole, const cudaTextureDesc& t, float x = 0.7f, float y = 0.3f, float z = 0.6f) {
  std::vector<float4> places;
  for (float level : {-1.f, 0.f, 0.25f, 0.49f, 0.5f, 0.51f, 1.f, 1.5f, 1.75f, 2.5f, 3.f, 9.f, INFINITY, -INFINITY, NAN}) places.push_back({x, y, z, level});
  printf("%s:", name);
  for (float value : fetch<shape>(texture_of(whole, t), places)) printf(" %g", value);
  puts("");
}

void fetching() {
  const auto numbered = [](unsigned level, size_t index) { return 1024 * level + index; };
  const cudaMipmappedArray_t plane = pyramid<float>(make_cudaExtent(10, 8, 0), 4, 0, numbered);
  for (const bool blends : {false, true}) {
    puts(blends ? "between levels" : "the nearest level");
    cudaTextureDesc t = sampling(blends);
    show("plane", plane, t); show<NoLevel>("no level", plane, t);
    show<Line>("line", pyramid<float>(make_cudaExtent(16, 0, 0), 3, 0, numbered), t); show<Volume>("volume", pyramid<float>(make_cudaExtent(8, 4, 8), 4, 0, numbered), t);
    show<Layers>("layers", pyramid<float>(make_cudaExtent(8, 8, 3), 4, cudaArrayLayered, numbered), t, 0.7f, 0.3f, 2); show<Cube>("cube", pyramid<float>(make_cudaExtent(8, 8, 6), 4, cudaArrayCubemap, numbered), t, 0.2f, -1, 0.6f);
    show<Integers>("integers", pyramid<int>(make_cudaExtent(8, 8, 0), 4, 0, numbered), t);
    t.maxMipmapLevelClamp = 0; show("no clamp set", plane, t);
    t.minMipmapLevelClamp = 0.75f; t.maxMipmapLevelClamp = 2.25f; show("clamped", plane, t); show<NoLevel>("clamped, no level", plane, t);
    t.minMipmapLevelClamp = 2; t.maxMipmapLevelClamp = 1; show("clamps crossed", plane, t);
    t = sampling(blends); t.mipmapLevelBias = 0.75f; show("biased", plane, t); show<NoLevel>("biased, no level", plane, t);
    t.mipmapLevelBias = -1; t.maxMipmapLevelClamp = 1; show("biased and clamped", plane, t);
    t = sampling(blends); t.normalizedCoords = 0; show("counted coordinates", plane, t, 3.5f, 1.5f); show("small counted coordinates", plane, t);
    t = sampling(blends); t.disableTrilinearOptimization = 1; show("not optimised", plane, t);
  }
}

int main() { SECTION(allocating); SECTION(fetching); }
