// What the headers of the runtime and driver APIs have in common.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define LOCKSTEP_CUDA_VERSION 13000

#ifdef __cplusplus
#define LOCKSTEP_API extern "C" __attribute__((visibility("default")))
#define LOCKSTEP_DEFAULT(value) = value
#else
#define LOCKSTEP_API extern
#define LOCKSTEP_DEFAULT(value)
#endif

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
