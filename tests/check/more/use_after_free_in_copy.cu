// expect: use-after-free
int main() {
  int *data, value;
  cudaMalloc(&data, sizeof value);
  cudaFree(data);
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost); // BUG
}
