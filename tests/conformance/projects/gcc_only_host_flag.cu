// flags: -Xcompiler -fno-gnu-unique
// Build files take the host compiler for g++, and pass it flags that only that knows.
#include <cstdio>

int main() { puts("built"); }
