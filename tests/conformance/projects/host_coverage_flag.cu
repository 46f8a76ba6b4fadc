// flags: -Xcompiler --coverage
// Host code is built for coverage, as in a CI job.
#include <cstdio>

int main() { puts("covered"); }
