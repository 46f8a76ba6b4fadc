// expect: invalid-pointer
struct List { int* items; };
__global__ void first(int* out, List list) { *out = list.items[0]; } // BUG
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  first<<<1, 1>>>(out, List{host});
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
