/* NCCL, between the devices and the processes of one machine. Plain C; link with -lnccl. */
#ifndef NCCL_H_
#define NCCL_H_

#include <limits.h>

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime.h"

#define NCCL_MAJOR 2
#define NCCL_MINOR 28
#define NCCL_PATCH 3
#define NCCL_SUFFIX ""
#define NCCL_VERSION(major, minor, patch) \
  ((major) * ((major) <= 2 && (minor) <= 8 ? 1000 : 10000) + (minor) * 100 + (patch))
#define NCCL_VERSION_CODE 22803

#define NCCL_UNIQUE_ID_BYTES 128
#define NCCL_COMM_NULL NULL
#define NCCL_SPLIT_NOCOLOR -1
#define NCCL_CONFIG_UNDEF_INT INT_MIN
#define NCCL_CONFIG_UNDEF_PTR NULL
#define NCCL_WIN_DEFAULT 0
#define NCCL_WIN_COLL_SYMMETRIC 1
#define NCCL_SHRINK_DEFAULT 0
#define NCCL_SHRINK_ABORT 1

typedef struct ncclComm* ncclComm_t;
typedef struct ncclWindow_vidmem* ncclWindow_t;

typedef struct {
  char internal[NCCL_UNIQUE_ID_BYTES];
} ncclUniqueId;

typedef enum {
  ncclSuccess,
  ncclUnhandledCudaError,
  ncclSystemError,
  ncclInternalError,
  ncclInvalidArgument,
  ncclInvalidUsage,
  ncclRemoteError,
  ncclInProgress,
  ncclNumResults
} ncclResult_t;

typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps, ncclMaxRedOp = INT_MAX } ncclRedOp_t;
typedef enum { ncclScalarDevice, ncclScalarHostImmediate } ncclScalarResidence_t;

typedef enum {
  ncclInt8,
  ncclUint8,
  ncclInt32,
  ncclUint32,
  ncclInt64,
  ncclUint64,
  ncclFloat16,
  ncclFloat32,
  ncclFloat64,
  ncclBfloat16,
  ncclFloat8e4m3,
  ncclFloat8e5m2,
  ncclNumTypes,
  ncclChar = ncclInt8,
  ncclInt = ncclInt32,
  ncclHalf = ncclFloat16,
  ncclFloat = ncclFloat32,
  ncclDouble = ncclFloat64
} ncclDataType_t;

/* Its settings tune a GPU's transfers, and have no effect here. */
typedef struct {
  size_t size;
  unsigned magic, version;
  int blocking, cgaClusterSize, minCTAs, maxCTAs;
  const char* netName;
  int splitShare, trafficClass;
  const char* commName;
  int collnetEnable, CTAPolicy, shrinkShare, nvlsCTAs, nChannelsPerNetPeer, nvlinkCentricSched;
} ncclConfig_t;

#define NCCL_CONFIG_INITIALIZER \
  {sizeof(ncclConfig_t),        \
   0xcafebeef,                  \
   NCCL_VERSION_CODE,           \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   NULL,                        \
   INT_MIN,                     \
   INT_MIN,                     \
   NULL,                        \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN}

typedef struct {
  size_t size;
  unsigned magic, version;
  float estimatedTime;
} ncclSimInfo_t;

LOCKSTEP_API const char* ncclGetErrorString(ncclResult_t result);
LOCKSTEP_API const char* ncclGetLastError(ncclComm_t comm);
LOCKSTEP_API ncclResult_t ncclGetVersion(int* version);
LOCKSTEP_API ncclResult_t ncclMemAlloc(void** pointer, size_t bytes);
LOCKSTEP_API ncclResult_t ncclMemFree(void* pointer);

LOCKSTEP_API ncclResult_t ncclGetUniqueId(ncclUniqueId* id);
LOCKSTEP_API ncclResult_t ncclCommInitRank(ncclComm_t* comm, int ranks, ncclUniqueId id, int rank);
LOCKSTEP_API ncclResult_t ncclCommInitRankConfig(ncclComm_t* comm, int ranks, ncclUniqueId id, int rank,
                                                 ncclConfig_t* config);
LOCKSTEP_API ncclResult_t ncclCommInitRankScalable(ncclComm_t* comm, int ranks, int rank, int count, ncclUniqueId* ids,
                                                   ncclConfig_t* config);
LOCKSTEP_API ncclResult_t ncclCommInitAll(ncclComm_t* comms, int count, const int* devices);
LOCKSTEP_API ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t* part, ncclConfig_t* config);
LOCKSTEP_API ncclResult_t ncclCommFinalize(ncclComm_t comm);
LOCKSTEP_API ncclResult_t ncclCommDestroy(ncclComm_t comm);
LOCKSTEP_API ncclResult_t ncclCommAbort(ncclComm_t comm);
LOCKSTEP_API ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* error);
LOCKSTEP_API ncclResult_t ncclCommCount(const ncclComm_t comm, int* count);
LOCKSTEP_API ncclResult_t ncclCommCuDevice(const ncclComm_t comm, int* device);
LOCKSTEP_API ncclResult_t ncclCommUserRank(const ncclComm_t comm, int* rank);
LOCKSTEP_API ncclResult_t ncclCommRegister(const ncclComm_t comm, void* buffer, size_t bytes, void** handle);
LOCKSTEP_API ncclResult_t ncclCommDeregister(const ncclComm_t comm, void* handle);
LOCKSTEP_API ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t* op, void* scalar, ncclDataType_t type,
                                                   ncclScalarResidence_t residence, ncclComm_t comm);
LOCKSTEP_API ncclResult_t ncclRedOpDestroy(ncclRedOp_t op, ncclComm_t comm);

LOCKSTEP_API ncclResult_t ncclGroupStart(void);
LOCKSTEP_API ncclResult_t ncclGroupEnd(void);

#define LOCKSTEP_NCCL_OPERATION(name, ...) \
  LOCKSTEP_API ncclResult_t name(__VA_ARGS__, ncclComm_t comm, cudaStream_t stream);
#define LOCKSTEP_NCCL_BUFFERS const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t type
LOCKSTEP_NCCL_OPERATION(ncclAllReduce, LOCKSTEP_NCCL_BUFFERS, ncclRedOp_t op)
LOCKSTEP_NCCL_OPERATION(ncclReduce, LOCKSTEP_NCCL_BUFFERS, ncclRedOp_t op, int root)
LOCKSTEP_NCCL_OPERATION(ncclReduceScatter, LOCKSTEP_NCCL_BUFFERS, ncclRedOp_t op)
LOCKSTEP_NCCL_OPERATION(ncclBroadcast, LOCKSTEP_NCCL_BUFFERS, int root)
LOCKSTEP_NCCL_OPERATION(ncclBcast, void* buffer, size_t count, ncclDataType_t type, int root)
LOCKSTEP_NCCL_OPERATION(ncclAllGather, LOCKSTEP_NCCL_BUFFERS)
LOCKSTEP_NCCL_OPERATION(ncclAlltoAll, LOCKSTEP_NCCL_BUFFERS)
LOCKSTEP_NCCL_OPERATION(ncclGather, LOCKSTEP_NCCL_BUFFERS, int root)
LOCKSTEP_NCCL_OPERATION(ncclScatter, LOCKSTEP_NCCL_BUFFERS, int root)
LOCKSTEP_NCCL_OPERATION(ncclSend, const void* sendbuff, size_t count, ncclDataType_t type, int peer)
LOCKSTEP_NCCL_OPERATION(ncclRecv, void* recvbuff, size_t count, ncclDataType_t type, int peer)

/* Each of these is exported, and refuses by name. */
#define __LOCKSTEP_NCCL_UNSUPPORTED(X)                                      \
  X(ncclCommShrink, ncclComm_t, int*, int, ncclComm_t*, ncclConfig_t*, int) \
  X(ncclCommWindowRegister, ncclComm_t, void*, size_t, ncclWindow_t*, int)  \
  X(ncclCommWindowDeregister, ncclComm_t, ncclWindow_t)                     \
  X(ncclGroupSimulateEnd, ncclSimInfo_t*)
#define LOCKSTEP_NCCL_DECLARE(name, ...) LOCKSTEP_API ncclResult_t name(__VA_ARGS__);
__LOCKSTEP_NCCL_UNSUPPORTED(LOCKSTEP_NCCL_DECLARE)

#endif
