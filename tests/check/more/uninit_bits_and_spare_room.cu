// expect: uninitialized
// What is undefined is known to the bit, and matters only where the host reads it.
#include <cstdio>
#include <cstring>
#include <vector>

__global__ void mark(unsigned* bits, int count, bool clears) {
  const int i = threadIdx.x;
  if (i < count && i % 3 == 0) atomicOr(bits + i / 32, 1u << i % 32);
  if (i < count && i % 3 != 0 && clears) atomicAnd(bits + i / 32, ~(1u << i % 32));
}
__global__ void test_bits(unsigned* bits, int* out) {
  if (bits[0] >> 3 & 1) *out = 1;
  if (bits[0] >> 4 & 1) *out = 2;  // BUG
}
__global__ void raise(unsigned* flag) { atomicOr(flag, 1); }  // BUG
template <class T>
__global__ void number(T* out, int count) {
  if (threadIdx.x < count) out[threadIdx.x] = threadIdx.x;
}
__global__ void copy(const unsigned* in, unsigned* out) { out[threadIdx.x] = in[threadIdx.x]; }

int main() {
  unsigned *bits, *sparse, *managed, *flag, *pinned, words[64];
  int *numbers, sum = 0;
  unsigned char *bytes, text[64];
  cudaMalloc(&bits, 16), cudaMalloc(&sparse, 16), cudaMalloc(&numbers, 256), cudaMalloc(&bytes, 64);
  cudaMallocManaged(&managed, 256), cudaMallocManaged(&flag, 4), cudaMallocHost(&pinned, 256);

  mark<<<1, 128>>>(bits, 100, true);
  mark<<<1, 128>>>(managed, 64, true);
  cudaMemcpy(words, bits, 16, cudaMemcpyDeviceToHost);
  sum += (words[3] & 1) + (managed[0] & 1);
  mark<<<1, 128>>>(sparse, 128, CURED);
  test_bits<<<1, 1>>>(sparse, numbers);
  if (CURED) cudaMemset(flag, 0, 4);
  raise<<<1, 1>>>(flag);
  cudaDeviceSynchronize();

  // Data may have the value with which new managed memory is filled.
  for (int i = 0; i < 32; i++) managed[i] = 0x8012A59D;
  copy<<<1, 32>>>(managed, managed + 32);
  cudaDeviceSynchronize();
  sum += managed[5] == managed[37];

  constexpr int kLast = CURED ? 40 : 41;
  number<<<1, 64>>>(numbers, 41);
  number<<<1, 64>>>(bytes, 41);
  std::vector<int> host(64);
  cudaMemcpy(host.data(), numbers, 256, cudaMemcpyDeviceToHost);
  sum += host[kLast];  // BUG
  cudaMemcpy(text, bytes, 64, cudaMemcpyDeviceToHost);
  sum += text[kLast];  // BUG
  cudaMemcpy(pinned, numbers, 256, cudaMemcpyDeviceToHost);
  sum += pinned[0];
  sum += pinned[kLast];  // BUG
  cudaMemcpy(words, numbers, 256, cudaMemcpyDeviceToHost);
  fwrite(words, 4, kLast + 1, fopen("/dev/null", "w"));  // BUG

  // The host may give the spare room values of its own.
  for (int i = 41; i < 64; i++) text[i] = 0x9D + i - 50;
  sum += text[50];
  for (void* each : {(void*)bits, (void*)sparse, (void*)numbers, (void*)bytes, (void*)managed, (void*)flag}) cudaFree(each);
  return cudaFreeHost(pinned) || sum != 3 + 3 * 40 + 0x9D;
}
