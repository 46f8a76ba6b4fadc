// Streams that write a word of memory, or wait until it holds a value.
#include "cuda/driver/api/entry.h"
#include "cuda/driver/streams/memory_operations.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

CUresult submit_one(CUstream stream, CUstreamBatchMemOpParams operation) {
  return cuStreamBatchMemOp(stream, 1, &operation, 0);
}

}  // namespace

CUresult cuStreamBatchMemOp(CUstream stream, unsigned int count, CUstreamBatchMemOpParams* operations,
                            unsigned int flags) {
  return on_stream(stream, [&](Stream& found) {
    require(flags == 0);
    found.submit(check_memory_operations(operations, count));
  });
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned int flags) {
  return submit_one(stream, memory_operation(CU_STREAM_MEM_OP_WAIT_VALUE_32, address, value, flags));
}

CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned int flags) {
  return submit_one(stream, memory_operation(CU_STREAM_MEM_OP_WAIT_VALUE_64, address, value, flags));
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned int flags) {
  return submit_one(stream, memory_operation(CU_STREAM_MEM_OP_WRITE_VALUE_32, address, value, flags));
}

CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned int flags) {
  return submit_one(stream, memory_operation(CU_STREAM_MEM_OP_WRITE_VALUE_64, address, value, flags));
}
