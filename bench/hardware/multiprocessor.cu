// What lies within a multiprocessor: shared memory, L1, constants, textures, barriers and jumps. All in cycles.
// An interval is from one warp's request to the next, on the whole multiprocessor.
#include "measure.h"

constexpr int kWords = 8192, kSteps = 16;
__constant__ unsigned constants[kWords];

/// Each lane's word. Memory holds zeros, which the compiler cannot know.
struct Pattern {
  unsigned words[32];
  /// From one warp's words to the next one's.
  unsigned warp_pitch = 0;
};

template <class F>
Pattern pattern(F word_of) {
  Pattern all;
  for (unsigned lane = 0; lane < 32; ++lane) all.words[lane] = word_of(lane);
  return all;
}
Pattern stride(unsigned words) {
  return pattern([=](unsigned lane) { return lane * words; });
}

struct Memories {
  unsigned* global;
  cudaTextureObject_t texture;
};

/// Each step's address needs the result of the step that was `chains` earlier.
template <class Access, int chains>
__global__ void __launch_bounds__(1024) access(int trips, Pattern lanes, Memories memories, unsigned zero) {
  __shared__ __align__(16) unsigned shared[kWords];
  for (int word = threadIdx.x; word < kWords; word += blockDim.x) shared[word] = zero;
  unsigned offsets[chains];
  for (int c = 0; c < chains; ++c)
    offsets[c] = 4 * (lanes.words[threadIdx.x % 32] + threadIdx.x / 32 * lanes.warp_pitch) + zero * c;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      unsigned& offset = offsets[step % chains];
      offset += Access::at(offset, reinterpret_cast<char*>(shared), memories, zero);
    }
  }
  unsigned all = 0;
  for (int c = 0; c < chains; ++c) all += offsets[c];
  watch.stop(all);
}

#define ACCESS(Name, ...)                                                                            \
  struct Name {                                                                                      \
    __device__ static unsigned at(unsigned offset, char* shared, Memories memories, unsigned zero) { \
      [[maybe_unused]] char* const global = reinterpret_cast<char*>(memories.global);                \
      __VA_ARGS__;                                                                                   \
    }                                                                                                \
  }
__device__ unsigned fold(uint4 v) { return v.x | v.y | v.z | v.w; }

ACCESS(Arithmetic, return __funnelshift_l(offset, zero, offset) - offset);
ACCESS(SharedLoad, return *(unsigned*)(shared + offset));
ACCESS(SharedAtomic, return atomicAdd((unsigned*)(shared + offset), zero));
ACCESS(SharedIncrement, atomicAdd((unsigned*)(shared + offset), 1); return zero);
ACCESS(SharedFloatAtomic, atomicAdd((float*)(shared + offset), 1.f); return zero);
ACCESS(GlobalLoad, return *(unsigned*)(global + offset));
ACCESS(GlobalStoreAndLoad, unsigned* word = (unsigned*)(global + offset); word[zero] = zero; return *word);
ACCESS(GlobalLoad16, return fold(*(uint4*)(global + offset)));
ACCESS(ConstantLoad, return *(unsigned*)((char*)constants + offset));
ACCESS(TextureLoad, return __float_as_uint(tex2D<float>(memories.texture, __uint_as_float(offset), 0.5f)));

Memories memories;

template <class Access>
double latency(Pattern lanes) {
  return cycles_per_trip([&](int trips) { access<Access, 1><<<1, 32>>>(trips, lanes, memories, 0); }, 16) / kSteps;
}
template <class Access>
double interval(Pattern lanes) {
  return cycles_per_trip([&](int trips) { access<Access, 4><<<1, 1024>>>(trips, lanes, memories, 0); }, 8) / kSteps /
         32;
}
/// The latency leaves out the additions that make each address: one in shared memory, and three for 64 bits.
template <class Access>
void measure(const std::string& name, Pattern lanes, int additions = 1) {
  static const double addition = latency<Arithmetic>(lanes);
  report(name + ".latency", latency<Access>(lanes) - additions * addition);
  report(name + ".interval", interval<Access>(lanes));
}

/// Each step reads, or else writes, a word of an array in local memory. Lanes are `spread` words apart in theirs.
template <bool writes>
__global__ void local_array(int trips, unsigned spread) {
  unsigned array[32], all = 0;
  for (unsigned& word : array) word = trips;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    unsigned* const start = array + (threadIdx.x * spread + trip) % 16;
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      const size_t word = __cvta_generic_to_local(start + step);
      unsigned value = trip;
      if (writes) asm volatile("st.local.u32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
      if (!writes) asm volatile("ld.local.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
      all ^= value;
    }
  }
  watch.stop(all + array[spread]);
}

__global__ void barriers(int trips) {
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step) __syncthreads();
  }
  watch.stop(0);
}

/// A loop whose trip is one multiply-add, a count, a comparison and a jump.
__global__ void jumps(int trips, float x) {
  x += threadIdx.x;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = threadIdx.x / 1024; trip < trips; ++trip) x = fmaf(x, x, 0.25f);
  watch.stop(__float_as_uint(x));
}

/// Each step is two dependent instructions, a comparison, a jump around a loop, and the lanes' rejoining after that.
__global__ void branches(int trips, unsigned first_skipping, int one, float x) {
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      if (threadIdx.x + (__float_as_uint(x) >> 31) < first_skipping) {
        int count = 0;
#pragma unroll 1
        do x = fmaf(x, x, 0.25f);
        while (++count < one);
      }
      x *= 0.5f;
    }
  }
  watch.stop(__float_as_uint(x));
}

__global__ void fences(int trips, unsigned* global) {
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    global[threadIdx.x] = trip;
    __threadfence();
  }
  watch.stop(0);
}

/// Keeps L1's banks busy with shared loads, and in each trip loads `lines` lines that lie so many words further on.
__global__ void __launch_bounds__(1024) fills(int trips, const unsigned* global, unsigned lines, unsigned step) {
  __shared__ unsigned shared[1024 + 32 * kSteps];
  const volatile unsigned* const words = shared + threadIdx.x;
  const unsigned run = 32 / lines;
  unsigned index = threadIdx.x / run * 32 + threadIdx.x % 32, all = 0, last = 0;
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    const unsigned next = global[(index += step) % (1 << 20)];
#pragma unroll
    for (int each = 0; each < 2 * kSteps; ++each) all ^= words[16 * each];
    all += last, last = next;
  }
  watch.stop(all + last);
}

/// Straight code, of which the first trip must fetch every instruction.
constexpr int kStraightInstructions = 1024;
__global__ void straight(int trips, float x) {
  float chains[4] = {x, x + 1, x + 2, x + 3};
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < kStraightInstructions; ++step) chains[step % 4] = fmaf(chains[step % 4], x, 0.25f);
  }
  watch.stop(__float_as_uint(chains[0] + chains[1] + chains[2] + chains[3]));
}

int main() {
  memories.global = zeros<unsigned>(1 << 20);
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&array, &format, 64, 64);
  cudaMemcpy2DToArray(array, 0, 0, memories.global, 256, 256, 64, cudaMemcpyDeviceToDevice);
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  cudaCreateTextureObject(&memories.texture, &resource, &sampling, nullptr);

  measure<SharedLoad>("shared", stride(1));
  measure<SharedLoad>("shared_32_way", stride(32));
  measure<SharedAtomic>("shared_atomic", stride(1));
  measure<SharedAtomic>("shared_atomic_one_address", stride(0));
  report("shared_increment_one_address.interval", interval<SharedIncrement>(stride(0)));
  Pattern apart = stride(1);
  apart.warp_pitch = 32;
  measure<SharedFloatAtomic>("shared_float_atomic", apart, 0);
  report("shared_float_atomic_contended.interval", interval<SharedFloatAtomic>(stride(1)));
  // L1 has the banks of shared memory, and looks up a few lines in each pass.
  measure<GlobalLoad>("l1", stride(1), 3);
  measure<GlobalLoad>("l1_32_way", stride(32), 3);
  report("l1_after_store.latency", latency<GlobalStoreAndLoad>(stride(1)));
  report("l1_two_lines.interval", interval<GlobalLoad>(pattern([](unsigned lane) { return lane + 1; })));
  report("l1_broadcast.interval", interval<GlobalLoad>(stride(0)));
  report("l1_32_lines.interval", interval<GlobalLoad>(stride(33)));
  report("l1_16_byte_broadcast.interval", interval<GlobalLoad16>(stride(0)));
  // What a line that comes from L2 takes of the banks' time, whole and as one sector.
  for (const unsigned lines : {4, 1}) {
    const auto trip = [&](unsigned step) {
      return cycles_per_trip([&](int trips) { fills<<<1, 1024>>>(trips, memories.global, lines, step); }, 256);
    };
    report(numbered("l1_fill", 128 / lines), (trip(1024 * lines) - trip(0)) / 32 / lines);
  }
  for (const unsigned spread : {0, 1}) {
    const std::string lanes = spread ? "_16_words.interval" : ".interval";
    const int grid = multiprocessors();
    report("local_load" + lanes,
           cycles_per_trip([=](int trips) { local_array<false><<<grid, 1024>>>(trips, spread); }) / kSteps / 32);
    report("local_store" + lanes,
           cycles_per_trip([=](int trips) { local_array<true><<<grid, 1024>>>(trips, spread); }) / kSteps / 32);
  }
  measure<ConstantLoad>("constant", stride(0));
  measure<ConstantLoad>("constant_32_addresses", stride(1));
  measure<TextureLoad>("texture", stride(0));
  for (const int warps : {1, 32})
    report(numbered("barrier.latency", warps),
           cycles_per_trip([&](int trips) { barriers<<<1, 32 * warps>>>(trips); }) / kSteps);
  report("barrier.interval",
         cycles_per_trip([](int trips) { barriers<<<8 * multiprocessors(), 256>>>(trips); }, 512) / kSteps / 64);
  report("loop.latency", cycles_per_trip([](int trips) { jumps<<<1, 32>>>(trips, 0); }));
  report("branch.latency", cycles_per_trip([](int trips) { branches<<<1, 32>>>(trips, 0, 1, 0); }) / kSteps);
  const auto run_straight = [](int trips) { straight<<<1, 32>>>(trips, 0); };
  report("first_fetch.latency",
         (stopwatch_cycles([&] { run_straight(1); }) - cycles_per_trip(run_straight)) / kStraightInstructions);
  report("fence.latency", cycles_per_trip([](int trips) { fences<<<1, 32>>>(trips, memories.global); }));
}
