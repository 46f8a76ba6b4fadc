// expect: invalid-free
int main() {
  int* data;
  cudaMalloc(&data, 256); // ALSO leak
  cudaFree(data + 1); // BUG
}
