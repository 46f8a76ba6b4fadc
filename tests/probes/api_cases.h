// For probes of the API: each section runs in a process of its own, and each call is printed with its result.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <cstring>

#ifndef SECTION_SECONDS
#define SECTION_SECONDS 200
#endif

#define SHOW(...) printf("%s: %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
// A call, and what it gave.
#define VALUE(call, ...) (printf("%s: %d", #call, (int)(call)), printf(", " __VA_ARGS__), puts(""))
#define SECTION(function) run_section(#function, function)

inline void run_section(const char* name, void (*function)()) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  printf("== %s\n", name);
  if (fork() == 0) {
    alarm(SECTION_SECONDS);
    function();
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (WIFSIGNALED(status)) printf("signal %d\n", WTERMSIG(status));
}

inline int word_at(const void* address) {
  int value = 0;
  const cudaError_t status = cudaMemcpy(&value, address, 4, cudaMemcpyDefault);
  return status ? -1000000 - status : value;
}
