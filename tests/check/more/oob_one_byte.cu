// expect: out-of-bounds
__global__ void end(char* text, int n) { text[n] = 0; } // BUG
int main() {
  char *out, host[13];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  end<<<1, 1>>>(out, 13);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
