// An argument may point anywhere, as long as the accesses made through it land in memory that the device can reach.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct View {
  int* base;
  long long first;
};

__global__ void fill(int* base, long long first) { base[first + threadIdx.x] = threadIdx.x + 1; }
__global__ void fill_view(View view) { atomicAdd(view.base + view.first + threadIdx.x, 2); }

__global__ void either(const int* base, long long first, int* out) {
  __shared__ int tile[64];
  int own[4] = {1, 2, 3, 4};
  tile[threadIdx.x] = 100;
  own[threadIdx.x / 16] = 1000;
  __syncthreads();
  const int* source = threadIdx.x % 3 == 0 ? base + first : threadIdx.x % 3 == 1 ? tile : own;
  out[threadIdx.x] = source[threadIdx.x % 4];
}

__global__ void unless_asked(const int* host, bool asked, int* out) { out[threadIdx.x] = asked ? host[threadIdx.x] : 5; }

int sum(const int* memory) {
  int values[64], total = 0;
  if (cudaMemcpy(values, memory, sizeof values, cudaMemcpyDefault) != cudaSuccess) return -1;
  for (int value : values) total += value;
  return total;
}

int main() {
  static int in_data[64];
  int on_stack[64];
  std::vector<int> on_heap(1 << 20);
  int *device, *managed, *pinned, *out, *registered = (int*)aligned_alloc(4096, 4096);
  cudaMalloc(&device, 256);
  cudaMalloc(&out, 256);
  cudaMallocManaged(&managed, 256);
  cudaMallocHost(&pinned, 256);
  cudaHostRegister(registered, 4096, cudaHostRegisterDefault);

  for (int* target : {device, managed, pinned, registered}) {
    for (int* base : {in_data, on_stack, on_heap.data()}) {
      const long long first = ((long long)target - (long long)base) / 4;
      cudaMemset(out, 0, 256);
      fill<<<1, 64>>>(base, first);
      fill_view<<<1, 64>>>({base, first});
      either<<<1, 64>>>(base, first, out);
      const cudaError_t status = cudaDeviceSynchronize();
      printf("%s %d %d\n", cudaGetErrorName(status), sum(target), sum(out));
    }
  }
  unless_asked<<<1, 64>>>(on_heap.data(), false, out);
  printf("not followed: %d\n", sum(out));
}
