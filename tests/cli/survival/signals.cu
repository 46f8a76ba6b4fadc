// The program's own ways of taking signals, before and after a kernel's fault.
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

sigjmp_buf recovery;

__global__ void store(int* to) {
  for (int at = threadIdx.x; at < 1024; at += blockDim.x) to[at] = 1;
}

int main() {
  signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
  store<<<64, 64>>>(nullptr);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  if (sigsetjmp(recovery, 1) == 0) *(volatile int*)8 = 1;
  puts("recovered");

  // Lockstep's threads have started by now, and one that took this would end the process.
  sigset_t wanted;
  int taken;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
  kill(getpid(), SIGUSR1);
  usleep(50000);
  return sigwait(&wanted, &taken);
}
