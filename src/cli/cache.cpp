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

/// Those whose names end in a digest, and so nothing that the user may have put there.
std::vector<fs::path> pythons_folders(const fs::path& part) {
  constexpr size_t kDigestLength = 32;
  std::vector<fs::path> folders;
  for (std::error_code absent; const fs::path& each : fs::directory_iterator(part, absent)) {
    const std::string name = each.filename();
    if (name.size() - name.find_last_not_of("0123456789abcdef") == kDigestLength + 1) folders.push_back(each);
  }
  return folders;
}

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
  uintmax_t bytes = 0;
  for (const fs::path& folder : pythons_folders(python)) {
    if (!arguments.empty()) fs::remove_all(folder);
    for (std::error_code absent; const auto& entry : fs::recursive_directory_iterator(folder, absent))
      bytes += entry.is_regular_file() ? entry.file_size() : 0;
  }
  fmt::print("{}: {:.1f} MB\n", python.native(), bytes / 1e6);
}

}  // namespace lockstep::cli
