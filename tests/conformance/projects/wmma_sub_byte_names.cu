// flags: -arch=sm_80
// wmma's sub-byte types and bmma_sync are named in a template that is never used.
#include <mma.h>
#include <cstdio>

namespace w = nvcuda::wmma;
namespace small = w::experimental::precision;

template <class T> struct Width;
template <> struct Width<small::s4> { static constexpr int bits = 4; };
template <> struct Width<small::u4> { static constexpr int bits = 4; };
template <> struct Width<small::b1> { static constexpr int bits = 1; };

template <class Sum, class Left, class Right> __device__ void never_used(Sum& sum, const Left& left, const Right& right) {
  w::bmma_sync(sum, left, right, sum, w::experimental::bmmaBitOpXOR, w::experimental::bmmaAccumulateOpPOPC);
}

int main() { printf("%d %d %d\n", Width<small::s4>::bits, Width<small::u4>::bits, Width<small::b1>::bits); }
