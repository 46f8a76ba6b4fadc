// flags: -arch=sm_90
// wmma's fragments of 4 bits and of 1: what each lane holds, and their products.
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;
using namespace experimental::precision;

template <class T, int K, int Operation>
__global__ void multiply(const unsigned* in, int* out) {
  fragment<matrix_a, 8, 8, K, T, row_major> a;
  fragment<matrix_b, 8, 8, K, T, col_major> b;
  fragment<accumulator, 8, 8, K, int> c;
  load_matrix_sync(a, in, 2 * K);
  load_matrix_sync(b, in + 64, K);
  load_matrix_sync(c, (const int*)in + 128, 8, mem_col_major);
  if (threadIdx.x == 6) printf("%d in %d: %x %x, %d of %x %x\n", (int)a.num_elements, (int)a.num_storage_elements, a.x[0], b.x[0], (int)c.num_elements, c.x[0], c.x[1]);
  if constexpr (K == 128) {
    bmma_sync(c, a, b, c, Operation ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
  } else {
    mma_sync(c, a, b, c, Operation);
  }
  store_matrix_sync(out, c, 8, mem_row_major);
  fill_fragment(a, 1);
  if (threadIdx.x == 6) printf("filled: %x\n", a.x[0]);
}

int main() {
  unsigned* in;
  int* out;
  cudaMallocManaged(&in, 192 * 4);
  cudaMallocManaged(&out, 64 * 4);
  for (unsigned i = 0; i < 192; ++i) in[i] = i < 128 ? (i + 1) * 2654435761u : i % 2 ? 0x7ffffff0 : i;
  for (auto kernel : {multiply<s4, 32, 0>, multiply<s4, 32, 1>, multiply<u4, 32, 0>, multiply<b1, 128, 0>, multiply<b1, 128, 1>}) {
    kernel<<<1, 32>>>(in, out);
    cudaDeviceSynchronize();
    unsigned hash = 0;
    for (int i = 0; i < 64; ++i) hash = hash * 31 + out[i];
    printf("%d %d %d, hash %x\n", out[0], out[9], out[62], hash);
  }
}
