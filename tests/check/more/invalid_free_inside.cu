// expect: invalid-free
int main() {
  int* data;
  cudaMalloc(&data, 256);
  cudaFree(data + 1); // BUG
}
