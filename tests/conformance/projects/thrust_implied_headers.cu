// Thrust's containers bring pairs, distances and the simplest iterators with them.
#include <thrust/host_vector.h>

#include <cstdio>

int main() {
  thrust::host_vector<int> numbers(thrust::make_constant_iterator(7), thrust::make_constant_iterator(7) + 3);
  thrust::pair<int, int> both = thrust::make_pair(numbers[2], (int)thrust::distance(numbers.begin(), numbers.end()));
  thrust::swap(both.first, both.second);
  printf("%d %d\n", both.first, both.second);
}
