// Casts of floats that no integer of the type holds: read at run time, and known to the compiler.
#include <cmath>
#include <cstdio>
typedef unsigned long long ull;
__device__ volatile double hidden;
__device__ volatile ull sink[10];
template <class F> __device__ __forceinline__ void casts(const char* how, const char* name, F x) {
  sink[0] = (signed char)x; sink[1] = (unsigned char)x; sink[2] = (short)x; sink[3] = (unsigned short)x;
  sink[4] = (int)x; sink[5] = (unsigned)x; sink[6] = (long long)x; sink[7] = (ull)x; sink[8] = (bool)x; sink[9] = (char)x;
  printf("%s %s: %d %d %d %d %x %x %llx %llx %d %d\n", how, name, (int)sink[0], (int)sink[1], (int)sink[2], (int)sink[3], (int)sink[4], (int)sink[5], sink[6], sink[7], (int)sink[8], (int)sink[9]);
}
#define CASE(x) hidden = x; casts("float", #x, (float)hidden); casts("double", #x, (double)hidden); casts("known float", #x, (float)(x)); casts("known double", #x, (double)(x));
__global__ void probe() {
  CASE(200.7) CASE(300.) CASE(-1.5) CASE(-200.) CASE(40000.) CASE(70000.) CASE(-70000.) CASE(3e9) CASE(-3e9) CASE(5e9) CASE(1e19) CASE(-1e19) CASE(1e30)
  CASE(INFINITY) CASE(-INFINITY) CASE(NAN)
  hidden = 3e9; { const float x = hidden; printf("there and back: %g %g\n", (float)(int)x, (double)(int)(double)hidden); }
  hidden = -5; { const float x = hidden; printf("there and back, unsigned: %g %g\n", (float)(unsigned)x, (float)(unsigned char)x); }
  hidden = 300; { const int i = hidden; printf("through a float: %d %d\n", (unsigned char)(float)(short)i, (int)(unsigned)(float)(short)-i); }
  printf("literals: %d %d %u %u %d %d %lld\n", (int)1e10f, (int)-1e10, (unsigned)-1.f, (unsigned)1e10, (int)(unsigned char)300.f, (int)(short)1e6f, (long long)1e30);
  printf("literal NaN: %d %u %lld %d\n", (int)NAN, (unsigned)NAN, (long long)NAN, (int)(double)NAN);
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
