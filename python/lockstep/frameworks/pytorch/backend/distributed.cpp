// What a CUDA build's bindings call as they are imported, of libraries that are absent here.
#include <c10/util/intrusive_ptr.h>

#include <array>

namespace c10d {

namespace nvshmem_extension {

struct ShmemOps {
  std::array<int64_t, 8> numbers;
};

[[gnu::visibility("default")]] ShmemOps shmem_ops() { return {}; }
[[gnu::visibility("default")]] bool is_nvshmem_available() { return false; }

}  // namespace nvshmem_extension

/// Only ever a default argument, of a class that Python does not get to see.
struct [[gnu::visibility("hidden")]] NCCLOptions : c10::intrusive_ptr_target {
  [[gnu::visibility("default")]] explicit NCCLOptions(bool);
};

NCCLOptions::NCCLOptions(bool) {}

[[gnu::visibility("default")]] void*& get_gil_checker() {
  static void* checker = nullptr;
  return checker;
}

}  // namespace c10d
