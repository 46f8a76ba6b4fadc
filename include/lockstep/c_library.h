// The parts of the C library that nvcc declares unasked, and those that device code may call.
#pragma once

#include <stddef.h>

#include "../host_defines.h"

// These come first, as the C++ library's device `new` is defined by whichever of its headers is read first.
extern "C" {

__device__ int printf(const char*, ...);
__device__ int vprintf(const char*, const char*);
__device__ void* malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void*) __attribute__((nothrow));
__device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t) __attribute__((noreturn));

static __LOCKSTEP_DEVICE __attribute__((noreturn)) void __assert_fail(const char* __condition, const char* __file,
                                                                      unsigned __line, const char* __function) {
  __assertfail(__condition, __file, __line, __function, sizeof(char));
}

// An abstract class's table of virtual functions refers to this.
__LOCKSTEP_DEVICE void __cxa_pure_virtual() { __builtin_trap(); }
}

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cstdio>
#include <cstring>
#include <ctime>
#include <new>
#include <utility>

static __LOCKSTEP_DEVICE clock_t clock() { return __nvvm_read_ptx_sreg_clock64(); }
