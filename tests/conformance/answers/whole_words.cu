// An aligned volatile access of 8 or 16 bytes moves in one piece, so a flag and a value can be published together.
#include <cstdio>

constexpr int kRounds = 100000;

struct Quad {
  static __device__ void put(void* cell, int n) {
    asm volatile("st.volatile.global.v4.u32 [%0], {%1, %2, %2, %1};" ::"l"(cell), "r"(n), "r"(-n) : "memory");
  }
  static __device__ bool is_whole(void* cell) {
    int a, b, c, d;
    asm volatile("ld.volatile.global.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(cell) : "memory");
    return a == d && b == c && a == -b;
  }
};

struct TwoLongs {
  static __device__ void put(void* cell, int n) {
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(cell), "l"(1ll * n), "l"(-3ll * n) : "memory");
  }
  static __device__ bool is_whole(void* cell) {
    long long a, b;
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(a), "=l"(b) : "l"(cell) : "memory");
    return -3 * a == b;
  }
};

struct IntAndFloat {
  static __device__ void put(void* cell, int n) {
    *(volatile unsigned long long*)cell = (unsigned long long)__float_as_uint(n) << 32 | unsigned(n);
  }
  static __device__ bool is_whole(void* cell) {
    const unsigned long long both = *(volatile unsigned long long*)cell;
    return __uint_as_float(both >> 32) == int(both);
  }
};

// Even blocks write, and odd ones read.
template <class Cell>
__global__ void race(int4* cells, int lanes, int* torn) {
  if (threadIdx.x >= lanes) return;
  int found = 0;
  for (int n = 0; n < kRounds; ++n) {
    if (blockIdx.x % 2 == 0) {
      Cell::put(cells, n);
    } else {
      found += !Cell::is_whole(cells + threadIdx.x / 2);
    }
  }
  atomicAdd(torn, found);
}

template <class Cell>
void run(const char* name) {
  int4* cells;
  cudaMalloc(&cells, 512);
  for (int lanes : {1, 3}) {
    int torn;
    cudaMemset(cells, 0, 512);
    race<Cell><<<8, 32>>>(cells, lanes, &cells[31].x);
    cudaMemcpy(&torn, cells + 31, sizeof torn, cudaMemcpyDeviceToHost);
    printf("%s, %d lanes: %d torn\n", name, lanes, torn);
  }
  cudaFree(cells);
}

int main() {
  run<Quad>("four words");
  run<TwoLongs>("two longs");
  run<IntAndFloat>("an int and a float");
}
