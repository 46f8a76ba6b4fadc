// What generated chains of stream-ordered calls use. `now` is the stream in which the chain goes on.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

namespace streams {

constexpr int kSize = 4096;
static float *a, *b, *c, *spectrum, *pinned, pageable[16];
static cudaStream_t now, blocking[2], apart, side, capturing;
static cudaEvent_t event;
static cublasHandle_t handle;
static curandGenerator_t generators[2];
__device__ float symbol[16] = {3, 1, 4};

// Takes numbers that are nearly whole, and gives one from -8 to 8.
__host__ __device__ inline float stirred(float x, float y, int i) {
  return ((u32)(int)rintf(x) * 3 + (u32)(int)rintf(y) * 5 + i) % 17 - 8.f;
}

__global__ void fill(float* x, int key) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  x[i] = (i * key + i / 7) % 13 - 6;
}

__global__ void stir(float* x, const float* y, int key) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  x[i] = stirred(x[i], y[(i + key) % kSize], i + key);
}

__global__ void stir_from(float* x, const float* y, int first) {
  const int i = first + (int)(blockIdx.x * 256 + threadIdx.x);
  x[i] = stirred(x[i], y[i], 1);
}

__global__ void from_bits(float* x, int count) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < count) x[i] = __float_as_uint(x[i]) % 251;
}

// Keeps its stream busy for a millisecond, in which work that is not ordered after it can overtake.
__global__ void linger() {
  u64 start, time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  while (time - start < 1000000);
}

static void stir_on_host(void* data) {
  float* x = (float*)data;
  for (int i = 0; i < 64; i++) x[i] = stirred(x[i], x[i + 64], i);
}

static void spoil(volatile float* values) {
  for (int i = 0; i < 64; i++) values[i] = 7;
}

static void follow(cudaStream_t later, cudaStream_t earlier) {
  OK(cudaEventRecord(event, earlier));
  OK(cudaStreamWaitEvent(later, event));
}

static void by_event(cudaStream_t next) {
  follow(next, now);
  now = next;
}

static void by_legacy_stream(cudaStream_t next) {
  if (now == apart || next == apart) return by_event(next);
  fill<<<1, 256, 0, cudaStreamLegacy>>>(spectrum, 1);
  now = next;
  // To wait for an empty stream is not to wait for the legacy one.
  fill<<<1, 256, 0, now>>>(spectrum, 1);
}

static void by_waiting(cudaStream_t next) {
  OK(cudaStreamSynchronize(now));
  now = next;
}

static void by_polling(cudaStream_t next) {
  OK(cudaEventRecord(event, now));
  while (cudaEventQuery(event) == cudaErrorNotReady) usleep(50);
  OK(cudaEventQuery(event));
  now = next;
}

__global__ void raise_flag(volatile int* flag) { *flag = 1; }

static void by_flag(cudaStream_t next) {
  static volatile int* flag;
  if (!flag) OK(cudaMallocHost((void**)&flag, sizeof *flag));
  *flag = 0;
  raise_flag<<<1, 1, 0, now>>>(flag);
  while (!*flag) usleep(50);
  now = next;
}

static cublasHandle_t blas(cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST) {
  if (!handle) OK(cublasCreate(&handle));
  OK(cublasSetStream(handle, now));
  OK(cublasSetPointerMode(handle, mode));
  return handle;
}

static const float* scalar(int value) {
  static const float values[] = {-1, 0, 1, 2};
  return values + value + 1;
}

static cufftHandle plan(cufftType type, int size, int batch) {
  static struct {
    int key;
    cufftHandle plan;
  } plans[32];
  const int key = (type * 100 + size) * 100 + batch;
  auto* kept = plans;
  while (kept->key && kept->key != key) kept++;
  if (!kept->key) OK(cufftPlan1d(&kept->plan, size, type, batch));
  kept->key = key;
  OK(cufftSetStream(kept->plan, now));
  return kept->plan;
}

static curandGenerator_t generator(curandRngType_t type) {
  curandGenerator_t& kept = generators[type == CURAND_RNG_PSEUDO_XORWOW];
  if (!kept) OK(curandCreateGenerator(&kept, type));
  OK(curandSetStream(kept, now));
  return kept;
}

static cudaGraph_t capture(cudaStreamCaptureMode mode, void (*steps)()) {
  const cudaStream_t before = now;
  now = capturing;
  blas();
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(now, mode));
  steps();
  OK(cudaStreamEndCapture(now, &graph));
  now = before;
  return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphDestroy(graph));
  return executable;
}

static void update(cudaGraphExec_t executable, void (*steps)()) {
  const cudaGraph_t graph = capture(cudaStreamCaptureModeGlobal, steps);
  cudaGraphExecUpdateResultInfo result;
  OK(cudaGraphExecUpdate(executable, graph, &result));
  OK(cudaGraphDestroy(graph));
}

static void show_rounded(const float* values, int count) {
  for (int i = 0; i < count; i++) show(lrintf(values[i]));
}

static void begin() {
  if (!a) {
    for (float** array : {&a, &b, &c, &spectrum}) OK(cudaMalloc(array, kSize * 4));
    OK(cudaMallocHost(&pinned, kSize * 4));
    for (cudaStream_t& stream : blocking) OK(cudaStreamCreate(&stream));
    for (cudaStream_t* stream : {&apart, &side, &capturing})
      OK(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }
  memset(pinned, 0, kSize * 4);
  memset(pageable, 0, sizeof pageable);
  now = blocking[0];
  int key = 1;
  for (float* array : {a, b, c}) fill<<<kSize / 256, 256, 0, now>>>(array, key += 2);
}

static void end() {
  static float host[kSize];
  OK(cudaGetLastError());
  for (float* array : {a, b, c}) {
    OK(cudaMemcpyAsync(host, array, sizeof host, cudaMemcpyDeviceToHost, now));
    OK(cudaStreamSynchronize(now));
    show_rounded(host, kSize);
  }
  show_rounded(pinned, kSize);
  OK(cudaDeviceSynchronize());
  for (curandGenerator_t& kept : generators) {
    if (kept) OK(curandDestroyGenerator(kept));
    kept = nullptr;
  }
}

}  // namespace streams
