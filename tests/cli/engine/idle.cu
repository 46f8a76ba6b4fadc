// Runs a kernel on every worker, then stays until its input ends.
__global__ void count(int* total) {
  for (int i = 0; i < *total; ++i) printf("never\n");
}

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  count<<<1000, 64>>>(total);
  printf("%d\n", cudaDeviceSynchronize());
  fflush(stdout);
  getchar();
}
