// What `lockstep check` shows and writes.
#pragma once

#include <filesystem>
#include <string>

#include "tools/report/suppressions.h"

namespace lockstep::report {

struct CheckOutputs {
  /// Files to write, where they are not empty.
  std::string json, sarif, html;
};

/// Prints what the checked processes found, and returns whether they pass: something was checked, and each
/// finding is suppressed. With `needs_check_build`, a kernel of an ordinary build fails them too.
bool report_findings(const std::filesystem::path& spool, const Suppressions& suppressions, const CheckOutputs& outputs,
                     bool needs_check_build);

}  // namespace lockstep::report
