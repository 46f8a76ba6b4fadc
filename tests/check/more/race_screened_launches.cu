// expect: race
// Launches this large are cleared by the screen. Later work must still find what it races with, to the byte.
#include <ctime>

constexpr int kCount = 1 << 14, kBlock = 256, kGrid = kCount / kBlock;

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void produce(int* out) { out[place()] = place(); }  // BUG
__global__ void consume(const int* in, int* out) {
  out[place()] = in[place()];  // BUG
}

__global__ void read_all(const int* in, int* out) {
  out[place()] = in[place()];  // BUG
}

__global__ void fill_managed(int* out) { out[place()] = 1; }  // BUG

__global__ void count(int* total) { atomicAdd(total, 1); }    // BUG
__global__ void peek(int* total, int* out) { *out = *total; }  // BUG

__global__ void set_column(int* rows, int column) { rows[place() * 16 + column] = 1; }  // BUG
__global__ void set_first(int* rows) { *rows = 2; }                                     // BUG

__global__ void set_alternate_bytes(char* bytes, int odd) { bytes[2 * place() + odd] = odd; }

int main() {
  cudaStream_t one, other;
  cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  int *a, *b, *managed;
  cudaMalloc(&a, 16 * kCount * sizeof(int));
  cudaMalloc(&b, kCount * sizeof(int));
  cudaMallocManaged(&managed, kCount * sizeof(int));
  cudaMemset(a, 0, 16 * kCount * sizeof(int));
  cudaDeviceSynchronize();

  // It makes the work in `one` run first, and gives no order that the checker could see.
  const auto let_run = [] {
    timespec time = {0, 200'000'000};
    nanosleep(&time, nullptr);
  };

  produce<<<kGrid, kBlock, 0, one>>>(a);
  consume<<<kGrid, kBlock, 0, other>>>(a, b);
  cudaDeviceSynchronize();

  read_all<<<kGrid, kBlock, 0, one>>>(a, b);
  let_run();
  cudaMemsetAsync(a + kCount - 1, 0, 1, other);  // BUG
  cudaMemsetAsync(a + kCount, 0, 1, other);
  cudaDeviceSynchronize();

  fill_managed<<<kGrid, kBlock, 0, one>>>(managed);
  let_run();
  managed[100] = 2;  // BUG
  cudaDeviceSynchronize();

  count<<<kGrid, kBlock, 0, one>>>(a);
  let_run();
  peek<<<1, 1, 0, other>>>(a, b);
  cudaDeviceSynchronize();

  for (int column = 0; column < 16; ++column) set_column<<<kGrid, kBlock, 0, one>>>(a, column);
  let_run();
  set_first<<<1, 1, 0, other>>>(a);
  cudaDeviceSynchronize();

  set_alternate_bytes<<<kGrid, kBlock, 0, one>>>(reinterpret_cast<char*>(a), 0);
  set_alternate_bytes<<<kGrid, kBlock, 0, other>>>(reinterpret_cast<char*>(a), 1);
  cudaDeviceSynchronize();

  cudaFree(a);
  cudaFree(b);
  cudaFree(managed);
}
