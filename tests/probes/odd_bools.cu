// Bools whose byte is neither 0 nor 1, as cudaMemset leaves them.
#include <cstdio>
#include <initializer_list>
#include <cstring>
struct Holder { bool flag; char other; };
__global__ void k0(const bool* b, int* o) { *o = b[0] ? 1 : 0; }
__global__ void k1(const bool* b, int* o) { *o = !b[0]; }
__global__ void k2(const bool* b, int* o) { *o = b[0]; }
__global__ void k3(const bool* b, int* o) { if (b[0]) *o = 77; }
__global__ void k4(const bool* b, int* o) { *o = b[0] == true; }
__global__ void k5(const bool* b, int* o) { *o = b[0] == b[8]; }
__global__ void k6(const bool* b, int* o) { *o = b[0] && b[8]; }
__global__ void k7(const bool* b, int* o) { *o = b[0] & b[8]; }
__global__ void k8(const bool* b, int* o) { *o = b[0] + b[1] + b[2]; }
__global__ void k9(const bool* b, int* o) { *(bool*)o = b[0]; }
__global__ void k10(const bool* b, int* o) { *o = 10 * (float)b[0]; }
__global__ void k11(const bool* b, int* o) { *(Holder*)o = *(const Holder*)b; }
__global__ void k12(const bool* b, int* o) { *o = __syncthreads_count(b[0]); }
__global__ void k13(const bool* b, int* o) { *o = *(const volatile bool*)b ? 5 : 6; }
__global__ void k14(const bool* b, int* o) { *o = b[0] ^ b[8]; }
__global__ void k15(const bool* b, int* o) { const bool c = b[0]; *o = c; }
__global__ void argument(Holder h, int* o) { o[0] = h.flag ? 5 : 6; o[1] = h.flag; }
int main() {
  bool* b; int* o; cudaMalloc(&b, 16); cudaMalloc(&o, 16);
  for (int byte : {0, 1, 2, 0x80, 0xfe, 0xff}) {
    cudaMemset(b, 1, 16); cudaMemset(b, byte, 8); printf("%02x:", byte);
    for (auto k : {k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15}) {
      int r; cudaMemset(o, 0, 4); k<<<1, 1>>>(b, o); cudaMemcpy(&r, o, 4, cudaMemcpyDeviceToHost); printf(" %d", r);
    }
    unsigned char raw[2] = {(unsigned char)byte, 0}; void* arguments[] = {raw, &o}; int r[4];
    cudaLaunchKernel((void*)argument, 1, 1, arguments, 0, 0); cudaMemcpy(r, o, 16, cudaMemcpyDeviceToHost); printf(", in an argument %d %d\n", r[0], r[1]);
  }
}
