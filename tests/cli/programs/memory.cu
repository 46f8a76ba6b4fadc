#include "expect.h"

static_assert(alignof(char3) == 1 && alignof(char4) == 4 && alignof(short4) == 8 && alignof(int2) == 8);
static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(double2) == 16 && alignof(long2) == 16);
static_assert(sizeof(double4_16a) == 32 && alignof(double4_16a) == 16 && alignof(double4_32a) == 32);

template <class T>
__device__ bool same_bytes(T a, T b) {
  for (size_t i = 0; i < sizeof(T); ++i) {
    if (((char*)&a)[i] != ((char*)&b)[i]) return false;
  }
  return true;
}

template <class T>
__global__ void copy_with_hints(const T* in, T* out) {
  __stwb(out + 0, __ldca(in + 0));
  __stcg(out + 1, __ldcg(in + 1));
  __stcs(out + 2, __ldcs(in + 2));
  __stwt(out + 3, __ldcv(in + 3));
  out[4] = __ldlu(in + 4);
  out[5] = __ldg(in + 5);
  for (int i = 0; i < 6; ++i) EXPECT(same_bytes(in[i], out[i]));
}

template <class... Types>
void check_hints() {
  unsigned char bytes[128], *in, *out;
  for (int i = 0; i < 128; ++i) bytes[i] = 37 * i + 200;
  cudaMalloc(&in, sizeof bytes);
  cudaMalloc(&out, sizeof bytes);
  cudaMemcpy(in, bytes, sizeof bytes, cudaMemcpyHostToDevice);
  ((cudaMemset(out, 0, sizeof bytes), copy_with_hints<<<1, 1>>>((const Types*)in, (Types*)out)), ...);
}

__device__ int in_global;

__global__ void check_spaces() {
  __shared__ int in_shared;
  int* global = opaque(&in_global);
  int* shared = opaque(&in_shared);
  EXPECT(__isGlobal(global) && !__isShared(global) && !__isLocal(global));
  EXPECT(__isShared(shared) && !__isGlobal(shared));
  EXPECT(__cvta_shared_to_generic(opaque((unsigned)__cvta_generic_to_shared(shared))) == shared);
}

int main() {
  check_hints<signed char, short, float, double, char4, short4, float2, float4, double2>();
  check_spaces<<<1, 1>>>();
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<ushort2>();
  EXPECT(format.x == 16 && format.y == 16 && format.z == 0 && format.f == cudaChannelFormatKindUnsigned);
  return cudaDeviceSynchronize();
}
