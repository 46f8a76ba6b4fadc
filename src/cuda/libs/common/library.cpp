#include "cuda/libs/common/library.h"

#include <dlfcn.h>

#include "base/error.h"
#include "cuda/backend/backend.h"
#include "cuda/runtime/for_libraries.h"

namespace lockstep::libs {
namespace {

thread_local cudaError_t own_error = cudaSuccess;

}  // namespace

Isolation::Isolation() : programs_error_(__cudaLockstepExchangeError(own_error)) {
  fegetmode(&mode_);
  fesetmode(FE_DFL_MODE);
}

Isolation::~Isolation() {
  fesetmode(&mode_);
  own_error = __cudaLockstepExchangeError(programs_error_);
}

cudaError_t wait_for_device() { return __cudaLockstepWait(); }

int finish_call(int code) {
  if (code == 0) return 0;
  if (code == cudaErrorSharedObjectSymbolNotFound) {
    Error(Blame::User, fmt::format("on a GPU, {} needs NVIDIA's library, which is not installed", current_function))
        .print();
  }
  if (code & kOwnStatus) __cudaLockstepRefused(current_function, code - kOwnStatus);
  return code & kOwnStatus ? code - kOwnStatus : Library::status_for(code);
}

const void* choose_function(std::string_view name, const void* ours, const void* missing) {
  if (!runs_on_gpu()) return ours;
  void* const library = Library::open_vendors(name);
  // cuBLAS's older routines have their present parameters under such names.
  const std::string_view width = name.ends_with("_64") ? "_64" : "";
  for (const std::string& symbol :
       {fmt::format("{}_v2{}", name.substr(0, name.size() - width.size()), width), std::string(name)}) {
    if (const void* const theirs = library ? dlsym(library, symbol.c_str()) : nullptr) return theirs;
  }
  return library ? ours : missing;
}

void submit(cudaStream_t stream, double cost, std::function<void(LibraryDevice&)> run) {
  abi::LibraryCall call = {current_function, cost, std::move(run)};
  require_success(__cudaLockstepSubmit(stream, &call));
}

}  // namespace lockstep::libs
