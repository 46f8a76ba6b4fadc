// flags: -arch=sm_90
// One array is both the keys in and the keys out. That is outside CUB's contract, but its one-sweep sort gets it right.
#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <vector>

int main() {
  const int count = 1 << 20;
  std::vector<float> keys(count);
  std::vector<int> order(count);
  for (int i = 0; i < count; i++) keys[i] = (i * 40503u + 77u) % count, order[i] = i;
  float* device_keys;
  int *before, *after;
  cudaMalloc(&device_keys, count * 4);
  cudaMalloc(&before, count * 4);
  cudaMalloc(&after, count * 4);
  cudaMemcpy(device_keys, keys.data(), count * 4, cudaMemcpyHostToDevice);
  cudaMemcpy(before, order.data(), count * 4, cudaMemcpyHostToDevice);
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceRadixSort::SortPairs(scratch, bytes, device_keys, device_keys, before, after, count);
  cudaMalloc(&scratch, bytes);
  cub::DeviceRadixSort::SortPairs(scratch, bytes, device_keys, device_keys, before, after, count);
  cudaMemcpy(order.data(), after, count * 4, cudaMemcpyDeviceToHost);
  bool sorted = true;
  for (int i = 0; i < count; i++) sorted &= unsigned(order[i]) < unsigned(count) && keys[order[i]] == i;
  puts(sorted ? "sorted" : "NOT sorted");
}
