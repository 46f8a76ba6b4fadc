// Instructions that need a running block. Each kernel counts its threads' wrong results.
#include <cstdio>
#include <initializer_list>

__device__ int failures;
__device__ __align__(16) unsigned source[4] = {0x04030201, 0x08070605, 0x0c0b0a09, 0x100f0e0d};
__device__ __align__(16) unsigned long long wide[2];
__device__ __align__(16) float sums[4];
__constant__ int fixed[4];

#define CHECK(condition) \
  if (!(condition) && atomicAdd(&failures, 1) < 10) printf("line %d, thread %d: %s\n", __LINE__, threadIdx.x, #condition)

// Thread t copies t % 17 bytes, and zeros fill the rest. With no bytes to copy the source is never touched.
__global__ void async_copy() {
  __shared__ __align__(16) unsigned char tile[64][16];
  const unsigned bytes = threadIdx.x % 17;
  for (unsigned char& byte : tile[threadIdx.x]) byte = 0xff;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.commit_group; cp.async.wait_group 0;"
               :: "l"(__cvta_generic_to_shared(tile[threadIdx.x])), "l"(bytes ? __cvta_generic_to_global(source) : 0),
                  "r"(bytes) : "memory");
  for (unsigned i = 0; i < 16; i++) CHECK(tile[threadIdx.x][i] == (i < bytes ? i + 1 : 0));
}

__device__ __noinline__ unsigned spaces_of(const void* pointer) {
  unsigned spaces;
  asm volatile("{ .reg .pred p; mov.u32 %0, 0;"
               "isspacep.global p, %1; @p or.b32 %0, %0, 1; isspacep.shared p, %1; @p or.b32 %0, %0, 2;"
               "isspacep.local p, %1; @p or.b32 %0, %0, 4; isspacep.const p, %1; @p or.b32 %0, %0, 8; }"
               : "=r"(spaces) : "l"(pointer));
  return spaces;
}

__global__ void spaces() {
  __shared__ int shared;
  int local;
  CHECK(spaces_of(source) == 1);
  CHECK(spaces_of(&shared) == 2);
  CHECK(spaces_of(&local) == 4);
  CHECK(spaces_of(&fixed[3]) == 8);
}

__device__ __noinline__ unsigned sum_through_stack(unsigned count, const unsigned* outer) {
  volatile unsigned* copy = (unsigned*)__builtin_alloca(4 * count);
  for (unsigned i = 0; i < count; i++) copy[i] = 2 * outer[i];
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++) sum += copy[i] + outer[i];
  return sum;
}

__global__ void stack() {
  const unsigned count = 1 + threadIdx.x % 9;
  unsigned* values = (unsigned*)__builtin_alloca(4 * count);
  for (unsigned i = 0; i < count; i++) values[i] = threadIdx.x;
  CHECK(sum_through_stack(count, values) == 3 * count * threadIdx.x);
  unsigned long long first, second;
  asm volatile("{ .reg .u64 top; stacksave.u64 top; alloca.u64 %0, 40; stackrestore.u64 top;"
               "alloca.u64 %1, 40; stackrestore.u64 top; }" : "=l"(first), "=l"(second) :: "memory");
  CHECK(first == second);
}

__global__ void elect() {
  const unsigned members = 0x00ff0f00, lane = threadIdx.x % 32;
  if (!(members >> lane & 1)) return;
  unsigned leader, elected;
  asm volatile("{ .reg .pred p; elect.sync %0|p, %2; selp.u32 %1, 1, 0, p; }" : "=r"(leader), "=r"(elected) : "r"(members));
  CHECK(__ballot_sync(members, elected) == 1u << leader);
}

// The first warp does not wait for the second to take its values.
__global__ void named_barriers() {
  __shared__ unsigned values[32];
  if (threadIdx.x < 32) {
    values[threadIdx.x] = 3 * threadIdx.x;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    return;
  }
  asm volatile("bar.sync 1, 64;" ::: "memory");
  CHECK(values[threadIdx.x - 32] == 3 * (threadIdx.x - 32));
  unsigned odd;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 2, 32, p; }" : "=r"(odd) : "r"(threadIdx.x % 2));
  CHECK(odd == 16);
}

__global__ void wide_atomics() {
  unsigned long long low, high;
  asm volatile("{ .reg .b128 x; mov.b128 x, {%3, %4}; atom.exch.b128 x, [%2], x; mov.b128 {%0, %1}, x; }"
               : "=l"(low), "=l"(high) : "l"(wide), "l"(threadIdx.x + 1ull), "l"(7 * (threadIdx.x + 1ull)) : "memory");
  CHECK(high == 7 * low);
  float old[4];
  asm volatile("atom.add.v4.f32 {%0, %1, %2, %3}, [%4], {1.0, 2.0, 3.0, 4.0};"
               : "=f"(old[0]), "=f"(old[1]), "=f"(old[2]), "=f"(old[3]) : "l"(sums) : "memory");
  CHECK(int(old[3]) % 4 == 0 && old[3] < 256);
  __syncthreads();
  for (int i = 0; i < 4; i++) CHECK(((volatile float*)sums)[i] == 64 * (i + 1));
}

// A guarded load, store or jump leaves the other threads' registers and memory alone.
__global__ void guards() {
  __shared__ unsigned cells[64];
  cells[threadIdx.x] = 5;
  unsigned value = 9;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p ld.u32 %0, [%2]; @!p st.u32 [%3], 6;"
               "@p bra done; add.u32 %0, %0, 1; done: }"
               : "+r"(value) : "r"(threadIdx.x % 3), "l"(threadIdx.x % 3 ? source : nullptr), "l"(&cells[threadIdx.x])
               : "memory");
  CHECK(value == (threadIdx.x % 3 ? 0x04030201 : 10));
  CHECK(cells[threadIdx.x] == (threadIdx.x % 3 ? 5 : 6));
}

int main() {
  for (void (*kernel)() : {async_copy, spaces, stack, elect, named_barriers, wide_atomics, guards}) kernel<<<1, 64>>>();
  int count = -1;
  const cudaError_t status = cudaMemcpyFromSymbol(&count, failures, sizeof count);
  printf("%s, %d failures\n", cudaGetErrorString(status), count);
  return status != cudaSuccess || count != 0;
}
