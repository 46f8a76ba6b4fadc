// cuSPARSE's handles and statuses, and the older functions' description of a matrix.
#include "cuda/backend/backend.h"
#include "cuda/libs/sparse/operands.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

void create_handle(cusparseHandle_t* handle) {
  demand(cudaFree(nullptr) == cudaSuccess, CUSPARSE_STATUS_NOT_INITIALIZED);
  given(handle) = new Handle;
}

void get_property(libraryPropertyType property, int* value) {
  among(property, PATCH_LEVEL);
  given(value) = std::array{CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH}[property];
}

void set_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  among(mode, CUSPARSE_POINTER_MODE_DEVICE);
  given(handle).pointer_mode = mode;
}

template <auto kMember, auto kLast>
void describe(cusparseMatDescr_t description, decltype(kLast) value) {
  among(value, kLast);
  created(description).*kMember = value;
}

template <auto kMember>
auto described(const cusparseMatDescr* description) {
  return description->*kMember;
}

}  // namespace

void* Library::open_vendors(std::string_view) {
  static void* const library = open_vendor_library({"libcusparse.so.12", "libcusparse.so.11"});
  return library;
}

int Library::status_for(int code) {
  switch (code) {
    case cudaErrorInvalidValue: return CUSPARSE_STATUS_INVALID_VALUE;
    case cudaErrorNotSupported: return CUSPARSE_STATUS_NOT_SUPPORTED;
    case cudaErrorMemoryAllocation: return CUSPARSE_STATUS_ALLOC_FAILED;
    case cudaErrorSharedObjectSymbolNotFound: return CUSPARSE_STATUS_NOT_INITIALIZED;
    default: return CUSPARSE_STATUS_EXECUTION_FAILED;
  }
}

#define NAME(name, text) \
  if (status == CUSPARSE_STATUS_##name) return "CUSPARSE_STATUS_" #name;
#define TEXT(name, text) \
  if (status == CUSPARSE_STATUS_##name) return text;

const char* cusparseGetErrorName(cusparseStatus_t status) {
  LOCKSTEP_CUSPARSE_STATUSES(NAME)
  return "unrecognized error code";
}

const char* cusparseGetErrorString(cusparseStatus_t status) {
  LOCKSTEP_CUSPARSE_STATUSES(TEXT)
  return "unrecognized error code";
}

LOCKSTEP_EXPORT_PLAIN(cusparseGetMatType, described<&cusparseMatDescr::type>)
LOCKSTEP_EXPORT_PLAIN(cusparseGetMatFillMode, described<&cusparseMatDescr::part>)
LOCKSTEP_EXPORT_PLAIN(cusparseGetMatDiagType, described<&cusparseMatDescr::diagonal>)
LOCKSTEP_EXPORT_PLAIN(cusparseGetMatIndexBase, described<&cusparseMatDescr::base>)
LOCKSTEP_EXPORT(cusparseCreate, create_handle)
LOCKSTEP_EXPORT(cusparseDestroy, [](auto handle) { delete handle; })
LOCKSTEP_EXPORT(cusparseGetVersion, [](auto handle, int* version) { given(handle), given(version) = CUSPARSE_VERSION; })
LOCKSTEP_EXPORT(cusparseGetProperty, get_property)
LOCKSTEP_EXPORT(cusparseSetStream, [](auto handle, auto stream) { given(handle).stream = stream; })
LOCKSTEP_EXPORT(cusparseGetStream, [](auto handle, auto stream) { given(stream) = given(handle).stream; })
LOCKSTEP_EXPORT(cusparseSetPointerMode, set_pointer_mode)
LOCKSTEP_EXPORT(cusparseGetPointerMode, [](auto handle, auto mode) { given(mode) = given(handle).pointer_mode; })
LOCKSTEP_EXPORT(cusparseCreateMatDescr,
                [](auto description) { given(description), *description = new cusparseMatDescr(); })
LOCKSTEP_EXPORT(cusparseDestroyMatDescr, [](auto description) { delete description; })
LOCKSTEP_EXPORT(cusparseSetMatType, describe<&cusparseMatDescr::type, CUSPARSE_MATRIX_TYPE_TRIANGULAR>)
LOCKSTEP_EXPORT(cusparseSetMatFillMode, describe<&cusparseMatDescr::part, CUSPARSE_FILL_MODE_UPPER>)
LOCKSTEP_EXPORT(cusparseSetMatDiagType, describe<&cusparseMatDescr::diagonal, CUSPARSE_DIAG_TYPE_UNIT>)
LOCKSTEP_EXPORT(cusparseSetMatIndexBase, describe<&cusparseMatDescr::base, CUSPARSE_INDEX_BASE_ONE>)

__LOCKSTEP_SPARSE_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
