// cuSOLVER's handles and settings.
#include "cuda/backend/backend.h"
#include "cuda/libs/solver/call.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::solver;

namespace {

void create_handle(cusolverDnHandle_t* handle) {
  demand(cudaFree(nullptr) == cudaSuccess, CUSOLVER_STATUS_NOT_INITIALIZED);
  pointee(handle);
  *handle = new Handle;
}

void get_property(libraryPropertyType property, int* value) {
  require(property <= PATCH_LEVEL);
  pointee(value) = std::array{CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH}[property];
}

void set_mode(Handle* handle, cusolverDeterministicMode_t mode) {
  handle_of(handle);
  demand(mode == CUSOLVER_DETERMINISTIC_RESULTS || mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS,
         CUSOLVER_STATUS_INTERNAL_ERROR);
  handle->mode = mode;
}

const JacobiInfo& single_run(Handle* handle, const JacobiInfo* info) {
  handle_of(handle);
  demand(!pointee(info).was_batched, CUSOLVER_STATUS_NOT_SUPPORTED, "a batch has no such figure");
  return *info;
}

constexpr auto kCreate = []<class T>(T** made) { pointee(made), *made = new T; };
constexpr auto kDestroy = [](auto* made) { delete made; };
constexpr auto kIgnore = [](auto* settings, auto...) { pointee(settings); };

}  // namespace

void* Library::open_vendors(std::string_view) {
  static void* const library = open_vendor_library({"libcusolver.so.12", "libcusolver.so.11"});
  return library;
}

int Library::status_for(int code) {
  switch (code) {
    case cudaErrorInvalidValue: return CUSOLVER_STATUS_INVALID_VALUE;
    case cudaErrorNotSupported: return CUSOLVER_STATUS_NOT_SUPPORTED;
    case cudaErrorMemoryAllocation: return CUSOLVER_STATUS_ALLOC_FAILED;
    case cudaErrorSharedObjectSymbolNotFound: return CUSOLVER_STATUS_NOT_INITIALIZED;
    default: return CUSOLVER_STATUS_EXECUTION_FAILED;
  }
}

#define JACOBI(Name, name)                                                                                           \
  LOCKSTEP_EXPORT(cusolverDnCreate##Name##Info, kCreate)                                                             \
  LOCKSTEP_EXPORT(cusolverDnDestroy##Name##Info, kDestroy)                                                           \
  LOCKSTEP_EXPORT(cusolverDnX##name##SetTolerance, kIgnore)                                                          \
  LOCKSTEP_EXPORT(cusolverDnX##name##SetMaxSweeps, kIgnore)                                                          \
  LOCKSTEP_EXPORT(cusolverDnX##name##SetSortEig, kIgnore)                                                            \
  LOCKSTEP_EXPORT(cusolverDnX##name##GetResidual,                                                                    \
                  [](auto handle, auto info, double* residual) { single_run(handle, info), pointee(residual) = 0; }) \
  LOCKSTEP_EXPORT(cusolverDnX##name##GetSweeps,                                                                      \
                  [](auto handle, auto info, int* sweeps) { pointee(sweeps) = single_run(handle, info).has_run; })

JACOBI(Syevj, syevj)
JACOBI(Gesvdj, gesvdj)
LOCKSTEP_EXPORT(cusolverGetProperty, get_property)
LOCKSTEP_EXPORT(cusolverGetVersion, [](int* version) { pointee(version) = CUSOLVER_VERSION; })
LOCKSTEP_EXPORT(cusolverDnCreate, create_handle)
LOCKSTEP_EXPORT(cusolverDnDestroy, [](auto handle) { delete &handle_of(handle); })
LOCKSTEP_EXPORT(cusolverDnSetStream, [](auto handle, auto stream) { handle_of(handle).stream = stream; })
LOCKSTEP_EXPORT(cusolverDnGetStream, [](auto handle, auto stream) { pointee(stream) = handle_of(handle).stream; })
LOCKSTEP_EXPORT(cusolverDnSetDeterministicMode, set_mode)
LOCKSTEP_EXPORT(cusolverDnGetDeterministicMode, [](auto handle, auto mode) { pointee(mode) = handle_of(handle).mode; })
LOCKSTEP_EXPORT(cusolverDnCreateParams, kCreate)
LOCKSTEP_EXPORT(cusolverDnDestroyParams, kDestroy)
LOCKSTEP_EXPORT(cusolverDnSetAdvOptions, kIgnore)

__LOCKSTEP_SOLVER_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
