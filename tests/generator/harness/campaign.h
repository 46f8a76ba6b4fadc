// Checks many seeds, in several processes, and shrinks what fails.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "generator/harness/parties.h"
#include "generator/harness/recording.h"

namespace lockstep::generator {

/// Who is compared with the single schedule.
struct Lineup {
  std::vector<abi::Schedule> schedules = {abi::Schedule::Static, abi::Schedule::Dynamic};
  std::vector<Isa> isas = host_isas();
  /// Each seed runs at only one of the widths.
  bool rotate = false;
  bool gpu = false;
  unsigned timeout_seconds = 60;

  std::vector<Party> parties(uint64_t seed) const;
};

struct Campaign {
  Lineup lineup;
  std::vector<uint64_t> seeds;
  /// A seed that is here must give what is recorded.
  Recording expected;
  unsigned jobs = 1;
  /// A job stops after this many failures.
  unsigned max_failures = 5;
  unsigned shrink_seconds = 120;
  std::filesystem::path failure_folder = ".";
};

struct Summary {
  uint64_t kernels = 0;
  uint64_t ran_static = 0;
  uint64_t failures = 0;
  Recording gpu_results;
};

/// Prints each failure, and writes its shrunk case to the failure folder.
Summary run_campaign(const Campaign& campaign);

}  // namespace lockstep::generator
