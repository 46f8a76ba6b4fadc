#include "cuda/libs/common/library.h"

#include <dlfcn.h>

#include <cfenv>

#include "base/error.h"
#include "cuda/backend/backend.h"
#include "cuda/runtime/for_libraries.h"

namespace lockstep::libs {
namespace {

thread_local cudaError_t own_error = cudaSuccess;

/// Keeps a call apart from the calling thread's state. The program's rounding mode, flushing and traps do not reach it,
/// and the last error is the library's own, as NVIDIA's each have their own copy of the runtime.
class Isolation {
 public:
  Isolation() : programs_error_(__cudaLockstepExchangeError(own_error)) {
    fegetmode(&mode_);
    fesetmode(FE_DFL_MODE);
  }
  Isolation(const Isolation&) = delete;
  ~Isolation() {
    fesetmode(&mode_);
    own_error = __cudaLockstepExchangeError(programs_error_);
  }

 private:
  femode_t mode_{};
  cudaError_t programs_error_;
};

}  // namespace

void complain(std::string_view reason) { Error(Blame::User, fmt::format("{}: {}", current_function, reason)).print(); }

void fault(const char* function, std::string_view reason) {
  Error(Blame::User, fmt::format("{}: {}", function, reason)).print();
  refuse(cudaErrorIllegalAddress);
}

cudaError_t wait_for_device() { return __cudaLockstepWait(); }

int run_call(const char* name, void (*body)(const void*), const void* context) {
  current_function = name;
  const Isolation isolation;
  const int code = code_of<int>([&] { body(context); });
  if (code == 0 || (code & kAnswer)) return code & ~kAnswer;
  if (!(code & kOwnStatus)) return Library::status_for(code);
  __cudaLockstepRefused(name, code - kOwnStatus);
  return code - kOwnStatus;
}

int lacks_vendors(const char* name) {
  Error(Blame::User, fmt::format("on a GPU, {} needs NVIDIA's library, which is not installed", name)).print();
  return Library::status_for(cudaErrorSharedObjectSymbolNotFound);
}

int lacks_function(const char* name) {
  return Library::status_for(code_of<int>([&] { refuse_unsupported(name); }));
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
