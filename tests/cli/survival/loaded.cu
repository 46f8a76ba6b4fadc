// A library for Python to load, which therefore comes after the C library.
__global__ void store(int* at) { *at = 1; }

__global__ void store_when_released(volatile int* flags) {
  flags[0] = 1;
  while (!flags[1]) {
  }
  *(int*)(size_t)flags[2] = 1;
}

static volatile int* flags;

extern "C" int run_well() {
  if (!flags) cudaMallocManaged((void**)&flags, 16);
  store<<<1, 1>>>((int*)flags + 3);
  return cudaDeviceSynchronize();
}

extern "C" int run_badly() {
  store<<<1, 1>>>(nullptr);
  return cudaDeviceSynchronize();
}

extern "C" void start_badly() {
  store_when_released<<<1, 1>>>(flags);
  while (!flags[0]) {
  }
}

extern "C" int finish() {
  flags[1] = 1;
  return cudaDeviceSynchronize();
}
