// flags: -x c++ -lcublas
// cuBLAS's legacy API: letters for modes, scalars by value, and an error that is asked for afterwards.
#include <cublas.h>

#include "library_steps.h"

static void set_up() {}
#define CALL(call, ...) SHOW(#call, (call, cublasGetError()), __VA_ARGS__)

static void routines() {
  const Array a = mixed(F32, 9), b = mixed(F32, 9, 1), c = mixed(F32, 9, 2), d = mixed(F64, 9, 3), x = mixed(F64, 3, 4), z = mixed(C32, 4); void* room = nullptr;
  CALL(cublasSscal(2, 2, c, 1), c); TRY(cublasInit()); TRY(cublasInit());
  TRY(cublasAlloc(4, 4, &room)); TRY(cublasFree(room)); TRY(cublasAlloc(0, 4, &room)); TRY(cublasAlloc(4, -1, &room)); TRY(cublasFree(nullptr));
  say("%d %d %g %.3f %g %g\n", cublasIsamax(9, a, 1), cublasIdamin(9, d, 1), cublasSasum(9, a, 1), cublasDnrm2(9, d, 1), cublasSdot(4, a, 2, b, 1), cublasCdotc(2, z, 1, z, 2).y);
  CALL(cublasSaxpy(3, 2, a, 1, c, 2), c); CALL(cublasScopy(2, a, 1, c, 1), c); CALL(cublasSswap(2, b, 1, c, 1), b, c); CALL(cublasSrot(2, b, 1, c, 1, 2, 3), b, c);
  CALL(cublasSgemv('t', 3, 2, 2, a, 3, b, 1, -1, c, 1), c); CALL(cublasSger(2, 2, 2, a, 1, b, 1, c, 3), c); CALL(cublasSsymv('U', 3, 1, a, 3, b, 1, 0, c, 1), c);
  CALL(cublasDtrmv('l', 'n', 'u', 3, d, 3, x, 1), x); CALL(cublasDtrsv('U', 'T', 'N', 3, d, 3, x, 1), x);
  CALL(cublasSgemm('n', 'T', 3, 3, 2, 2, a, 3, b, 3, 0, c, 3), c); CALL(cublasSsymm('r', 'L', 3, 3, 1, a, 3, b, 3, 1, c, 3), c); CALL(cublasSsyrk('u', 'n', 3, 2, 1, a, 3, 0, c, 3), c);
  CALL(cublasStrmm('L', 'U', 'N', 'N', 3, 2, 2, a, 3, b, 3), b); CALL(cublasStrsm('L', 'U', 'N', 'N', 3, 2, 1, a, 3, b, 3), b); CALL(cublasCscal(2, make_cuComplex(0, 2), z, 1), z);
  CALL(cublasSgemm('x', 'n', 3, 3, 3, 1, a, 3, b, 3, 0, c, 3)); CALL(cublasSgemm('n', 'n', 3, 3, 3, 1, a, 2, b, 3, 0, c, 3)); CALL(cublasStrsv('x', 'n', 'n', 3, a, 3, c, 1)); TRY(cublasGetError());
  cublasSgemv('n', -1, 2, 2, a, 3, b, 1, -1, c, 1), cublasSscal(2, 2, c, 1); SHOW("an error, and then a success", cublasGetError());
  TRY(cublasSetKernelStream(nullptr)); TRY(cublasShutdown()); TRY(cublasShutdown()); CALL(cublasSscal(2, 2, c, 1));
}

int main() { return run_sections(set_up, {routines}); }
