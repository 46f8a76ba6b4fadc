// A byte made from 300.f, (int)INFINITY, and the type of pow(float, int).
#include <cmath>
#include <cstdio>
__device__ volatile float in[] = {300.f, 1.1f, 1e20f};
__device__ int stored = 5;
__device__ __noinline__ int fetch() { return *(volatile int*)&stored; }
extern "C" __global__ void probe() {
  unsigned char byte = in[0]; printf("unsigned char from 300.f: %d\n", byte + 0);
  stored = (int)INFINITY; printf("stored (int)INFINITY over a 5: %d\n", fetch());
  printf("pow(1.1f, 2) = %.17g, pow(1e20f, 2) = %g\n", (double)pow((float)in[1], 2), (double)pow((float)in[2], 2));
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
