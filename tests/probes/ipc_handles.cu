// flags: -lcuda
// cudaIpc's handles of memory and events.
#include <cuda.h>

#include "two_processes.h"

const unsigned lazy = cudaIpcMemLazyEnablePeerAccess;
int* allocate(size_t bytes, int value) { int* p; cudaMalloc(&p, bytes); return filled(p, value); }
void slowly(void* word) { usleep(200000); *(int*)word = 77; }

void owner() {
  int *before = allocate(100, 1), *small = allocate(100, 2), *large = allocate(5 << 20, 3), *other;
  cudaIpcMemHandle_t h, again;
  SHOW(cudaIpcGetMemHandle(&h, &h));
  cudaMallocHost(&other, 64); SHOW(cudaIpcGetMemHandle(&h, other)); cudaMallocManaged(&other, 64); SHOW(cudaIpcGetMemHandle(&h, other)); cudaMallocAsync(&other, 64, 0); SHOW(cudaIpcGetMemHandle(&h, other));
  int capable = 9; VALUE(cuPointerGetAttribute(&capable, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, (CUdeviceptr)small), "%d", capable & 255);
  SHOW(cudaIpcGetMemHandle(&h, small)); VALUE(cudaIpcGetMemHandle(&again, small), "%d", memcmp(&h, &again, sizeof h) == 0); SHOW(word_at(small));
  SHOW(cudaIpcGetMemHandle(&again, large + 1024));
  tell(h); tell(again); hear<char>();
  SHOW(word_at(before)); SHOW(word_at(small)); SHOW(word_at(large)); filled(small, 50);
  take_turns();
  cudaEvent_t plain, event; cudaIpcEventHandle_t e;
  cudaEventCreateWithFlags(&plain, cudaEventDisableTiming); cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventInterprocess);
  SHOW(cudaIpcGetEventHandle(&e, plain)); SHOW(cudaIpcGetEventHandle(&e, event));
  tell(e); hear<char>();
  int* pinned; cudaMallocHost(&pinned, 4);
  cudaLaunchHostFunc(0, slowly, pinned); cudaMemcpyAsync(small, pinned, 4, cudaMemcpyHostToDevice); cudaEventRecord(event);
  take_turns();
  SHOW(cudaEventSynchronize(event)); SHOW(word_at(small));
  take_turns();
  SHOW(cudaFree(small)); SHOW(cudaFree(large)); SHOW(word_at(before)); SHOW(cudaEventDestroy(event));
  tell('.');
}

void guest() {
  cudaFree(nullptr);
  const auto h = hear<cudaIpcMemHandle_t>(), inner = hear<cudaIpcMemHandle_t>();
  int *small = nullptr, *again, *large = nullptr; cudaIpcMemHandle_t bad = {};
  SHOW(cudaIpcOpenMemHandle((void**)&small, h, 2));
  SHOW(cudaIpcOpenMemHandle((void**)&small, h, lazy)); SHOW(cudaIpcOpenMemHandle((void**)&large, inner, lazy)); SHOW(word_at(small)); SHOW(word_at(large));
  VALUE(cudaIpcOpenMemHandle((void**)&again, h, lazy), "%d", again == small); SHOW(cudaIpcCloseMemHandle(again));
  cudaPointerAttributes a; CUdeviceptr base; size_t size;
  VALUE(cudaPointerGetAttributes(&a, small), "%d %d", a.type, a.device); VALUE(cuMemGetAddressRange(&base, &size, (CUdeviceptr)large + 8), "%d %zu", base == (CUdeviceptr)large, size); SHOW(cudaIpcGetMemHandle(&bad, small));
  add<<<1, 1>>>(small, 10); add<<<1, 1>>>(large, 20); SHOW(cudaDeviceSynchronize());
  take_turns();
  SHOW(word_at(small));
  tell('.');
  const auto e = hear<cudaIpcEventHandle_t>();
  cudaEvent_t event; float ms;
  SHOW(cudaIpcOpenEventHandle(&event, e)); SHOW(cudaEventQuery(event)); SHOW(cudaEventElapsedTime(&ms, event, event));
  take_turns();
  SHOW(cudaStreamWaitEvent(0, event)); SHOW(word_at(small)); SHOW(cudaEventQuery(event));
  add<<<1, 1>>>(small, 1); SHOW(cudaEventRecord(event));
  take_turns();
  SHOW(cudaIpcCloseMemHandle(small)); SHOW(cudaIpcCloseMemHandle(large)); SHOW(cudaEventDestroy(event));
  take_turns();
  printf("after its owner has freed it: %d\n", cudaIpcOpenMemHandle((void**)&large, inner, lazy));
  SHOW(cudaIpcCloseMemHandle(small));
}

void alone() {
  int *own = allocate(100, 2), *opened;
  cudaIpcMemHandle_t h; cudaEvent_t event, same; cudaIpcEventHandle_t e;
  cudaIpcGetMemHandle(&h, own); cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventInterprocess); cudaIpcGetEventHandle(&e, event);
  SHOW(cudaIpcOpenMemHandle((void**)&opened, h, lazy)); SHOW(cudaIpcOpenEventHandle(&same, e)); SHOW(cudaIpcCloseMemHandle(own));
  h = {}; e = {};
  SHOW(cudaIpcOpenMemHandle((void**)&opened, h, lazy)); SHOW(cudaIpcOpenEventHandle(&same, e));
}

void sharing() { in_two_processes(owner, guest); }

int main() { SECTION(sharing); SECTION(alone); }
