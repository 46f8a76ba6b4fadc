#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "../programs/expect.h"

int main() {
  thrust::host_vector<unsigned> keys(100000);
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = i * 2654435761u;
  thrust::device_vector<unsigned> on_device = keys;
  thrust::sort(on_device.begin(), on_device.end());
  thrust::inclusive_scan(on_device.begin(), on_device.end(), on_device.begin());
  std::sort(keys.begin(), keys.end());
  std::partial_sum(keys.begin(), keys.end(), keys.begin());
  EXPECT(keys == thrust::host_vector<unsigned>(on_device));
}
