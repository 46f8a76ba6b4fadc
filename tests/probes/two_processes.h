// For probes of what processes share. Two take turns, so their lines come in one order.
#pragma once

#include <sys/socket.h>

#include "api_cases.h"

inline int channel;

// Neither has used CUDA yet.
inline void in_two_processes(void (*first)(), void (*second)()) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  const bool is_second = fork() == 0;
  channel = ends[is_second];
  close(ends[!is_second]);
  alarm(SECTION_SECONDS);
  (is_second ? second : first)();
  close(channel);
  if (is_second) _exit(0);
  wait(nullptr);
}
template <class T>
void tell(const T& value) {
  write(channel, &value, sizeof value);
}
template <class T>
T hear() {
  T value;
  if (recv(channel, &value, sizeof value, MSG_WAITALL) != sizeof value) puts("the other process has gone"), _exit(0);
  return value;
}
inline void take_turns() {
  tell('.');
  hear<char>();
}

struct Parcel {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message = {nullptr, 0, &data, 1, control, sizeof control, 0};
  cmsghdr* header = (cmsghdr*)control;
};
inline void tell_descriptor(int descriptor) {
  Parcel p;
  p.header->cmsg_level = SOL_SOCKET;
  p.header->cmsg_type = SCM_RIGHTS;
  p.header->cmsg_len = CMSG_LEN(sizeof(int));
  memcpy(CMSG_DATA(p.header), &descriptor, sizeof(int));
  if (sendmsg(channel, &p.message, 0) != 1) tell('.');
}
inline int hear_descriptor() {
  Parcel p;
  int descriptor = -1;
  if (recvmsg(channel, &p.message, 0) == 1 && p.message.msg_controllen)
    memcpy(&descriptor, CMSG_DATA(p.header), sizeof(int));
  return descriptor;
}

__global__ void add(int* p, int n) { p[threadIdx.x] += n; }
inline int* filled(int* p, int value) {
  cudaMemcpy(p, &value, 4, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  return p;
}
