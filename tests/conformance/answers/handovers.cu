// Threads that hand work to one another, with each kind of read that can poll, and from inside calls.
#include <cstdio>

#define KERNEL(name) __global__ void name(int* cells, int* out)

__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int count() { return gridDim.x * blockDim.x; }

// Each thread needs the result of the one after it, so the last to start goes first.
template <class Read>
__device__ void chain(int* cells, int* out, Read read) {
  int before = 0;
  if (rank() + 1 < count()) {
    while ((before = read(cells + rank() + 1)) == 0) {
    }
  }
  atomicExch(cells + rank(), before + 1);
  if (rank() == 0) *out = before + 1;
}

KERNEL(acquire) {
  chain(cells, out, [](int* p) {
    int value;
    asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
    return value;
  });
}

KERNEL(maximum) {
  chain(cells, out, [](int* p) { return atomicMax(p, 0); });
}

KERNEL(failing_swap) {
  chain(cells, out, [](int* p) { return atomicCAS(p, -1, -1); });
}

KERNEL(short_swap) {
  chain(cells, out, [](int* p) { return int(atomicCAS((unsigned short*)p, 0xffff, 0xffff)); });
}

__device__ __noinline__ int read_volatile(int* p) { return *(volatile int*)p; }
__device__ __noinline__ int read_atomic(int* p) { return atomicOr(p, 0); }
__device__ int (*readers[2])(int*) = {read_volatile, read_atomic};

KERNEL(through_pointers) {
  chain(cells, out, [](int* p) { return readers[threadIdx.x % 2](p); });
}

__device__ __noinline__ int read_deep(int* p, int depth) {
  if (depth == 0) return *(volatile int*)p;
  const int value = read_deep(p, depth - 1);
  return value > 1000 ? read_deep(p, depth / 2) : value;
}

KERNEL(through_recursion) {
  chain(cells, out, [](int* p) { return read_deep(p, threadIdx.x % 3); });
}

// The loop has two ways in.
KERNEL(two_entries) {
  volatile int* next = cells + rank() + 1;
  int before = 0;
  if (rank() + 1 == count()) goto done;
  if (threadIdx.x % 2) goto second;
first:
  if ((before = *next)) goto done;
second:
  if (!(before = atomicAdd((int*)next, 0))) goto first;
done:
  atomicExch(cells + rank(), before + 1);
  if (rank() == 0) *out = before + 1;
}

// It gives up in the end, but not before a GPU would have let the others run.
KERNEL(bounded) {
  int before = 0;
  for (long long tries = 0; rank() + 1 < count() && before == 0 && tries < 1ll << 40; ++tries) {
    before = *(volatile int*)(cells + rank() + 1);
  }
  atomicExch(cells + rank(), before + 1);
  if (rank() == 0) *out = before + 1;
}

// Each waits on a cell of its own, in a queue.
KERNEL(queue_lock) {
  volatile int* released = cells + 1;
  const int earlier = atomicExch(cells, rank() + 1);
  while (earlier != 0 && !released[earlier - 1]) {
  }
  __threadfence();
  *(volatile int*)out += 1;
  __threadfence();
  released[rank()] = 1;
}

KERNEL(readers_and_writers) {
  if (threadIdx.x % 4 == 0) {
    while (atomicCAS(cells, 0, -100000) != 0) {
    }
    __threadfence();
    *(volatile int*)out += 4;
    __threadfence();
    atomicAdd(cells, 100000);
  } else {
    while (atomicAdd(cells, 1) < 0) {
      atomicSub(cells, 1);
      while (*(volatile int*)cells < 0) {
      }
    }
    atomicSub(cells, 1);
  }
}

// The form that older GPUs need: the work is inside the loop.
KERNEL(work_inside) {
  for (bool done = false; !done;) {
    if (atomicCAS(cells, 0, 1) == 0) {
      __threadfence();
      *(volatile int*)out += 1;
      __threadfence();
      atomicExch(cells, 0);
      done = true;
    }
  }
}

// Half of each warp feeds the other half through shared memory.
KERNEL(mailboxes) {
  __shared__ volatile int boxes[32];
  if (threadIdx.x < 32) boxes[threadIdx.x] = 0;
  __syncthreads();
  volatile int& box = boxes[threadIdx.x / 2];
  int sum = 0;
  for (int letter = 1; letter <= 5; ++letter) {
    if (threadIdx.x % 2) {
      while (box != 0) {
      }
      box = letter;
    } else {
      while (box == 0) {
      }
      sum += box;
      box = 0;
    }
  }
  atomicAdd(out, sum);
}

// All blocks meet three times, at a counter that wraps.
KERNEL(reversing_barrier) {
  for (int round = 1; round <= 3; ++round) {
    atomicAdd(cells + 2 + round, 1);
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
      if (atomicInc((unsigned*)cells, gridDim.x - 1) == gridDim.x - 1) atomicExch(cells + 1, round % 2);
      while (atomicAdd(cells + 1, 0) != round % 2) {
      }
    }
    __syncthreads();
    if (threadIdx.x == 7) atomicAdd(out, atomicAdd(cells + 2 + round, 0));
  }
}

__global__ void await(volatile int* flag, int* out) {
  while (*flag == 0) {
  }
  atomicAdd(out, *flag);
}

__global__ void signal(int* flag) { atomicAdd(flag, threadIdx.x == 0 ? 3 : 0); }

int *cells, *out;

void report(const char* name) {
  int result;
  const cudaError_t status = cudaDeviceSynchronize();
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s: %s %d\n", name, cudaGetErrorName(status), result);
  fflush(stdout);
  cudaMemset(cells, 0, 1024);
  cudaDeviceSynchronize();
}

#define RUN(kernel) kernel<<<3, 40>>>(cells, out), report(#kernel)

int main() {
  cudaMalloc(&cells, 1024);
  out = cells + 255;
  signal<<<1, 32>>>(cells);
  cudaMemset(cells, 0, 1024);
  RUN(acquire);
  RUN(maximum);
  RUN(failing_swap);
  RUN(short_swap);
  RUN(through_pointers);
  RUN(through_recursion);
  RUN(two_entries);
  RUN(bounded);
  RUN(queue_lock);
  RUN(readers_and_writers);
  RUN(work_inside);
  RUN(mailboxes);
  RUN(reversing_barrier);

  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  await<<<8, 32, 0, first>>>(cells, out);
  signal<<<1, 32, 0, second>>>(cells);
  report("for a later kernel");
  int* pinned;
  cudaMallocHost(&pinned, sizeof(int));
  *pinned = 5;
  await<<<8, 32, 0, first>>>(cells, out);
  cudaMemcpyAsync(cells, pinned, sizeof(int), cudaMemcpyHostToDevice, second);
  report("for a later copy");
}
