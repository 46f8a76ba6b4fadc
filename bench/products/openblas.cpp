// The product of sgemm_tiled, by OpenBLAS with its own threads.
#include <cblas.h>

#include "../workloads/sgemm_tiled/problem.h"

int main() {
  Problem p;
  auto timing = bench::measure([&] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, p.n, p.n, p.n, 1, p.a.data(), p.n, p.b.data(), p.n, 0,
                p.c.data(), p.n);
  });
  return bench::report("openblas", timing, p.check());
}
