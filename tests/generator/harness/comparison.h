// Runs a case under several parties and compares each with the single schedule.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "generator/harness/child_process.h"
#include "generator/harness/parties.h"

namespace lockstep::generator {

struct Failure {
  Party party;
  /// Ending::Finished for a wrong output.
  Ending ending;
  std::string description;
};

struct Verdict {
  std::optional<Failure> failure;
  std::optional<std::string> oracle_output;
  std::optional<std::string> gpu_output;
  /// The static schedule kept the kernel, where it was asked to run it.
  bool ran_static = false;
};

class Comparison {
 public:
  explicit Comparison(std::chrono::seconds timeout);

  /// Stops at the first failure.
  Verdict check(const std::string& ptx, const std::vector<Party>& parties);

  /// Whether the same party fails on this case in the same way.
  bool reproduces(const Failure& failure, const std::string& ptx);

 private:
  Outcome run(const Party& party, const std::string& ptx);

  std::chrono::seconds timeout_;
  ChildProcess cpu_;
  ChildProcess gpu_;
};

}  // namespace lockstep::generator
