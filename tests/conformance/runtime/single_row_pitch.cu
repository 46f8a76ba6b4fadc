// Which pitches a copy or a fill of one row or one slice may have.
#include <cstdio>

int main() {
  char host[256] = {}, *device;
  cudaMalloc(&device, 256);
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
  cudaMallocArray(&array, &format, 64, 2);
  for (size_t rows : {1, 2}) {
    for (size_t pitch : {0, 32, 64}) {
      const auto show = [&](const char* what, cudaError_t status) {
        printf("%s, %zu rows, pitch %zu: %s\n", what, rows, pitch, cudaGetErrorName(status));
      };
      show("source", cudaMemcpy2D(device, 64, host, pitch, 64, rows, cudaMemcpyHostToDevice));
      show("target", cudaMemcpy2D(device, pitch, host, 64, 64, rows, cudaMemcpyHostToDevice));
      show("to array", cudaMemcpy2DToArray(array, 0, 0, host, pitch, 64, rows, cudaMemcpyHostToDevice));
      show("from array", cudaMemcpy2DFromArray(host, pitch, array, 0, 0, 64, rows, cudaMemcpyDeviceToHost));
      show("fill", cudaMemset2D(device, pitch, 0, 64, rows));
      cudaMemcpy3DParms copy = {};
      copy.srcPtr = make_cudaPitchedPtr(host, pitch, 64, rows);
      copy.dstPtr = make_cudaPitchedPtr(device, 64, 64, rows);
      copy.extent = make_cudaExtent(64, rows, 1);
      copy.kind = cudaMemcpyHostToDevice;
      show("3-D", cudaMemcpy3D(&copy));
    }
  }
  cudaFreeArray(array);
  cudaFree(device);
}
