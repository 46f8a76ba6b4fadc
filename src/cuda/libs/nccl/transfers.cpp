// A rank's operations take three steps on its stream: it copies its inputs, a host function exchanges those with the
// peers, and it writes its outputs. So a rank touches only its own memory, and only the second step waits.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cuda/libs/nccl/communicator.h"
#include "cuda/libs/nccl/reductions.h"

namespace lockstep::libs::nccl {
namespace {

using Bytes = std::vector<std::byte>;

size_t piece_bytes(const Operation& operation) { return operation.count * width_of(operation.type); }
bool is_among(int chosen, int rank) { return chosen == Operation::kEvery || chosen == rank; }

Label label_of(const Operation& operation) {
  constexpr std::array kReductions = {" sum", " product", " maximum", " minimum", " average", " scaled sum"};
  Label label = {.bytes = piece_bytes(operation)};
  // Only the size of a direct message must agree.
  const int root = std::max(operation.source, operation.destination);
  const std::string call =
      operation.channel == Channel::Direct
          ? "a send or receive"
          : fmt::format("{}{}{}", operation.function,
                        operation.reduction
                            ? fmt::format("{} of type {}", kReductions[std::min(*operation.reduction, ncclNumOps)],
                                          +operation.type)
                            : "",
                        root < 0 ? "" : fmt::format(", root {},", root));
  call.copy(label.call.data(), label.call.size() - 1);
  return label;
}

class Transfer {
 public:
  Transfer(std::shared_ptr<Rank> rank, const std::vector<Operation>& operations)
      : rank_(std::move(rank)), own_(rank_->mesh.rank()), size_(rank_->mesh.size()) {
    for (const Operation& operation : operations) parts_.push_back({.operation = operation});
    // What a rank sends to itself is matched here, in order.
    std::vector<Part*> sends, receives;
    for (Part& part : parts_) {
      const Operation& operation = part.operation;
      if (operation.channel == Channel::Direct && operation.source == operation.destination)
        (operation.output ? receives : sends).push_back(&part);
    }
    expect(sends.size() == receives.size(), ncclInvalidUsage,
           "a rank must send to itself and receive that in one group");
    for (size_t at = 0; at < sends.size(); ++at) {
      expect(piece_bytes(sends[at]->operation) == piece_bytes(receives[at]->operation), ncclInvalidUsage,
             "what a rank sends to itself and receives differ in size");
      receives[at]->operation.input = std::exchange(sends[at]->operation.input, nullptr);
      sends[at]->operation.count = 0;
    }
  }

  double cost() const {
    double bytes = 0;
    for (const Part& part : parts_) bytes += 1.0 * piece_bytes(part.operation) * size_;
    return bytes;
  }

  void copy_inputs(LibraryDevice& device) {
    for (auto& [operation, input, pieces] : parts_) {
      if (!is_among(operation.source, own_)) continue;
      const std::span source(static_cast<const std::byte*>(operation.input),
                             piece_bytes(operation) * (operation.scatters ? size_ : 1));
      device.read({source.data(), source.size()});
      input.assign(source.begin(), source.end());
      if (operation.factor) scale(operation.type, input, operation.factor->read(device));
      if (operation.reduction == ncclAvg) divide_for_average(operation.type, input, size_, /*are_totals=*/false);
    }
    has_inputs_ = true;
  }

  void exchange() {
    const std::scoped_lock lock(rank_->mutex);
    try {
      // After a fault, or a finding of check's, the peers must not wait for ever.
      if (!std::exchange(has_inputs_, false)) return give_up(ncclUnhandledCudaError, "an input could not be read");
      rank_->mesh.exchange(messages());
    } catch (const Mismatch& mismatch) {
      const auto text = [](const Label& label) {
        return fmt::format("{} of {} bytes", label.call.data(), label.bytes);
      };
      give_up(ncclInvalidUsage, fmt::format("rank {} is in {}, but rank {} is in {}", own_, text(mismatch.ours),
                                            mismatch.peer, text(mismatch.theirs)));
    } catch (const std::bad_alloc&) {
      give_up(ncclSystemError, "there is no memory left for what the peers send");
    } catch (const std::system_error&) {
      give_up(ncclRemoteError, fmt::format("a peer of rank {} has failed or ended", own_));
    }
  }

  void write_outputs(LibraryDevice& device) {
    if (rank_->is_aborted) return;
    if (!failure_.empty()) fault(parts_.front().operation.function, failure_);
    for (Part& part : parts_) {
      if (is_among(part.operation.destination, own_)) write_output(device, part);
      part.input = {};
      part.pieces = {};
    }
  }

 private:
  struct Part {
    Operation operation;
    Bytes input;
    /// From each rank.
    std::vector<Bytes> pieces;
  };

  std::vector<Message> messages() {
    std::vector<Message> all;
    for (auto& [operation, input, pieces] : parts_) {
      const Label label = label_of(operation);
      Label empty = label;
      empty.bytes = 0;
      pieces.resize(size_);
      for (int peer = 0; peer < size_; ++peer) {
        if (peer == own_) continue;
        // In a collective, ranks that have nothing for each other still compare their labels.
        const bool sends = is_among(operation.source, own_) && is_among(operation.destination, peer);
        const bool receives = is_among(operation.source, peer) && is_among(operation.destination, own_);
        const bool is_collective = operation.channel == Channel::Collective;
        if (receives) pieces[peer].resize(label.bytes);
        if (sends || is_collective)
          all.push_back({peer, operation.channel, true, sends ? label : empty,
                         sends ? input.data() + (operation.scatters ? peer * label.bytes : 0) : nullptr});
        if (receives || is_collective)
          all.push_back({peer, operation.channel, false, receives ? label : empty, pieces[peer].data()});
      }
    }
    return all;
  }

  void write_output(LibraryDevice& device, const Part& part) const {
    const Operation& operation = part.operation;
    const size_t bytes = piece_bytes(operation);
    const std::span output(static_cast<std::byte*>(operation.output), bytes * (operation.gathers ? size_ : 1));
    device.write({output.data(), output.size()});
    for (int source = 0; source < size_; ++source) {
      if (!is_among(operation.source, source)) continue;
      const std::byte* const piece =
          source == own_ ? part.input.data() + (operation.scatters ? own_ * bytes : 0) : part.pieces[source].data();
      if (operation.reduction && source != 0) {
        combine(operation.type, *operation.reduction, output, piece);
      } else {
        std::copy_n(piece, bytes, output.data() + (operation.gathers ? source * bytes : 0));
      }
    }
    if (operation.reduction == ncclAvg) divide_for_average(operation.type, output, size_, /*are_totals=*/true);
  }

  void give_up(ncclResult_t error, std::string reason) {
    failure_ = std::move(reason);
    rank_->error = error;
    rank_->mesh.shut_down();
  }

  std::shared_ptr<Rank> rank_;
  int own_, size_;
  std::vector<Part> parts_;
  bool has_inputs_ = false;
  std::string failure_;
};

/// Makes a stream follow what another holds now.
void follow(cudaStream_t stream, cudaStream_t leader) {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  const cudaError_t error =
      cudaEventRecord(event, leader) != cudaSuccess ? cudaGetLastError() : cudaStreamWaitEvent(stream, event, 0);
  cudaEventDestroy(event);
  check_cuda(error);
}

void launch_together(ncclComm& comm, const std::vector<Operation>& operations) {
  const auto transfer = std::make_shared<Transfer>(comm.rank, operations);
  const DeviceScope scope(comm.rank->device);
  cudaStream_t stream = operations.front().stream;
  std::set<cudaStream_t> others;
  for (const Operation& operation : operations) others.insert(operation.stream);
  others.erase(stream);
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check_cuda(cudaStreamIsCapturing(stream, &capture));
  const bool is_captured = capture != cudaStreamCaptureStatusNone;
  if (!is_captured) check_cuda(cudaStreamWaitEvent(stream, comm.latest, 0));
  for (cudaStream_t other : others) follow(stream, other);
  current_function = operations.front().function;
  submit(stream, transfer->cost(), [transfer](LibraryDevice& device) { transfer->copy_inputs(device); });
  // The step after it keeps the transfer alive.
  check_cuda(cudaLaunchHostFunc(stream, [](void* own) { static_cast<Transfer*>(own)->exchange(); }, transfer.get()));
  submit(stream, transfer->cost(), [transfer](LibraryDevice& device) { transfer->write_outputs(device); });
  for (cudaStream_t other : others) follow(other, stream);
  if (!is_captured) check_cuda(cudaEventRecord(comm.latest, stream));
}

}  // namespace

void launch(const std::vector<Operation>& operations) {
  std::set<const ncclComm*> done;
  for (const Operation& first : operations) {
    if (!done.insert(first.comm).second) continue;
    std::vector<Operation> together;
    std::ranges::copy_if(operations, std::back_inserter(together),
                         [&](const Operation& each) { return each.comm == first.comm && each.count != 0; });
    if (!together.empty()) launch_together(*first.comm, together);
  }
}

}  // namespace lockstep::libs::nccl
