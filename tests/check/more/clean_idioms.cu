// expect: clean
// A compare-and-swap loop, a flag that many set alike, and neighbouring bytes.
__global__ void idioms(int* out) {
  int seen = out[0], expected;
  do {
    expected = seen;
    seen = atomicCAS(out, expected, expected + 2);
  } while (seen != expected);
  out[1] = 1;
  ((char*)(out + 2))[blockIdx.x * 64 + threadIdx.x] += 1;
}
int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  idioms<<<2, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
