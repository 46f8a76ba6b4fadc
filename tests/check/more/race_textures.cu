// expect: race
// Textures and surfaces, for each kind of finding.
__global__ void refetch(cudaTextureObject_t texture, float* cells, float* other) {
  (CURED ? other : cells)[threadIdx.x] = 1;
  __syncthreads();
  other[threadIdx.x] = tex1Dfetch<float>(texture, 31 - threadIdx.x);  // BUG: a second buffer
}
__global__ void overrun(cudaTextureObject_t texture, float* out) {
  // Past the texture's own end there are zeros.
  *out = tex1Dfetch<float>(texture, 1000) + tex1Dfetch<float>(texture, CURED ? 31 : 32);  // ALSO out-of-bounds
}
__global__ void paint(cudaSurfaceObject_t surface, int rows) {
  if (threadIdx.y < rows) surf2Dwrite(2.f, surface, 4 * threadIdx.x, threadIdx.y);
}
__global__ void test_last_row(cudaTextureObject_t texture, float* out) {
  if (tex2D<float>(texture, 1.5f, 6.5f) > 1) *out = 1;
  if (tex2D<float>(texture, 1.5f, 7.25f) > 1) *out = 2;  // ALSO uninitialized
}
__global__ void shift(cudaSurfaceObject_t surface) {
  const float right = surf2Dread<float>(surface, 4 * threadIdx.x + 4, threadIdx.y, cudaBoundaryModeClamp);
  if (CURED) __syncthreads();
  surf2Dwrite(right + 1, surface, 4 * threadIdx.x, threadIdx.y);  // BUG: put a __syncwarp() between
}
__global__ void in_other_stream(cudaTextureObject_t texture, float* out) { *out = tex2D<float>(texture, .5f, .5f); }  // BUG: cudaStreamWaitEvent
__global__ void without_array(cudaTextureObject_t texture, float* out) { *out = tex2D<float>(texture, .5f, .5f); }  // ALSO use-after-free
__global__ void without_object(cudaTextureObject_t texture, float* out) { *out = tex1Dfetch<float>(texture, 0); }  // ALSO use-after-free

int main() {
  float *cells, *out, host[64] = {};
  cudaMalloc(&cells, 128), cudaMalloc(&out, 128), cudaMemset(cells, 0, 128);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, 8, 8, cudaArraySurfaceLoadStore);
  cudaResourceDesc line = {cudaResourceTypeLinear}, plane = {cudaResourceTypeArray};
  line.res.linear = {cells, format, 256};
  plane.res.array.array = array;
  cudaTextureDesc sampling = {};
  cudaTextureObject_t linear, filtered;
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&linear, &line, &sampling, nullptr);
  sampling.filterMode = cudaFilterModeLinear;
  cudaCreateTextureObject(&filtered, &plane, &sampling, nullptr);
  cudaCreateSurfaceObject(&surface, &plane);

  refetch<<<1, 32>>>(linear, cells, out);
  overrun<<<1, 1>>>(linear, out);
  paint<<<1, dim3(8, 8)>>>(surface, CURED ? 8 : 7);
  test_last_row<<<1, 1>>>(filtered, out);
  shift<<<1, dim3(8, 4)>>>(surface);
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cudaMemcpy2DToArrayAsync(array, 0, 0, host, 32, 32, 8, cudaMemcpyHostToDevice, first);
  in_other_stream<<<1, 1, 0, CURED ? first : second>>>(filtered, out);
  cudaDeviceSynchronize();
  if (!CURED) cudaFreeArray(array), cudaDestroyTextureObject(linear);
  without_array<<<1, 1>>>(filtered, out);
  without_object<<<1, 1>>>(linear, out);
  if (CURED) cudaFreeArray(array);
  return cudaFree(cells) || cudaFree(out);
}
