/* cuSOLVER's sparse factorisations, step by step. Plain C. */
#pragma once

#include "cusolverSp.h"

typedef struct csrluInfoHost* csrluInfoHost_t;
typedef struct csrqrInfoHost* csrqrInfoHost_t;
typedef struct csrcholInfoHost* csrcholInfoHost_t;
typedef struct csrcholInfo* csrcholInfo_t;

__LOCKSTEP_SP_STEPS(LOCKSTEP_CUSOLVER_DECLARE)
__LOCKSTEP_SP_STEPS_UNSUPPORTED(LOCKSTEP_CUSOLVER_DECLARE)
