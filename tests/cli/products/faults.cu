// The mistake that the argument names. An H200 gave the errors that the test expects.
#include <cstdio>
#include <string>

__global__ void load(unsigned* out, unsigned more, unsigned first_lane) {
  __shared__ __align__(16) unsigned rows[32][4];
  const unsigned row = __cvta_generic_to_shared(rows[threadIdx.x]) + (threadIdx.x >= first_lane ? more : 0);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[threadIdx.x]) : "r"(row));  // load
}

// Its B takes 256 bytes.
__global__ void multiply(unsigned* out) {
  extern __shared__ __align__(128) char b[];
  const unsigned long descriptor = __cvta_generic_to_shared(b) / 16 | 8 << 16;
  asm volatile("wgmma.fence.sync.aligned;");  // fence
#define PRODUCT "wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%0,%1}, {%2,%2,%2,%2}, %3, 0, 1, 1, 0;"
  asm volatile(PRODUCT : "=r"(out[2 * threadIdx.x]), "=r"(out[2 * threadIdx.x + 1]) : "r"(0), "l"(descriptor));  // product
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
}

int main(int, char** arguments) {
  const std::string mistake = arguments[1];
  unsigned* out;
  cudaMalloc(&out, 4096);
  if (mistake == "misaligned row") load<<<1, 32>>>(out, 8, 0);
  if (mistake == "far row") load<<<1, 32>>>(out, 4096, 0);
  if (mistake == "unused rows") load<<<1, 32>>>(out, 4104, 8);
  if (mistake == "far operand") multiply<<<1, 128, 128>>>(out);
  if (mistake == "part of a warpgroup") multiply<<<1, 160, 256>>>(out);
  if (mistake == "part of a warp") multiply<<<1, 100, 256>>>(out);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
