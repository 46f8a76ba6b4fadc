// flags: -x c++ -lnccl
// NCCL's arguments, groups and order of calls, as far as one GPU can show them.
#include <nccl.h>

#include "library_steps.h"

static ncclComm_t comm;
static cudaStream_t stream;
static void set_up() { cudaStreamCreate(&stream), ncclCommInitAll(&comm, 1, nullptr); }

static void communicators() {
  for (int result = 0; result < 9; ++result) say("%s\n", ncclGetErrorString((ncclResult_t)result));
  say_numbers({ncclUint8, ncclInt, ncclUint32, ncclInt64, ncclUint64, ncclHalf, ncclFloat, ncclDouble, ncclBfloat16, ncclFloat8e4m3, ncclFloat8e5m2, ncclNumTypes, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps, ncclScalarHostImmediate, sizeof(ncclUniqueId), NCCL_SPLIT_NOCOLOR}), say("\n");
  int value = 7, twice[] = {0, 0}, absent = 9; ncclComm_t other, pair[2]; ncclUniqueId id; ncclResult_t result; tries_null_pointers = true;
  EDGES(ncclCommCount, comm, &value); say("%d\n", value); EDGES(ncclCommUserRank, comm, &value); say("%d\n", value); EDGES(ncclCommCuDevice, comm, &value); EDGES(ncclCommGetAsyncError, comm, &result); say("%d\n", result);
  TRY(ncclGetVersion(nullptr)); TRY(ncclGetUniqueId(nullptr)); TRY(ncclGetUniqueId(&id)); TRY(ncclCommInitRank(&other, 1, id, 1)); TRY(ncclCommInitRank(&other, 0, id, 0)); TRY(ncclCommInitRank(&other, 1, id, -1)); TRY(ncclCommInitRank(nullptr, 1, id, 0));
  TRY(ncclCommInitAll(pair, -1, nullptr)); TRY(ncclCommInitAll(nullptr, 1, nullptr)); TRY(ncclCommInitAll(pair, 2, twice)); TRY(ncclCommInitAll(pair, 1, &absent)); TRY(ncclCommInitAll(pair, 2, nullptr));
  TRY(ncclCommDestroy(nullptr)); TRY(ncclCommAbort(nullptr));
  TRY(ncclCommSplit(comm, NCCL_SPLIT_NOCOLOR, 0, &other, nullptr)); say("%d\n", other == nullptr);
  TRY(ncclCommInitRank(&other, 1, id, 0)); TRY(ncclCommFinalize(other)); TRY(ncclCommFinalize(other)); TRY(ncclCommDestroy(other));
}

static void collectives() {
  Array x = mixed(F32, 4), y = filled(F32, 4), half = mixed(F16, 4), whole = mixed(I32, 4); tries_null_pointers = false; ncclRedOp_t scaled; float factor = 3;
#define INTO_Y(...) (y.restore(), SHOW(#__VA_ARGS__, __VA_ARGS__, y))
  for (auto op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) INTO_Y(ncclAllReduce(x, y, 3, ncclFloat, op, comm, stream));
  INTO_Y(ncclReduce(x, y, 3, ncclFloat, ncclSum, 0, comm, stream)); INTO_Y(ncclBroadcast(x, y, 3, ncclChar, 0, comm, stream)); INTO_Y(ncclBcast(y, 3, ncclFloat, 0, comm, stream)); INTO_Y(ncclAllGather(x, y, 3, ncclFloat, comm, stream)); INTO_Y(ncclReduceScatter(x, y, 3, ncclFloat, ncclSum, comm, stream));
  INTO_Y(ncclAlltoAll(x, y, 3, ncclFloat, comm, stream)); INTO_Y(ncclGather(x, y, 3, ncclFloat, 0, comm, stream)); INTO_Y(ncclScatter(x, y, 3, ncclFloat, 0, comm, stream));
  TRY(ncclRedOpCreatePreMulSum(&scaled, &factor, ncclFloat, ncclScalarHostImmediate, comm)); INTO_Y(ncclAllReduce(x, y, 3, ncclFloat, scaled, comm, stream)); TRY(ncclAllReduce(x, y, 1, ncclDouble, scaled, comm, stream)); TRY(ncclRedOpDestroy(scaled, comm)); TRY(ncclAllReduce(x, y, 3, ncclFloat, scaled, comm, stream)); TRY(ncclRedOpDestroy(ncclSum, comm));
  TRY(ncclAllReduce(nullptr, nullptr, 0, ncclFloat, ncclSum, comm, stream)); TRY(ncclAllReduce(x, y, 3, ncclFloat, ncclSum, nullptr, stream)); TRY(ncclAllReduce(x, y, 3, (ncclDataType_t)55, ncclSum, comm, stream)); TRY(ncclAllReduce(x, y, 3, ncclFloat, (ncclRedOp_t)55, comm, stream));
  TRY(ncclBroadcast(x, y, 3, ncclFloat, 1, comm, stream)); TRY(ncclReduce(x, y, 3, ncclFloat, ncclSum, -1, comm, stream)); TRY(ncclSend(x, 3, ncclFloat, 1, comm, stream)); TRY(ncclAllReduce(nullptr, y, 3, ncclFloat, ncclSum, comm, stream));
  INTO_Y(ncclGroupStart() ?: ncclRecv(y, 3, ncclFloat, 0, comm, stream) ?: ncclSend(x, 3, ncclFloat, 0, comm, stream)); SHOW("once the group ends", ncclGroupEnd(), y);
  INTO_Y(ncclGroupStart() ?: ncclGroupStart() ?: ncclAllReduce(x, y, 3, ncclFloat, ncclSum, comm, stream) ?: ncclGroupEnd()); SHOW("once the outer group ends", ncclGroupEnd(), y);
  TRY(ncclGroupStart() ?: ncclBroadcast(x, y, 3, ncclFloat, 1, comm, stream)); TRY(ncclGroupEnd());
  cudaGraph_t graph; cudaGraphExec_t exec; y.restore(); cudaDeviceSynchronize(); cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); const int status = ncclAllReduce(x, y, 3, ncclFloat, ncclSum, comm, stream);
  SHOW(text("captured %d", status), cudaStreamEndCapture(stream, &graph), y); SHOW("launched", cudaGraphInstantiate(&exec, graph, 0) ?: cudaGraphLaunch(exec, stream), y);
  TRY(ncclSend(x, 3, ncclFloat, 0, comm, stream));
}

int main() { return run_sections(set_up, {communicators, collectives}); }
