#include "cuda/driver/visible_devices.h"

#include <algorithm>
#include <bit>
#include <boost/algorithm/string.hpp>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>

#include "base/config.h"
#include "base/error.h"
#include "base/refusal.h"
#include "gpu/identity.h"

namespace lockstep::driver {
namespace {

constexpr std::string_view kUuidPrefix = "GPU-";

/// What follows the number is ignored.
std::optional<int> find_by_number(const std::string& entry, int installed) {
  char* end = nullptr;
  const long number = std::strtol(entry.c_str(), &end, 10);
  return end != entry.c_str() && number >= 0 && number < installed ? std::optional<int>(number) : std::nullopt;
}

/// The first digits are enough, if only one device has them.
std::optional<int> find_by_uuid(const std::string& entry, int installed) {
  if (!entry.starts_with(kUuidPrefix)) return std::nullopt;
  const std::string digits = boost::erase_all_copy(entry.substr(kUuidPrefix.size()), "-").substr(0, 2 * sizeof(CUuuid));
  std::vector<int> matches;
  for (int number = 0; number < installed; ++number) {
    std::string own;
    for (const char byte : uuid_of(number).bytes) own += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    if (!digits.empty() && boost::istarts_with(own, digits)) matches.push_back(number);
  }
  return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

}  // namespace

std::vector<int> visible_devices() {
  const int installed = static_cast<int>(config::number("LOCKSTEP_DEVICES").value_or(1));
  const auto& setting = config::text_if_set("CUDA_VISIBLE_DEVICES");
  std::vector<int> visible(setting ? 0 : installed);
  std::iota(visible.begin(), visible.end(), 0);
  if (!setting) return visible;

  std::vector<std::string> entries;
  boost::split(entries, *setting, boost::is_any_of(","));
  // The first entry decides the form of all, and the first that names no device ends the list.
  const auto find = setting->starts_with(kUuidPrefix) ? find_by_uuid : find_by_number;
  for (const std::string& entry : entries) {
    const std::optional<int> number = find(entry, installed);
    if (!number) break;
    require(std::ranges::count(visible, *number) == 0, CUDA_ERROR_INVALID_DEVICE);
    visible.push_back(*number);
  }
  require(!visible.empty(), CUDA_ERROR_NO_DEVICE);
  return visible;
}

CUuuid uuid_of(int number) { return std::bit_cast<CUuuid>(gpu::uuid_of(number)); }

}  // namespace lockstep::driver
