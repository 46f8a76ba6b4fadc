#pragma once

#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "tools/observe/locations.h"

namespace lockstep::profile {

/// Maps a kernel's instructions to the source lines that it has run so far, which it numbers.
class KernelLines {
 public:
  /// What one thread does for one line, each time that it runs a stretch.
  struct Work {
    uint32_t line;
    uint32_t instructions = 0, float_operations = 0, double_operations = 0;
  };

  explicit KernelLines(std::shared_ptr<const ptx::Program> program)
      : program_(std::move(program)), locator_(program_->syntax()) {}

  uint32_t line_of(uint32_t site);
  const std::vector<Work>& work_from(uint32_t site);

  const observe::Location& location(uint32_t line) const { return locations_[line]; }

 private:
  uint32_t number(observe::Location location);

  const std::shared_ptr<const ptx::Program> program_;
  const observe::SiteLocator locator_;
  std::vector<observe::Location> locations_;
  std::map<observe::Location, uint32_t> numbers_;
  std::unordered_map<uint32_t, uint32_t> lines_;
  std::unordered_map<uint32_t, std::vector<Work>> stretches_;
  std::unordered_map<const ptx::Function*, std::vector<bool>> stretch_starts_;
};

}  // namespace lockstep::profile
