#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

#include <cstdio>

int main() {
  thrust::device_vector<int> numbers(100);
  thrust::sequence(numbers.begin(), numbers.end());
  printf("%d\n", thrust::reduce(numbers.begin(), numbers.end()));
}
