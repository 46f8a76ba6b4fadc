// Making, asking about and ending communicators.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "cuda/backend/backend.h"
#include "cuda/libs/nccl/communicator.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::nccl;

namespace {

std::array<char, 256> last_error;
std::mutex last_error_mutex;

/// What an ncclUniqueId holds.
struct Identity {
  static constexpr uint64_t kMagic = 0x6c63636e70657473;

  uint64_t magic = kMagic, number = 0;
  std::array<char, NCCL_UNIQUE_ID_BYTES - 2 * sizeof(uint64_t)> machine{};
};

Identity new_identity() {
  std::random_device source;
  Identity identity = {.number = std::uniform_int_distribution<uint64_t>()(source)};
  gethostname(identity.machine.data(), identity.machine.size() - 1);
  return identity;
}

/// The last three steps. With no communicator by then, they do nothing.
Setup connection(const std::shared_ptr<ncclComm*>& made, std::function<void()> listen) {
  const auto finish = [made] {
    if (!*made) return;
    ncclComm& comm = **made;
    try {
      comm.rank->mesh.accept();
    } catch (const Mismatch& mismatch) {
      expect(false, ncclInvalidUsage, fmt::format("rank {} was given another number of ranks", mismatch.peer));
    }
    const DeviceScope scope(comm.rank->device);
    check_cuda(cudaEventCreateWithFlags(&comm.latest, cudaEventDisableTiming));
    comm.is_connected = true;
  };
  return {std::move(listen),
          [made] {
            if (*made) (*made)->rank->mesh.connect();
          },
          finish};
}

void listen_as(ncclComm& comm, uint64_t number, int rank, int size) {
  expect(comm.rank->mesh.listen(fmt::format("{:x}", number), rank, size), ncclInvalidUsage,
         fmt::format("there already is a rank {}", rank));
}

void init_rank(ncclComm_t* handle, int size, ncclUniqueId id, int rank, ncclConfig_t* = nullptr) {
  const auto identity = std::bit_cast<Identity>(id);
  valid(handle != nullptr, "the pointer to the communicator is null");
  valid(rank >= 0 && rank < size, "the rank is not among the ranks");
  valid(identity.magic == Identity::kMagic, "the id is not from ncclGetUniqueId");
  if (identity.machine != new_identity().machine) refuse_unsupported("NCCL between machines");
  int device = 0;
  check_cuda(cudaGetDevice(&device));
  ncclComm* const comm = *handle = new ncclComm;
  comm->rank->device = device;
  add_to_group(connection(std::make_shared<ncclComm*>(comm), [=] { listen_as(*comm, identity.number, rank, size); }));
}

void init_all(ncclComm_t* handles, int count, const int* list) {
  valid(handles && count >= 0, "the array is null, or the count negative");
  int present = 0;
  check_cuda(cudaGetDeviceCount(&present));
  std::vector<int> devices(count);
  list ? static_cast<void>(std::copy_n(list, count, devices.begin())) : std::iota(devices.begin(), devices.end(), 0);
  for (const int device : devices) {
    expect(device >= 0 && device < present, list ? ncclInvalidArgument : ncclUnhandledCudaError,
           fmt::format("there is no device {}; LOCKSTEP_DEVICES sets how many there are", device));
  }
  expect(std::set(devices.begin(), devices.end()).size() == devices.size(), ncclInvalidUsage,
         "a device is named twice");
  const auto id = std::bit_cast<ncclUniqueId>(new_identity());
  start_group();
  const int code = code_of<int>([&] {
    for (int rank = 0; rank < count; ++rank) {
      const DeviceScope scope(devices[rank]);
      init_rank(handles + rank, count, id, rank);
    }
  });
  end_group();
  require_success(code);
}

void split(ncclComm* parent, int color, int key, ncclComm_t* handle, ncclConfig_t*) {
  struct Wish {
    int color, key;
  };
  const std::shared_ptr<Rank> old = usable(parent).rank;
  valid(handle != nullptr, "the pointer to the communicator is null");
  const int own = old->mesh.rank();
  const auto wishes = std::make_shared<std::vector<Wish>>(old->mesh.size(), Wish{color, key});
  const auto pass_wishes = [=](bool is_outgoing) {
    std::vector<Message> messages;
    for (int peer = 0; peer < old->mesh.size(); ++peer) {
      if (peer != own)
        messages.push_back({peer,
                            Channel::Setup,
                            is_outgoing,
                            {.bytes = sizeof(Wish)},
                            reinterpret_cast<std::byte*>(&(*wishes)[peer])});
    }
    old->mesh.exchange(messages);
  };
  const auto made = std::make_shared<ncclComm*>(*handle = color == NCCL_SPLIT_NOCOLOR ? nullptr : new ncclComm);
  const uint64_t number = std::hash<std::string>()(fmt::format("{} {} {}", old->mesh.name(), ++parent->splits, color));
  Setup setup = connection(made, [=] {
    if (!*made) return;
    int rank = 0, size = 0;
    for (int peer = 0; const Wish& wish : *wishes) {
      size += wish.color == color;
      rank += wish.color == color && std::pair(wish.key, peer) < std::pair(key, own);
      ++peer;
    }
    (*made)->rank->device = old->device;
    listen_as(**made, number, rank, size);
  });
  setup.insert(setup.begin(), {[=] { pass_wishes(true); }, [=] { pass_wishes(false); }});
  add_to_group(std::move(setup));
}

void finalize(ncclComm* comm) {
  if (!comm) return;
  usable(comm).is_finalized = true;
  cudaEventSynchronize(comm->latest);
}

void destroy(ncclComm* comm) {
  if (comm && comm->latest) cudaEventSynchronize(comm->latest), cudaEventDestroy(comm->latest);
  delete comm;
}

void abort_work(ncclComm* comm) {
  if (!comm) return;
  comm->rank->is_aborted = true;
  comm->rank->mesh.shut_down();
  destroy(comm);
}

const Rank& rank_of(const ncclComm* comm) {
  valid(comm != nullptr, "the communicator is null");
  return *comm->rank;
}

const char* error_string(ncclResult_t result) {
  constexpr std::array kTexts = {"no error",
                                 "unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
                                 "unhandled system error (run with NCCL_DEBUG=INFO for details)",
                                 "internal error - please report this issue to the NCCL developers",
                                 "invalid argument (run with NCCL_DEBUG=WARN for details)",
                                 "invalid usage (run with NCCL_DEBUG=WARN for details)",
                                 "remote process exited or there was a network error",
                                 "NCCL operation in progress"};
  return result < kTexts.size() ? kTexts[result] : "unknown result code";
}

const char* get_last_error(ncclComm_t) { return last_error.data(); }

}  // namespace

void nccl::expect(bool condition, ncclResult_t result, std::string_view reason) {
  if (!condition) {
    const std::scoped_lock lock(last_error_mutex);
    last_error[reason.copy(last_error.data(), last_error.size() - 1)] = '\0';
  }
  demand(condition, result, reason);
}

ncclComm& nccl::usable(ncclComm* comm) {
  rank_of(comm);
  valid(comm->is_connected && !comm->is_finalized, "the communicator is not ready, or has been finalized");
  return *comm;
}

void* Library::open_vendors(std::string_view) {
  static void* const library = open_vendor_library({"libnccl.so.2"});
  return library;
}

int Library::status_for(int code) {
  switch (code) {
    case cudaErrorInvalidValue: return ncclInvalidArgument;
    case cudaErrorNotSupported: return ncclInvalidUsage;
    case cudaErrorMemoryAllocation:
    case cudaErrorOperatingSystem:
    case cudaErrorSharedObjectSymbolNotFound: return ncclSystemError;
    default: return ncclUnhandledCudaError;
  }
}

LOCKSTEP_EXPORT_PLAIN(ncclGetErrorString, error_string)
LOCKSTEP_EXPORT_PLAIN(ncclGetLastError, get_last_error)
LOCKSTEP_EXPORT(ncclGetVersion, [](int* version) { pointee(version) = NCCL_VERSION_CODE; })
LOCKSTEP_EXPORT(ncclMemAlloc, [](void** pointer, size_t bytes) { check_cuda(cudaMalloc(pointer, bytes)); })
LOCKSTEP_EXPORT(ncclMemFree, [](void* pointer) { check_cuda(cudaFree(abi::visible(pointer))); })
LOCKSTEP_EXPORT(ncclGetUniqueId, [](ncclUniqueId* id) { pointee(id) = std::bit_cast<ncclUniqueId>(new_identity()); })
LOCKSTEP_EXPORT(ncclCommInitRank, [](auto... each) { init_rank(each...); })
LOCKSTEP_EXPORT(ncclCommInitRankConfig, init_rank)
LOCKSTEP_EXPORT(ncclCommInitRankScalable,
                [](auto comm, int size, int rank, int, auto ids, auto) { init_rank(comm, size, pointee(ids), rank); })
LOCKSTEP_EXPORT(ncclCommInitAll, init_all)
LOCKSTEP_EXPORT(ncclCommSplit, split)
LOCKSTEP_EXPORT(ncclCommFinalize, finalize)
LOCKSTEP_EXPORT(ncclCommDestroy, destroy)
LOCKSTEP_EXPORT(ncclCommAbort, abort_work)
LOCKSTEP_EXPORT(ncclCommGetAsyncError, [](auto comm, auto error) { pointee(error) = rank_of(comm).error; })
LOCKSTEP_EXPORT(ncclCommCount, [](auto comm, int* count) { pointee(count) = rank_of(comm).mesh.size(); })
LOCKSTEP_EXPORT(ncclCommCuDevice, [](auto comm, int* device) { pointee(device) = rank_of(comm).device; })
LOCKSTEP_EXPORT(ncclCommUserRank, [](auto comm, int* rank) { pointee(rank) = rank_of(comm).mesh.rank(); })
LOCKSTEP_EXPORT(ncclCommRegister, [](auto comm, void* buffer, size_t, void** handle) {
  usable(comm), pointee(handle) = abi::visible(buffer);
})
LOCKSTEP_EXPORT(ncclCommDeregister, [](auto comm, void*) { rank_of(comm); })

__LOCKSTEP_NCCL_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
