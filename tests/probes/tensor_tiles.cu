// flags: -std=c++20 -lcuda
// Random tiles through tensor maps: what lands in shared memory, how many bytes the barrier hears of, and what a store
// or a reduction leaves in the tensor. A further argument picks one group.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "tensor_maps.h"

constexpr unsigned kTileBytes = 8192, kTensorBytes = 1 << 18, kUntouched = 0xeeeeeeee;
enum Action { kLoad, kStore, kAdd, kMin, kMax, kInc, kDec, kAnd, kOr, kXor };

struct Copy {
  int action, rank, im2col, at[5];
  unsigned short offsets[3];
  unsigned place, seed;
};

/// Seed 0 numbers the words. Others give many zeros, subnormal numbers, ties, infinities and NaNs of each format.
__host__ __device__ unsigned word_at(unsigned index, unsigned seed) {
  if (seed == 0) return index + 1;
  const unsigned bits = mix(index + seed * 0x10001);
  switch (mix(bits) % 16) {
    case 0: return bits & 0x807f807f;
    case 1: return bits & 0x80008000;
    case 2: return bits | 0x7ff07f80;
    case 3: return (bits & 0x80008000) | 0x7f807c00;
    case 4: return (bits & ~0xfffu) | 0x1000;
    case 5: return bits & 0x80ff03ff;
    case 6: return bits % 8;
    case 7: return (bits & 0x80000000) | (bits & 1 ? 0x7f800000 : 0x7f7fffff);
    case 8: return (bits & 0x80001fff) | (bits & 0x2000 ? 0x7f800000 : 0x007fe000);
    case 9: return bits;
    default: return (bits & 0x83ff83ff) | 0x3c003c00;
  }
}

#define AT1 "{%3}"
#define AT2 "{%3, %4}"
#define AT3 "{%3, %4, %5}"
#define AT4 "{%3, %4, %5, %6}"
#define AT5 "{%3, %4, %5, %6, %7}"
#define ISSUE(text)                                                                                              \
  asm volatile(text ::"r"(tile), "l"(&map), "r"(barrier), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), "r"(c.at[3]), \
               "r"(c.at[4]), "h"(c.offsets[0]), "h"(c.offsets[1]), "h"(c.offsets[2])                             \
               : "memory")
#define LOAD(rank_, mode, offsets)                                                                                 \
  if (c.action == kLoad && c.rank == rank_)                                                                        \
  ISSUE("cp.async.bulk.tensor." #rank_ "d.shared::cluster.global." mode ".mbarrier::complete_tx::bytes [%0], [%1, " \
        AT##rank_ "], [%2]" offsets ";")
#define WRITE(action_, rank_, name, modifiers) \
  if (c.action == action_ && c.rank == rank_)  \
  ISSUE(name ".async.bulk.tensor." #rank_ "d.global.shared::cta." modifiers ".bulk_group [%1, " AT##rank_ "], [%0];")
#define REDUCE(action_, name) WRITE(action_, 2, "cp.reduce", name ".tile")

__device__ void issue(const CUtensorMap& map, const Copy& c, unsigned tile, unsigned barrier) {
  if (c.im2col) {
    LOAD(3, "im2col", ", {%8}");
    LOAD(4, "im2col", ", {%8, %9}");
    LOAD(5, "im2col", ", {%8, %9, %10}");
    WRITE(kStore, 3, "cp", "im2col_no_offs");
    WRITE(kStore, 4, "cp", "im2col_no_offs");
    WRITE(kStore, 5, "cp", "im2col_no_offs");
    return;
  }
  LOAD(1, "tile", "");
  LOAD(2, "tile", "");
  LOAD(3, "tile", "");
  LOAD(4, "tile", "");
  LOAD(5, "tile", "");
  WRITE(kStore, 1, "cp", "tile");
  WRITE(kStore, 2, "cp", "tile");
  WRITE(kStore, 3, "cp", "tile");
  WRITE(kStore, 4, "cp", "tile");
  WRITE(kStore, 5, "cp", "tile");
  REDUCE(kAdd, "add");
  REDUCE(kMin, "min");
  REDUCE(kMax, "max");
  REDUCE(kInc, "inc");
  REDUCE(kDec, "dec");
  REDUCE(kAnd, "and");
  REDUCE(kOr, "or");
  REDUCE(kXor, "xor");
}

/// The last word of `out` is how many bytes the barrier was told of.
__global__ void copy(const __grid_constant__ CUtensorMap map, Copy c, unsigned* out) {
  __shared__ __align__(1024) unsigned tile[4 * kTileBytes / 4];
  __shared__ uint64_t full;
  for (unsigned each = threadIdx.x; each < kTileBytes / 4; each += blockDim.x)
    tile[each] = c.action == kLoad ? kUntouched : c.seed ? word_at(each, ~c.seed) : 0x80000000 + each;
  fence_async();
  __syncthreads();
  if (threadIdx.x == 0) {
    const unsigned barrier = shared_address(&full);
    init_barrier(barrier, 1);
    expect_bytes(barrier, kTileBytes);
    issue(map, c, shared_address(tile) + c.place, barrier);
    commit_and_wait();
    int bytes = c.action == kLoad ? kTileBytes : 0;
    if (c.action == kLoad) linger();
    for (; bytes > 0 && !has_ended(barrier); bytes -= 4)
      asm volatile("mbarrier.complete_tx.shared.b64 [%0], 4;" ::"r"(barrier) : "memory");
    out[kTileBytes / 4] = bytes;
  }
  __syncthreads();
  for (unsigned each = threadIdx.x; each < kTileBytes / 4; each += blockDim.x) out[each] = tile[each];
}

__global__ void fill(unsigned* tensor, unsigned words, unsigned seed) {
  for (unsigned each = threadIdx.x; each < words; each += blockDim.x) tensor[each] = word_at(each, seed);
}

struct Group {
  const char* name;
  int cases, action;
  bool im2col = false, steps_inside = false, converts = false, is_ragged = false, is_narrow = false;
  int interleave = 0;
};

const Group kGroups[] = {
    {"loads", 150, kLoad},
    {.name = "loads of boxes narrower than their swizzle", .cases = 30, .action = kLoad, .is_narrow = true},
    {.name = "loads with steps along rows", .cases = 40, .action = kLoad, .steps_inside = true},
    {.name = "loads of each type", .cases = 52, .action = kLoad, .converts = true},
    {.name = "loads interleaved by 16", .cases = 40, .action = kLoad, .interleave = 1},
    {.name = "loads interleaved by 32", .cases = 40, .action = kLoad, .interleave = 2},
    {"im2col loads", 120, kLoad, true},
    {.name = "im2col loads with steps along rows", .cases = 20, .action = kLoad, .im2col = true, .steps_inside = true},
    {.name = "im2col loads interleaved by 16", .cases = 30, .action = kLoad, .im2col = true, .interleave = 1},
    {.name = "im2col loads interleaved by 32", .cases = 30, .action = kLoad, .im2col = true, .interleave = 2},
    {"stores", 60, kStore},
    {.name = "stores to ragged rows", .cases = 30, .action = kStore, .is_ragged = true},
    {.name = "stores with steps along rows", .cases = 20, .action = kStore, .steps_inside = true},
    {.name = "stores of each type", .cases = 13, .action = kStore, .converts = true},
    {.name = "stores interleaved by 16", .cases = 20, .action = kStore, .interleave = 1},
    {"im2col stores", 40, kStore, true},
    {.name = "add", .cases = 13, .action = kAdd, .converts = true},
    {.name = "min", .cases = 13, .action = kMin, .converts = true},
    {.name = "max", .cases = 13, .action = kMax, .converts = true},
    {.name = "inc", .cases = 5, .action = kInc, .converts = true},
    {.name = "dec", .cases = 5, .action = kDec, .converts = true},
    {.name = "and", .cases = 8, .action = kAnd, .converts = true},
    {.name = "or", .cases = 6, .action = kOr, .converts = true},
    {.name = "xor", .cases = 6, .action = kXor, .converts = true},
};

/// Returns the tensor's bytes.
unsigned choose(const Group& group, int number, Tensor& t, Copy& c) {
  Random random = {unsigned(&group - kGroups) * 1000003 + number * 7919};
  const bool loads = group.action == kLoad;
  t = {group.im2col, group.converts ? number % kTypes : random.among({2, 2, 2, 2, 0, 1, 4})};
  t.rank = group.converts ? 2 : random.between(group.im2col || group.interleave ? 3 : 1, 5);
  t.interleave = group.interleave;
  t.swizzle = group.interleave == 2 ? 1 : random.between(group.is_narrow, 3) * (number % 3 != 0 || group.is_narrow);
  t.fill = group.converts && t.type >= 6 && number / kTypes % 2;
  c = {group.action, int(t.rank), group.im2col};
  c.place = 128 * random.between(0, 7) * random.between(0, 1);
  c.seed = group.converts ? number + 1 : 0;
  const int bytes = kElementBytes[t.type], unit = 16 / bytes;
  const int units = t.swizzle == 0 ? random.between(1, 5) : group.is_narrow ? random.between(1, 1 << t.swizzle) : 1 << t.swizzle;
  t.channels = t.box[0] = unit * units;
  t.sizes[0] = unit * random.between(1, 10) - (loads || group.is_ragged ? random.between(0, unit - 1) : 0);
  t.steps[0] = group.steps_inside ? random.among({2, 2, 3, 4}) : 1;
  c.at[0] = unit * random.between(loads && !group.im2col ? -1 : 0, t.sizes[0] / unit / 2);
  uint64_t extent = t.sizes[0] * bytes;
  if (group.interleave) {
    t.sizes[0] = random.between(2, 12);
    t.channels = t.box[0] = group.im2col ? unit * group.interleave : unit * (number % 4 == 3 ? 2 : 1);
    t.steps[0] = random.among({1, 1, 2});
    c.at[0] = group.im2col ? 0 : random.between(-loads, 2);
    extent = t.sizes[0] * 16 * group.interleave;
  }
  int rows = group.interleave ? std::max<int>(1, 96 / t.box[0] / group.interleave / 2) : 48;
  for (unsigned axis = 1; axis < t.rank; ++axis) {
    t.strides[axis - 1] = (extent + 31) / 32 * 32 + 32 * random.among({0, 0, 1});
    t.sizes[axis] = group.converts ? 30 : random.between(2, t.rank == 5 ? 4 : 7);
    extent = t.strides[axis - 1] * t.sizes[axis];
    t.box[axis] = group.converts ? 32 : random.between(1, std::min(rows, 6));
    rows /= t.box[axis];
    t.steps[axis] = group.converts ? 1 : random.among({1, 1, 1, 2, 3});
    c.at[axis] = random.between(loads ? -1 : 0, t.sizes[axis] / 2);
    if (!group.im2col) continue;
    if (axis == t.rank - 1) c.at[axis] = random.between(0, 1), t.steps[axis] = number % 8 == 7 ? 2 : 1;
    if (axis == t.rank - 1) continue;
    t.lower[axis - 1] = loads ? random.between(-2, 0) : random.among({0, 0, 1}) * (t.sizes[axis] > 2);
    t.upper[axis - 1] = random.between(-1, loads);
    c.at[axis] = random.between(t.lower[axis - 1], group.interleave ? 0 : int(t.sizes[axis]) + t.upper[axis - 1] - 1);
    c.offsets[axis - 1] = loads ? random.between(0, 2) : 0;
  }
  t.pixels = random.between(1, 40);
  return std::min<uint64_t>(extent + 1024, kTensorBytes) / 4 * 4;
}

/// False after a fault.
bool run(const Group& group, int number, unsigned* tensor, unsigned* out) {
  Tensor t;
  Copy c;
  const unsigned words = choose(group, number, t, c) / 4;
  t.address = reinterpret_cast<uintptr_t>(tensor);
  CUtensorMap map;
  if (verbose) {
    printf("\n%d: ", number), t.print();
    printf(" at=%d,%d,%d,%d,%d offsets=%d,%d,%d place=%u seed=%u ->", c.at[0], c.at[1], c.at[2], c.at[3], c.at[4],
           c.offsets[0], c.offsets[1], c.offsets[2], c.place, c.seed);
  }
  if (t.encode(&map) != CUDA_SUCCESS) return printf(" refused");
  fill<<<1, 256>>>(tensor, words, c.seed);
  copy<<<1, 32>>>(map, c, out);
  std::vector<unsigned> found(c.action == kLoad ? kTileBytes / 4 + 1 : words);
  const cudaError_t error = cudaMemcpy(found.data(), c.action == kLoad ? out : tensor, 4 * found.size(), cudaMemcpyDefault);
  if (error != cudaSuccess) return printf(" error %d", error), false;
  printf(" %04x", hash_of(found.data(), 4 * found.size()) & 0xffff);
  for (unsigned each = 0, last = -2; verbose && each < found.size(); ++each) {
    if (found[each] == (c.action == kLoad ? kUntouched : word_at(each, c.seed))) continue;
    if (each != last + 1) printf(" @%x", each);
    printf(" %x", found[last = each]);
  }
  return true;
}

int main(int argc, char** argv) {
  verbose = argc > 1 && !strcmp(argv[1], "-v");
  int& next = *static_cast<int*>(mmap(nullptr, 4, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  for (const Group& group : kGroups) {
    if (argc > 2 && atoi(argv[2]) != &group - kGroups) continue;
    printf("%s:", group.name);
    next = 0;
    // A fault is sticky, so a new process goes on after one.
    for (int faults = 0; next < group.cases && faults < 8; ++faults, wait(nullptr)) {
      fflush(stdout);
      if (fork() != 0) continue;
      unsigned *tensor, *out;
      cudaMalloc(&tensor, 4 * kTensorBytes);
      cudaMemset(tensor, 0, 4 * kTensorBytes);
      cudaMalloc(&out, kTileBytes + 4);
      do {
        if (next % 20 == 0 && next != 0) printf("\n ");
      } while (run(group, next++, tensor, out) && next < group.cases);
      fflush(stdout);
      _exit(0);
    }
    printf("\n");
  }
}
