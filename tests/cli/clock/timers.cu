// The host's timers, sleeps and timed waits under the GPU's clock. Every line says yes.
#include <omp.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <mutex>
#include <thread>

using namespace std::chrono;

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void churn(float* data) {
  float x = data[threadIdx.x];
  for (int step = 0; step < 500; ++step) x = 3.7f * x * (1 - x);
  if (x == 2) data[0] = x;
}

double seconds_of(const timespec& time) { return time.tv_sec + time.tv_nsec / 1e9; }

template <class Clock>
double read_chrono() {
  return duration<double>(Clock::now().time_since_epoch()).count();
}

template <clockid_t kClock>
double read_clock() {
  timespec time;
  clock_gettime(kClock, &time);
  return seconds_of(time);
}

double real_time() {
  timespec time;
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return seconds_of(time);
}

const struct {
  const char* name;
  double (*read)();
} kTimers[] = {
    {"steady_clock", read_chrono<steady_clock>},
    {"system_clock", read_chrono<system_clock>},
    {"CLOCK_MONOTONIC_RAW", read_clock<CLOCK_MONOTONIC_RAW>},
    {"CLOCK_THREAD_CPUTIME_ID", read_clock<CLOCK_THREAD_CPUTIME_ID>},
    {"omp_get_wtime", omp_get_wtime},
    {"time", [] { return double(time(nullptr)); }},
    {"clock", [] { return double(clock()) / CLOCKS_PER_SEC; }},
    {"gettimeofday",
     [] {
       timeval time;
       gettimeofday(&time, nullptr);
       return time.tv_sec + time.tv_usec / 1e6;
     }},
    {"timespec_get",
     [] {
       timespec time;
       timespec_get(&time, TIME_UTC);
       return seconds_of(time);
     }},
};

void say(const char* claim, bool holds) { printf("%s: %s\n", claim, holds ? "yes" : "no"); }

constexpr milliseconds kWait(5);

/// A wait that missed the clock's lead would end at once, or outlast the test.
template <class Wait>
void try_wait(const char* name, Wait wait) {
  const double real = real_time();
  const auto start = steady_clock::now();
  wait();
  say(name, steady_clock::now() - start >= kWait && real_time() - real >= 0.9 * duration<double>(kWait).count());
}

void try_waits() {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable never;
  try_wait("sleep_for", [] { std::this_thread::sleep_for(kWait); });
  try_wait("usleep", [] { usleep(microseconds(kWait).count()); });
  try_wait("a condition, by steady_clock", [&] { never.wait_for(lock, kWait); });
  try_wait("a condition, by system_clock", [&] { never.wait_until(lock, system_clock::now() + kWait); });
  try_wait("a future", [] {
    std::promise<void> promise;
    promise.get_future().wait_for(kWait);
  });
  try_wait("a timed mutex", [] {
    std::timed_mutex held;
    const std::scoped_lock holder(held);
    std::thread([&] { std::ignore = held.try_lock_for(kWait); }).join();
  });
  const auto deadline = [] {
    const nanoseconds time = system_clock::now().time_since_epoch() + kWait;
    return timespec{time / 1s, (time % 1s).count()};
  };
  try_wait("a semaphore", [&] {
    sem_t empty;
    sem_init(&empty, 0, 0);
    const timespec time = deadline();
    sem_timedwait(&empty, &time);
  });
  try_wait("a sleep until a time", [&] {
    const timespec time = deadline();
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &time, nullptr);
  });
  try_wait("a loop on the clock", [] {
    for (const auto end = steady_clock::now() + kWait; steady_clock::now() < end;) {
    }
  });
}

int main() {
  float* data;
  int kilohertz;
  cudaMalloc(&data, 1024);
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);

  std::atomic<bool> is_done = false, is_ordered = true;
  std::atomic<steady_clock::time_point> latest = steady_clock::now();
  const auto look = [&] {
    const steady_clock::time_point before = latest, now = steady_clock::now();
    if (now < before) is_ordered = false;
    latest = now;
  };
  std::thread watcher([&] {
    for (; !is_done; look()) std::this_thread::sleep_for(1ms);
  });
  const double real = real_time(), shown = read_chrono<steady_clock>();
  // Until the clock is well behind the real one.
  for (; real_time() - real < 0.5; look()) churn<<<8192, 256>>>(data), cudaDeviceSynchronize();
  say("compiling and emulating do not count", read_chrono<steady_clock>() - shown < (real_time() - real) / 2);
  is_done = true;
  watcher.join();
  say("time never runs backwards", is_ordered);
  try_waits();

  constexpr int kSeconds = 1000;
  for (const auto& [name, read] : kTimers) {
    const double start = read();
    spin<<<1, 1>>>(1000LL * kSeconds * kilohertz);
    const double launched = read();
    cudaDeviceSynchronize();
    say(name, launched - start < kSeconds / 10 && read() - start >= kSeconds && read() - start < 1.1 * kSeconds);
  }
  try_waits();

  fflush(stdout);
  if (fork() == 0) {
    try_wait("a child's sleep", [] { std::this_thread::sleep_for(kWait); });
    fflush(stdout);
    _exit(0);
  }
  wait(nullptr);
}
