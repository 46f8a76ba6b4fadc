// How the layout of data, and the width of an access, change a pass over it.
#include "timer.h"

constexpr int kCount = 1 << 21, kBytes = 1 << 25;

struct Particle {
  float position[3], speed[3], mass, charge;
};

__global__ void move_structs(Particle* all) {
  Particle& each = all[blockIdx.x * blockDim.x + threadIdx.x];
  for (int axis = 0; axis < 3; axis++) each.position[axis] += 0.1f * each.speed[axis];
}

__global__ void move_arrays(float* positions, const float* speeds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int axis = 0; axis < 3; axis++) positions[axis * kCount + i] += 0.1f * speeds[axis * kCount + i];
}

template <class T>
__global__ void copy(const T* in, T* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = in[i];
}

__global__ void copy_chunks(const float* in, float* out, int each) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * each;
  for (int i = first; i < first + each; i++) out[i] = in[i];
}

__global__ void grey(const unsigned char* in, unsigned char* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0.21f * in[3 * i] + 0.72f * in[3 * i + 1] + 0.07f * in[3 * i + 2];
}

__global__ void scatter(const int* places, const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[places[i]] = in[i];
}

int main() {
  float *a = random_floats(8 * kCount), *b = random_floats(4 * kCount + 32);
  const int* places = device_array<int>(kCount, [](unsigned i) { return int(mix(i) % kCount); });
  time_it("structs", [&] { move_structs<<<kCount / 256, 256>>>((Particle*)a); });
  time_it("arrays", [&] { move_arrays<<<kCount / 256, 256>>>(a, b); });
  time_it("copy_bytes", [&] { copy<<<2048, 256>>>((char*)a, (char*)b, kBytes); });
  time_it("copy_floats", [&] { copy<<<2048, 256>>>(a, b, kBytes / 4); });
  time_it("copy_misaligned", [&] { copy<<<2048, 256>>>(a + 1, b + 3, kBytes / 4); });
  time_it("copy_float4", [&] { copy<<<2048, 256>>>((float4*)a, (float4*)b, kBytes / 16); });
  time_it("copy_in_132_blocks", [&] { copy<<<132, 128>>>(a, b, kBytes / 4); });
  time_it("copy_in_one_block", [&] { copy<<<1, 256>>>(a, b, kBytes / 32); });
  time_it("copy_in_chunks", [&] { copy_chunks<<<kBytes / 4 / 32 / 256, 256>>>(a, b, 32); });
  time_it("grey", [&] { grey<<<4 * kCount / 256, 256>>>((unsigned char*)a, (unsigned char*)b); });
  time_it("scatter", [&] { scatter<<<kCount / 256, 256>>>(places, a, b); });
}
