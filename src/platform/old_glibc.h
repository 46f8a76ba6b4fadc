// What Lockstep uses of glibc since 2.17, for the portable build, which includes this before every file.
#pragma once

// Its second parameter had another type.
#define gettimeofday gettimeofday_with_zone
#include <sys/time.h>
#undef gettimeofday
extern "C" int gettimeofday(timeval* time, void* zone) noexcept;

#include <fenv.h>
#include <sys/syscall.h>
#include <unistd.h>

// A kernel that lacks the flag takes the address as a hint.
#define MAP_FIXED_NOREPLACE 0x100000
#define MFD_CLOEXEC 1U
#define FE_DFL_MODE FE_DFL_ENV

inline pid_t gettid() { return static_cast<pid_t>(syscall(SYS_gettid)); }

inline int memfd_create(const char* name, unsigned flags) {
  return static_cast<int>(syscall(__NR_memfd_create, name, flags));
}

inline int close_range(unsigned first, unsigned last, int flags) {
  constexpr long kCloseRange = 436;
  return static_cast<int>(syscall(kCloseRange, first, last, flags));
}

using femode_t = fenv_t;
inline int fegetmode(femode_t* mode) { return fegetenv(mode); }
inline int fesetmode(const femode_t* mode) { return fesetenv(mode); }
