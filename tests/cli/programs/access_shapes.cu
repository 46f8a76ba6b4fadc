// Accesses and divisions that have code of their own, each held to the same function on the host.
#include <algorithm>
#include <climits>
#include <vector>

#include "expect.h"

template <class T>
struct Buffer {
  explicit Buffer(const std::vector<T>& values) : host(values) {
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~Buffer() { cudaFree(device); }
  bool agrees() const {
    std::vector<T> found(host.size());
    return cudaMemcpy(found.data(), device, host.size() * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess &&
           found == host;
  }

  std::vector<T> host;
  T* device;
};

template <class T>
std::vector<T> noise(size_t count, unsigned limit) {
  static unsigned state = 1;
  std::vector<T> values(count);
  for (T& value : values) value = ((state = state * 1664525 + 1013904223) >> 8) % limit;
  return values;
}

__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Rows of very different lengths, left in three ways, with a flag and a double carried through.
__host__ __device__ void walk_edges(int row, const int* lengths, const int* edges, const double* weights, double* out) {
  double sum = row;
  bool is_odd = row % 3 == 0;
  int k = row * 7;
  for (const int end = k + (lengths[row] < 90 ? lengths[row] % 4 : lengths[row] * 2); k < end; ++k) {
    const double weight = weights[edges[k]];
    if (weight == 0) {
      out[row] = -k;
      return;
    }
    if (weight == 1) break;
    is_odd ^= weight > 100;
    sum += is_odd ? weight : -1;
  }
  out[row] = sum * k + is_odd;
}

__global__ void edges_kernel(const int* lengths, const int* edges, const double* weights, double* out, int rows) {
  if (rank() < rows) walk_edges(rank(), lengths, edges, weights, out);
}

__global__ void claim_edges(const int* lengths, const int* edges, const int* targets, int* visits, int* firsts) {
  for (int k = rank(); k < rank() + lengths[rank()] % 11; ++k) {
    if (atomicAdd(&visits[targets[edges[k]]], 1) == 0) atomicAdd(firsts, 1);
  }
}

void test_edges() {
  constexpr int kRows = 1000;
  Buffer lengths(noise<int>(1024, 100)), edges(noise<int>(8 * kRows, 500)), targets(noise<int>(500, 300));
  Buffer weights(noise<double>(500, 200)), out(noise<double>(kRows + 30, 9));
  edges_kernel<<<4, 256>>>(lengths.device, edges.device, weights.device, out.device, kRows);
  for (int row = 0; row < kRows; ++row)
    walk_edges(row, lengths.host.data(), edges.host.data(), weights.host.data(), out.host.data());
  EXPECT(out.agrees());

  Buffer visits(std::vector<int>(300)), firsts(std::vector<int>(1));
  claim_edges<<<4, 256>>>(lengths.device, edges.device, targets.device, visits.device, firsts.device);
  for (int row = 0; row < 1024; ++row) {
    for (int k = row; k < row + lengths.host[row] % 11; ++k)
      firsts.host[0] += visits.host[targets.host[edges.host[k]]]++ == 0;
  }
  EXPECT(visits.agrees() && firsts.agrees());
}

// The index starts anywhere, and the lanes below `skipped` would wrap around.
template <class T>
__host__ __device__ void exchange(unsigned i, const T* in, T* out, unsigned first, unsigned distance,
                                  unsigned skipped) {
  const unsigned other = (i + first) ^ distance;
  if (other >= skipped && in[i] > 20) out[other - skipped] = in[other - skipped] + i;
}

template <class T>
__global__ void exchange_kernel(const T* in, T* out, unsigned first, unsigned distance, unsigned skipped) {
  exchange(rank(), in, out, first, distance, skipped);
}

__global__ void exchange_shared(int* data, int distance) {
  __shared__ int slice[256 + 3];
  slice[threadIdx.x + 3] = 0;
  __syncthreads();
  if (data[threadIdx.x] > 20) slice[(threadIdx.x ^ distance) + 3] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = slice[threadIdx.x + 3] + 2 * slice[(threadIdx.x ^ distance) + 3];
}

template <class T>
void test_butterflies() {
  for (unsigned distance : {0, 1, 6, 15, 16, 37, 64, 255}) {
    for (unsigned first : {0, 5, 64}) {
      for (unsigned skipped : {0, 3}) {
        Buffer in(noise<T>(1024, 100)), out(noise<T>(1024, 100));
        exchange_kernel<<<2, 256>>>(in.device, out.device, first, distance, skipped);
        for (unsigned i = 0; i < 512; ++i) exchange(i, in.host.data(), out.host.data(), first, distance, skipped);
        EXPECT(out.agrees());
      }
    }
    Buffer data(noise<int>(256, 100));
    exchange_shared<<<1, 256>>>(data.device, distance);
    const auto kept = [old = data.host](int i) { return old[i] > 20 ? old[i] : 0; };
    for (int i = 0; i < 256; ++i) data.host[i] = kept(i ^ distance) + 2 * kept(i);
    EXPECT(data.agrees());
  }
}

// A thread goes over its own row again and again, but not on every pass, and not always as far.
__host__ __device__ int compare_rows(int row, const int* rows, const int* others, int length) {
  int total = 0;
  for (int pass = 0; pass < 5; ++pass) {
    if (others[(row + pass) % 64] < 30) continue;
    int sum = 0;
    for (int k = 0; k < length && sum < others[pass] * length; ++k) sum += rows[row * length + k] ^ pass;
    total = total * 3 + sum;
  }
  return total;
}

__global__ void compare_kernel(const int* rows, const int* others, int* out, int length) {
  out[rank()] = compare_rows(rank(), rows, others, length);
}

void test_repeated_rows() {
  for (int length : {9, 16, 40, 700}) {
    Buffer rows(noise<int>(512 * length, 100)), others(noise<int>(64, 100)), out(noise<int>(512, 9));
    compare_kernel<<<4, 128>>>(rows.device, others.device, out.device, length);
    for (int row = 0; row < 512; ++row) out.host[row] = compare_rows(row, rows.host.data(), others.host.data(), length);
    EXPECT(out.agrees());
  }
}

template <class T>
__global__ void number(T* out, int count) {
  if (rank() < count) out[rank()] = rank();
}

// Too large for a cache, and with neighbours that must stay as they are.
template <class T>
void test_large_output(int first) {
  constexpr int kCount = (16 << 20) / sizeof(T) + 77;
  Buffer out(std::vector<T>(kCount + 64, 5));
  number<<<kCount / 256 + 1, 256>>>(out.device + first, kCount);
  for (int i = 0; i < kCount; ++i) out.host[first + i] = i;
  EXPECT(out.agrees());
}

__global__ void transpose(const int* in, int* out, int rows, int columns) {
  const int x = rank(), y = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y;
  if (x < columns && y < rows) out[x * rows + y] = in[y * columns + x];
}

void test_transposes() {
  constexpr int kRows = 75, kColumns = 100;
  for (const dim3 block : {dim3(32, 8), dim3(24, 8, 2)}) {
    Buffer in(noise<int>(kRows * kColumns, 1000)), out(noise<int>(kRows * kColumns, 9));
    transpose<<<dim3(5, 10), block>>>(in.device, out.device, kRows, kColumns);
    for (int i = 0; i < kRows * kColumns; ++i) out.host[i % kColumns * kRows + i / kColumns] = in.host[i];
    EXPECT(out.agrees());
  }
}

template <class T>
__global__ void divide(T* values, T divisor) {
  values[rank()] = values[rank()] / divisor;
}

// Each dividend is at or beside a multiple of the divisor, which all threads share.
template <class T>
void test_division() {
  for (const T divisor : {1, 3, 7, 49, -3, -49, 65537, INT_MAX, INT_MIN}) {
    Buffer values(noise<T>(768, 1 << 24));
    for (int i = 0; i < 768; ++i) {
      const T large = i < 6 ? (i < 3 ? INT_MAX : -1) : T(unsigned(values.host[i]) << 8);
      values.host[i] = unsigned(large / divisor * divisor) + i % 3 - 1;
    }
    cudaMemcpy(values.device, values.host.data(), 768 * sizeof(T), cudaMemcpyHostToDevice);
    divide<<<3, 256>>>(values.device, divisor);
    for (T& value : values.host) value /= divisor;
    EXPECT(values.agrees());
  }
}

__global__ void count(const int* values, int* bins) {
  __shared__ int counts[256];
  counts[threadIdx.x] = 0;
  __syncthreads();
  if (values[rank()] % 5 != 0) atomicAdd(&counts[values[rank()] < 256 ? values[rank()] : 7], 3);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

void test_skewed_counts() {
  for (const unsigned limit : {256, 1500, 1 << 20}) {
    Buffer values(noise<int>(4096, limit)), bins(std::vector<int>(256));
    count<<<16, 256>>>(values.device, bins.device);
    for (const int value : values.host) bins.host[value < 256 ? value : 7] += value % 5 != 0 ? 3 : 0;
    EXPECT(bins.agrees());
  }
}

// Indices from memory, among which the idle lanes' are wild.
template <class T>
__host__ __device__ void look_up(int i, const int* indices, const T* table, T* out) {
  if (indices[i] >= 0) out[i] = table[static_cast<unsigned>(indices[i])];
}

template <class T>
__global__ void look_up_kernel(const int* indices, const T* table, T* out) {
  look_up(rank(), indices, table, out);
}

template <class T>
__global__ void look_up_shared(const int* offsets, const T* table, T* out) {
  __shared__ T copy[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) copy[i] = table[i];
  __syncthreads();
  const int offset = offsets[rank()];
  if (offset % sizeof(T) == 0) out[rank()] = *reinterpret_cast<T*>(reinterpret_cast<char*>(copy) + offset);
}

template <class T>
void test_near_lanes() {
  // Each 64 lanes spread a little further, up or down, until they pass the reach of any register.
  std::vector<int> spread(64 * 160);
  for (int i = 0; i < 64 * 160; ++i) {
    const int lane = i / 64 % 2 ? i % 64 : 63 - i % 64, step = i / 128;
    spread[i] = lane * step / 8 + (step % 3 == 0 && lane % 7 == 1);
  }
  for (int idle : {0, -1, INT_MIN}) {
    std::vector<int> some = spread, bytes = spread;
    for (int i = 0; i < 64 * 160; ++i) {
      const bool is_idle = idle && (i % 16 == 0 || i % 16 == 15 || i % 192 < 32);
      if (is_idle) some[i] = idle;
      bytes[i] = spread[i] * sizeof(T) + is_idle;
    }
    Buffer indices(some), offsets(bytes);
    Buffer table(noise<T>(1024, 120)), out(noise<T>(some.size(), 9));
    look_up_kernel<<<40, 256>>>(indices.device, table.device, out.device);
    for (size_t i = 0; i < some.size(); ++i) look_up(i, some.data(), table.host.data(), out.host.data());
    EXPECT(out.agrees());
    look_up_shared<<<40, 256>>>(offsets.device, table.device, out.device);
    for (size_t i = 0; i < some.size(); ++i) {
      if (bytes[i] % sizeof(T) == 0) out.host[i] = table.host[bytes[i] / sizeof(T)];
    }
    EXPECT(out.agrees());
  }
}

// The rim comes from other arrays, and the clamps depend on the block.
__host__ __device__ int around(int x, int y, int block, const int (*tile)[16], const int* rim) {
  const int *west = &tile[y][x - 1], *south = &tile[y + 1][x];
  int weight = 1;
  if (x == 0) {
    west = &rim[y], weight = rim[y + 32] / (y + 1);
  } else if (y == 15) {
    west = &rim[x + 7], weight = 100 / x;
  }
  if (y == 15) south = &rim[16 + x];
  const int east = x + 1 < 15 - block ? x + 1 : 15 - block, north = y - 1 > block ? y - 1 : block;
  return *west * weight + *south + 5 * tile[y][east] + 7 * tile[north][x];
}

__global__ void around_kernel(const int* in, int* out) {
  __shared__ int tile[16][16], rim[256];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 16 + x];
  rim[y * 16 + x] = in[256 + y * 16 + x];
  __syncthreads();
  out[blockIdx.x * 256 + y * 16 + x] = around(x, y, blockIdx.x, tile, rim);
}

void test_rims() {
  Buffer in(noise<int>(512, 1000)), out(noise<int>(16 * 256, 9));
  around_kernel<<<16, dim3(16, 16)>>>(in.device, out.device);
  for (int i = 0; i < 16 * 256; ++i)
    out.host[i] = around(i % 16, i / 16 % 16, i / 256, reinterpret_cast<int (*)[16]>(in.host.data()), &in.host[256]);
  EXPECT(out.agrees());
}

// Calls through pointers that end at every depth, from more than one place.
struct Term {
  __host__ __device__ virtual int of(int x, int& calls) const = 0;
};

struct Leaf : Term {
  __host__ __device__ int of(int x, int& calls) const override { return x * ++calls; }
};

struct Fork : Term {
  const Term* sides[2];
  __host__ __device__ int of(int x, int& calls) const override {
    const int first = sides[x & 1]->of(x >> 1, calls);
    return x % 3 ? first + x : first - sides[0]->of(x, calls);
  }
};

__host__ __device__ int evaluate(int x, int depth) {
  Leaf leaf;
  Fork forks[6];
  for (int i = 0; i < depth; ++i) forks[i].sides[0] = &leaf, forks[i].sides[1] = i ? &forks[i - 1] : forks[i].sides[0];
  const Term* root = x % 5 ? static_cast<const Term*>(&forks[depth - 1]) : &leaf;
  int calls = 0;
  return root->of(x, calls) + calls;
}

__global__ void evaluate_kernel(int* out, int depth) { out[rank()] = evaluate(rank(), depth); }

void test_terms() {
  for (int depth : {1, 6}) {
    Buffer out(noise<int>(256, 9));
    evaluate_kernel<<<2, 128>>>(out.device, depth);
    for (int x = 0; x < 256; ++x) out.host[x] = evaluate(x, depth);
    EXPECT(out.agrees());
  }
}

// A product with a transposed matrix, of which only a triangle is wanted if `lower`.
template <class T>
__global__ void cross(const T* left, const T* right, T* out, int size, int depth, bool lower) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= size || column >= size || (lower && column > row)) return;
  for (int k = 0; k < depth; ++k) out[row * size + column] += left[row * depth + k] * right[column * depth + k];
}

template <class T>
void test_cross_products(int size, int depth, bool lower) {
  Buffer left(noise<T>(size * depth, 9)), right(noise<T>(size * depth, 9)), out(noise<T>(size * size, 9));
  cross<<<dim3(2, 8), dim3(32, 8)>>>(left.device, right.device, out.device, size, depth, lower);
  for (int at = 0; at < size * size; ++at) {
    const int row = at / size, column = at % size;
    for (int k = 0; k < depth && !(lower && column > row); ++k) out.host[at] += left.host[row * depth + k] * right.host[column * depth + k];
  }
  EXPECT(out.agrees());
}

// Fields are read out of order, and one again after a store that may be to it.
template <class T>
__host__ __device__ void mix_fields(int i, const int* picks, const T* in, T* out) {
  if (picks[i] < 0) return;
  const T *other = in + 3 * picks[i], *own = in + 11 * i;
  T* result = out + 5 * i;
  const T c = other[2], a = other[0], b = other[1], d = own[0] - own[1] * 2;
  result[3] = a, result[1] = b + d, result[0] = c, result[2] = d;
  result[4] = out[5 * i + picks[i] % 4] + result[1];
}

template <class T>
__global__ void fields_kernel(const int* picks, const T* in, T* out) {
  mix_fields(rank(), picks, in, out);
}

template <class T>
void test_fields() {
  std::vector<int> some = noise<int>(512, 512);
  for (int i = 64; i < 512; ++i) some[i] = i % (i / 48) == 0 ? (i < 96 ? 7 : some[i]) : INT_MIN;
  Buffer picks(some);
  Buffer in(noise<T>(11 * 512, 1000)), out(noise<T>(5 * 512, 9));
  fields_kernel<<<2, 256>>>(picks.device, in.device, out.device);
  for (int i = 0; i < 512; ++i) mix_fields(i, some.data(), in.host.data(), out.host.data());
  EXPECT(out.agrees());
}

// Two indices that may each be far outside, while their sum is not.
__host__ __device__ void add_at(int i, const int* rows, const unsigned* columns, int* table) {
  int* row = table + rows[i];
  if (i % 7 != 0) row[columns[i]] += i;
}

__global__ void add_at_kernel(const int* rows, const unsigned* columns, int* table) {
  add_at(rank(), rows, columns, table);
}

void test_sums_of_indices() {
  std::vector<int> starts(512);
  std::vector<unsigned> steps(512);
  for (int i = 0; i < 512; ++i) {
    const unsigned shift = std::vector{0U, 9U, (1U << 30) - 400, 1U << 31}[i / 128];
    starts[i] = -shift, steps[i] = shift + (i / 64 % 2 ? i ^ 21 : i);
  }
  Buffer rows(starts), table(noise<int>(512, 9));
  Buffer columns(steps);
  add_at_kernel<<<2, 256>>>(rows.device, columns.device, table.device);
  for (int i = 0; i < 512; ++i) add_at(i, starts.data(), steps.data(), table.host.data());
  EXPECT(table.agrees());
}

template <class T>
__host__ __device__ unsigned coordinates(unsigned i, unsigned first, T width, T height) {
  const T number = first + i, row = number / width;
  return i % 5 == 0 ? 0 : unsigned(number % width) * 31 + unsigned(row % height) * 977 + unsigned(row / height);
}

template <class T>
__global__ void coordinates_kernel(unsigned* out, unsigned first, T width, T height) {
  out[rank()] = coordinates(rank(), first, width, height);
}

template <class T>
void test_coordinates() {
  for (const unsigned first : {0U, (1U << 30) - 100, (1U << 31) - 100, -100U}) {
    for (const T width : {1, 7, 15, 30, 31, 32, 63, 100, -40, (1 << 29) + 5, INT_MAX}) {
      Buffer out(noise<unsigned>(256, 9));
      coordinates_kernel<<<2, 128>>>(out.device, first, width, T{3});
      for (unsigned i = 0; i < 256; ++i) out.host[i] = coordinates(i, first, width, T{3});
      EXPECT(out.agrees());
    }
  }
}

// Each block has its own stretch of active lanes, and some have a hole in it.
__host__ __device__ void fill_stretch(int block, int x, int* words, double* column) {
  if (x < block % 16 || x > block / 16 || (block % 5 == 0 && x == 20)) return;
  words[block * 32 + x] = x;
  column[(block * 32 + x) * 8] += x;
}

__global__ void stretch_kernel(int* words, double* column) { fill_stretch(blockIdx.x, threadIdx.x, words, column); }

void test_stretches() {
  Buffer words(noise<int>(512 * 32, 9));
  Buffer column(noise<double>(512 * 32 * 8, 9));
  stretch_kernel<<<512, 32>>>(words.device, column.device);
  for (int i = 0; i < 512 * 32; ++i) fill_stretch(i / 32, i % 32, words.host.data(), column.host.data());
  EXPECT(words.agrees() && column.agrees());
}

__global__ void extremes_kernel(const int* values, int* found) {
  const int value = values[rank()] - 500;
  if (value % 3 == 0) return;
  atomicMin(found, value), atomicMax(found + 1, value), atomicXor(found + 2, value);
  atomicAnd(found + 3, ~(1 << (value & 15))), atomicOr(found + 4, 1 << (value & 15));
  atomicMin(reinterpret_cast<unsigned*>(found + 5), value), atomicMax(reinterpret_cast<unsigned*>(found + 6), value);
}

void test_extremes() {
  Buffer values(noise<int>(100, 1000)), found(std::vector{0, 0, 0, -1, 0, -1, 0});
  extremes_kernel<<<2, 50>>>(values.device, found.device);
  std::vector<int>& all = found.host;
  for (int value : values.host) {
    if ((value -= 500) % 3 == 0) continue;
    all[0] = std::min(all[0], value), all[1] = std::max(all[1], value), all[2] ^= value;
    all[3] &= ~(1 << (value & 15)), all[4] |= 1 << (value & 15);
    all[5] = std::min<unsigned>(all[5], value), all[6] = std::max<unsigned>(all[6], value);
  }
  EXPECT(found.agrees());
}

// A thread's own array of doubles, at places that a count of bits gives.
__host__ __device__ double tally_bits(unsigned word) {
  double tallies[34] = {};
  for (int round = 0; round < 9; ++round) {
    unsigned left = word >> 3 * round;
    int count = 1;
    do ++count;
    while (left &= left - 1);
    tallies[count] += 1 + tallies[count - 1] * 2;
  }
  return tallies[word % 9] + tallies[2];
}

__global__ void tally_kernel(double* out) { out[rank()] = tally_bits(rank() * rank() * 77U); }

void test_tallies() {
  Buffer out(noise<double>(256, 9));
  tally_kernel<<<2, 128>>>(out.device);
  for (unsigned i = 0; i < 256; ++i) out.host[i] = tally_bits(i * i * 77);
  EXPECT(out.agrees());
}

template <class T, int kChannels>
__host__ __device__ void paint(int x, int y, int width, T* image) {
  if (x >= width) return;
  T* pixel = image + static_cast<long>(y * width + x) * kChannels;
  for (int channel = kChannels - 1; channel >= 0; --channel) pixel[channel] = x * (channel + 1) + y;
}

template <class T, int kChannels>
__global__ void paint_kernel(int width, T* image) {
  paint<T, kChannels>(rank(), threadIdx.y, width, image);
}

template <class T, int kChannels>
void test_pixels(int block_width) {
  constexpr int kWidth = 101, kHeight = 8;
  Buffer image(noise<T>(kWidth * kHeight * kChannels + 9, 9));
  paint_kernel<T, kChannels><<<kWidth / block_width + 1, dim3(block_width, kHeight)>>>(kWidth, image.device);
  for (int i = 0; i < kWidth * kHeight; ++i) paint<T, kChannels>(i % kWidth, i / kWidth, kWidth, image.host.data());
  EXPECT(image.agrees());
}

int main() {
  test_pixels<unsigned char, 3>(32);
  test_pixels<float, 3>(16);
  test_pixels<short, 8>(32);
  test_tallies();
  for (bool lower : {false, true}) test_cross_products<int>(53, 37, lower);
  test_cross_products<double>(64, 50, false);
  test_fields<int>();
  test_fields<double>();
  test_sums_of_indices();
  test_coordinates<int>();
  test_coordinates<unsigned>();
  test_stretches();
  test_extremes();
  test_near_lanes<char>();
  test_near_lanes<int>();
  test_near_lanes<double>();
  test_rims();
  test_terms();
  test_skewed_counts();
  test_transposes();
  test_division<int>();
  test_division<unsigned>();
  test_edges();
  test_butterflies<int>();
  test_butterflies<double>();
  test_repeated_rows();
  for (int first : {0, 1, 15}) test_large_output<int>(first);
  test_large_output<double>(3);
}
