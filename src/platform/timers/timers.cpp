// Stands in for the C library's functions that read a clock or wait for one. Until the driver gives it an
// abi::HostClock, each only passes the call on.
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>

#include "abi/host_clock.h"
#include "platform/interpose/next.h"
#include "platform/timers/system_call.h"

/// The function that the enclosing one hides.
#define NEXT(name)                                                 \
  [] {                                                             \
    static constinit lockstep::Next<decltype(::name)> next{#name}; \
    return next.get();                                             \
  }()

namespace {

using namespace std::chrono_literals;
using lockstep::abi::HostClock;
using Time = HostClock::Time;

std::atomic<HostClock*> host_clock = nullptr;

/// A later deadline means never, and would overflow.
constexpr time_t kLatestSecond = Time::max() / 1s / 2;

bool is_ordinary(const timespec* time) {
  return time && time->tv_sec >= 0 && time->tv_sec < kLatestSecond && time->tv_nsec >= 0 && Time(time->tv_nsec) < 1s;
}

Time time_of(const timespec& time) { return std::chrono::seconds(time.tv_sec) + Time(time.tv_nsec); }

timespec timespec_of(Time time) {
  time = std::max(time, Time::zero());
  return {time / 1s, (time % 1s).count()};
}

std::optional<Time> reading(clockid_t id) {
  HostClock* const clock = host_clock;
  return clock ? clock->read(id) : std::nullopt;
}

std::optional<Time> lead() {
  HostClock* const clock = host_clock;
  return clock ? clock->lead() : std::nullopt;
}

/// `wait` takes a deadline by the real clock, and returns an error number. `early` is the result if it times out before
/// the program's clock has come that far; without one it is tried again.
template <class Wait>
int wait_until(const timespec* deadline, const Wait& wait, std::optional<int> early = {}) {
  for (;;) {
    const std::optional<Time> ahead = lead();
    if (!ahead || !is_ordinary(deadline)) return wait(deadline);
    const timespec real = timespec_of(time_of(*deadline) - *ahead);
    const int error = wait(&real);
    if (error != ETIMEDOUT || host_clock.load()->has_come(time_of(*deadline))) return error;
    if (early) return *early;
  }
}

/// For a function that returns -1 and sets errno.
template <class Wait>
long wait_with_errno(const timespec* deadline, const Wait& wait) {
  long result = 0;
  const int error = wait_until(deadline, [&](const timespec* real) { return (result = wait(real)) < 0 ? errno : 0; });
  if (result < 0) errno = error;
  return result;
}

int sleep_until(clockid_t id, const timespec* deadline) {
  const int error = wait_until(deadline, [&](const timespec* real) {
    const int result = NEXT(clock_nanosleep)(id, TIMER_ABSTIME, real, nullptr);
    return result == 0 ? ETIMEDOUT : result;
  });
  return error == ETIMEDOUT ? 0 : error;
}

/// Returns an error number, or nothing if the C library should do it.
std::optional<int> sleep_for(const timespec* duration, timespec* left) {
  const std::optional<Time> start = reading(CLOCK_MONOTONIC);
  if (!start || !is_ordinary(duration)) return std::nullopt;
  const timespec deadline = timespec_of(*start + time_of(*duration));
  const int error = sleep_until(CLOCK_MONOTONIC, &deadline);
  if (error == EINTR && left) *left = timespec_of(time_of(deadline) - reading(CLOCK_MONOTONIC).value_or(*start));
  return error;
}

int with_errno(int error) {
  if (error == 0) return 0;
  errno = error;
  return -1;
}

bool counts_cpu_time(clockid_t id) { return id < 0 || id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID; }

/// Null until the constructor has run.
std::atomic<decltype(&::clock_gettime)> next_clock_gettime = nullptr;

int read_real_clock(clockid_t id, timespec* time) {
  if (const auto next = next_clock_gettime.load()) return next(id, time);
  return static_cast<int>(lockstep::system_call(SYS_clock_gettime, {id, reinterpret_cast<long>(time)}));
}

}  // namespace

/// The library's DT_INIT, since neither a signal handler nor an allocator may look them up. A constructor would crash
/// before glibc 2.32, whose dlopen does not relocate an auxiliary library. The C library comes first there anyway.
extern "C" void find_next_functions() {
  static const void* const volatile own_address = &host_clock;
  if (own_address != &host_clock) return;
  next_clock_gettime = NEXT(clock_gettime);
  // The C library came first, so the program calls none of these.
  if (!next_clock_gettime) return;
  timeval now{};
  gettimeofday(&now, nullptr);
  time(nullptr);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED void __cudaLockstepSetHostClock(HostClock* clock) { host_clock = clock; }

EXPORTED int clock_gettime(clockid_t id, timespec* time) noexcept {
  const std::optional<Time> now = reading(id);
  if (!now) return read_real_clock(id, time);
  *time = timespec_of(*now);
  return 0;
}

EXPORTED int gettimeofday(timeval* time, void* zone) noexcept {
  const int result = NEXT(gettimeofday)(time, zone);
  // The C library takes a null pointer, whatever its header says.
  timeval* const volatile place = time;
  if (const std::optional<Time> now = reading(CLOCK_REALTIME); now && place) *time = {*now / 1s, *now % 1s / 1us};
  return result;
}

EXPORTED time_t time(time_t* time) noexcept {
  const std::optional<Time> now = reading(CLOCK_REALTIME);
  if (!now) return NEXT(time)(time);
  if (time) *time = *now / 1s;
  return *now / 1s;
}

EXPORTED int timespec_get(timespec* time, int base) noexcept {
  const std::optional<Time> now = base == TIME_UTC ? reading(CLOCK_REALTIME) : std::nullopt;
  if (!now) return NEXT(timespec_get)(time, base);
  *time = timespec_of(*now);
  return base;
}

EXPORTED clock_t clock() noexcept {
  const std::optional<Time> used = reading(CLOCK_PROCESS_CPUTIME_ID);
  return used ? *used / (Time(1s) / CLOCKS_PER_SEC) : NEXT(clock)();
}

EXPORTED int clock_nanosleep(clockid_t id, int flags, const timespec* time, timespec* left) {
  if (!counts_cpu_time(id)) {
    if (flags == TIMER_ABSTIME) return sleep_until(id, time);
    if (const std::optional<int> error = sleep_for(time, left)) return *error;
  }
  return NEXT(clock_nanosleep)(id, flags, time, left);
}

EXPORTED int nanosleep(const timespec* duration, timespec* left) {
  const std::optional<int> error = sleep_for(duration, left);
  return error ? with_errno(*error) : NEXT(nanosleep)(duration, left);
}

EXPORTED int usleep(useconds_t microseconds) {
  const timespec duration = timespec_of(std::chrono::microseconds(microseconds));
  const std::optional<int> error = sleep_for(&duration, nullptr);
  return error ? with_errno(*error) : NEXT(usleep)(microseconds);
}

EXPORTED unsigned sleep(unsigned seconds) {
  const timespec duration = {seconds, 0};
  timespec left{};
  return sleep_for(&duration, &left) ? left.tv_sec : NEXT(sleep)(seconds);
}

// A signal may have come between the time-out and the lock, so these wake spuriously rather than wait again.
EXPORTED int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
#if defined(__x86_64__)
  // Before glibc 2.36, dlsym gives an obsolete version.
  static auto* const next =
      reinterpret_cast<decltype(&pthread_cond_timedwait)>(dlvsym(RTLD_NEXT, __func__, "GLIBC_2.3.2"));
#else
  auto* const next = NEXT(pthread_cond_timedwait);
#endif
  return wait_until(deadline, [&](auto* real) { return next(condition, mutex, real); }, 0);
}

EXPORTED int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t id,
                                    const timespec* deadline) {
  return wait_until(deadline, [&](auto* real) { return NEXT(pthread_cond_clockwait)(condition, mutex, id, real); }, 0);
}

// NOLINTBEGIN(bugprone-macro-parentheses): Lock is a type.
#define LOCK_UNTIL(timed, clocked, Lock)                                                    \
  EXPORTED int timed(Lock* lock, const timespec* deadline) noexcept {                       \
    return wait_until(deadline, [&](auto* real) { return NEXT(timed)(lock, real); });       \
  }                                                                                         \
  EXPORTED int clocked(Lock* lock, clockid_t id, const timespec* deadline) noexcept {       \
    return wait_until(deadline, [&](auto* real) { return NEXT(clocked)(lock, id, real); }); \
  }
LOCK_UNTIL(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t)
LOCK_UNTIL(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t)
LOCK_UNTIL(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t)
// NOLINTEND(bugprone-macro-parentheses)

EXPORTED int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* deadline) {
  return wait_until(deadline, [&](auto* real) { return NEXT(pthread_timedjoin_np)(thread, result, real); });
}

EXPORTED int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  return wait_with_errno(deadline, [&](auto* real) { return NEXT(sem_timedwait)(semaphore, real); });
}

EXPORTED int sem_clockwait(sem_t* semaphore, clockid_t id, const timespec* deadline) {
  return wait_with_errno(deadline, [&](auto* real) { return NEXT(sem_clockwait)(semaphore, id, real); });
}

/// The C++ library's futures and semaphores wait for a futex by this.
EXPORTED long syscall(long number, ...) noexcept {
  std::array<long, 6> words{};
  va_list arguments;
  va_start(arguments, number);
  for (long& word : words) word = va_arg(arguments, long);
  va_end(arguments);
  const auto call = [&](const timespec* fourth) {
    return lockstep::system_call(number,
                                 {words[0], words[1], words[2], reinterpret_cast<long>(fourth), words[4], words[5]});
  };
  const auto* const deadline = reinterpret_cast<const timespec*>(words[3]);
  const bool waits = number == SYS_futex && (static_cast<int>(words[1]) & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
  return waits ? wait_with_errno(deadline, call) : call(deadline);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
