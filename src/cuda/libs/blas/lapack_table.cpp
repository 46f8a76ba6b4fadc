#include "cuda/libs/common/lapack.h"

#define DECLARE(real, complex) extern "C" char s##real##_, d##real##_, c##complex##_, z##complex##_;
LOCKSTEP_LAPACK_ROUTINES(DECLARE)

void* __cudaLockstepFindLapack(lockstep::libs::Lapack routine, cudaDataType type) {
#define ROW(real, complex) {&s##real##_, &d##real##_, &c##complex##_, &z##complex##_},
  static constexpr void* kRoutines[][4] = {LOCKSTEP_LAPACK_ROUTINES(ROW)};
  const int column = type == CUDA_R_32F ? 0 : type == CUDA_R_64F ? 1 : type == CUDA_C_32F ? 2 : 3;
  return kRoutines[static_cast<size_t>(routine)][column];
}
