// flags: -rdc=true -lcudadevrt
// What a kernel may ask of the runtime besides a plain launch.
#include "../common.h"

struct Wide {
  char tag;
  double scale;
};

template <class T>
static __global__ void scale(T* data, Wide by) {
  data[threadIdx.y * blockDim.x + threadIdx.x] *= by.scale + by.tag;
}

__global__ void parent(int* data, int* errors) {
  if (threadIdx.x == 1) scale<<<1, 2000>>>(data, Wide{});
  errors[2 * threadIdx.x] = cudaPeekAtLastError();
  errors[2 * threadIdx.x + 1] = cudaGetLastError() + 100 * cudaGetLastError();
  if (threadIdx.x != 0) return;
  cudaMemsetAsync(data, 0, 4 * sizeof(int));
  scale<<<1, dim3(4, 4)>>>(data, Wide{1, 2});
  cudaMemcpyAsync(data + 16, data, 16 * sizeof(int), cudaMemcpyDeviceToDevice);
}

int main() {
  int *data = managed<int>(32, 1, 9), *errors = managed<int>(4);
  parent<<<1, 2>>>(data, errors);
  show_numbers("data", data, 32);
  printf("errors: %d %d %d %d\n", errors[0], errors[1], errors[2], errors[3] == 9 || errors[3] == 900);
}
