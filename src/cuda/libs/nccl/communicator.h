// NCCL's communicators, and the groups in which a thread gathers its calls.
#pragma once

#include <nccl.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "cuda/libs/common/operands.h"
#include "cuda/libs/nccl/mesh.h"

namespace lockstep::libs::nccl {

/// Work on a stream, or in a graph, may outlive the program's handle.
struct Rank {
  Mesh mesh;
  int device = 0;
  /// One exchange at a time.
  std::mutex mutex;
  std::atomic<ncclResult_t> error = ncclSuccess;
  std::atomic<bool> is_aborted = false;
};

/// A sum whose terms are first scaled.
struct ScaledSum {
  ncclDataType_t type;
  Scalar factor;
};

}  // namespace lockstep::libs::nccl

struct ncclComm {
  std::shared_ptr<lockstep::libs::nccl::Rank> rank = std::make_shared<lockstep::libs::nccl::Rank>();
  /// The end of its latest work, which the next follows on whichever stream.
  cudaEvent_t latest = nullptr;
  std::map<int, lockstep::libs::nccl::ScaledSum> scaled_sums;
  int splits = 0;
  bool is_connected = false, is_finalized = false;
};

namespace lockstep::libs::nccl {

/// The reason is also kept for ncclGetLastError.
void expect(bool condition, ncclResult_t result, std::string_view reason);
inline void valid(bool condition, std::string_view reason) { expect(condition, ncclInvalidArgument, reason); }
inline void check_cuda(cudaError_t error) {
  expect(error == cudaSuccess, ncclUnhandledCudaError, cudaGetErrorString(error));
}

ncclComm& usable(ncclComm* comm);

class DeviceScope {
 public:
  explicit DeviceScope(int device) {
    check_cuda(cudaGetDevice(&previous_));
    check_cuda(cudaSetDevice(device));
  }
  DeviceScope(const DeviceScope&) = delete;
  ~DeviceScope() { cudaSetDevice(previous_); }

 private:
  int previous_ = 0;
};

/// One call that moves data. Each rank sends each peer one piece, or none.
struct Operation {
  static constexpr int kEvery = -1;

  ncclComm* comm;
  cudaStream_t stream;
  const char* function;
  const void* input;
  void* output;
  /// Of a piece.
  size_t count;
  ncclDataType_t type;
  /// The one rank that sends, and the one that receives.
  int source = kEvery, destination = kEvery;
  /// The input has a piece for each destination; the output has one from each source.
  bool scatters = false, gathers = false;
  std::optional<ncclRedOp_t> reduction{};
  std::optional<Scalar> factor{};
  Channel channel = Channel::Collective;
};

/// Puts them on their streams. Those of one communicator progress together.
void launch(const std::vector<Operation>& operations);

/// Making a communicator, in steps. Each is taken for a whole group before the next, which may wait for it.
using Setup = std::vector<std::function<void()>>;
inline constexpr size_t kSetupSteps = 5;

/// They take effect at the end of the thread's group, or else at once.
void add_to_group(const std::function<Operation()>& make);
void add_to_group(Setup setup);
void start_group();
void end_group();

}  // namespace lockstep::libs::nccl
