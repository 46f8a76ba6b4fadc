#include "cli/coverage.h"

#include <fmt/core.h>

#include "base/error.h"
#include "tools/report/coverage.h"

namespace lockstep::cli {

Flag Coverage::flag() {
  return {"--coverage", "FILE", "write which lines and branches of device code ran, in lcov's format",
          [this](const std::string& file) {
            if (file.empty()) fail(Blame::User, "'--coverage' needs a value");
            file_ = file;
          }};
}

void Coverage::prepare(Program& program) {
  if (!is_wanted()) return;
  prepare_output(file_, program);
  if (program.options) program.options->counts_coverage = true;
  program.environment.set("LOCKSTEP_BACKEND", "cpu");
  program.environment.set("LOCKSTEP_COVERAGE_FOLDER", std::filesystem::absolute(folder_.emplace().path()).native());
}

void Coverage::report(int status) const {
  constexpr int kFirstSignalStatus = 129;
  if (!folder_) return;
  report::report_coverage(folder_->path(), file_);
  if (status >= kFirstSignalStatus)
    fmt::print(stderr, "lockstep coverage: note: a process that a signal ends leaves no counts\n");
}

}  // namespace lockstep::cli
