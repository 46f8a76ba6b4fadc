// What `lockstep check` shows and writes.
#pragma once

#include <filesystem>
#include <string>

#include "report/suppressions.h"

namespace lockstep::report {

struct CheckOutputs {
  /// Files to write, where they are not empty.
  std::string json, sarif;
};

/// Prints what the checked processes found, and returns how many findings are not suppressed.
size_t report_findings(const std::filesystem::path& spool, const Suppressions& suppressions,
                       const CheckOutputs& outputs);

}  // namespace lockstep::report
