// flags: -lnvrtc
// CUDA from threads with small stacks, from coroutines, and around fork, exec and an ignored SIGCHLD.
#include <nvrtc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <thread>
#include <vector>

template <int Tag> __global__ void tiny(int* p) { p[threadIdx.x] = Tag + threadIdx.x; }
template <int N> __global__ void locals(int* p, int at) {
  volatile int a[N];
  a[0] = 1; a[N - 1] = 2; a[at] = threadIdx.x + N;
  p[threadIdx.x] = a[at] + a[0] + a[N - 1];
}
template <int Tag> __global__ void maths(int* p) { p[threadIdx.x] = int(1000 * (sin(threadIdx.x + 1e6) + pow(1.5, threadIdx.x + Tag + .5) + tgammaf(threadIdx.x + 3.f) / 7)); }
__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recursive(int* p, int n) { p[threadIdx.x] = fibonacci(n); }
__global__ void reduce(int* p) {
  __shared__ int s[256];
  s[threadIdx.x] = threadIdx.x;
  for (int d = 128; d; d /= 2) { __syncthreads(); if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d]; }
  if (threadIdx.x == 0 && blockIdx.x == 0) *p = s[0];
}
__global__ void talks(int* p) { printf("a kernel prints %d %.3f %s\n", 7, 2.5, "words"); *p = 1; }
__global__ void allocates(int* p) { int* q = (int*)malloc(64); *q = 9; *p = *q; free(q); }

int* d;
void show(const char* what) {
  int v = -1;
  cudaError_t e = cudaMemcpy(&v, d, 4, cudaMemcpyDeviceToHost);
  printf("%s: %s, %d\n", what, cudaGetErrorName(e), v);
}
void on_stack(size_t kib, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kib << 10);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, [](void* f) -> void* { (*(std::function<void()>*)f)(); return nullptr; }, &body);
  if (error) printf("no thread of %zu KiB: %d\n", kib, error); else pthread_join(thread, nullptr);
}
template <class Body>
void in_child(const char* name, Body body) {
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) { alarm(8); body(); fflush(stdout); _exit(0); }
  int status;
  waitpid(child, &status, 0);
  printf("%s: %s %d\n", name, WIFSIGNALED(status) ? "signal" : "exit", WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
}
int compile(const char* source) {
  nvrtcProgram p;
  nvrtcCreateProgram(&p, source, "k.cu", 0, nullptr, nullptr);
  int result = nvrtcCompileProgram(p, 0, nullptr);
  nvrtcDestroyProgram(&p);
  return result;
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  in_child("small stacks", [] {
    on_stack(128, [] { printf("the first call, on 128 KiB: %s\n", cudaGetErrorName(cudaMalloc(&d, 4096))); });
    on_stack(128, [] { tiny<1><<<1, 32>>>(d); show("a first launch on 128 KiB"); });
    on_stack(128, [] { maths<0><<<1, 4>>>(d); show("maths on 128 KiB"); });
    on_stack(128, [] { locals<4096><<<1, 32>>>(d, 5); show("16 KiB of locals on 128 KiB"); });
    on_stack(64, [] { tiny<2><<<1, 32>>>(d); show("a first launch on 64 KiB"); });
    on_stack(64, [] { maths<1><<<1, 4>>>(d); show("maths on 64 KiB"); });
    on_stack(64, [] { locals<8192><<<1, 32>>>(d, 5); show("32 KiB of locals on 64 KiB"); });
    on_stack(64, [] { recursive<<<1, 32>>>(d, 10); show("recursion on 64 KiB"); });
    on_stack(64, [] { reduce<<<200, 256>>>(d); show("barriers on 64 KiB"); });
    on_stack(64, [] { talks<<<1, 1>>>(d); cudaDeviceSynchronize(); show("printf on 64 KiB"); });
    on_stack(64, [] { allocates<<<1, 1>>>(d); show("malloc on 64 KiB"); });
    on_stack(64, [] {
      cudaStream_t s; cudaGraph_t g; cudaGraphExec_t e;
      cudaStreamCreate(&s);
      cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
      tiny<3><<<1, 32, 0, s>>>(d);
      cudaStreamEndCapture(s, &g);
      cudaGraphInstantiate(&e, g, 0);
      cudaGraphLaunch(e, s);
      cudaStreamSynchronize(s);
      show("a graph on 64 KiB");
    });
    static ucontext_t caller, coroutine;
    static char stack[64 << 10];
    getcontext(&coroutine);
    coroutine.uc_stack = {stack, 0, sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, [] { maths<2><<<1, 4>>>(d); show("in a coroutine of 64 KiB"); }, 0);
    swapcontext(&caller, &coroutine);
    on_stack(32, [] { tiny<4><<<1, 32>>>(d); show("a first launch on 32 KiB"); });
  });
  in_child("fork before any call", [] {
    cudaMalloc(&d, 4096);
    reduce<<<200, 256>>>(d);
    show("the child works");
    in_child("a child that makes no call", [] {});
    in_child("a child that calls", [] {
      void* p; int count = -1;
      printf("cudaMalloc after fork: %s\n", cudaGetErrorName(cudaMalloc(&p, 64)));
      reduce<<<200, 256>>>(d);
      printf("a launch after fork: %s\n", cudaGetErrorName(cudaGetLastError()));
      printf("a wait after fork: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
      printf("cudaGetDeviceCount after fork: %s\n", cudaGetErrorName(cudaGetDeviceCount(&count)));
    });
    in_child("a child that runs its exit handlers", [] { exit(3); });
    reduce<<<2000, 256>>>(d);
    in_child("a child forked during a kernel", [] { exit(4); });
    show("the parent goes on");
    printf("system: %d\n", WEXITSTATUS(system("exit 5")));
    std::vector<std::thread> threads;
    for (int i = 0; i < 64; ++i) threads.emplace_back([i] { tiny<5><<<1, 1>>>(d + i); cudaStreamSynchronize(0); });
    for (auto& t : threads) t.join();
    show("64 short threads");
    struct AtThreadExit { ~AtThreadExit() { tiny<6><<<1, 1>>>(d); } };
    std::thread([] { thread_local AtThreadExit last; tiny<5><<<1, 1>>>(d); }).join();
    show("a launch from a thread_local's destructor");
    static pthread_key_t key;
    pthread_key_create(&key, [](void*) { tiny<7><<<1, 1>>>(d); });
    std::thread([] { pthread_setspecific(key, &key); tiny<5><<<1, 1>>>(d); }).join();
    show("a launch from a key's destructor");
    chdir("/");
    tiny<8><<<1, 1>>>(d);
    show("after chdir");
    clearenv();
    tiny<9><<<1, 1>>>(d);
    show("after clearenv");
  });
  in_child("NVRTC as a guest", [] {
    signal(SIGCHLD, SIG_IGN);
    printf("SIGCHLD ignored, good source: %d\n", compile("__global__ void k() {}"));
    printf("SIGCHLD ignored, bad source: %d\n", compile("__global__ void k() { oops }"));
    static volatile sig_atomic_t reaped;
    signal(SIGCHLD, [](int) { while (waitpid(-1, nullptr, WNOHANG) > 0) ++reaped; });
    printf("a handler reaps all children, good source: %d\n", compile("__global__ void k1() {}"));
    printf("a handler reaps all children, bad source: %d\n", compile("__global__ void k1() { oops }"));
    close(0);
    printf("standard input closed: %d\n", compile("__global__ void k2() {}"));
    clearenv();
    printf("no environment: %d\n", compile("__global__ void k3() {}"));
  });
}
