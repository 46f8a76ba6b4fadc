// expect: out-of-bounds
int main() {
  int* data;
  cudaMallocManaged(&data, 10);
  for (int i = 0; i < 10; i++) data[i] = i; // BUG
  return cudaFree(data);
}
