// Locks of many styles, each taken by every thread: within a warp, between warps and between blocks.
#include <cstdio>

struct Swap {
  static __device__ void lock(unsigned* word) {
    while (atomicExch(word, 1) != 0) {
    }
  }
  static __device__ void unlock(unsigned* word) { atomicExch(word, 0); }
};

struct Bit {
  static __device__ void lock(unsigned* word) {
    while (atomicOr(word, 4) & 4) __nanosleep(20);
  }
  static __device__ void unlock(unsigned* word) { atomicAnd(word, ~4u); }
};

// Whoever finds zero has the lock. Nobody gives a failed increment back.
struct FirstIncrement {
  static __device__ void lock(unsigned* word) {
    while (atomicAdd(word, 1) != 0) {
    }
  }
  static __device__ void unlock(unsigned* word) { atomicExch(word, 0); }
};

struct BelowOne {
  static __device__ void lock(unsigned* word) {
    while (atomicAdd((int*)word, 1) >= 1) {
    }
  }
  static __device__ void unlock(unsigned* word) { atomicExch(word, 0); }
};

struct Countdown {
  static __device__ void lock(unsigned* word) {
    while (atomicAdd((int*)word, -1) < 0) {
    }
  }
  static __device__ void unlock(unsigned* word) { atomicExch(word, 0); }
};

struct Ticket {
  static __device__ void lock(unsigned* word) {
    const unsigned own = atomicAdd(word, 1);
    while (atomicAdd(word + 1, 0) != own) {
    }
  }
  static __device__ void unlock(unsigned* word) { atomicAdd(word + 1, 1); }
};

// The swap expects what it last found, as a lock-free update does, but success alone does not end the loop.
struct Versioned {
  static __device__ void lock(unsigned* word) {
    unsigned old = 0, expected;
    do {
      expected = old;
      old = atomicCAS(word, expected, expected | 1);
    } while (old != expected || (old & 1));
  }
  static __device__ void unlock(unsigned* word) { atomicAdd(word, 1); }
};

// It takes a place only if one is free, and otherwise swaps in what is there.
struct Semaphore {
  static __device__ void lock(unsigned* word) {
    for (unsigned old = 0;;) {
      const unsigned found = atomicCAS(word, old, old == 0 ? 1 : old);
      if (found == 0 && old == 0) return;
      old = found;
    }
  }
  static __device__ void unlock(unsigned* word) { atomicSub(word, 1); }
};

struct Wide {
  static __device__ unsigned long long exchange(unsigned* word, unsigned long long value) {
    unsigned long long low, high;
    asm volatile("{ .reg .b128 a, b; mov.b128 a, {%2, %2}; atom.exch.b128 b, [%3], a; mov.b128 {%0, %1}, b; }"
                 : "=l"(low), "=l"(high) : "l"(value), "l"(word) : "memory");
    return low | high;
  }
  static __device__ void lock(unsigned* word) {
    while (exchange(word, 1) != 0) {
    }
  }
  static __device__ void unlock(unsigned* word) { exchange(word, 0); }
};

template <class Style>
__device__ void increment(unsigned* word, volatile int* count) {
  Style::lock(word);
  __threadfence();
  *count = *count + 1;
  __threadfence();
  Style::unlock(word);
}

template <class Style>
__global__ void in_global_memory(unsigned* word, int* count) {
  increment<Style>(word, count);
}

template <class Style>
__global__ void in_shared_memory(int* total) {
  __shared__ alignas(16) unsigned word[4];
  __shared__ int count;
  if (threadIdx.x < 4) word[threadIdx.x] = count = 0;
  __syncthreads();
  for (int turn = 0; turn < 2; ++turn) increment<Style>(word, &count);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, count);
}

template <class Style>
void run(const char* name) {
  int *cells, counts[2];
  cudaMalloc(&cells, 64);
  cudaMemset(cells, 0, 64);
  in_global_memory<Style><<<3, 40>>>((unsigned*)cells, cells + 8);
  in_shared_memory<Style><<<2, 40>>>(cells + 9);
  cudaMemcpy(counts, cells + 8, sizeof counts, cudaMemcpyDeviceToHost);
  printf("%s: %d %d\n", name, counts[0], counts[1]);
  fflush(stdout);
  cudaFree(cells);
}

int main() {
  run<Swap>("swap");
  run<Bit>("bit");
  run<FirstIncrement>("first increment");
  run<BelowOne>("below one");
  run<Countdown>("countdown");
  run<Ticket>("ticket");
  run<Versioned>("versioned");
  run<Semaphore>("semaphore");
  run<Wide>("128 bits");
}
