// Texture and surface references, as CUDA had them until release 12.
#include "expect.h"

texture<int2> pairs;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> image;
texture<float, 2> pitched, unused;
surface<void, 2> canvas;

__device__ int second_of(texture<int2> any, int index) { return tex1Dfetch(any, index).y; }

__global__ void paint() { surf2Dwrite((unsigned char)255, canvas, 2, 1); }

__global__ void look(int first) {
  EXPECT(second_of(pairs, first) == 4 && second_of(pairs, first + 1) == 0 && tex1Dfetch(pairs, -1).x == 0);
  EXPECT(tex2D(image, 0.5f, 1.5f) == 0.2f && tex2D(image, 9.0f, 9.0f) == 1 && tex2D(image, 1.0f, 0.5f) == 0.4f);
  EXPECT(tex2D(pitched, 0.75f, 0.75f) == 8);
}

int main() {
  const int2 numbers[] = {{1, 2}, {3, 4}, {5, 6}};
  int2* linear;
  cudaMalloc(&linear, sizeof numbers);
  cudaMemcpy(linear, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  size_t offset;
  EXPECT(cudaBindTexture(nullptr, pairs, linear + 1, sizeof(int2)) == cudaErrorInvalidValue);
  EXPECT(cudaBindTexture(&offset, pairs, linear + 1, sizeof(int2)) == cudaSuccess && offset == sizeof(int2));

  // The second copy starts within a row and runs on into the next.
  const unsigned char pixels[] = {0, 204, 7, 51, 9, 9};
  cudaArray_t array;
  cudaMallocArray(&array, &image.channelDesc, 3, 2, cudaArraySurfaceLoadStore);
  cudaMemcpyToArray(array, 0, 0, pixels, 1, cudaMemcpyHostToDevice);
  cudaMemcpyToArray(array, 1, 0, pixels + 1, 5, cudaMemcpyHostToDevice);
  image.filterMode = cudaFilterModeLinear;
  EXPECT(cudaBindTextureToArray(image, array) == cudaSuccess && cudaBindSurfaceToArray(canvas, array) == cudaSuccess);

  const float plane[2][2] = {{5, 6}, {7, 8}};
  float* rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, sizeof plane[0], 2);
  cudaMemcpy2D(rows, pitch, plane, sizeof plane[0], sizeof plane[0], 2, cudaMemcpyHostToDevice);
  pitched.normalized = 1;
  EXPECT(cudaBindTexture2D(nullptr, pitched, rows, 2, 2, pitch) == cudaSuccess);
  EXPECT(cudaBindTexture2D(nullptr, unused, rows, 2, 2, pitch) == cudaSuccess);

  paint<<<1, 1>>>();
  look<<<1, 1>>>(offset / sizeof(int2));
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && cudaUnbindTexture(pairs) == cudaSuccess);
}
