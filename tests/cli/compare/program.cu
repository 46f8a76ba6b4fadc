// h100.rec was made from this, with `lockstep compare --record` on an H100.
#ifndef SCALE
#define SCALE 1
#endif
#ifndef PLANTED
#define PLANTED 1000
#endif
#ifndef THREADS
#define THREADS 32
#endif

struct Job {
  float* values;
  int* counts;
};

__device__ int launches;

__global__ void fill(float* values, int count) {
  for (int at = threadIdx.x; at < count; at += blockDim.x) values[at] = __expf(at * 0.01f) * SCALE;
  if (threadIdx.x == 0) ++launches;
}

__global__ void tally(const Job* job, float* sum) {
  atomicAdd(sum, job->values[threadIdx.x]);
  job->counts[threadIdx.x] = threadIdx.x * threadIdx.x + (threadIdx.x == PLANTED);
}

int main() {
  Job job, *on_device;
  float *sum, total;
  cudaMalloc(&job.values, 128 * sizeof(float));
  cudaMalloc(&job.counts, 100 * sizeof(int));
  cudaMalloc(&on_device, sizeof job);
  cudaMalloc(&sum, sizeof total);
  cudaMemset(sum, 0, sizeof total);
  cudaMemcpy(on_device, &job, sizeof job, cudaMemcpyHostToDevice);
  fill<<<1, THREADS>>>(job.values, 100);
  tally<<<1, 100>>>(on_device, sum);
  return cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
}
