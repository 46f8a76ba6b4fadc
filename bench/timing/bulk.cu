// Copying 2048x2048 floats through shared memory, with tensor copies.
#include <cuda.h>

#include <cstdint>

#include "timer.h"
constexpr int kSide = 2048;

// One thread of each block moves tiles of `width` by `height`, with that many loads under way.
template <int width, int height, int stages>
__global__ void copy(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out) {
  constexpr int kAcross = kSide / width, kTiles = kAcross * (kSide / height), kBytes = 4 * width * height;
  __shared__ __align__(128) float tiles[stages][width * height];
  __shared__ uint64_t full[stages];
  if (threadIdx.x != 0) return;
  const unsigned tile = __cvta_generic_to_shared(tiles), barrier = __cvta_generic_to_shared(full);
  for (int stage = 0; stage < stages; ++stage)
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier + 8 * stage));
  asm volatile("fence.proxy.async.shared::cta;");
  for (int first = blockIdx.x * stages, parity = 0; first < kTiles; first += gridDim.x * stages, parity ^= 1) {
    for (int stage = 0; stage < stages; ++stage) {
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier + 8 * stage), "n"(kBytes));
      asm volatile(
          "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::
              "r"(tile + stage * kBytes),
          "l"(&in), "r"((first + stage) % kAcross * width), "r"((first + stage) / kAcross * height),
          "r"(barrier + 8 * stage));
    }
    for (int stage = 0; stage < stages; ++stage) {
      asm volatile("{ .reg .pred p;\nagain: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;\n@!p bra again;\n}" ::"r"(
                       barrier + 8 * stage),
                   "r"(parity));
      asm volatile(
          "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {%2, %3}], [%0];" ::"r"(tile + stage * kBytes),
          "l"(&out), "r"((first + stage) % kAcross * width), "r"((first + stage) / kAcross * height));
    }
    asm volatile("cp.async.bulk.commit_group;\ncp.async.bulk.wait_group.read 0;");
  }
}

template <int width, int height, int stages>
void time_copy(const char* label, int blocks) {
  static float* const data = random_floats(2 * kSide * kSide);
  CUtensorMap maps[2];
  const cuuint64_t sizes[] = {kSide, kSide}, stride = 4 * kSide;
  const cuuint32_t box[] = {width, height}, steps[] = {1, 1};
  void* encode;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault);
  for (int each = 0; each < 2; ++each) {
    reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(&maps[each], CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2,
                                                                data + each * kSide * kSide, sizes, &stride, box, steps,
                                                                {}, {}, {}, {});
  }
  time_it(label, [&] { copy<width, height, stages><<<blocks, 32>>>(maps[0], maps[1]); });
}

int main() {
  time_copy<64, 32, 1>("tile_per_block", 2048);
  time_copy<64, 32, 4>("four_stages", 128);
  time_copy<32, 32, 1>("one_stage", 128);
  time_copy<32, 8, 1>("small_tiles", 128);
  time_copy<8, 128, 4>("narrow_rows", 512);
  time_copy<64, 16, 4>("few_blocks", 16);
}
