// The bits of results that mix two levels, at random places. Each line has a hash of 4096 and the first few.
#include "mipmap_cases.h"

template <class T, Shape shape = Plane, class Element>
void sweep(const char* name, cudaExtent extent, Element element) {
  const cudaMipmappedArray_t whole = pyramid<T>(extent, 4, 0, element);
  for (int mode = 1; mode < 5; ++mode) {
    cudaTextureDesc t = sampling(mode & 6, mode != 2);
    t.disableTrilinearOptimization = mode == 4;
    t.readMode = sizeof(T) < 4 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    std::vector<float4> places(4096);
    for (float4& p : places) p.x = random_fraction(), p.y = random_fraction(), p.z = random_fraction(), p.w = 3 * random_fraction();
    const std::vector<float> results = fetch<shape>(texture_of(whole, t), places);
    unsigned hash = 0, bits;
    for (float value : results) memcpy(&bits, &value, 4), hash = hash * 31 + bits;
    printf("%s, mode %d: %08x", name, mode, hash);
    for (size_t i = 0; i < 3 && i < results.size(); ++i) printf(" %a", results[i]);
    puts("");
  }
}

void filtering() {
  const cudaExtent plane = make_cudaExtent(20, 16, 0);
  sweep<float>("levels", plane, [](unsigned level, size_t) { return 256.f * level; });
  sweep<float>("floats", plane, [](unsigned, size_t) { return random_fraction(); });
  sweep<unsigned char>("bytes", plane, [](unsigned, size_t) { return random_word() >> 24; });
  sweep<short>("shorts", plane, [](unsigned, size_t) { return (short)(random_word() >> 16); });
  sweep<float, Volume>("volume", make_cudaExtent(8, 8, 8), [](unsigned, size_t) { return random_word() >> 24; });
}

int main() { SECTION(filtering); }
