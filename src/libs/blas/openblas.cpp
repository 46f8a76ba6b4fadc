// OpenBLAS without threads takes no lock on its table of work buffers, so two cores could be given the same one. The
// linker sends its calls here.
#include <mutex>

namespace {

std::mutex buffers_mutex;

}  // namespace

extern "C" {

void* __real_blas_memory_alloc(int position);
void __real_blas_memory_free(void* buffer);

void* __wrap_blas_memory_alloc(int position) {
  const std::scoped_lock lock(buffers_mutex);
  return __real_blas_memory_alloc(position);
}

void __wrap_blas_memory_free(void* buffer) {
  const std::scoped_lock lock(buffers_mutex);
  __real_blas_memory_free(buffer);
}
}
