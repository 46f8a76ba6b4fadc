// The device's clocks and special registers, and threads that wait for time to pass.
#include <cstdio>

__global__ void compare(long long* out) {
  const long long before = clock64();
  const clock_t between = clock();
  const long long after = clock64();
  out[0] = sizeof(clock());
  out[1] = before <= between && between <= after;
  unsigned count, warps, own;
  asm("mov.u32 %0, %%nsmid;" : "=r"(count));
  asm("mov.u32 %0, %%nwarpid;" : "=r"(warps));
  asm("mov.u32 %0, %%smid;" : "=r"(own));
  out[2] = count;
  out[3] = warps;
  out[4] = own < count;
}

// Every thread of every resident block waits at the same time, so the launch takes one delay and not thousands.
__global__ void delay(long long cycles, int* waited) {
  const clock_t start = clock();
  while (clock() - start < cycles) {
  }
  atomicAdd(waited, clock() - start >= cycles);
}

int main() {
  long long* out;
  int* waited;
  cudaMallocManaged(&out, 64);
  cudaMallocManaged(&waited, 4);
  *waited = 0;
  compare<<<1, 1>>>(out);
  delay<<<64, 256>>>(1000000000, waited);
  cudaDeviceSynchronize();
  printf("clock() has %lld bytes, agrees with clock64(): %lld\n", out[0], out[1]);
  printf("%lld multiprocessors of %lld warps, ours among them: %lld\n", out[2], out[3], out[4]);
  printf("%d threads waited\n", *waited);
}
