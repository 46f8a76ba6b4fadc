// What a multiprocessor runs out of: banks, warps, independent instructions and registers.
#include "timer.h"

constexpr int kCount = 1 << 18;
__constant__ float table[1024];

__global__ void banks(float* values, int stride, int steps) {
  __shared__ float words[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) words[i] = i;
  __syncthreads();
  float sum = 0;
  for (int step = 0; step < steps; step++) sum += words[(threadIdx.x * stride + step) % 2048];
  values[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <int chains>
__global__ void polynomial(float* values, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x[chains], sum = 0;
  for (int c = 0; c < chains; c++) x[c] = values[i] + c;
  for (int step = 0; step < steps; step += chains) {
    for (int c = 0; c < chains; c++) x[c] = x[c] * 0.5f + 0.25f;
  }
  for (int c = 0; c < chains; c++) sum += x[c];
  values[i] = sum;
}

__global__ void count_digits(const int* in, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int counts[32] = {};
  unsigned state = in[i];
  for (int step = 0; step < steps; step++) counts[(state = state * 1664525 + 1013904223) >> 27]++;
  out[i] = counts[state & 31];
}

__global__ void look_up(float* values, int spread, int steps) {
  float sum = 0;
  for (int step = 0; step < steps; step++) sum += table[(threadIdx.x % 32 * spread + step) % 256];
  values[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void branches(float* values, int shift, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = values[i];
  switch (i >> shift & 3) {
    case 0:
      for (int step = 0; step < steps; step++) x = x * 0.5f + 0.1f;
      break;
    case 1:
      for (int step = 0; step < steps; step++) x = x * x * 0.5f;
      break;
    case 2:
      for (int step = 0; step < steps; step++) x = fminf(x * 1.1f, 1);
      break;
    default:
      for (int step = 0; step < steps; step++) x = 0.9f - x * x;
  }
  values[i] = x;
}

__global__ void search(const int* sorted, const int* keys, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i] & (n - 1);
  int low = 0, high = n;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle;
  }
  out[i] = low;
}

int main() {
  float* values = random_floats(kCount);
  const int* keys = device_array<int>(kCount, mix);
  const int* sorted = device_array<int>(1 << 22, [](unsigned i) { return i; });
  time_it("banks_1", [&] { banks<<<kCount / 256, 256>>>(values, 1, 256); });
  time_it("banks_4", [&] { banks<<<kCount / 256, 256>>>(values, 4, 256); });
  time_it("banks_32", [&] { banks<<<kCount / 256, 256>>>(values, 32, 256); });
  time_it("one_chain", [&] { polynomial<1><<<132, 128>>>(values, 16384); });
  time_it("four_chains", [&] { polynomial<4><<<132, 128>>>(values, 16384); });
  time_it("many_warps", [&] { polynomial<1><<<kCount / 32, 32>>>(values, 1024); });
  time_it("few_warps", [&] { polynomial<1><<<kCount / 32, 32, 48 << 10>>>(values, 1024); });
  time_it("local_array", [&] { count_digits<<<kCount / 256, 256>>>(keys, values, 64); });
  time_it("constant_broadcast", [&] { look_up<<<kCount / 256, 256>>>(values, 0, 128); });
  time_it("constant_by_lane", [&] { look_up<<<kCount / 256, 256>>>(values, 1, 128); });
  time_it("branch_by_warp", [&] { branches<<<kCount / 256, 256>>>(values, 5, 512); });
  time_it("branch_by_lane", [&] { branches<<<kCount / 256, 256>>>(values, 0, 512); });
  time_it("binary_search", [&] { search<<<kCount / 256, 256>>>(sorted, keys, values, 1 << 22); });
}
