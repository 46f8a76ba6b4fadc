/* Compiling NVVM IR to PTX. Plain C; link with -lnvvm. */
#ifndef NVVM_H
#define NVVM_H

#include <stdlib.h>

#include "lockstep/api_common.h"

#define LOCKSTEP_NVVM_ERRORS(X) \
  X(OUT_OF_MEMORY)              \
  X(PROGRAM_CREATION_FAILURE)   \
  X(IR_VERSION_MISMATCH)        \
  X(INVALID_INPUT)              \
  X(INVALID_PROGRAM)            \
  X(INVALID_IR)                 \
  X(INVALID_OPTION)             \
  X(NO_MODULE_IN_PROGRAM)       \
  X(COMPILATION)                \
  X(CANCELLED)

#define LOCKSTEP_NVVM_ENUMERATOR(name) , NVVM_ERROR_##name
typedef enum { NVVM_SUCCESS = 0 LOCKSTEP_NVVM_ERRORS(LOCKSTEP_NVVM_ENUMERATOR) } nvvmResult;

typedef struct _nvvmProgram* nvvmProgram;

LOCKSTEP_API const char* nvvmGetErrorString(nvvmResult result);
LOCKSTEP_API nvvmResult nvvmVersion(int* major, int* minor);
LOCKSTEP_API nvvmResult nvvmIRVersion(int* majorIR, int* minorIR, int* majorDbg, int* minorDbg);
LOCKSTEP_API nvvmResult nvvmCreateProgram(nvvmProgram* prog);
LOCKSTEP_API nvvmResult nvvmDestroyProgram(nvvmProgram* prog);
/* A module is text or bitcode. Of a lazy one, only what the others use is kept. */
LOCKSTEP_API nvvmResult nvvmAddModuleToProgram(nvvmProgram prog, const char* buffer, size_t size, const char* name);
LOCKSTEP_API nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram prog, const char* buffer, size_t size, const char* name);
LOCKSTEP_API nvvmResult nvvmVerifyProgram(nvvmProgram prog, int numOptions, const char** options);
LOCKSTEP_API nvvmResult nvvmCompileProgram(nvvmProgram prog, int numOptions, const char** options);
LOCKSTEP_API nvvmResult nvvmGetCompiledResultSize(nvvmProgram prog, size_t* bufferSizeRet);
LOCKSTEP_API nvvmResult nvvmGetCompiledResult(nvvmProgram prog, char* buffer);
LOCKSTEP_API nvvmResult nvvmGetProgramLogSize(nvvmProgram prog, size_t* bufferSizeRet);
LOCKSTEP_API nvvmResult nvvmGetProgramLog(nvvmProgram prog, char* buffer);

#endif
