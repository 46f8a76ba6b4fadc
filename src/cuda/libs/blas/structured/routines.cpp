// Exports the routines that lockstep/blas_structured.h lists.
#include "cuda/libs/blas/structured/batches.h"
#include "cuda/libs/blas/structured/level_2.h"
#include "cuda/libs/blas/structured/level_3.h"
#include "cuda/libs/blas/structured/rotations.h"

using namespace lockstep;
using namespace lockstep::libs::blas;

namespace {

constexpr cudaDataType type_named(char letter) {
  return letter == 'S' ? CUDA_R_32F : letter == 'D' ? CUDA_R_64F : letter == 'C' ? CUDA_C_32F : CUDA_C_64F;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ROUTINE(text, routine) \
  [](Handle* handle, auto... rest) { structured::routine({handle_of(handle), type_named(text[0])}, rest...); }
// NOLINTEND(bugprone-macro-parentheses)
#define EXPORT(name, routine, ...) LOCKSTEP_EXPORT(cublas##name, ROUTINE(#name, routine))
#define EXPORT_64(name, routine, ...) LOCKSTEP_EXPORT(cublas##name##_64, ROUTINE(#name, routine))

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): a batch is an array of addresses of any type.
__LOCKSTEP_BLAS_STRUCTURED(EXPORT, int)
__LOCKSTEP_BLAS_STRUCTURED(EXPORT_64, int64_t)
// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)
