// flags: -std=c++20 -lcuda
// How wrong bulk copies and barriers fail. An argument picks every sixteenth case from that one on.
#include "in_child.h"
#include "tensor_maps.h"

enum Kind { kLoad, kStore, kLoad3d, kIm2col, kIm2colStore, kIn, kOut, kPrefetch, kTensorPrefetch, kMapPrefetch, kArrive, kExpect, kInit, kInvalidate };
enum Home { kArgument, kGlobal, kShared, kLocal };

struct Case {
  Kind kind = kLoad;
  Tensor tensor;
  int x = 0, y = 0, z = 0, offset = 0;
  unsigned tile = 0, barrier = 0, bytes = 128, count = 1;
  long long global = 0;
  Home home = kArgument;
  int map_shift = 0;
  /// A word of the map, and the bits to flip in it.
  int word = 0;
  unsigned flips = 0;
  bool is_blank = false;
};

constexpr unsigned kSharedBytes = 4096;

__global__ void run(const __grid_constant__ CUtensorMap argument, Case c, char* in_global, char* memory, int* out) {
  extern __shared__ __align__(1024) char shared[];
  CUtensorMap local[2];
  const unsigned barrier = shared_address(shared) + c.barrier, tile = shared_address(shared) + 1024 + c.tile;
  const void* map = c.home == kArgument ? (const void*)&argument : in_global + c.map_shift;
  if (c.home == kShared) map = &(*reinterpret_cast<CUtensorMap*>(shared + 128) = argument);
  if (c.home == kLocal) map = &(local[c.x] = argument);
  memory += c.global;
  init_barrier(shared_address(shared), c.kind == kInit ? c.count : 1);
  init_barrier(shared_address(shared) + 8, 1);
  if (c.kind < kArrive) expect_bytes(shared_address(shared), c.bytes);
#define ISSUE(kind_, text) \
  if (c.kind == kind_) asm volatile(text ::"r"(tile), "l"(map), "r"(barrier), "r"(c.x), "r"(c.y), "r"(c.z), "h"(short(c.offset)), "l"(memory), "r"(c.bytes), "r"(c.count) : "memory")
#define LANDS ".mbarrier::complete_tx::bytes"
  ISSUE(kLoad, "cp.async.bulk.tensor.2d.shared::cluster.global" LANDS " [%0], [%1, {%3, %4}], [%2];");
  ISSUE(kStore, "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {%3, %4}], [%0];");
  ISSUE(kLoad3d, "cp.async.bulk.tensor.3d.shared::cluster.global" LANDS " [%0], [%1, {%3, %4, %5}], [%2];");
  ISSUE(kIm2col, "cp.async.bulk.tensor.3d.shared::cluster.global.im2col" LANDS " [%0], [%1, {%3, %4, %5}], [%2], {%6};");
  ISSUE(kIm2colStore, "cp.async.bulk.tensor.3d.global.shared::cta.im2col_no_offs.bulk_group [%1, {%3, %4, %5}], [%0];");
  ISSUE(kIn, "cp.async.bulk.shared::cluster.global" LANDS " [%0], [%7], %8, [%2];");
  ISSUE(kOut, "cp.async.bulk.global.shared::cta.bulk_group [%7], [%0], %8;");
  ISSUE(kPrefetch, "cp.async.bulk.prefetch.L2.global [%7], %8;");
  ISSUE(kTensorPrefetch, "cp.async.bulk.prefetch.tensor.2d.L2.global [%1, {%3, %4}];");
  ISSUE(kMapPrefetch, "prefetch.tensormap [%7];");
  ISSUE(kArrive, "mbarrier.arrive.shared.b64 _, [%2], %9;");
  ISSUE(kExpect, "mbarrier.arrive.expect_tx.shared.b64 _, [%2], %8;");
  ISSUE(kInvalidate, "mbarrier.inval.shared.b64 [%2]; mbarrier.arrive.shared.b64 _, [%2];");
  if (c.kind == kExpect && c.count == 2) expect_bytes(barrier, 0);
  commit_and_wait();
  linger();
  *out = has_ended(shared_address(shared));
}

int number = 0, picked = -1;

void attempt(const char* name, Case c) {
  if (picked >= 0 && number++ % 16 != picked) return;
  in_child(name, [&] {
    char *memory = on_device(1 << 16), *in_global = on_device();
    int *out = on_device<int>(), ended = 0;
    CUtensorMap map = {};
    if (c.tensor.address == Tensor().address) c.tensor.address = uintptr_t(memory);
    if (!c.is_blank && c.tensor.encode(&map) != CUDA_SUCCESS) return (void)printf("refused");
    reinterpret_cast<unsigned*>(&map)[c.word] ^= c.flips;
    cudaMemcpy(in_global + c.map_shift, &map, sizeof map, cudaMemcpyDefault);
    run<<<1, 1, kSharedBytes>>>(map, c, in_global, memory, out);
    print_end();
    if (cudaMemcpy(&ended, out, 4, cudaMemcpyDefault) == cudaSuccess) printf(", phase %s", ended ? "ends" : "goes on");
  });
}
#define TRY(...) attempt(#__VA_ARGS__, {__VA_ARGS__})

int main(int argc, char** argv) {
  if (argc > 1) picked = atoi(argv[1]);
  const Tensor columns = {.im2col = true, .rank = 3, .lower = {-1}, .upper = {-1}, .pixels = 4};
  const Tensor inner_columns = {.im2col = true, .rank = 3, .pixels = 4};
  const Tensor unmapped = {.address = 0x1000000}, swizzled = {.box = {32, 1}, .swizzle = 3};
  TRY(.kind = kLoad);
  TRY(.bytes = 64);
  TRY(.bytes = 256);
  TRY(.x = 1);
  TRY(.x = -2);
  TRY(.x = 1001);
  TRY(.x = 0x7ffffffc, .y = 0x7fffffff);
  TRY(.y = -0x7fffffff);
  TRY(.tile = 16);
  TRY(.tile = 64);
  TRY(.tensor = swizzled, .tile = 128);
  TRY(.tile = kSharedBytes - 1024 - 128);
  TRY(.tile = kSharedBytes - 1024);
  TRY(.tensor = {.box = {8, 8}}, .tile = kSharedBytes - 1024 - 128, .bytes = 256);
  TRY(.tile = 100000 / 128 * 128);
  TRY(.barrier = 4);
  TRY(.barrier = kSharedBytes + 1024);
  TRY(.home = kGlobal);
  TRY(.home = kGlobal, .map_shift = 64);
  TRY(.home = kGlobal, .map_shift = 32);
  TRY(.home = kShared);
  TRY(.home = kLocal);
  TRY(.is_blank = true);
  TRY(.tensor = unmapped);
  TRY(.tensor = unmapped, .y = 100);
  TRY(.tensor = {.rank = 3, .box = {8, 4, 1}});
  TRY(.kind = kLoad3d);
  TRY(.kind = kLoad3d, .tensor = columns);
  TRY(.kind = kIm2col, .tensor = {.rank = 3, .box = {8, 4, 1}});
  TRY(.kind = kIm2col, .tensor = columns, .y = -1);
  TRY(.kind = kIm2col, .tensor = columns, .y = -2);
  TRY(.kind = kIm2col, .tensor = columns, .y = 15);
  TRY(.kind = kIm2col, .tensor = columns, .x = 1);
  TRY(.kind = kIm2col, .tensor = columns, .x = -4);
  TRY(.kind = kIm2col, .tensor = columns, .z = -1);
  TRY(.kind = kIm2col, .tensor = columns, .z = 4);
  TRY(.kind = kIm2colStore, .tensor = columns);
  TRY(.kind = kIm2colStore, .tensor = inner_columns, .z = -1);
  TRY(.kind = kIm2colStore, .tensor = {.im2col = true, .rank = 3, .upper = {1}, .pixels = 4});
  TRY(.kind = kStore, .x = -4);
  TRY(.kind = kStore, .y = -1);
  TRY(.kind = kStore, .x = 1);
  TRY(.kind = kStore, .y = 100);
  TRY(.kind = kStore, .tile = 64);
  TRY(.kind = kStore, .tile = kSharedBytes);
  TRY(.kind = kStore, .tensor = unmapped);
  TRY(.word = 0, .flips = 8);
  TRY(.word = 2, .flips = 13 << 7 ^ 2 << 7);
  TRY(.word = 2, .flips = 3 << 13);
  TRY(.tensor = {.box = {64, 1}}, .bytes = 256, .word = 2, .flips = 3 << 13);
  TRY(.word = 2, .flips = 1 << 15);
  TRY(.word = 13, .flips = 1 << 24);
  TRY(.kind = kIn);
  TRY(.kind = kIn, .bytes = 0);
  TRY(.kind = kIn, .bytes = 24);
  TRY(.kind = kIn, .tile = 8);
  TRY(.kind = kIn, .global = 8);
  TRY(.kind = kIn, .tile = kSharedBytes - 1024 - 16);
  TRY(.kind = kIn, .global = 1LL << 40);
  TRY(.kind = kOut, .bytes = 24);
  TRY(.kind = kOut, .tile = 8);
  TRY(.kind = kOut, .global = 8);
  TRY(.kind = kOut, .tile = kSharedBytes);
  TRY(.kind = kPrefetch, .global = 8);
  TRY(.kind = kPrefetch, .global = 1LL << 40);
  TRY(.kind = kTensorPrefetch, .x = 1);
  TRY(.kind = kTensorPrefetch, .tensor = unmapped);
  TRY(.kind = kMapPrefetch, .global = 1LL << 40);
  TRY(.kind = kArrive, .count = 2);
  TRY(.kind = kArrive, .count = 0);
  TRY(.kind = kArrive, .barrier = 4);
  TRY(.kind = kExpect, .bytes = 16, .count = 2);
  TRY(.kind = kExpect, .bytes = (1 << 20) - 1);
  TRY(.kind = kExpect, .bytes = 1 << 20);
  TRY(.kind = kExpect, .bytes = 1 << 21);
  TRY(.kind = kInit, .count = 0);
  TRY(.kind = kInit, .count = 1 << 20);
  TRY(.kind = kInvalidate);
}
