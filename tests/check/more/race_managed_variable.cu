// expect: race
__managed__ int total;
__global__ void set() { total = 1; }
int main() {
  set<<<1, 1>>>();
  printf("%d\n", total); // BUG
}
