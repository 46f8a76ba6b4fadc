#include "cuda/coverage/coverage_files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "abi/coverage.h"
#include "base/config.h"
#include "base/error.h"
#include "base/files.h"

namespace lockstep::coverage {
namespace {

std::string_view folder() { return config::text("LOCKSTEP_COVERAGE_FOLDER"); }

/// The file appears whole, under a name that no other process or module takes.
void leave(std::string_view name, std::string_view extension, std::string_view bytes) try {
  const std::string draft = fmt::format("{}/{}-{}-{}", folder(), name.substr(0, abi::kCountersNameSize), gettid(),
                                        std::chrono::steady_clock::now().time_since_epoch().count());
  write_file(draft, bytes);
  std::rename(draft.c_str(), fmt::format("{}{}", draft, extension).c_str());
} catch (const Error& error) {
  // A report that silently lacks counts would be worse.
  error.print();
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

bool is_wanted() { return !folder().empty(); }

void leave_maps(std::string_view ptx) {
  for (size_t start = 0; (start = ptx.find(abi::kCoverageComment)) != std::string_view::npos;) {
    ptx.remove_prefix(start + abi::kCoverageComment.size());
    const std::string_view line = ptx.substr(0, ptx.find('\n'));
    leave(line, abi::kMapExtension, line.substr(line.find(' ') + 1));
  }
}

void leave_counts(std::string_view name, std::string_view bytes) { leave(name, abi::kCountsExtension, bytes); }

}  // namespace lockstep::coverage
