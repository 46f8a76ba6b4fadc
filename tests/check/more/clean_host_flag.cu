// expect: clean
// A kernel and the host talk through mapped memory while it runs.
__global__ void answer(volatile int* flags, int* value) {
  while (flags[0] == 0) {}
  __threadfence_system();
  *value += 1;
  __threadfence_system();
  flags[1] = 1;
}
__global__ void count(int* total) { atomicAdd_system(total, 1); }
int main() {
  int* memory;
  cudaMallocHost(&memory, 3 * sizeof(int));
  volatile int* flags = memory;
  flags[0] = flags[1] = 0;
  answer<<<1, 1>>>(flags, memory + 2);
  memory[2] = 41;
  flags[0] = 1;
  while (flags[1] == 0) {}
  const int result = memory[2];

  count<<<1, 32>>>(memory + 2);
  int guess;
  do guess = memory[2];
  while (!__sync_bool_compare_and_swap(memory + 2, guess, guess + 1));
  cudaDeviceSynchronize();
  const int total = memory[2];
  return cudaFreeHost(memory) || result != 42 || total != 75;
}
