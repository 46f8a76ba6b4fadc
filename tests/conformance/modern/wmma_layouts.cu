// Which elements each lane's fragments hold, and the product for each shape and layout.
#include <cuda_bf16.h>
#include <mma.h>

#include "../common.h"

using namespace nvcuda::wmma;

constexpr int kStride = 48;

template <int M, int N, int K, class T, class Sum, class LayoutA, class LayoutB, class In>
__global__ void multiply(const In* in, Sum* sums, float* held, layout_t layout) {
  fragment<matrix_a, M, N, K, T, LayoutA> a;
  fragment<matrix_b, M, N, K, T, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> c;
  load_matrix_sync(a, in, kStride);
  load_matrix_sync(b, in + 32 * kStride, kStride);
  load_matrix_sync(c, sums, kStride, layout);
  held += 48 * threadIdx.x;
  for (int index = 0; index < a.num_elements; ++index) held[index] = a.x[index];
  for (int index = 0; index < b.num_elements; ++index) held[16 + index] = b.x[index];
  for (int index = 0; index < c.num_elements; ++index) held[32 + index] = c.x[index];
  mma_sync(c, a, b, c);
  store_matrix_sync(sums, c, kStride, layout);
}

template <int M, int N, int K, class T, class Sum, class In = T>
void test(const char* name) {
  printf("%s %dx%dx%d\n", name, M, N, K);
  const In* in = managed<In>(64 * kStride, 0, 5);
  Sum* sums = managed<Sum>(32 * kStride, -9, 9);
  float* held = managed<float>(2 * 32 * 48);
  multiply<M, N, K, T, Sum, row_major, row_major><<<1, 32>>>(in, sums, held, mem_row_major);
  multiply<M, N, K, T, Sum, col_major, col_major><<<1, 32>>>(in, sums, held + 32 * 48, mem_col_major);
  show_numbers("  held", held, 2 * 32 * 48);
  show_numbers("  sums", sums, 32 * kStride);
}

int main() {
  test<16, 16, 16, half, half>("half");
  test<32, 8, 16, half, float>("half");
  test<8, 32, 16, half, float>("half");
  test<8, 32, 16, nv_bfloat16, float>("bfloat16");
  test<32, 8, 16, signed char, int>("int8");
  test<8, 32, 16, unsigned char, int>("uint8");
  test<16, 16, 8, precision::tf32, float, float>("tf32");
  test<8, 8, 4, double, double>("double");
}
