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

// Headers that bring their own driver types go by this macro.
#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
#endif
