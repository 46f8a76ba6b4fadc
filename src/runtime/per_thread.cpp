// The entry points that a file compiled for per-thread default streams calls in place of the usual ones.
#include "runtime/entry.h"

namespace {

template <auto kFunction>
struct PerThread;

template <class Result, class... Parameters, Result (*kFunction)(Parameters...)>
struct PerThread<kFunction> {
  static Result call(Parameters... arguments) {
    lockstep::runtime::per_thread_default = true;
    const Result result = kFunction(arguments...);
    lockstep::runtime::per_thread_default = false;
    return result;
  }
};

}  // namespace

// An indirect function is the one way to export a template's instance under a C name.
#define PER_THREAD(function)                                                     \
  extern "C" auto* resolve_##function() { return &PerThread<(function)>::call; } \
  LOCKSTEP_API decltype(function) function##_ptsz __attribute__((ifunc("resolve_" #function)));

PER_THREAD(cudaMemPrefetchAsync)
PER_THREAD(cudaMemPrefetchAsync_v2)
PER_THREAD(cudaStreamAttachMemAsync)
PER_THREAD(cudaMallocAsync)
PER_THREAD(cudaMallocFromPoolAsync)
PER_THREAD(cudaFreeAsync)
PER_THREAD(cudaMemcpy)
PER_THREAD(cudaMemcpyAsync)
PER_THREAD(cudaMemcpyPeer)
PER_THREAD(cudaMemcpyPeerAsync)
PER_THREAD(cudaMemcpy2D)
PER_THREAD(cudaMemcpy2DAsync)
PER_THREAD(cudaMemcpyToArray)
PER_THREAD(cudaMemcpyToArrayAsync)
PER_THREAD(cudaMemcpyFromArray)
PER_THREAD(cudaMemcpy2DArrayToArray)
PER_THREAD(cudaMemcpy2DToArray)
PER_THREAD(cudaMemcpy2DToArrayAsync)
PER_THREAD(cudaMemcpy2DFromArray)
PER_THREAD(cudaMemcpy2DFromArrayAsync)
PER_THREAD(cudaMemcpy3D)
PER_THREAD(cudaMemcpy3DAsync)
PER_THREAD(cudaMemcpyToSymbol)
PER_THREAD(cudaMemcpyFromSymbol)
PER_THREAD(cudaMemcpyToSymbolAsync)
PER_THREAD(cudaMemcpyFromSymbolAsync)
PER_THREAD(cudaMemset)
PER_THREAD(cudaMemsetAsync)
PER_THREAD(cudaMemset2D)
PER_THREAD(cudaMemset2DAsync)
PER_THREAD(cudaMemset3D)
PER_THREAD(cudaMemset3DAsync)
PER_THREAD(cudaStreamGetFlags)
PER_THREAD(cudaStreamGetPriority)
PER_THREAD(cudaStreamGetId)
PER_THREAD(cudaStreamGetDevice)
PER_THREAD(cudaStreamSetAttribute)
PER_THREAD(cudaStreamSynchronize)
PER_THREAD(cudaStreamQuery)
PER_THREAD(cudaStreamWaitEvent)
PER_THREAD(cudaStreamAddCallback)
PER_THREAD(cudaLaunchHostFunc)
PER_THREAD(cudaEventRecord)
PER_THREAD(cudaEventRecordWithFlags)
PER_THREAD(cudaLaunchKernel)
PER_THREAD(cudaLaunchCooperativeKernel)
PER_THREAD(cudaLaunchKernelExC)
PER_THREAD(__cudaPushCallConfiguration)
PER_THREAD(cudaStreamBeginCapture)
PER_THREAD(cudaStreamEndCapture)
PER_THREAD(cudaStreamIsCapturing)
PER_THREAD(cudaGraphUpload)
PER_THREAD(cudaGraphLaunch)
