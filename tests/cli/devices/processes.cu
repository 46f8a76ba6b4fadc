// Two processes share memory and an event by cudaIpc's handles. The guest's kernel must follow the owner's slow stream.
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <initializer_list>

__global__ void step(int* cell, int digit) { *cell = *cell * 10 + digit; }

struct Handles {
  cudaIpcMemHandle_t small, large;
  cudaIpcEventHandle_t event;
};

int read_cell(const int* cell) {
  int value = -1;
  cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

int guest(int pipe) {
  Handles handles;
  assert(read(pipe, &handles, sizeof handles) == sizeof handles);
  int *small, *large, *again;
  cudaEvent_t event;
  cudaIpcOpenMemHandle((void**)&small, handles.small, cudaIpcMemLazyEnablePeerAccess);
  cudaIpcOpenMemHandle((void**)&large, handles.large, cudaIpcMemLazyEnablePeerAccess);
  cudaIpcOpenMemHandle((void**)&again, handles.small, cudaIpcMemLazyEnablePeerAccess);
  assert(again == small && cudaIpcCloseMemHandle(again) == cudaSuccess);
  cudaIpcOpenEventHandle(&event, handles.event);
  cudaStreamWaitEvent(0, event);
  step<<<1, 1>>>(small, 3);
  cudaMemcpy(large + (1 << 20) - 1, small, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaEventRecord(event);
  assert(cudaEventSynchronize(event) == cudaSuccess && read_cell(large) == 0x05050505);
  return cudaIpcCloseMemHandle(small) || cudaIpcCloseMemHandle(large);
}

int main(int count, char**) {
  int ends[2];
  assert(pipe(ends) == 0);
  if (fork() == 0) return close(ends[1]), guest(ends[0]);
  int *neighbour, *small, *large;
  for (int** cell : {&neighbour, &small}) cudaMalloc(cell, sizeof(int)), cudaMemset(*cell, 0, sizeof(int));
  cudaMalloc(&large, 4 << 20);
  cudaMemset(large, 5, sizeof(int));
  step<<<1, 1>>>(neighbour, 7);
  step<<<1, 1>>>(small, 1);
  Handles handles;
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming);
  cudaIpcGetMemHandle(&handles.small, small);
  cudaIpcGetMemHandle(&handles.large, large);
  cudaIpcGetEventHandle(&handles.event, event);
  cudaLaunchHostFunc(0, [](void*) { usleep(300000); }, nullptr);
  step<<<1, 1>>>(small, 2);
  cudaEventRecord(event);
  assert(write(ends[1], &handles, sizeof handles) == sizeof handles);
  int status = -1;
  wait(&status);
  assert(status == 0 && cudaEventQuery(event) == cudaSuccess);
  assert(read_cell(small) == 123 && read_cell(large + (1 << 20) - 1) == 123 && read_cell(neighbour) == 7);
  if (count > 1) {
    void* opened;
    assert(cudaIpcOpenMemHandle(&opened, handles.small, cudaIpcMemLazyEnablePeerAccess) != cudaSuccess);
    assert(cudaIpcOpenMemHandle(&opened, {}, cudaIpcMemLazyEnablePeerAccess) != cudaSuccess);
    assert(cudaIpcCloseMemHandle(small) != cudaSuccess);
  }
  return cudaFree(neighbour) || cudaFree(small) || cudaFree(large);
}
