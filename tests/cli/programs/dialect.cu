// What nvcc takes, or took, and clang as it comes does not.
#include "expect.h"
#include "spaced_launch.cuh"

#if !defined(__NVCC__) || !defined(__CUDACC__) || __CUDACC_VER_MAJOR__ < 13
#error "a macro is missing"
#endif

// Programs for old GPUs supply what those lacked.
__device__ double atomicAdd(double* address, double) { return *address = 42; }
inline int min(int a, int b, int c) { return min(min(a, b), c); }

#pragma clang diagnostic ignored "-Wreturn-type"
int forgets_to_return(int* out) {
  if (*out == 0) *out = 1;
  else return 0;
}

__global__ void indices() {
  auto thread = threadIdx;
  const uint3 block = blockIdx;
  const dim3 shape(blockDim), grid = gridDim;
  EXPECT(thread.x == threadIdx.x && block.y == blockIdx.y && shape.x == 32 && shape.z == 1 && grid.y == 2);
}

__global__ void old_habits() {
  register int lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  const double wide = __shfl_xor(lane + 0.5, 1);
  const int first = __shfl(lane, 3, 16), any = __any(lane == 7), all = __all(lane < 7);
  const unsigned odd = __ballot(lane & 1);
  EXPECT(wide == (lane ^ 1) + 0.5 && first == (lane & 16) + 3 && any && !all && odd == 0xaaaaaaaa);
  double own = 0;
  EXPECT(atomicAdd(&own, 1.0) == 42);
}

int main() {
  int rows = 2, set = 0;
  dim3 gridDim{1, rows};
  indices << <gridDim, 32 >> > ();
  launch_from_a_header(old_habits);
  forgets_to_return(&set);
  EXPECT(set == 1 && min(3, 2, 4) == 2 && time(NULL) > 0 && clock() >= 0);
  return cudaThreadSynchronize();
}
