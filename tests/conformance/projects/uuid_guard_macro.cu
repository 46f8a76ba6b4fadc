// A header that brings its own driver types tests this macro first.
#include <cstdio>

#if !defined(CU_UUID_HAS_BEEN_DEFINED)
struct CUuuid_st {
  char bytes[16];
};
#endif

int main() { printf("%zu\n", sizeof(CUuuid_st)); }
