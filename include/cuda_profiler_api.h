// Marks the part of a program that a profiler should record. Plain C.
#pragma once

#include "driver_types.h"

LOCKSTEP_API cudaError_t cudaProfilerStart(void);
LOCKSTEP_API cudaError_t cudaProfilerStop(void);
