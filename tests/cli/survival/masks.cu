// Prints, for each thread of Lockstep's, the signals that it takes. With an argument, all were blocked as it started.
#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>

__global__ void busy(int* sum, int trips) {
  for (int trip = 0; trip < trips; ++trip) atomicAdd(sum, 1);
}

// A new thread blocks everything, and has its parent's name, until it has started.
int started_workers() {
  int count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    count += name == "lockstep-worker";
  }
  return count;
}

int main(int count, char**) {
  sigset_t all;
  sigfillset(&all);
  if (count > 1) sigprocmask(SIG_BLOCK, &all, nullptr);
  int* sum;
  cudaMalloc(&sum, sizeof(int));
  busy<<<1024, 64>>>(sum, 100);
  cudaDeviceSynchronize();
  while (started_workers() < atoi(getenv("LOCKSTEP_THREADS")) - 1) {
  }
  std::set<std::string> taken;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(task.path() / "status");
    std::string name, word;
    status >> word >> name;
    if (name != "lockstep-worker" && name != "lockstep-stream") continue;
    while (status >> word && word != "SigBlk:") {
    }
    unsigned long long blocked;
    status >> std::hex >> blocked;
    for (int number = 1; number <= SIGRTMAX; ++number) {
      const bool can_block = sigismember(&all, number) == 1 && number != SIGKILL && number != SIGSTOP;
      if (can_block && !(blocked >> (number - 1) & 1)) name += std::string(" ") + sigabbrev_np(number);
    }
    taken.insert(name);
  }
  for (const std::string& line : taken) puts(line.c_str());
}
