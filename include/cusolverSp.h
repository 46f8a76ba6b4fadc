/* cuSOLVER's sparse API. Plain C; link with -lcusolver -lcusparse. docs/libraries.md lists what there is. */
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"
#include "lockstep/sparse_solver_functions.h"

typedef struct cusolverSpContext* cusolverSpHandle_t;
typedef struct csrqrInfo* csrqrInfo_t;

__LOCKSTEP_SP_FUNCTIONS(LOCKSTEP_CUSOLVER_DECLARE)
__LOCKSTEP_SP_UNSUPPORTED(LOCKSTEP_CUSOLVER_DECLARE)

#endif
