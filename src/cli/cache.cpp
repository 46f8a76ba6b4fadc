#include <fmt/core.h>

#include "base/disk_cache.h"
#include "base/error.h"
#include "cli/program.h"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHelp = R"(Usage: lockstep cache [clear]

Shows where compiled programs, kernels and headers are kept and how much room they take, or removes them.
)";

}  // namespace

void cache(const Arguments& arguments) {
  if (asks_for_help(arguments)) return fmt::print("{}", kHelp);
  if (!arguments.empty() && arguments != Arguments{"clear"}) fail(Blame::User, "`lockstep cache` takes only `clear`");
  for (const std::string_view part :
       {DiskCache::kPrograms, DiskCache::kKernels, DiskCache::kHeaders, DiskCache::kPreambles}) {
    const DiskCache cache(part);
    if (!cache.folder()) return fmt::print("There is no cache.\n");
    if (!arguments.empty()) cache.clear();
    fmt::print("{}: {:.1f} MB\n", cache.folder()->native(), cache.size() / 1e6);
  }
  const fs::path python = *DiskCache(DiskCache::kPython).folder();
  if (!arguments.empty()) fs::remove_all(python);
  uintmax_t bytes = 0;
  for (std::error_code absent; const auto& entry : fs::recursive_directory_iterator(python, absent))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  fmt::print("{}: {:.1f} MB\n", python.native(), bytes / 1e6);
}

}  // namespace lockstep::cli
