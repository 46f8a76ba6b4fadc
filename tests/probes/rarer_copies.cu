// flags: -lcuda
// Copies between arrays, between peers in three dimensions, and in batches.
#include <cuda.h>

#include "api_cases.h"

int h[256], back[256];
int* d;
cudaStream_t s;
void start() {
  for (int i = 0; i < 256; ++i) h[i] = i;
  cudaMalloc(&d, sizeof h); cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice); cudaStreamCreate(&s);
}
cudaArray_t array(size_t width, size_t height, bool counted) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  static const int zeros[256] = {};
  cudaArray_t a; cudaMallocArray(&a, &format, width, height);
  cudaMemcpy2DToArray(a, 0, 0, counted ? h : zeros, 4 * width, 4 * width, height ? height : 1, cudaMemcpyHostToDevice);
  return a;
}
void print(int count) { cudaDeviceSynchronize(); for (int i = 0; i < count; ++i) printf("%d ", back[i]); puts(""); memset(back, 0, sizeof back); }
void print(cudaArray_t a, size_t width, size_t height) { cudaMemcpy2DFromArray(back, 4 * width, a, 0, 0, 4 * width, height, cudaMemcpyDeviceToHost); print(width * height); }
void print(int* from, int count) { cudaMemcpy(back, from, 4 * count, cudaMemcpyDeviceToHost); print(count); }

void arrays() {
  start();
  cudaArray_t from = array(8, 4, true), to = array(5, 4, false);
  SHOW(cudaMemcpyArrayToArray(to, 4, 1, from, 24, 0, 44)); print(to, 5, 4);
  SHOW(cudaMemcpyArrayToArray(to, 0, 0, from, 0, 0, 84)); SHOW(cudaMemcpyArrayToArray(to, 0, 0, from, 0, 0, 0)); SHOW(cudaMemcpyArrayToArray(to, 0, 0, from, 0, 0, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyFromArrayAsync(back, from, 28, 1, 24, cudaMemcpyDeviceToHost, s)); print(7); SHOW(cudaMemcpyFromArrayAsync(back, from, 28, 3, 24, cudaMemcpyDeviceToHost, s));
  const CUarray a = (CUarray)array(16, 0, false), b = (CUarray)array(16, 0, false);
  SHOW(cuMemcpyHtoA(a, 4, h + 10, 8)); SHOW(cuMemcpyHtoAAsync(a, 16, h + 20, 8, s)); SHOW(cuMemcpyDtoA(a, 32, (CUdeviceptr)(d + 30), 12)); SHOW(cuMemcpyAtoA(b, 8, a, 4, 48)); SHOW(cuMemcpyAtoH(back, b, 0, 64)); print(16);
  SHOW(cuMemcpyAtoHAsync(back, a, 16, 8, s)); print(3); SHOW(cuMemcpyAtoD((CUdeviceptr)d, a, 32, 8)); print(d, 3);
  SHOW(cuMemcpyHtoA(a, 60, h, 8)); SHOW(cuMemcpyAtoH(back, a, 0, 0)); SHOW(cuMemcpyAtoH(back, (CUarray)from, 0, 16)); SHOW(cuMemcpyAtoH(back, (CUarray)from, 0, 64)); SHOW(cuMemcpyAtoH(back, nullptr, 0, 4));
  cudaMemcpy3DPeerParms p = {};
  p.srcPtr = make_cudaPitchedPtr(d + 64, 16, 4, 4); p.srcPos = make_cudaPos(4, 1, 1); p.dstPtr = make_cudaPitchedPtr(d, 8, 2, 2); p.extent = make_cudaExtent(8, 2, 2);
  SHOW(cudaMemcpy3DPeer(&p)); print(d, 9);
  p.srcPtr = {}; p.srcArray = from; p.srcPos = make_cudaPos(3, 2, 0); p.extent = make_cudaExtent(2, 2, 1);
  SHOW(cudaMemcpy3DPeerAsync(&p, s)); print(d, 5); p.dstDevice = 9; SHOW(cudaMemcpy3DPeer(&p)); SHOW(cudaMemcpy3DPeer(nullptr));
}

void batches() {
  start();
  void* to[] = {d, d + 4, back}; const void* from[] = {h + 50, d + 60, d + 70}; size_t sizes[] = {8, 12, 8}, firsts[] = {0, 1};
  cudaMemcpyAttributes how[2] = {};
  how[0].srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall; how[1].srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  const auto batch = [&](size_t count, size_t kinds, cudaStream_t stream) { return cudaMemcpyBatchAsync(to, from, sizes, count, how, firsts, kinds, stream); };
  SHOW(batch(3, 2, s)); h[50] = -1; print(3); print(d, 8);
  SHOW(batch(3, 2, 0)); SHOW(batch(3, 2, cudaStreamPerThread)); SHOW(batch(0, 1, s)); SHOW(batch(3, 0, s)); SHOW(batch(1, 2, s));
  firsts[0] = 1; SHOW(batch(3, 1, s)); firsts[0] = 0; firsts[1] = 0; SHOW(batch(3, 2, s)); firsts[1] = 3; SHOW(batch(3, 2, s)); firsts[1] = 1;
  sizes[1] = 0; SHOW(batch(3, 2, s)); sizes[1] = 4096; SHOW(batch(3, 2, s)); sizes[1] = 4;
  how[1].srcAccessOrder = cudaMemcpySrcAccessOrderInvalid; SHOW(batch(3, 2, s)); how[1].srcAccessOrder = cudaMemcpySrcAccessOrderAny; SHOW(batch(3, 2, s));
  how[1].flags = cudaMemcpyFlagPreferOverlapWithCompute; SHOW(batch(3, 2, s)); how[1].flags = 8; SHOW(batch(3, 2, s)); how[1].flags = 0;
  cudaDeviceSynchronize();
  cudaGraph_t g; cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed); SHOW(batch(2, 2, s)); SHOW(cudaStreamEndCapture(s, &g));
  SHOW(sizeof(cudaMemcpy3DBatchOp)); SHOW(sizeof(CUDA_MEMCPY3D_BATCH_OP)); SHOW(offsetof(cudaMemcpy3DBatchOp, dst)); SHOW(offsetof(cudaMemcpy3DOperand, op.ptr.locHint)); SHOW(cudaMemcpyOperandTypeArray);
  cudaMemcpy3DBatchOp ops[2] = {};
  for (auto& op : ops) op.srcAccessOrder = cudaMemcpySrcAccessOrderStream, op.src.type = op.dst.type = cudaMemcpyOperandTypePointer;
  ops[0].src.op.ptr.ptr = d + 100; ops[0].src.op.ptr.rowLength = 16; ops[0].src.op.ptr.layerHeight = 3; ops[0].dst.op.ptr.ptr = d; ops[0].extent = make_cudaExtent(8, 2, 2);
  ops[1].src.type = cudaMemcpyOperandTypeArray; ops[1].src.op.array.array = array(8, 4, true); ops[1].src.op.array.offset = {1, 2, 0}; ops[1].dst.op.ptr.ptr = d + 8; ops[1].dst.op.ptr.rowLength = 3; ops[1].extent = make_cudaExtent(2, 2, 1);
  SHOW(cudaMemcpy3DBatchAsync(2, ops, 0, s)); print(d, 14);
  SHOW(cudaMemcpy3DBatchAsync(2, ops, 1, s)); SHOW(cudaMemcpy3DBatchAsync(0, ops, 0, s)); SHOW(cudaMemcpy3DBatchAsync(2, ops, 0, 0));
  ops[0].src.op.ptr.rowLength = 4; SHOW(cudaMemcpy3DBatchAsync(1, ops, 0, s)); ops[1].extent.height = 0; SHOW(cudaMemcpy3DBatchAsync(1, ops + 1, 0, s));
  void* managed; cudaMallocManaged(&managed, 8192); size_t bytes = 8192; cudaMemLocation here = {cudaMemLocationTypeDevice, 0}; int where = 9;
  SHOW(cudaMemPrefetchBatchAsync(&managed, &bytes, 1, &here, firsts, 1, 0, s)); VALUE(cudaMemRangeGetAttribute(&where, 4, cudaMemRangeAttributeLastPrefetchLocation, managed, bytes), "%d", where);
  SHOW(cudaMemPrefetchBatchAsync(&managed, &bytes, 1, &here, firsts, 1, 1, s)); SHOW(cudaMemPrefetchBatchAsync(&managed, &bytes, 1, &here, firsts, 1, 0, 0));
}

int main() { SECTION(arrays); SECTION(batches); }
