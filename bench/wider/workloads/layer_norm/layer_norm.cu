#include "bench_cuda.h"
#include "problem.h"

#define BLOCK 256

// One block per row, with a tree in shared memory.
__global__ void layer_norm(const float* in, const float* gain, float* out, int cols) {
  __shared__ float sums[BLOCK], squares[BLOCK];
  int t = threadIdx.x, first = blockIdx.x * cols;
  float sum = 0.0f, square = 0.0f;
  for (int c = t; c < cols; c += blockDim.x) {
    sum += in[first + c];
    square += in[first + c] * in[first + c];
  }
  sums[t] = sum;
  squares[t] = square;
  __syncthreads();
  for (int width = blockDim.x / 2; width > 0; width /= 2) {
    if (t < width) {
      sums[t] += sums[t + width];
      squares[t] += squares[t + width];
    }
    __syncthreads();
  }
  float mean = sums[0] / cols, scale = rsqrtf(squares[0] / cols - mean * mean + 1e-5f);
  for (int c = t; c < cols; c += blockDim.x) out[first + c] = (in[first + c] - mean) * scale * gain[c];
}

int main() {
  Problem p;
  auto* in = bench::to_device(p.in);
  auto* gain = bench::to_device(p.gain);
  auto* out = bench::to_device(p.out);
  auto timing = bench::measure_device([&] {
    layer_norm<<<p.rows, BLOCK>>>(in, gain, out, p.cols);
  });
  bench::to_host(p.out, out);
  return bench::report("layer_norm", timing, p.check());
}
