// Products in a row that share operands, or take an earlier one's result, with matrix moves and shuffles between them.
#include <cstdio>

__device__ unsigned halves(unsigned seed) {
  seed = (seed ^ seed >> 15) * 0x846ca68bu + 1;
  return (seed ^ seed >> 13) * 0x7feb352du & 0x8fff8fffu | 0x30003000u;
}

struct Pair {
  unsigned x, y;
};

__device__ Pair multiply(Pair a, unsigned b, Pair c) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%0,%1};"
               : "+r"(c.x), "+r"(c.y)
               : "r"(a.x), "r"(a.y), "r"(b));
  return c;
}

constexpr int kResults = 8, kThreads = 64;

__global__ void chains(Pair* out, int trips) {
  __shared__ __align__(16) unsigned rows[kThreads][4];
  for (int i = 0; i < 4; ++i) rows[threadIdx.x][i] = halves(4 * threadIdx.x + i);
  __syncthreads();
  const unsigned own = __cvta_generic_to_shared(rows[threadIdx.x * 5 % kThreads]);
  Pair a, b, c, r[kResults] = {};
  unsigned single;
  for (int trip = 0; trip < trips; ++trip) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(a.x), "=r"(a.y), "=r"(b.x), "=r"(b.y)
                 : "r"(own)
                 : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(c.x), "=r"(c.y) : "r"(own) : "memory");
    // Only the first eight lanes' addresses count.
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                 : "=r"(single)
                 : "r"(threadIdx.x % 32 < 8 ? own ^ 16 : own)
                 : "memory");
    r[0] = multiply(a, b.x, c);
    r[1] = multiply(a, b.y, c);
    r[2] = multiply(r[0], single, r[0]);
    r[3] = multiply(c, r[1].x, r[1]);
    r[4] = multiply({a.y, a.x}, single, multiply(r[0], r[1].y, r[4]));
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(single) : "r"(r[3].x));
    r[5] = multiply(b, single, a);
    r[6] = multiply(a, __shfl_xor_sync(~0u, b.x, 5), r[5]);
    __syncthreads();
    r[7] = multiply(a, b.x, r[7]);
    rows[threadIdx.x][trip] = halves(r[6].x);
    __syncthreads();
  }
  for (int i = 0; i < kResults; ++i) out[i * kThreads + threadIdx.x] = r[i];
}

int main() {
  Pair* out;
  cudaMallocManaged(&out, kResults * kThreads * sizeof(Pair));
  chains<<<1, kThreads>>>(out, 3);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < kResults; ++i) {
    unsigned hash = 0;
    for (int t = 0; t < kThreads; ++t) hash = (hash * 31 + out[i * kThreads + t].x) * 37 + out[i * kThreads + t].y;
    printf("%d: %08x %08x\n", i, out[i * kThreads].x, hash);
  }
}
