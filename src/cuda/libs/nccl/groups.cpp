#include "cuda/libs/nccl/communicator.h"

namespace lockstep::libs::nccl {
namespace {

struct Group {
  int depth = 0;
  /// The first refusal, which ncclGroupEnd repeats.
  int code = 0;
  std::vector<Setup> setups;
  std::vector<Operation> operations;
};

thread_local Group group;

void flush() {
  if (group.depth != 0) return;
  const Group ended = std::exchange(group, {});
  require_success(ended.code);
  for (size_t step = 0; step < kSetupSteps; ++step) {
    for (const Setup& setup : ended.setups) {
      // A short one has only the last steps.
      if (step + setup.size() >= kSetupSteps) setup[step + setup.size() - kSetupSteps]();
    }
  }
  launch(ended.operations);
}

}  // namespace

void add_to_group(const std::function<Operation()>& make) {
  std::optional<Operation> operation;
  const int code = code_of<int>([&] { operation = make(); });
  if (group.depth != 0 && group.code == 0) group.code = code;
  if (!operation) refuse(code);
  // With no other rank, NCCL makes a copy at once.
  if (operation->comm->rank->mesh.size() == 1 && operation->channel == Channel::Collective) return launch({*operation});
  group.operations.push_back(*operation);
  flush();
}

void add_to_group(Setup setup) {
  group.setups.push_back(std::move(setup));
  flush();
}

void start_group() { ++group.depth; }

void end_group() {
  expect(group.depth != 0, ncclInvalidUsage, "no group has been started");
  --group.depth;
  flush();
}

}  // namespace lockstep::libs::nccl

LOCKSTEP_EXPORT(ncclGroupStart, lockstep::libs::nccl::start_group)
LOCKSTEP_EXPORT(ncclGroupEnd, lockstep::libs::nccl::end_group)
