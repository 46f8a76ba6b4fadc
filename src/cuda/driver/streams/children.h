#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "cuda/driver/module.h"

namespace lockstep::driver {

/// Collects the launches that one grid makes. They run once it has ended.
class Children final : public launch::DeviceRuntime {
 public:
  struct Child {
    std::shared_ptr<Function> function;
    launch::ChildLaunch launch;
    std::vector<std::byte> arguments;

    /// Refuses if the kernel cannot be compiled.
    KernelRun prepare();
  };

  Children(const LoadedProgram& parent, uint64_t most_pending) : parent_(parent), most_pending_(most_pending) {}

  uint32_t launch(const launch::ChildLaunch& child) override;
  uint32_t exchange_error(uint64_t thread, uint32_t error) override;

  /// Pushes them so that they are popped in the order of their launches, with tail launches last.
  void move_onto(std::vector<Child>& stack);

 private:
  const LoadedProgram& parent_;
  const uint64_t most_pending_;
  std::mutex mutex_;
  std::vector<Child> children_;
  uint64_t tails_ = 0;
  std::map<uint64_t, uint32_t> errors_;
};

}  // namespace lockstep::driver
