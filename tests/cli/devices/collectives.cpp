// NCCL against its definitions: from one thread on every device, or with "mpi" from a process for each rank. It prints
// what is wrong.
#include <mpi.h>
#include <nccl.h>

#include <functional>
#include <string>
#include <vector>

namespace {

// More than a socket holds.
constexpr int kCount = 70001;

struct Rank {
  int number, device;
  ncclComm_t comm;
  cudaStream_t stream;
  int *in, *out;
};

std::vector<Rank> own;
int size;

int element(int rank, int at) { return (at * 7 + rank * rank * 5) % 23 - 9; }

int sum_at(int at) {
  int sum = 0;
  for (int rank = 0; rank < size; ++rank) sum += element(rank, at);
  return sum;
}

void for_each(const std::function<void(Rank&)>& call) {
  ncclGroupStart();
  for (Rank& rank : own) cudaSetDevice(rank.device), call(rank);
  if (ncclGroupEnd() != ncclSuccess) puts(ncclGetLastError(nullptr));
}

// The output's first elements must be as expected, and the next as it was. The rank is given too.
void expect(const char* name, const std::function<int(int)>& length, const std::function<int(int, int)>& expected) {
  for (Rank& rank : own) {
    std::vector<int> found(size * kCount + 1);
    cudaSetDevice(rank.device);
    if (cudaStreamSynchronize(rank.stream) != cudaSuccess) exit(7);
    cudaMemcpy(found.data(), rank.out, found.size() * sizeof(int), cudaMemcpyDeviceToHost);
    bool holds = found[length(rank.number)] == -1;
    for (int at = 0; at < length(rank.number); ++at) holds &= found[at] == expected(rank.number, at);
    if (!holds) printf("%s is wrong on rank %d\n", name, rank.number);
    cudaMemsetAsync(rank.out, -1, found.size() * sizeof(int), rank.stream);
  }
}

void collectives() {
  const int root = size - 1;
  const auto one = [](int) { return kCount; };
  const auto all = [](int) { return size * kCount; };
  const auto sums = [](int, int at) { return sum_at(at); };
  const auto gathered = [](int, int at) { return element(at / kCount, at % kCount); };
  for_each([](Rank& r) { ncclAllReduce(r.in, r.out, kCount, ncclInt, ncclSum, r.comm, r.stream); });
  expect("a sum", one, sums);
  for_each([](Rank& r) { ncclAllReduce(r.in, r.out, kCount, ncclInt, ncclAvg, r.comm, r.stream); });
  expect("an average", one, [](int, int at) { return sum_at(at) / size; });
  for_each([=](Rank& r) { ncclReduce(r.in, r.out, kCount, ncclInt, ncclMax, root, r.comm, r.stream); });
  expect(
      "a maximum", [=](int rank) { return rank == root ? kCount : 0; },
      [](int, int at) {
        int most = INT_MIN;
        for (int rank = 0; rank < size; ++rank) most = std::max(most, element(rank, at));
        return most;
      });
  for_each([](Rank& r) { ncclReduceScatter(r.in, r.out, kCount, ncclInt, ncclSum, r.comm, r.stream); });
  expect("a scattered sum", one, [](int rank, int at) { return sum_at(rank * kCount + at); });
  for_each([=](Rank& r) { ncclBroadcast(r.in, r.out, kCount, ncclInt, root, r.comm, r.stream); });
  expect("a broadcast", one, [=](int, int at) { return element(root, at); });
  for_each([](Rank& r) { ncclAllGather(r.in, r.out, kCount, ncclInt, r.comm, r.stream); });
  expect("a gather to all", all, gathered);
  for_each([=](Rank& r) { ncclGather(r.in, r.out, kCount, ncclInt, root, r.comm, r.stream); });
  expect("a gather", [=](int rank) { return rank == root ? size * kCount : 0; }, gathered);
  for_each([=](Rank& r) { ncclScatter(r.in, r.out, kCount, ncclInt, root, r.comm, r.stream); });
  expect("a scatter", one, [=](int rank, int at) { return element(root, rank * kCount + at); });
  for_each([](Rank& r) { ncclAlltoAll(r.in, r.out, kCount, ncclInt, r.comm, r.stream); });
  expect("all to all", all, [](int rank, int at) { return element(at / kCount, rank * kCount + at % kCount); });
  for_each([](Rank& r) {
    ncclSend(r.in, kCount, ncclInt, (r.number + 1) % size, r.comm, r.stream);
    ncclRecv(r.out, kCount, ncclInt, (r.number + size - 1) % size, r.comm, r.stream);
  });
  expect("a ring", one, [](int rank, int at) { return element((rank + size - 1) % size, at); });

  for (Rank& r : own) cudaSetDevice(r.device), cudaStreamBeginCapture(r.stream, cudaStreamCaptureModeRelaxed);
  for_each([](Rank& r) { ncclAllReduce(r.out, r.out, kCount, ncclInt, ncclSum, r.comm, r.stream); });
  for (Rank& r : own) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    cudaSetDevice(r.device), cudaStreamEndCapture(r.stream, &graph), cudaGraphInstantiate(&ready, graph, 0);
    cudaMemcpyAsync(r.out, r.in, kCount * sizeof(int), cudaMemcpyDeviceToDevice, r.stream);
    cudaGraphLaunch(ready, r.stream), cudaGraphLaunch(ready, r.stream);
    cudaGraphExecDestroy(ready), cudaGraphDestroy(graph);
  }
  expect("a graph in place", one, [](int, int at) { return size * sum_at(at); });

  // The even ranks and the odd ones, each backwards.
  std::vector<ncclComm_t> parts(size);
  for_each([&](Rank& r) { ncclCommSplit(r.comm, r.number % 2, -r.number, &parts[r.number], nullptr); });
  for_each([&](Rank& r) { ncclBroadcast(r.in, r.out, kCount, ncclInt, 0, parts[r.number], r.stream); });
  expect("a split", one, [=](int rank, int at) { return element(root - (root - rank) % 2, at); });
  for (ncclComm_t part : parts) ncclCommDestroy(part);
}

}  // namespace

int main(int count, char** arguments) {
  const std::string mode = count > 1 ? arguments[1] : "";
  if (mode == "mpi") {
    ncclUniqueId id;
    own.resize(1);
    MPI_Init(nullptr, nullptr);
    MPI_Comm_size(MPI_COMM_WORLD, &size), MPI_Comm_rank(MPI_COMM_WORLD, &own[0].number);
    if (own[0].number == 0) ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclCommInitRank(&own[0].comm, size, id, own[0].number);
  } else {
    cudaGetDeviceCount(&size);
    std::vector<ncclComm_t> comms(size);
    ncclCommInitAll(comms.data(), size, nullptr);
    for (int rank = 0; rank < size; ++rank) own.push_back({rank, rank, comms[rank]});
  }
  for (Rank& rank : own) {
    std::vector<int> input(size * kCount + 1);
    for (size_t at = 0; at < input.size(); ++at) input[at] = element(rank.number, at);
    const size_t bytes = input.size() * sizeof(int);
    cudaSetDevice(rank.device), cudaStreamCreate(&rank.stream), cudaMalloc(&rank.in, bytes),
        cudaMalloc(&rank.out, bytes);
    cudaMemcpy(rank.in, input.data(), bytes, cudaMemcpyHostToDevice), cudaMemset(rank.out, -1, bytes);
  }
  if (mode == "mismatch") {
    for_each([](Rank& r) { ncclAllReduce(r.in, r.out, 4 + r.number, ncclInt, ncclSum, r.comm, r.stream); });
    for (Rank& r : own) cudaStreamSynchronize(r.stream);
    return cudaGetLastError() == cudaSuccess ? 0 : 7;
  }
  collectives();
  for (Rank& rank : own) ncclCommDestroy(rank.comm), cudaSetDevice(rank.device), cudaFree(rank.in), cudaFree(rank.out);
  if (mode == "mpi") MPI_Finalize();
  puts("done");
}
