#pragma once

#include <array>
#include <cerrno>

namespace lockstep {

/// As the C library's `syscall`, which ours hides. Finding that one may allocate, and allocators call ours.
inline long system_call(long number, const std::array<long, 6>& words) {
#if defined(__x86_64__)
  register long fourth __asm__("r10") = words[3];
  register long fifth __asm__("r8") = words[4];
  register long sixth __asm__("r9") = words[5];
  long result = number;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
#elif defined(__aarch64__)
  register long call __asm__("x8") = number;
  register long result __asm__("x0") = words[0];
  register long second __asm__("x1") = words[1];
  register long third __asm__("x2") = words[2];
  register long fourth __asm__("x3") = words[3];
  register long fifth __asm__("x4") = words[4];
  register long sixth __asm__("x5") = words[5];
  __asm__ volatile("svc 0"
                   : "+r"(result)
                   : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "memory");
#endif
  constexpr long kLastError = 4095;
  if (result >= 0 || result < -kLastError) return result;
  errno = static_cast<int>(-result);
  return -1;
}

}  // namespace lockstep
