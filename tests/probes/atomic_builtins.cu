// flags: -arch=sm_90
// The __nv_atomic built-ins for each type, and the atomics of 128 bits.
#include <cstdint>

#include "in_child.h"

struct alignas(16) Pair { unsigned long long low, high; };

template <class T>
__global__ void arithmetic(T* cell) {
  __nv_atomic_fetch_add(cell, T(3), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_add(cell + 1, T(threadIdx.x), __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_SYSTEM);
  __nv_atomic_fetch_sub(cell + 2, T(1), __NV_ATOMIC_ACQ_REL);
  __nv_atomic_sub(cell + 3, T(2), __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  if constexpr (T(0.5) == 0) __nv_atomic_fetch_min(cell + 4, T(T(threadIdx.x) - T(7)), __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  if constexpr (T(0.5) == 0) __nv_atomic_max(cell + 5, T(T(threadIdx.x) - T(7)), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}

template <class T>
__global__ void logic(T* cell) {
  __nv_atomic_fetch_or(cell, T(T(1) << threadIdx.x % 20), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_xor(cell + 1, T(threadIdx.x * 7), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_and(cell, T(~T(0)), __NV_ATOMIC_CONSUME, __NV_THREAD_SCOPE_DEVICE);
  T seen = __nv_atomic_load_n(cell + 2, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  while (!__nv_atomic_compare_exchange_n(cell + 2, &seen, T(seen + 2), false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE)) {}
  __nv_atomic_add(cell + 4, __nv_atomic_exchange_n(cell + 3, T(1), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE), __NV_ATOMIC_RELAXED);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
}

template <class T>
__global__ void moves(T* cell, T value) {
  T got;
  __nv_atomic_store(cell, &value, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_CLUSTER);
  __nv_atomic_load(cell, &got, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_THREAD);
  cell[1] = got;
}

__global__ void wide(Pair* cell) {
  __shared__ Pair local;
  if (threadIdx.x == 0) local = {0, 0};
  __syncthreads();
  for (Pair* at : {cell, &local}) {
    Pair seen = {0, 0}, old;
    do old = seen, seen = atomicCAS(at, old, Pair{old.low + 1, old.high + 3});
    while (seen.low != old.low || seen.high != old.high);
  }
  const Pair before = atomicExch(cell + 1, Pair{5, 6});
  atomicAdd(&cell[2].low, before.low + before.high);
  atomicCAS_block(cell + 4, Pair{0, 1}, Pair{9, 9});
  atomicCAS_system((__int128*)cell + 5, __int128(0), __int128(-1));
  __syncthreads();
  if (threadIdx.x == 0) cell[3] = local;
}

__global__ void wide_builtins(Pair* cell) {
  Pair value = {1, 2}, old, expected = {7, 7};
  __nv_atomic_exchange(cell, &value, &old, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  cell[2].low = __nv_atomic_compare_exchange(cell, &expected, &old, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  cell[1] = expected;
}

template <class T, class Launch>
void show(const char* name, int count, Launch launch) {
  T values[12], *cells = on_device<T>();
  launch(cells);
  printf("%s: %d,", name, cudaMemcpy(values, cells, sizeof values, cudaMemcpyDeviceToHost));
  for (int i = 0; i < count; ++i) printf(" %.17g", (double)values[i]);
  puts("");
}
#define ARITHMETIC(T) show<T>("arithmetic on " #T, 6, [](T* cells) { arithmetic<<<3, 50>>>(cells); })
#define LOGIC(T) show<T>("logic on " #T, 5, [](T* cells) { logic<<<3, 50>>>(cells); })
#define MOVES(T) show<T>("moves of " #T, 3, [](T* cells) { moves<<<1, 1>>>(cells, (T)-3); })

int main() {
  in_child("misaligned", [] { wide<<<1, 1>>>((Pair*)(on_device() + 8)), print_end(); });
  printf("orders %d %d %d %d %d %d\n", __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST);
  printf("scopes %d %d %d %d %d\n", __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM);
  ARITHMETIC(int), ARITHMETIC(unsigned), ARITHMETIC(unsigned long long), ARITHMETIC(uint64_t), ARITHMETIC(float), ARITHMETIC(double);
  LOGIC(int), LOGIC(unsigned), LOGIC(unsigned long long);
  MOVES(signed char), MOVES(short), MOVES(float), MOVES(long long);
  show<unsigned long long>("128 bits", 12, [](auto* cells) { wide<<<3, 50>>>((Pair*)cells); });
  show<unsigned long long>("128-bit built-ins", 5, [](auto* cells) { wide_builtins<<<1, 1>>>((Pair*)cells); });
  show<unsigned long long>("128-bit moves", 4, [](auto* cells) { moves<<<1, 1>>>((Pair*)cells, Pair{3, 4}); });
}
