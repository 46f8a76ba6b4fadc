// The cycles from one wgmma to the next, with four warpgroups at work on a multiprocessor.
#include <cstdio>

#define FOUR(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define TEN(x) "%" #x "0,%" #x "1,%" #x "2,%" #x "3,%" #x "4,%" #x "5,%" #x "6,%" #x "7,%" #x "8,%" #x "9,"
#define WIDE " {" TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) "%60,%61,%62,%63}, %64, %64, "
#define PRODUCT(text) \
  asm volatile("wgmma.mma_async." text ";" : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48) : "l"(descriptor), "r"(0x44444444))

template <int form>
__global__ void __launch_bounds__(512) multiply(unsigned* out, int trips) {
  __shared__ __align__(1024) unsigned tiles[4096];
  for (int at = threadIdx.x; at < 4096; at += 512) tiles[at] = 0;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  const unsigned long descriptor = __cvta_generic_to_shared(tiles) / 16 | 64ul << 32 | 1ul << 62;
  unsigned d[64] = {};
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    asm volatile("wgmma.fence.sync.aligned;");
    if (form == 0) PRODUCT("sync.aligned.m64n128k16.f32.f16.f16" WIDE "1, 1, 1, 0, 0");
    if (form == 1) PRODUCT("sync.aligned.m64n128k32.s32.s8.s8" WIDE "1");
    if (form == 2) PRODUCT("sp.sync.aligned.m64n128k32.f32.f16.f16" WIDE "%65, 0, 1, 1, 1, 0, 0");
    if (form == 3) PRODUCT("sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %64, %64, 1, 1, 1, 0, 0");
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;");
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;");
  out[threadIdx.x] = d[0];
}

int main() {
  unsigned* out;
  int kilohertz;
  cudaEvent_t events[3];
  cudaMalloc(&out, 2048);
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  for (cudaEvent_t& event : events) cudaEventCreate(&event);
  for (const auto kernel : {multiply<0>, multiply<1>, multiply<2>, multiply<3>}) {
    constexpr int kTrips = 100;
    kernel<<<1, 512>>>(out, 4 * kTrips);
    for (int step = 0; step < 3; ++step) {
      if (step) kernel<<<1, 512>>>(out, (step + 1) * kTrips);
      cudaEventRecord(events[step]);
    }
    float shorter, longer;
    cudaDeviceSynchronize();
    cudaEventElapsedTime(&shorter, events[0], events[1]);
    cudaEventElapsedTime(&longer, events[1], events[2]);
    printf("%.1f\n", (longer - shorter) * kilohertz / kTrips / 4);
  }
}
