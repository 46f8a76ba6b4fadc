// Kernels and their faults beside the host's signal handlers, masks, timers and alternate stacks.
// A fault is sticky, so each group of cases has its own process.
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

__global__ void store(int* p) { p[threadIdx.x] = 1; }
__global__ void stop() { __trap(); }
__global__ void divide(int* p, int by) { p[0] = p[1] / by; }
__global__ void sum(int* p, int n) { int s = 0; for (int i = 0; i < n; ++i) s += (i ^ threadIdx.x) & 3; atomicAdd(p, s); }
__global__ void wait_then_store(volatile int* flag, int* p) {
  flag[1] = 1;
  __threadfence_system();
  for (int i = 0; i < 2000000 && !flag[0]; ++i) __nanosleep(1000);
  *p = 1;
}

void say(const char* what, cudaError_t error) { printf("%s: %s\n", what, cudaGetErrorName(error)); }
void say(const char* what, long value) { printf("%s: %ld\n", what, value); }
void handle(int signal, void (*handler)(int), int flags = 0) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}
void (*handler_of(int signal))(int) { struct sigaction now; sigaction(signal, nullptr, &now); return now.sa_handler; }
bool is_blocked(int signal) { sigset_t now; pthread_sigmask(SIG_BLOCK, nullptr, &now); return sigismember(&now, signal); }
void leave(int) { _exit(70); }
sigjmp_buf back;
void jump(int) { siglongjmp(back, 1); }
int* volatile nowhere = nullptr;
int* device_ints() { int* p; cudaMalloc(&p, 4096); cudaMemset(p, 0, 4096); return p; }
int first(int* p) { int v = -1; cudaMemcpy(&v, p, 4, cudaMemcpyDeviceToHost); return v; }
void warm(int* p) { store<<<1, 32>>>(p); sum<<<64, 128>>>(p, 1000); cudaDeviceSynchronize(); }
int* mapped_flags() { int* p; cudaHostAlloc(&p, 8, cudaHostAllocMapped); p[0] = p[1] = 0; return p; }
void await_start(volatile int* flag) { for (int i = 0; i < 20000 && !flag[1]; ++i) usleep(100); }
int descend(int n) { volatile char pad[512]; pad[0] = n; return n < 0 ? 0 : descend(n + 1) + pad[0]; }

template <class Body>
void in_child(const char* name, Body body) {
  fflush(stdout);
  if (fork() == 0) { body(); fflush(stdout); _exit(0); }
  int status;
  wait(&status);
  printf("%s: %s %d\n", name, WIFSIGNALED(status) ? "signal" : "exit", WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
}

std::atomic<int> ticks, foreign_ticks;
pthread_t main_thread;
void tick(int) { ++ticks; foreign_ticks += !pthread_equal(pthread_self(), main_thread); }

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  const rlimit no_core = {0, 0}, stack = {8 << 20, 8 << 20};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_STACK, &stack);
  in_child("a host crash after all that", [] {
    main_thread = pthread_self();
    int* p = device_ints();
    warm(p);
    say("SIGSEGV has its default action", handler_of(SIGSEGV) == SIG_DFL);
    say("SIGBUS, SIGILL and SIGFPE have theirs", handler_of(SIGBUS) == SIG_DFL && handler_of(SIGILL) == SIG_DFL && handler_of(SIGFPE) == SIG_DFL);
    say("SIGINT is blocked", is_blocked(SIGINT));
    say("signal() returns the default", signal(SIGSEGV, jump) == SIG_DFL);
    warm(p);
    say("the handler reads back", handler_of(SIGSEGV) == jump);
    if (sigsetjmp(back, 1) == 0) *nowhere = 1; else puts("a host fault reaches the handler");
    warm(p);
    if (sigsetjmp(back, 1) == 0) *nowhere = 1; else puts("and so does a second");
    if (sigsetjmp(back, 1) == 0) raise(SIGSEGV); else puts("and a raised one");
    handle(SIGSEGV, jump, SA_RESETHAND);
    if (sigsetjmp(back, 1) == 0) *nowhere = 1; else say("SA_RESETHAND restores the default", handler_of(SIGSEGV) == SIG_DFL);
    struct sigaction detailed = {};
    static void* address;
    static bool masked;
    detailed.sa_sigaction = [](int, siginfo_t* info, void*) { address = info->si_addr; masked = is_blocked(SIGUSR2) && is_blocked(SIGSEGV); siglongjmp(back, 1); };
    detailed.sa_flags = SA_SIGINFO;
    sigaddset(&detailed.sa_mask, SIGUSR2);
    sigaction(SIGSEGV, &detailed, nullptr);
    if (sigsetjmp(back, 1) == 0) nowhere[4] = 1; else printf("SA_SIGINFO: address %p, mask applied %d\n", address, masked);
    static char* page = (char*)mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    handle(SIGSEGV, [](int) { mprotect(page, 4096, PROT_READ | PROT_WRITE); });
    *(volatile char*)page = 7;
    say("a handler that unprotects a page returns", page[0]);
    signal(SIGSEGV, SIG_IGN);
    raise(SIGSEGV);
    puts("an ignored SIGSEGV that is raised does nothing");
    static char alternate[1 << 16];
    stack_t own = {alternate, 0, sizeof alternate}, seen;
    sigaltstack(&own, nullptr);
    handle(SIGSEGV, jump, SA_ONSTACK);
    warm(p);
    sigaltstack(nullptr, &seen);
    say("the alternate stack is still the program's", seen.ss_sp == alternate);
    if (sigsetjmp(back, 1) == 0) descend(0); else puts("a host stack overflow is handled on it");
    handle(SIGFPE, leave);
    divide<<<1, 1>>>(p, 0);
    say("a kernel divides by zero under a SIGFPE handler", cudaDeviceSynchronize());

    handle(SIGALRM, tick);
    itimerval often = {{0, 500}, {0, 500}}, never = {};
    setitimer(ITIMER_REAL, &often, nullptr);
    cudaMemset(p, 0, 4);
    int failed = 0, launches = 0;
    for (; launches < 200; ++launches) { sum<<<16, 64>>>(p, 4000); failed += cudaDeviceSynchronize() != cudaSuccess; }
    say("failures under a timer without SA_RESTART", failed);
    say("the sum under it", first(p));
    say("the timer ticked", ticks > 0);
    setitimer(ITIMER_REAL, &never, nullptr);
    signal(SIGSEGV, SIG_DFL);
    *nowhere = 1;
  });
  in_child("handlers set by signal()", [] {
    int* p = device_ints();
    warm(p);
    for (int s : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT}) signal(s, leave);
    store<<<1, 32>>>(nullptr);
    say("a small kernel faults", cudaDeviceSynchronize());
    say("the handler is still set", handler_of(SIGSEGV) == leave);
    *nowhere = 1;
  });
  in_child("a handler set while a kernel runs", [] {
    warm(device_ints());
    volatile int* flag = mapped_flags();
    wait_then_store<<<1, 1>>>(flag, nullptr);
    await_start(flag);
    handle(SIGSEGV, leave, SA_ONSTACK | SA_NODEFER);
    flag[0] = 1;
    say("the running kernel faults", cudaDeviceSynchronize());
  });
  in_child("the default restored", [] {
    handle(SIGSEGV, leave);
    warm(device_ints());
    signal(SIGSEGV, SIG_DFL);
    store<<<512, 256>>>(nullptr);
    say("a large kernel faults", cudaDeviceSynchronize());
  });
  in_child("all blocked from the start", [] {
    sigset_t all, wanted;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    int* p = device_ints();
    warm(p);
    say("SIGSEGV stays blocked", is_blocked(SIGSEGV));
    kill(getpid(), SIGTERM);
    warm(p);
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGTERM);
    int got = 0;
    sigwait(&wanted, &got);
    say("sigwait gets", got);
    sum<<<512, 256>>>(nullptr, 100);
    say("a large kernel faults with signals blocked", cudaDeviceSynchronize());
  });
  in_child("blocked later, in a thread", [] {
    int* p = device_ints();
    std::thread([p] {
      warm(p);
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_BLOCK, &all, nullptr);
      store<<<1, 32>>>(nullptr);
      say("a small kernel faults with signals blocked", cudaDeviceSynchronize());
      say("SIGSEGV is still blocked", is_blocked(SIGSEGV));
    }).join();
  });
  in_child("a trap", [] {
    for (int s : {SIGSEGV, SIGILL, SIGTRAP, SIGABRT}) signal(s, SIG_IGN);
    warm(device_ints());
    for (int s : {SIGSEGV, SIGILL, SIGTRAP, SIGABRT}) handle(s, leave);
    stop<<<1, 1>>>();
    say("a kernel traps under handlers", cudaDeviceSynchronize());
  });
}
