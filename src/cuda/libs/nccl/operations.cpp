// NCCL's collectives, sends and receives, each as who gives what to whom.
#include "cuda/libs/nccl/communicator.h"
#include "cuda/libs/nccl/reductions.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::nccl;

namespace {

/// The part that the one rank named in a call plays.
enum class Role : uint8_t { None, Source, Destination };

struct Pattern {
  Role role = Role::None;
  bool scatters = false, gathers = false;
  /// The calling rank has the other part, and no more ranks take part.
  bool is_direct = false;
};

void check_type(ncclDataType_t type, bool is_reduced) {
  valid(type < ncclNumTypes, "there is no such type");
  if (is_reduced && type >= ncclFloat8e4m3) refuse_unsupported("NCCL's reductions of fp8");
}

void operate(Pattern pattern, const void* input, void* output, size_t count, ncclDataType_t type,
             std::optional<ncclRedOp_t> reduction, int named, ncclComm* comm, cudaStream_t stream) {
  add_to_group([&] {
    const Mesh& mesh = usable(comm).rank->mesh;
    check_type(type, reduction.has_value());
    valid(named >= 0 && named < mesh.size(), "the root or peer is not among the ranks");
    const int other = pattern.is_direct ? mesh.rank() : Operation::kEvery;
    Operation operation = {comm,
                           stream,
                           current_function,
                           input,
                           output,
                           count,
                           type,
                           pattern.role == Role::Source ? named : other,
                           pattern.role == Role::Destination ? named : other,
                           pattern.scatters,
                           pattern.gathers,
                           reduction,
                           std::nullopt,
                           pattern.is_direct ? Channel::Direct : Channel::Collective};
    if (reduction >= ncclNumOps) {
      const auto scaled = comm->scaled_sums.find(*reduction);
      valid(scaled != comm->scaled_sums.end() && scaled->second.type == type,
            "there is no such reduction for this type");
      operation.factor = scaled->second.factor;
    }
    // Alone, a rank makes a copy, which the runtime refuses.
    expect(count == 0 || (input && output) || mesh.size() > 1 || pattern.is_direct, ncclUnhandledCudaError,
           "a buffer is null");
    return operation;
  });
}

template <Pattern kPattern>
void reduce(const void* input, void* output, size_t count, ncclDataType_t type, ncclRedOp_t reduction, auto... rest) {
  if constexpr (kPattern.role == Role::None) {
    operate(kPattern, input, output, count, type, reduction, 0, rest...);
  } else {
    operate(kPattern, input, output, count, type, reduction, rest...);
  }
}

template <Pattern kPattern>
void pass(const void* input, void* output, size_t count, ncclDataType_t type, auto... rest) {
  if constexpr (kPattern.role == Role::None) {
    operate(kPattern, input, output, count, type, std::nullopt, 0, rest...);
  } else {
    operate(kPattern, input, output, count, type, std::nullopt, rest...);
  }
}

constexpr Pattern kEachToAll,
    kToRoot = {Role::Destination}, kFromRoot = {Role::Source}, kShares = {.scatters = true},
    kAllGather = {.gathers = true}, kAllToAll = {.scatters = true, .gathers = true},
    kGather = {.role = Role::Destination, .gathers = true}, kScatter = {.role = Role::Source, .scatters = true},
    kSend = {.role = Role::Destination, .is_direct = true}, kReceive = {.role = Role::Source, .is_direct = true};

void create_scaled_sum(ncclRedOp_t* reduction, void* factor, ncclDataType_t type, ncclScalarResidence_t residence,
                       ncclComm* comm) {
  auto& sums = usable(comm).scaled_sums;
  check_type(type, /*is_reduced=*/true);
  valid(reduction && factor, "a pointer is null");
  *reduction = static_cast<ncclRedOp_t>(sums.empty() ? ncclNumOps : sums.rbegin()->first + 1);
  sums[*reduction] = {type, {residence == ncclScalarDevice, factor, width_of(type)}};
}

void destroy_scaled_sum(ncclRedOp_t reduction, ncclComm* comm) {
  valid(comm && comm->scaled_sums.erase(reduction) == 1, "the communicator has no such reduction of the program's");
}

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OPERATION(name, body) LOCKSTEP_EXPORT(name, [](auto... each) { body(each...); })

OPERATION(ncclAllReduce, reduce<kEachToAll>)
OPERATION(ncclReduce, reduce<kToRoot>)
OPERATION(ncclReduceScatter, reduce<kShares>)
OPERATION(ncclBroadcast, pass<kFromRoot>)
OPERATION(ncclAllGather, pass<kAllGather>)
OPERATION(ncclAlltoAll, pass<kAllToAll>)
OPERATION(ncclGather, pass<kGather>)
OPERATION(ncclScatter, pass<kScatter>)
LOCKSTEP_EXPORT(ncclBcast, [](void* buffer, auto... rest) {
  current_function = "ncclBroadcast", pass<kFromRoot>(buffer, buffer, rest...);
})
LOCKSTEP_EXPORT(ncclSend, [](const void* input, auto... rest) { pass<kSend>(input, nullptr, rest...); })
LOCKSTEP_EXPORT(ncclRecv, [](void* output, auto... rest) { pass<kReceive>(nullptr, output, rest...); })
LOCKSTEP_EXPORT(ncclRedOpCreatePreMulSum, create_scaled_sum)
LOCKSTEP_EXPORT(ncclRedOpDestroy, destroy_scaled_sum)
