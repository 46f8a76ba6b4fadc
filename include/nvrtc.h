/* Compiling CUDA C++ at run time. Plain C; link with -lnvrtc. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#include "lockstep/api_common.h"

#define LOCKSTEP_NVRTC_ERRORS(X)           \
  X(OUT_OF_MEMORY)                         \
  X(PROGRAM_CREATION_FAILURE)              \
  X(INVALID_INPUT)                         \
  X(INVALID_PROGRAM)                       \
  X(INVALID_OPTION)                        \
  X(COMPILATION)                           \
  X(BUILTIN_OPERATION_FAILURE)             \
  X(NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
  X(NO_LOWERED_NAMES_BEFORE_COMPILATION)   \
  X(NAME_EXPRESSION_NOT_VALID)             \
  X(INTERNAL_ERROR)

#define LOCKSTEP_NVRTC_ENUMERATOR(name) , NVRTC_ERROR_##name
typedef enum { NVRTC_SUCCESS = 0 LOCKSTEP_NVRTC_ERRORS(LOCKSTEP_NVRTC_ENUMERATOR) } nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;

LOCKSTEP_API const char* nvrtcGetErrorString(nvrtcResult result);
LOCKSTEP_API nvrtcResult nvrtcVersion(int* major, int* minor);
LOCKSTEP_API nvrtcResult nvrtcGetNumSupportedArchs(int* numArchs);
LOCKSTEP_API nvrtcResult nvrtcGetSupportedArchs(int* supportedArchs);
LOCKSTEP_API nvrtcResult nvrtcCreateProgram(nvrtcProgram* prog, const char* src, const char* name, int numHeaders,
                                            const char* const* headers, const char* const* includeNames);
LOCKSTEP_API nvrtcResult nvrtcDestroyProgram(nvrtcProgram* prog);
LOCKSTEP_API nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char* expression);
LOCKSTEP_API nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char* const* options);
LOCKSTEP_API nvrtcResult nvrtcGetLoweredName(nvrtcProgram prog, const char* expression, const char** name);
LOCKSTEP_API nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t* size);
LOCKSTEP_API nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char* log);
LOCKSTEP_API nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t* size);
LOCKSTEP_API nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char* ptx);
/* For an sm_ architecture these give the PTX too, which is what cuModuleLoadData takes here. */
LOCKSTEP_API nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t* size);
LOCKSTEP_API nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char* cubin);

#endif
