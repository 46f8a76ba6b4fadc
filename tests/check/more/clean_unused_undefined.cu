// expect: clean
struct Maybe { bool has; int value; };
struct Bits { unsigned low : 3, high : 5; };
struct alignas(16) Point { float x, y, z; };
__device__ __noinline__ Maybe half(int n) {
  Maybe result;
  result.has = n % 2 == 0;
  if (result.has) result.value = n / 2;
  return result;
}
__global__ void use(Point* out) {
  __shared__ Bits bits[64];
  __shared__ float never[64];
  const int t = threadIdx.x;
  bits[t].low = 1;
  const Maybe maybe = half(t);
  const float unused = never[t] * 2;
  Point point;
  point.x = maybe.has ? maybe.value : 0;
  point.y = bits[t].low;
  point.z = t > 100 ? unused : 0;
  out[t] = point;
}
int main() {
  Point *out, host[64];
  cudaMalloc(&out, sizeof host);
  use<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(out);
}
