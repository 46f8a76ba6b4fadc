#include "platform/vector_versions.h"

namespace lockstep {

unsigned vector_version([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
  if (isa == Isa::Avx512) return __builtin_cpu_supports("avx512bf16") && __builtin_cpu_supports("avx512vnni") ? 3 : 2;
  if (isa == Isa::Avx2) return 1;
#endif
  return 0;
}

}  // namespace lockstep
