__global__ void fill(int* numbers) {
  numbers[threadIdx.x] = 1;
}

int main() {
  int* numbers;
  cudaMalloc(&numbers, 7 * sizeof(int));
  fill<<<1, 8>>>(numbers);
  return cudaFree(numbers);
}
