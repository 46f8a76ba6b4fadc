// expect: out-of-bounds
// Indices that stay inside a struct or among the parameters, and pointers that outlive their variables.
struct Filter {
  float taps[4];
  int count;
  __device__ float at(int index) const { return taps[index]; }  // BUG: from 0 to 3
};
__device__ float last_of(const float* values, int count) { return values[count - 1]; }  // BUG
__device__ const int& doubled(int value, int& outer) {
  int own = 2 * value;
  int* result = CURED ? &outer : &own;
  *result = own;
  return *result;
}

__global__ void members(float* out, Filter first, const __grid_constant__ Filter second, int count) {
  __shared__ Filter shared;
  shared.taps[count - 1] = 1;  // BUG: from 0 to 3
  out[0] = second.at(count - 1);
  out[1] = last_of(first.taps, 2 * count - 4);
  for (const float* tap = first.taps; tap != &first.taps[4]; ++tap) out[1] += *tap;
}
__global__ void scopes(float* out, int count) {
  int outer, kept[2] = {1, 2};
  out[0] = doubled(count, outer);  // ALSO use-after-free
  const int* latest = kept;
  for (int round = 0; round < 3; round++) {
    int pair[2] = {round, count};
    latest = CURED ? kept : pair;
    out[1] = latest[round % 2];
  }
  out[1] = latest[1];  // ALSO use-after-free
}

int main() {
  float* out;
  cudaMalloc(&out, 8);
  members<<<1, 1>>>(out, {}, {}, CURED ? 4 : 5);
  scopes<<<1, 1>>>(out, 4);
  return cudaFree(out);
}
