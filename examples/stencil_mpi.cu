// Heat spreads over a plate that MPI's ranks share in bands of rows. The result does not depend on how many there are.
//   lockstep nvcc -ccbin mpicxx examples/stencil_mpi.cu -o stencil && mpirun -n 2 ./stencil
#include <mpi.h>

#include <cstdio>
#include <utility>
#include <vector>

#include "check.h"

constexpr int kSize = 96, kSteps = 40;

// A band has one more row above and below: its halo.
__global__ void spread(const float* now, float* next, int rows) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (x < 1 || x >= kSize - 1 || y > rows) return;
  const int at = y * kSize + x;
  next[at] = 0.25f * (now[at - 1] + now[at + 1] + now[at - kSize] + now[at + kSize]);
}

int main(int argc, char** argv) {
  int rank, ranks, devices;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(rank % devices));
  const int top = kSize * rank / ranks, rows = kSize * (rank + 1) / ranks - top;
  const int above = rank == 0 ? MPI_PROC_NULL : rank - 1, below = rank == ranks - 1 ? MPI_PROC_NULL : rank + 1;

  std::vector<float> band((rows + 2) * kSize);
  for (int at = 0; at < rows * kSize; ++at) band[kSize + at] = (top * kSize + at) % 101;
  const size_t bytes = band.size() * sizeof(float);
  float *now, *next;
  CHECK(cudaMalloc(&now, bytes));
  CHECK(cudaMalloc(&next, bytes));
  CHECK(cudaMemcpy(now, band.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(next, band.data(), bytes, cudaMemcpyHostToDevice));

  for (int step = 0; step < kSteps; ++step) {
    // MPI is given device pointers, and knows nothing of streams.
    CHECK(cudaDeviceSynchronize());
    MPI_Sendrecv(now + kSize, kSize, MPI_FLOAT, above, 0, now + (rows + 1) * kSize, kSize, MPI_FLOAT, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(now + rows * kSize, kSize, MPI_FLOAT, below, 1, now, kSize, MPI_FLOAT, above, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    spread<<<dim3(kSize / 32, (rows + 7) / 8), dim3(32, 8)>>>(now, next, rows);
    std::swap(now, next);
  }

  CHECK(cudaMemcpy(band.data(), now, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(now));
  CHECK(cudaFree(next));
  long long own = 0, total = 0;
  for (int at = 0; at < rows * kSize; ++at) own += (top * kSize + at + 1LL) * (long long)(band[kSize + at] * (1 << 20));
  MPI_Reduce(&own, &total, 1, MPI_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) std::printf("checksum %lld\n", total);
  return MPI_Finalize();
}
