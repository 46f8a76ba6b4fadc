// What a kernel harms when it writes a little past a buffer, as a grid rounded up to whole blocks does.
#include <cstdio>
#include <cstring>
#include <vector>
__constant__ int constant[4] = {1, 2, 3, 4};
__device__ int variable[4] = {5, 6, 7, 8};
__managed__ int managed_variable = 9;
__global__ void fill(char* p, long from, long to) { for (long i = from + threadIdx.x; i < to; i += blockDim.x) p[i] = 0x55; }
__global__ void keep(int** kept) { *kept = (int*)malloc(16); **kept = 10; }
__global__ void look(int* out, cudaTextureObject_t texture, int** kept) {
  const char* volatile text = "text";
  out[0] = constant[threadIdx.x] + constant[threadIdx.x + 3];
  out[1] = variable[0] + variable[3];
  out[2] = managed_variable;
  out[3] = tex2D<int>(texture, 0, 0) + tex2D<int>(texture, 3, 3);
  out[4] = **kept;
  out[5] = text[threadIdx.x];
}

int main() {
  // Each buffer is made just before something that it must not reach.
  std::vector<char*> buffers;
  const auto buffer = [&] { char* p; cudaMalloc(&p, 1000); buffers.push_back(p); };
  buffer(); buffer();
  int *out, **kept, *pinned, *managed, *pooled;
  cudaMemcpyToSymbol(variable, std::vector<int>{5, 6, 7, 8}.data(), 16);
  buffer(); cudaMallocHost(&out, 64);
  buffer(); cudaMallocHost(&kept, 8);
  buffer(); cudaMallocHost(&pinned, 64); *pinned = 11;
  buffer(); cudaMallocManaged(&managed, 64); *managed = 12;
  buffer(); cudaMallocAsync(&pooled, 64, 0); cudaMemset(pooled, 0, 64);
  buffer();
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaMallocArray(&array, &format, 4, 4);
  std::vector<int> texels(16, 20);
  cudaMemcpy2DToArray(array, 0, 0, texels.data(), 16, 16, 4, cudaMemcpyHostToDevice);
  buffer();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  buffer(); keep<<<1, 1>>>(kept);
  buffer();
  const auto report = [&](const char* what) {
    look<<<1, 1>>>(out, texture, kept);
    const cudaError_t error = cudaDeviceSynchronize();
    printf("%s: %s\n", what, cudaGetErrorName(error));
    if (error) return;
    int from_pool;
    cudaMemcpy(&from_pool, pooled, 4, cudaMemcpyDeviceToHost);
    printf("  constant %d, variable %d, literal %c\n  managed variable %d, managed %d, pinned %d\n  texture %d, device heap %d, pool %d\n",
           out[0], out[1], out[5], out[2], *managed, *pinned, out[3], out[4], from_pool);
    fflush(stdout);
  };
  report("untouched");
  for (long past : {24, 200, 1024, 4000}) {
    for (char* p : buffers) fill<<<1, 256>>>(p, 0, 1000 + past);
    char what[40];
    snprintf(what, sizeof what, "%ld bytes past the end", past);
    report(what);
  }
  for (size_t i = 1; i < buffers.size(); ++i) fill<<<1, 256>>>(buffers[i], -256, 0);
  report("256 bytes before the start");
  char* large;
  cudaMalloc(&large, 3000000);
  fill<<<1, 256>>>(large, 3000000, 3000000 + 30000);
  report("30000 bytes past a large buffer");
  char *a, *b, seen;
  cudaMalloc(&a, 100); cudaMalloc(&b, 100);
  cudaMemset(b, 0, 100);
  fill<<<1, 256>>>(a, 0, 512);
  cudaMemcpy(&seen, b, 1, cudaMemcpyDeviceToHost);
  printf("a buffer of 100 bytes filled to 512 changes the next: %d\n", seen != 0);
}
