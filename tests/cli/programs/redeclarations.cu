// Declarations whose qualifiers differ, templates that nvcc looks at late, and other spellings that only it takes.
#include <cstdio>

#define UNROLLED \
  #pragma unroll 2  // With a comment.
#ifdef __CUDA_ARCH__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

// nvcc leaves these names free.
typedef unsigned long long uint64_t;
struct texture {};
__device__ int surface;
const int SIZE_MAX = 1;

__device__ int on_declaration(int);
int on_declaration(int a) { return a + threadIdx.x; }

int on_definition();
__device__ int on_definition() { return __syncthreads_count(1); }

template <class T>
struct Box {
  __host__ __device__ Box(T);
  template <int N>
  __host__ __device__ T times() const;
  __device__ int kind() const;
  friend int opened(Box<int>);

 private:
  T value;
};
template <class T>
Box<T>::Box(T given) : value(given) {}
template <class T>
template <int N>
T Box<T>::times() const { return N * value; }
template <>
int Box<int>::kind() const { return 7; }
__device__ int opened(Box<int> box) { return box.value; }

template <class T>
__device__ int size_class(T) { return 0; }
template <>
int size_class(char) { return 1; }

struct Scale {
  ANYWHERE Scale(int given) : factor(given) {}
  int factor;
};

int on_host();
template <class T>
__device__ int never_used(T) { return on_host() + undeclared; }

__device__ unsigned larger(const unsigned& a, const unsigned& b) { return a < b ? b : a; }

__global__ void add(int* total) {
  uint3 index = threadIdx;
  index.y = larger(blockDim.x, *total < 0 ? gridDim.x : gridDim.y);
  int sum = on_declaration(10) + on_definition() + Box<int>(5).times<2>() + Box<int>(0).kind() + opened(3);
  UNROLLED
#pragma unroll
  for (int i = 0; i < 4; ++i) sum += size_class('a') * Scale(100).factor;
#pragma unroll -1
  for (unsigned i = 0; i < index.y; ++i) sum += 1000;
  atomicAdd(total, sum);
}

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof *total);
  add<<<{1, 3}, {2}, {}, {}>>>(total);
  cudaDeviceSynchronize();
  if (*total != 6 * 3432 + 3 || Box<int>(4).times<2>() != 8) printf("%d\n", *total);
}
