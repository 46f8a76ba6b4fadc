// These do nothing, as with no profiler attached.
#pragma once

#include "cuda.h"

LOCKSTEP_API CUresult cuProfilerStart(void);
LOCKSTEP_API CUresult cuProfilerStop(void);
