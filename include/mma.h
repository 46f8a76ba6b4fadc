// nvcuda::wmma. A fragment is a row or a column of the tiles that mma.sync takes, so lanes hold what they do on an
// H100.
#pragma once

#include "cuda_bf16.h"

#ifdef __CUDA__

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

namespace detail {

template <class T>
struct stored {
  typedef T type;
};
template <>
struct stored<precision::tf32> {
  typedef float type;
};

__LOCKSTEP_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }

// A or B, with `Lines` rows or columns of K elements each. A register holds neighbours along K.
template <int Lines, int K, class T, bool IsLeft>
struct operand {
  typedef typename stored<T>::type element_type, storage_element_type;
  static constexpr int __held = Lines * K / 32;
  // Half-precision fragments repeat their elements.
  static constexpr int num_elements = __is_same(T, __half) ? 16 : __held, num_storage_elements = num_elements;
  __align__(8) element_type x[num_elements];

  __LOCKSTEP_DEVICE void __load(const element_type* data, unsigned stride, bool is_along_k) {
    constexpr int packed = sizeof(element_type) < 4 ? 4 / sizeof(element_type) : 1, steps = K / (4 * packed);
    constexpr int paired = IsLeft && Lines > 8 ? 2 : 1;
    typedef typename __lockstep_carrier<packed * sizeof(element_type), false>::type word;
    const size_t line = lane() / 4, k = lane() % 4 * packed;
    const element_type* own = data + (is_along_k ? line * stride + k : k * stride + line);
    __syncwarp();
#pragma unroll
    for (int index = 0; index < __held / packed; ++index) {
      const size_t more_lines = 8 * (index % paired + index / (paired * steps) * paired);
      const size_t more_k = 4 * packed * (index / paired % steps);
      if (is_along_k) {
        __builtin_memcpy(&x[index * packed], (const word*)(own + more_lines * stride + more_k), sizeof(word));
      } else {
#pragma unroll
        for (int part = 0; part < packed; ++part) x[index * packed + part] = own[(more_k + part) * stride + more_lines];
      }
    }
#pragma unroll
    for (int index = __held; index < num_elements; ++index) x[index] = x[index - __held];
  }
};

template <class T>
struct word_of {
  const T* elements;
  __LOCKSTEP_DEVICE unsigned operator[](int index) const {
    unsigned word;
    __builtin_memcpy(&word, (const char*)elements + 4 * index, 4);
    return word;
  }
};

// sums += a * b, for a tile of 16 by 8, or of 8 by 8 doubles.
#define __LOCKSTEP_FLOAT_TILE(T, form)                                                                     \
  __LOCKSTEP_DEVICE void multiply_tile(float* d, word_of<T> a, word_of<T> b, bool) {                       \
    asm volatile("mma.sync.aligned.row.col." form " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                                          \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));                      \
  }
__LOCKSTEP_FLOAT_TILE(__half, "m16n8k16.f32.f16.f16.f32")
__LOCKSTEP_FLOAT_TILE(__nv_bfloat16, "m16n8k16.f32.bf16.bf16.f32")

// The hardware takes the two halves of k in turn, which shows in the last bits.
__LOCKSTEP_DEVICE void multiply_tile(float* d, word_of<float> a, word_of<float> b, bool) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(b[half]));
  }
}

__LOCKSTEP_DEVICE void multiply_tile(__half* sums, word_of<__half> a, word_of<__half> b, bool) {
  unsigned d[2];
  __builtin_memcpy(d, sums, sizeof d);
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1};"
               : "+r"(d[0]), "+r"(d[1])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  __builtin_memcpy((void*)sums, d, sizeof d);
}

#define __LOCKSTEP_INTEGER_MMA(form)                                                                     \
  asm volatile("mma.sync.aligned.m16n8k16.row.col." form " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};" \
               : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                          \
               : "r"(a[0]), "r"(a[1]), "r"(b[0]))
#define __LOCKSTEP_INTEGER_TILE(T, types)                                                    \
  __LOCKSTEP_DEVICE void multiply_tile(int* d, word_of<T> a, word_of<T> b, bool saturates) { \
    if (saturates) {                                                                         \
      __LOCKSTEP_INTEGER_MMA("satfinite." types);                                            \
    } else {                                                                                 \
      __LOCKSTEP_INTEGER_MMA(types);                                                         \
    }                                                                                        \
  }
__LOCKSTEP_INTEGER_TILE(signed char, "s32.s8.s8.s32")
__LOCKSTEP_INTEGER_TILE(unsigned char, "s32.u8.u8.s32")

__LOCKSTEP_DEVICE void multiply_tile(double* d, word_of<double> a, word_of<double> b, bool) {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
               : "+d"(d[0]), "+d"(d[1])
               : "d"(a.elements[0]), "d"(b.elements[0]));
}

template <class T>
__device__ T wider(T, T);
__device__ float wider(float, __half);
__device__ float wider(__half, float);

template <class T>
__LOCKSTEP_DEVICE void assign(T& to, T from) {
  to = from;
}
__LOCKSTEP_DEVICE void assign(float& to, __half from) { to = __half2float(from); }
__LOCKSTEP_DEVICE void assign(__half& to, float from) { to = __float2half(from); }

// The hardware makes a product of 8 by 32 as its transpose.
constexpr bool is_transposed(int m, int n) { return m < n; }

// Where a lane's element of the accumulator is.
template <int M, int N>
__LOCKSTEP_DEVICE size_t offset_of(int index, unsigned stride, layout_t layout) {
  constexpr int groups = (M < N ? N : M) / 8;
  const size_t row = lane() / 4, column = lane() % 4 * 2;
  const size_t more_rows = index / 2 % groups * 8, more_columns = index / 2 / groups * 8 + index % 2;
  return (layout == mem_row_major) != is_transposed(M, N) ? row * stride + column + (more_rows * stride + more_columns)
                                                          : column * stride + row + (more_columns * stride + more_rows);
}

template <int M, int N, int K, class T>
struct shape {
  static_assert(__is_same(T, double)            ? M == 8 && N == 8 && K == 4
                : __is_same(T, precision::tf32) ? M == 16 && N == 16 && K == 8
                                                : M * N == 256 && M >= 8 && N >= 8 && K == 16,
                "there is no fragment of this shape and type");
};

// A or B, of 8 lines of 128 bits. A lane holds one word of them.
template <class Word, int Bits>
struct packed_operand {
  typedef Word element_type, storage_element_type;
  static constexpr int num_elements = 32 / Bits, num_storage_elements = 1;
  Word x[1];
};

}  // namespace detail

template <class Use, int M, int N, int K, class T, class Layout = void>
class fragment;

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_a, M, N, K, T, Layout> : detail::shape<M, N, K, T>,
                                               public detail::operand<M, K, T, !detail::is_transposed(M, N)> {};

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_b, M, N, K, T, Layout> : detail::shape<M, N, K, T>,
                                               public detail::operand<N, K, T, detail::is_transposed(M, N)> {};

#define __LOCKSTEP_PACKED_FRAGMENT(Use, Layout, K, T, Word, bits)                                                   \
  template <>                                                                                                       \
  class fragment<Use, 8, 8, K, experimental::precision::T, Layout> : public detail::packed_operand<Word, bits> {};  \
  __LOCKSTEP_DEVICE void load_matrix_sync(fragment<Use, 8, 8, K, experimental::precision::T, Layout>& a,            \
                                          const void* data, unsigned stride) {                                      \
    __syncwarp();                                                                                                   \
    a.x[0] = ((const Word*)data)[size_t(detail::lane() / 4) * (stride / a.num_elements) + detail::lane() % 4];      \
  }                                                                                                                 \
  __LOCKSTEP_DEVICE void fill_fragment(fragment<Use, 8, 8, K, experimental::precision::T, Layout>& a, Word value) { \
    a.x[0] = (value & ((1u << bits) - 1)) * (~0u / ((1u << bits) - 1));                                             \
  }
#define __LOCKSTEP_PACKED_FRAGMENTS(...)                       \
  __LOCKSTEP_PACKED_FRAGMENT(matrix_a, row_major, __VA_ARGS__) \
  __LOCKSTEP_PACKED_FRAGMENT(matrix_b, col_major, __VA_ARGS__)
__LOCKSTEP_PACKED_FRAGMENTS(32, s4, int, 4)
__LOCKSTEP_PACKED_FRAGMENTS(32, u4, unsigned, 4)
__LOCKSTEP_PACKED_FRAGMENTS(128, b1, unsigned, 1)

template <int M, int N, int K, class T>
class fragment<accumulator, M, N, K, T> {
 public:
  typedef T element_type, storage_element_type;
  static constexpr int num_elements = M * N / 32, num_storage_elements = num_elements;
  __align__(8) T x[num_elements];
};

template <class Fragment>
__LOCKSTEP_DEVICE void fill_fragment(Fragment& a, const typename Fragment::element_type& value) {
#pragma unroll
  for (auto& element : a.x) element = value;
}

template <class Use, int M, int N, int K, class T, class Layout>
__LOCKSTEP_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& a,
                                        const typename detail::stored<T>::type* data, unsigned stride) {
  a.__load(data, stride, __is_same(Use, matrix_a) == __is_same(Layout, row_major));
}

template <int M, int N, int K, class T>
__LOCKSTEP_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T>& a, const T* data, unsigned stride,
                                        layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int index = 0; index < a.num_elements; ++index)
    a.x[index] = data[detail::offset_of<M, N>(index, stride, layout)];
}

template <int M, int N, int K, class T>
__LOCKSTEP_DEVICE void store_matrix_sync(T* data, const fragment<accumulator, M, N, K, T>& a, unsigned stride,
                                         layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int index = 0; index < a.num_elements; ++index)
    data[detail::offset_of<M, N>(index, stride, layout)] = a.x[index];
  __syncwarp();
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class Result, class Sum>
__LOCKSTEP_DEVICE void mma_sync(fragment<accumulator, M, N, K, Result>& d,
                                const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                                const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                                const fragment<accumulator, M, N, K, Sum>& c, bool saturates = false) {
  typedef detail::word_of<typename detail::stored<T>::type> words;
  constexpr bool swaps = detail::is_transposed(M, N);
  constexpr int tiles = M * N == 64 ? 1 : 2;
  decltype(detail::wider(d.x[0], c.x[0])) sums[M * N / 32];
#pragma unroll
  for (int index = 0; index < d.num_elements; ++index) detail::assign(sums[index], c.x[index]);
#pragma unroll
  for (int tile = 0; tile < tiles; ++tile) {
    detail::multiply_tile(sums + 4 * tile, words{(swaps ? b.x : a.x) + (M != N ? tile * K / 2 : 0)},
                          words{(swaps ? a.x : b.x) + (M == N ? tile * K / 4 : 0)}, saturates);
  }
#pragma unroll
  for (int index = 0; index < d.num_elements; ++index) detail::assign(d.x[index], sums[index]);
}

#define __LOCKSTEP_PACKED_OPERANDS(K, T)                                                                             \
  fragment<accumulator, 8, 8, K, int>&d, const fragment<matrix_a, 8, 8, K, experimental::precision::T, row_major>&a, \
      const fragment<matrix_b, 8, 8, K, experimental::precision::T, col_major>&b,                                    \
      const fragment<accumulator, 8, 8, K, int>&c
#define __LOCKSTEP_PACKED_MMA(form)                                      \
  asm volatile("mma.sync.aligned." form " {%0,%1}, {%2}, {%3}, {%4,%5};" \
               : "=r"(d.x[0]), "=r"(d.x[1])                              \
               : "r"(a.x[0]), "r"(b.x[0]), "r"(c.x[0]), "r"(c.x[1]))
#define __LOCKSTEP_NIBBLE_PRODUCT(T)                                                           \
  __LOCKSTEP_DEVICE void mma_sync(__LOCKSTEP_PACKED_OPERANDS(32, T), bool saturates = false) { \
    if (saturates) {                                                                           \
      __LOCKSTEP_PACKED_MMA("m8n8k32.row.col.satfinite.s32." #T "." #T ".s32");                \
    } else {                                                                                   \
      __LOCKSTEP_PACKED_MMA("m8n8k32.row.col.s32." #T "." #T ".s32");                          \
    }                                                                                          \
  }
__LOCKSTEP_NIBBLE_PRODUCT(s4)
__LOCKSTEP_NIBBLE_PRODUCT(u4)

__LOCKSTEP_DEVICE void bmma_sync(__LOCKSTEP_PACKED_OPERANDS(128, b1),
                                 experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                 experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpAND) {
    __LOCKSTEP_PACKED_MMA("m8n8k128.row.col.s32.b1.b1.s32.and.popc");
  } else {
    __LOCKSTEP_PACKED_MMA("m8n8k128.row.col.s32.b1.b1.s32.xor.popc");
  }
}

__LOCKSTEP_DEVICE float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
