// flags: -lcuda
// Streams that write a word, or wait for one.
#include <cuda.h>

#include "graph_cases.h"

cudaStream_t s, t;
CUdeviceptr at(const volatile void* p) { return (CUdeviceptr)p; }
void start() {
  fresh();
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking);
  digit<<<1, 1>>>(d, 0); cudaDeviceSynchronize();
}
CUstreamBatchMemOpParams operation(int type, void* address, unsigned value, unsigned flags = 0) {
  CUstreamBatchMemOpParams p = {};
  p.writeValue.operation = (CUstreamBatchMemOpType)type; p.writeValue.address = at(address); p.writeValue.value = value; p.writeValue.flags = flags;
  return p;
}

void waiting() {
  start();
  volatile unsigned long long* flag;
  cudaMallocHost((void**)&flag, 64);
  const auto held = [&](const char* name, bool wide, unsigned long long first, unsigned long long value, unsigned how, unsigned long long frees) {
    *flag = first;
    const int status = wide ? cuStreamWaitValue64(s, at(flag), value, how) : cuStreamWaitValue32(s, at(flag), value, how);
    // A stream that goes on is given much longer to show it than one that should not.
    for (int i = 0; i < (first == frees ? 1000 : 20) && cudaStreamQuery(s); ++i) usleep(1000);
    const int before = cudaStreamQuery(s);
    *flag = frees;
    printf("%s: %d, %d, then %d\n", name, status, before, cudaStreamSynchronize(s));
  };
  held("4 >= 5", false, 4, 5, 0, 6); held("5 >= 5", false, 5, 5, 0, 5); held("2 >= 0xfffffff0, cyclically", false, 2, 0xfffffff0, 0, 2); held("0xfffffff0 >= 2", false, 0xfffffff0, 2, 0, 2);
  held("6 == 5", false, 6, 5, 1, 5); held("1 & 6", false, 1, 6, 2, 4); held("~(0xfffffff0 | 15)", false, 0xfffffff0, 15, 3, 0); held("the high half ==", true, 5, 5 + (1ull << 32), 1, 5 + (1ull << 32)); held("2^32 >= 5", true, 1ull << 32, 5, 0, 1ull << 32);
  SHOW(cuStreamWaitValue32(s, at(d + 1), 3, CU_STREAM_WAIT_VALUE_EQ)); digit<<<1, 1, 0, s>>>(d, 2);
  digit<<<1, 1, 0, t>>>(d, 1); SHOW(cuStreamWriteValue32(t, at(d + 1), 3, 0)); SHOW(cudaStreamSynchronize(s)); SHOW(word_at(d));
  *flag = 0; SHOW(cuStreamWriteValue64(s, at(flag), 1, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER)); SHOW(cuStreamWriteValue64(s, at(flag), 0x1200000034, 0));
  for (int i = 0; i < 3000 && *flag == 0; ++i) usleep(1000);
  printf("%llx\n", *flag);
}

void arguments() {
  start();
  static unsigned pageable[2]; int* managed; cudaMallocManaged(&managed, 64);
  SHOW(cuStreamWriteValue32(s, 0, 1, 0)); SHOW(cuStreamWriteValue32(s, at(d) + 2, 1, 0)); SHOW(cuStreamWriteValue64(s, at(d) + 4, 1, 0)); SHOW(cuStreamWriteValue32(s, at(pageable), 1, 0)); SHOW(cuStreamWriteValue32(s, at(managed), 1, 0));
  SHOW(cuStreamWriteValue32(s, at(d), 0, 2)); SHOW(cuStreamWaitValue32(s, at(d), 0, 4)); SHOW(cuStreamWaitValue32(s, at(d), 0, CU_STREAM_WAIT_VALUE_FLUSH)); SHOW(cuStreamWaitValue32(s, at(d) + 1, 0, 0)); SHOW(cuStreamWaitValue32(0, at(d), 0, 0));
  for (int attribute : {CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS, CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR, CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES}) { int value = 9; VALUE(cuDeviceGetAttribute(&value, (CUdevice_attribute)attribute, 0), "%d: %d", attribute, value); }
  static CUstreamBatchMemOpParams batch[300];
  for (auto& each : batch) each = operation(CU_STREAM_MEM_OP_WRITE_VALUE_32, d, 8);
  SHOW(sizeof batch[0]); SHOW(cuStreamBatchMemOp(s, 0, batch, 0)); SHOW(cuStreamBatchMemOp(s, 255, batch, 0)); SHOW(cuStreamBatchMemOp(s, 256, batch, 0)); SHOW(cuStreamBatchMemOp(s, 257, batch, 0)); SHOW(cuStreamBatchMemOp(s, 1, batch, 1));
  batch[1] = operation(CU_STREAM_MEM_OP_WAIT_VALUE_32, d, 8, 1); batch[2] = operation(CU_STREAM_MEM_OP_BARRIER, nullptr, 0); batch[3] = operation(CU_STREAM_MEM_OP_WRITE_VALUE_64, d, 9);
  SHOW(cuStreamBatchMemOp(s, 4, batch, 0)); cudaStreamSynchronize(s); SHOW(word_at(d));
  batch[4] = operation(7, d, 0); SHOW(cuStreamBatchMemOp(s, 1, batch + 4, 0)); batch[4] = operation(CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES, nullptr, 0); SHOW(cuStreamBatchMemOp(s, 1, batch + 4, 0));
  cudaGraph_t g;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); SHOW(cuStreamWriteValue32(s, at(d), 4, 0)); digit<<<1, 1, 0, s>>>(d, 2); cudaStreamEndCapture(s, &g);
  CUgraphNodeType type; VALUE(cuGraphNodeGetType(node_at(g, 0), &type), "%d", type); SHOW(type_of(node_at(g, 0))); SHOW(run(g));
  CUDA_BATCH_MEM_OP_NODE_PARAMS p = {};
  VALUE(cuGraphBatchMemOpNodeGetParams(node_at(g, 0), &p), "%u %d %u", p.count, p.paramArray[0].operation, p.paramArray[0].writeValue.value); SHOW(cuGraphBatchMemOpNodeGetParams(node_at(g, 1), &p));
  cudaGraphExec_t e = ready(g);
  cuCtxGetCurrent(&p.ctx); p.paramArray = batch; p.count = 1;
  SHOW(cuGraphExecBatchMemOpNodeSetParams(e, node_at(g, 0), &p)); SHOW(run(e));
  p.count = 4; SHOW(cuGraphExecBatchMemOpNodeSetParams(e, node_at(g, 0), &p)); SHOW(cuGraphBatchMemOpNodeSetParams(node_at(g, 0), &p)); SHOW(run(g)); SHOW(cudaGraphNodeSetEnabled(e, node_at(g, 0), 0));
  Node n; g = fresh(); SHOW(cuGraphAddBatchMemOpNode(&n, g, nullptr, 0, &p)); SHOW(run(g));
}

int main() { SECTION(waiting); SECTION(arguments); }
