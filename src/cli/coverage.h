// `--coverage`, for the commands that take it.
#pragma once

#include "base/files.h"
#include "cli/program.h"

namespace lockstep::cli {

class Coverage {
 public:
  Flag flag();
  bool is_wanted() const { return !file_.empty(); }

  // Before and after the run. Unless it is wanted, they do nothing.
  void prepare(Program& program);
  void report(int status) const;

 private:
  std::string file_;
  std::optional<TemporaryFolder> folder_;
};

}  // namespace lockstep::cli
