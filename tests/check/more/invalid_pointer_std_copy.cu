// expect: invalid-pointer
#include <algorithm>
int main() {
  int *data, host[4];
  cudaMalloc(&data, sizeof host);
  std::copy(data, data + 4, host); // BUG
  return cudaFree(data);
}
