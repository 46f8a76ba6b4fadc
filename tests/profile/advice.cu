// Textbook mistakes beside their corrected twins. A line that ends in `// advice: KIND` must get that advice from
// `lockstep profile`, and no other line may get any. The argument chooses what runs.
#include <string>
#include <vector>

constexpr int kCount = 1 << 16, kBlock = 256, kBlocks = kCount / kBlock;

__device__ int rank() { return blockIdx.x * kBlock + threadIdx.x; }

__global__ void one_block(float* data) {
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) data[i] = 1;
}

__global__ void grid_stride(float* data) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < kCount; i += gridDim.x * blockDim.x) data[i] = 1;
}

__global__ void one_element(float* data) { data[threadIdx.x] = 1; }

__global__ void by_block(float* data) { data[blockIdx.x] = 1; }

__global__ void divergent_sum(const float* data, float* sums) {
  __shared__ float part[kBlock];
  part[threadIdx.x] = data[rank()];
  __syncthreads();
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) part[threadIdx.x] += part[threadIdx.x + gap];  // advice: divergent reduction
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

__global__ void divergent_maximum(const float* data, float* maxima) {
  extern __shared__ float values[];
  const int t = threadIdx.x;
  values[t] = data[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int gap = 1; gap < blockDim.x; gap <<= 1) {
    if ((t & (2 * gap - 1)) == 0) {
      values[t] = fmaxf(values[t], values[t + gap]);  // advice: divergent reduction
    }
    __syncthreads();
  }
  if (t == 0) maxima[blockIdx.x] = values[0];
}

__global__ void sequential_sum(const float* data, float* sums) {
  __shared__ float part[kBlock];
  part[threadIdx.x] = data[rank()];
  __syncthreads();
  for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (threadIdx.x < gap) part[threadIdx.x] += part[threadIdx.x + gap];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

__global__ void stray_doubles(float* data) {
  const int i = rank();
  data[i] = data[i] * 0.1 + pow(data[i], 2.5);  // advice: stray doubles
}

__global__ void stray_constants(float* data) {
  float x = data[rank()];
  for (int step = 0; step < 100; step++) x = x * 0.999 + 0.001;  // advice: stray doubles
  data[rank()] = x;
}

__global__ void only_floats(float* data) {
  const int i = rank();
  data[i] = data[i] * 0.1f + powf(data[i], 2.5f) + sinf(data[i]);
}

__global__ void meant_doubles(const float* in, double* out) { out[rank()] = pow(in[rank()] + 1.0, 2.5); }

__global__ void local_table(float* data) {
  const int i = rank();
  float table[200];
  for (int k = 0; k < 200; k++) table[k] = data[i] + k;  // advice: local array
  data[i] = table[int(data[i]) % 200];
}

__global__ void table_in_registers(float* data) {
  float table[8], sum = 0;
  for (int k = 0; k < 8; k++) table[k] = data[k * kCount + rank()];
  for (int k = 0; k < 8; k++) sum += table[k] * table[7 - k];
  data[rank()] = sum;
}

__global__ void columns(const float* in, float* out) {
  out[threadIdx.x * kBlocks + blockIdx.x] = in[rank()];  // advice: uncoalesced
}

// Beside its arithmetic, the same store costs nothing.
__global__ void busy_columns(const float* in, float* out) {
  float x = in[rank()];
  for (int step = 0; step < 4000; step++) x = x * x + 0.25f;
  out[2 * rank()] = x;
}

void launch_badly(float* data) {
  one_block<<<1, kBlock>>>(data);        // advice: too few blocks
  grid_stride<<<1, 1>>>(data);           // advice: too few blocks
  grid_stride<<<kCount / 8, 8>>>(data);  // advice: block size
  grid_stride<<<kBlocks, kBlock>>>(data);
  by_block<<<kCount, 1>>>(data);  // advice: block size
  one_element<<<1, kBlock>>>(data);
}

void make_mistakes(float* data, float* other) {
  divergent_sum<<<kBlocks, kBlock>>>(data, other);
  divergent_maximum<<<kBlocks, 1024, 1024 * sizeof(float)>>>(data, other);
  sequential_sum<<<kBlocks, kBlock>>>(data, other);
  stray_doubles<<<kBlocks, kBlock>>>(data);
  stray_constants<<<kBlocks, kBlock>>>(data);
  only_floats<<<kBlocks, kBlock>>>(data);
  meant_doubles<<<kBlocks, kBlock>>>(data, reinterpret_cast<double*>(other));
  local_table<<<kBlocks, kBlock>>>(data);
  table_in_registers<<<kBlocks, kBlock>>>(data);
  columns<<<kBlocks, kBlock>>>(data, other);
  busy_columns<<<kBlocks, kBlock>>>(data, other);
  float first;
  cudaMemcpy(&first, other, sizeof first, cudaMemcpyDeviceToHost);
}

constexpr int kSide = 64;

__global__ void square(const float* in, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < kSide; k++) sum += in[y * kSide + k] * in[k * kSide + x];
  out[y * kSide + x] = sum;
}

__global__ void free_index(float* data) { data[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = 1; }

__global__ void fixed_by_constant(float* data) { data[rank()] = blockDim.x; }

__global__ void fixed_by_rows(float* data) {
  for (int i = threadIdx.x; i < kSide; i += blockDim.x) data[blockIdx.x * kSide + i] = 1;
}

__global__ void fixed_by_tile(float* data) {
  __shared__ float tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  data[blockIdx.x * blockDim.x + threadIdx.x] = tile[31 - threadIdx.x];
}

void try_blocks(float* data, float* other) {
  for (int side : {4, 8, 16, 32}) square<<<dim3(kSide / side, kSide / side), dim3(side, side)>>>(data, other);
  free_index<<<dim3(1024, 8), 32>>>(data);
  fixed_by_constant<<<kBlocks, kBlock>>>(data);
  fixed_by_rows<<<4096, 32>>>(data);
  fixed_by_tile<<<4096, 32>>>(data);
}

void copy_in_pieces(float* data, float* host, int pieces, int streams, int rounds) {
  std::vector<cudaStream_t> stream(streams);
  for (cudaStream_t& each : stream) cudaStreamCreate(&each);
  const int count = 16 * kCount / pieces;
  for (int step = 0; step < rounds * pieces; step++) {
    const int piece = step % pieces;
    float *there = data + piece * count, *here = host + piece * count;
    cudaMemcpyAsync(there, here, count * sizeof(float), cudaMemcpyHostToDevice, stream[piece % streams]);
    fixed_by_constant<<<count / kBlock, kBlock, 0, stream[piece % streams]>>>(there);
    cudaMemcpyAsync(here, there, count * sizeof(float), cudaMemcpyDeviceToHost, stream[piece % streams]);
  }
}

int main(int, char** argv) {
  const std::string mode = argv[1];
  std::vector<float> pageable(16 * kCount);
  const size_t bytes = pageable.size() * sizeof(float);
  float *data, *other, *pinned;
  cudaMalloc(&data, bytes);
  cudaMalloc(&other, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaMemset(data, 0, bytes);
  if (mode == "launches") launch_badly(data);
  if (mode == "mistakes") make_mistakes(data, other);
  if (mode == "blocks") try_blocks(data, other);
  if (mode == "pageable") copy_in_pieces(data, pageable.data(), 1, 1, 1);
  if (mode == "pinned") copy_in_pieces(data, pinned, 1, 1, 1);
  if (mode == "looped") copy_in_pieces(data, pinned, 1, 1, 5);
  if (mode == "pipelined") copy_in_pieces(data, pinned, 4, 2, 1);
  return cudaDeviceSynchronize();
}
