#include "toolchain/nvcc/preamble.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "toolchain/nvcc/precompiled.h"

namespace lockstep::toolchain {
namespace {

/// The header that may be read first, in place of where the source includes it. Empty if anything but comments and
/// the system's headers comes before it.
std::string_view heavy_header_of(std::string_view text) {
  // Each includes those after it.
  static constexpr auto kHeavy = std::to_array<std::string_view>(
      {"torch/extension.h", "torch/torch.h", "torch/all.h", "torch/types.h", "ATen/ATen.h"});
  constexpr std::string_view kInclude = "#include <";
  auto found = kHeavy.end();
  while (!text.empty()) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size());
    if (line.starts_with("//")) continue;
    if (!line.starts_with(kInclude)) break;
    const std::string_view name = line.substr(kInclude.size(), line.find('>') - kInclude.size());
    found = std::min(found, std::ranges::find(kHeavy, name));
    // Another library's may define what changes them.
    const bool is_known = name.starts_with("torch/") || name.starts_with("ATen/") || name.starts_with("c10/") ||
                          name.starts_with("cuda") || name.starts_with("std") ||
                          name.find('.') == std::string_view::npos;
    if (!is_known) break;
  }
  return found == kHeavy.end() ? "" : *found;
}

}  // namespace

void precompile_heavy_header(const std::string& source, const std::vector<Command*>& passes) {
  // A pipe can be read only once.
  if (std::error_code absent; !std::filesystem::is_regular_file(source, absent)) return;
  if (const std::string_view header = heavy_header_of(read_file(source)); !header.empty())
    precompile_header(header, passes);
}

}  // namespace lockstep::toolchain
