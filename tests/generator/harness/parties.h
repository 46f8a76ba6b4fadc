// The ways to run a case, whose outputs are compared.
#pragma once

#include <optional>
#include <string>

#include "abi/schedule.h"
#include "compiler/settings/settings.h"

namespace lockstep::generator {

struct Party {
  /// Absent for the GPU.
  std::optional<abi::Schedule> schedule;
  Isa isa = Isa::Baseline;

  std::string name() const {
    return schedule ? std::string(abi::name_of(*schedule)) + "/" + std::string(name_of(isa)) : "gpu";
  }
};

/// How a run ended. The values mark a child process's answer.
enum class Ending : char {
  Finished = 'f',
  HandedOver = 'h',  ///< Finished, but under another schedule than the one asked for.
  Error = 'e',
  Fault = 'x',
  StrayWrite = 's',
  Crash = 'c',
  Hang = 't',
};

struct Outcome {
  Ending ending = Ending::Finished;
  /// The output, or what went wrong.
  std::string text;

  bool finished() const { return ending == Ending::Finished || ending == Ending::HandedOver; }
};

/// Both run a case's file in this process, and throw an Error if it cannot be compiled.
Outcome run_on_cpu(const std::string& ptx, abi::Schedule schedule, Isa isa);
Outcome run_on_gpu(const std::string& ptx);

}  // namespace lockstep::generator
