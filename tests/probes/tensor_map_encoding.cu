// flags: -std=c++20 -lcuda
// Which tensor maps the driver refuses, and the 128 bytes of the others.
#include "tensor_maps.h"

unsigned encode(const Tensor& tensor, unsigned hash, int* accepted) {
  CUtensorMap map;
  memset(&map, 0xaa, sizeof map);
  const CUresult result = tensor.encode(&map);
  if (verbose) tensor.print(), printf(" -> %d", result), dump(&map, sizeof map), printf("\n");
  *accepted += result == CUDA_SUCCESS;
  return result == CUDA_SUCCESS ? hash_of(&map, sizeof map, hash) : mix(hash + result);
}

/// Gives one field each of those values.
template <class Set>
void vary(const char* name, Tensor tensor, std::initializer_list<long long> values, Set set) {
  unsigned hash = 1;
  char results[64] = {};
  for (int each = 0; const long long value : values) {
    int accepted = 0;
    set(tensor, value);
    hash = encode(tensor, hash, &accepted);
    results[each++] = accepted ? 'y' : 'n';
  }
  printf("  %s: %s %08x\n", name, results, hash);
}
#define VARY(field, ...) vary(#field, base, {__VA_ARGS__}, [](Tensor& tensor, long long value) { tensor.field = value; })

void try_edges(const char* name, const Tensor& base) {
  printf("%s\n", name);
  VARY(type, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
  VARY(rank, 0, 1, 2, 3, 4, 5, 6);
  VARY(address, 0, 8, 16, 32, 0x7f0000000010, 0x7f0000000020, 1LL << 47, 1LL << 48, 1LL << 49, 1LL << 56, 1LL << 57, -32);
  VARY(sizes[0], 0, 1, 3, 65, 1000, 1LL << 31, 1LL << 32, (1LL << 32) + 1);
  VARY(sizes[1], 0, 1, 17, 511, 512, 513, 1LL << 31, 1LL << 32, (1LL << 32) + 1);
  VARY(sizes[2], 0, 1, 31, 32, 33, 1LL << 31, 1LL << 32, (1LL << 32) + 1);
  VARY(strides[0], 0, 8, 16, 32, 48, 1LL << 32, 1LL << 36, (1LL << 40) - 32, 1LL << 40, -32);
  VARY(strides[1], 0, 8, 16, 32, 48, 1LL << 32, 1LL << 36, (1LL << 40) - 32, 1LL << 40);
  VARY(steps[0], 0, 1, 2, 3, 8, 9);
  VARY(steps[1], 0, 1, 2, 3, 8, 9);
  VARY(steps[2], 0, 1, 2, 3, 8, 9);
  VARY(interleave, -1, 0, 1, 2, 3);
  VARY(swizzle, -1, 0, 1, 2, 3, 4, 5, 6, 7);
  VARY(promotion, -1, 0, 1, 2, 3, 4);
  VARY(fill, -1, 0, 1, 2);
  if (base.im2col) {
    VARY(lower[0], -32769, -32768, -129, -128, -17, -16, -1, 1, 15, 16, 17, 127, 128, 32767, 32768);
    VARY(upper[0], -32769, -32768, -129, -128, -17, -16, -15, -1, 1, 15, 16, 127, 128, 32767, 32768);
    VARY(lower[1], -129, -128, -17, -16, -1, 1, 3, 4, 5, 15, 16);
    VARY(upper[1], -17, -16, -5, -4, -3, -1, 1, 15, 16, 127, 128);
    VARY(channels, 0, 1, 2, 3, 4, 8, 12, 16, 32, 33, 64, 256, 257, 260);
    VARY(pixels, 0, 1, 2, 255, 256, 257, 1024, 1025);
  } else {
    VARY(box[0], 0, 1, 2, 3, 4, 8, 12, 16, 32, 33, 64, 68, 256, 257, 260);
    VARY(box[1], 0, 1, 17, 256, 257);
    VARY(box[2], 0, 1, 5, 256, 257);
  }
}

Tensor random_tensor(Random& random, bool im2col) {
  Tensor tensor = {im2col, random.between(0, kTypes - 1), unsigned(random.between(im2col ? 3 : 1, 5))};
  const unsigned bytes = kElementBytes[tensor.type];
  tensor.address += 16 * random.among({0, 2, 8, 64, 4097});
  tensor.interleave = random.among({0, 0, 0, 0, 1, 2});
  tensor.swizzle = random.among({0, 0, 1, 1, 2, 3});
  tensor.promotion = random.between(0, 3);
  tensor.fill = random.among({0, 0, 0, 1});
  uint64_t stride = bytes;
  for (unsigned axis = 0; axis < tensor.rank; ++axis) {
    tensor.sizes[axis] = random.between(1, random.among({4, 16, 64, 300, 70000}));
    stride = (stride * tensor.sizes[axis] + 31) / 32 * 32 % (1ULL << 40) + 16 * random.among({0, 0, 0, 0, 0, 2, 64, 1});
    tensor.strides[axis] = random.between(0, 9) ? stride : 32 * random.between(0, 9);
    tensor.box[axis] = random.between(1, random.among({2, 8, 32, 256}));
    tensor.steps[axis] = random.among({1, 1, 1, 1, 2, 3, 8});
    if (axis < 3) tensor.lower[axis] = random.between(-4, 1), tensor.upper[axis] = random.between(-4, 2);
  }
  if (random.between(0, 9)) tensor.box[0] = random.among({16, 16, 32, 32, 48, 64, 128, 256}) / bytes;
  tensor.channels = tensor.box[0];
  tensor.pixels = random.between(1, random.among({16, 256, 1024}));
  return tensor;
}

/// How large a box may be.
void try_volumes() {
  Tensor base = {.rank = 3, .box = {64, 4, 1}};
  VARY(box[2], 128, 226, 227, 228, 229, 255, 256);
  base.steps[1] = 2;
  VARY(box[2], 128, 226, 227, 228, 229, 255, 256);
  base = {.im2col = true, .rank = 3, .channels = 256};
  VARY(pixels, 128, 226, 227, 228, 229, 255, 256, 1024);
}

void try_pointers() {
  CUtensorMap maps[2];
  const Tensor t = {.rank = 3};
  const auto tiled = [&](void* map, int null, unsigned rank = 3) {
    return cuTensorMapEncodeTiled((CUtensorMap*)map, CU_TENSOR_MAP_DATA_TYPE_UINT32, rank, (void*)t.address,
                                  null == 1 ? nullptr : t.sizes, null == 2 ? nullptr : t.strides,
                                  null == 3 ? nullptr : t.box, null == 4 ? nullptr : t.steps, {}, {}, {}, {});
  };
  printf("null map %d, misaligned %d", tiled(nullptr, 0), tiled((char*)maps + 32, 0));
  for (int null = 1; null <= 4; ++null) printf(", null %d: %d", null, tiled(maps, null));
  printf(", one axis and no strides %d\n", tiled(maps, 2, 1));
  for (int interleave : {0, 2}) {
    Tensor{.rank = 3, .interleave = interleave, .swizzle = 1}.encode(maps);
    printf("replace:");
    for (uint64_t address : {0ULL, 8ULL, 16ULL, 0x7e0000000020ULL, 1ULL << 57}) {
      printf(" %d", cuTensorMapReplaceAddress(maps, (void*)address));
      printf(" %08x", hash_of(maps, sizeof *maps));
      if (verbose) dump(maps, sizeof *maps), printf("\n");
    }
    printf("\n");
  }
  printf("replace in a misaligned map %d\n", cuTensorMapReplaceAddress((CUtensorMap*)((char*)maps + 32), (void*)t.address));
}

int main(int argc, char**) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  CUtensorMap map;
  printf("before cuInit: %d\n", Tensor().encode(&map));
  cuInit(0);
  printf("with no context: %d", Tensor().encode(&map));
  printf(" %d\n", cuTensorMapReplaceAddress(&map, (void*)Tensor().address));
  cudaFree(0);
  verbose = argc > 1;
  try_edges("tiled", {.rank = 3});
  try_edges("tiled floats, swizzled", {.type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, .rank = 3, .swizzle = 2, .fill = 1});
  try_edges("interleaved by 16", {.rank = 3, .interleave = 1});
  try_edges("interleaved by 32", {.rank = 4, .interleave = 2, .swizzle = 1});
  for (unsigned rank : {3, 4, 5}) try_edges("im2col", {.im2col = true, .rank = rank, .swizzle = rank == 4 ? 3 : 0});
  try_edges("im2col, interleaved", {.im2col = true, .rank = 4, .interleave = 1});
  try_volumes();
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random = {seed * 1000003};
    unsigned hash = 1;
    int accepted = 0;
    for (int each = 0; each < 500; ++each) hash = encode(random_tensor(random, seed % 2), hash, &accepted);
    printf("random %u: %d accepted, %08x\n", seed, accepted, hash);
  }
  try_pointers();
}
