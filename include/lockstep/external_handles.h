// The members that both APIs' descriptions of another API's memory or semaphore have.
#pragma once

#define LOCKSTEP_EXTERNAL_HANDLE(object) \
  union {                                \
    int fd;                              \
    struct {                             \
      void* handle;                      \
      const void* name;                  \
    } win32;                             \
    const void* object;                  \
  } handle;

#define LOCKSTEP_SEMAPHORE_PARAMETERS \
  struct {                            \
    struct {                          \
      unsigned long long value;       \
    } fence;                          \
    union {                           \
      void* fence;                    \
      unsigned long long reserved;    \
    } nvSciSync;                      \
    struct {                          \
      unsigned long long key;         \
      unsigned int timeoutMs;         \
    } keyedMutex;                     \
    unsigned int reserved[10];        \
  } params;                           \
  unsigned int flags, reserved[16];
