/* cuSOLVER's dense API. Plain C; link with -lcusolver. docs/libraries.md lists what there is. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "lockstep/solver_functions.h"
#include "lockstep/solver_unsupported.h"

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;
typedef struct cusolverDnIRSParams* cusolverDnIRSParams_t;
typedef struct cusolverDnIRSInfos* cusolverDnIRSInfos_t;
typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF, CUSOLVERDN_SYEVBATCHED } cusolverDnFunction_t;
typedef void (*cusolverDnLoggerCallback_t)(int level, const char* function, const char* message);

#define LOCKSTEP_CUSOLVER_DECLARE(name, ...) LOCKSTEP_API cusolverStatus_t name(__VA_ARGS__);
__LOCKSTEP_SOLVER_FUNCTIONS(LOCKSTEP_CUSOLVER_DECLARE)
__LOCKSTEP_SOLVER_UNSUPPORTED(LOCKSTEP_CUSOLVER_DECLARE)

#endif
