#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// A process's control groups, of version 1 or 2. A limit is the tightest among its groups and their parents.
class ControlGroups {
 public:
  /// `membership` is the text of /proc/self/cgroup, and `mount` is where the groups are.
  ControlGroups(std::string membership, std::filesystem::path mount)
      : membership_(std::move(membership)), mount_(std::move(mount)) {}

  static ControlGroups of_this_process();

  /// In whole cores.
  std::optional<uint64_t> core_quota() const;
  /// In bytes.
  std::optional<uint64_t> memory_limit() const;

 private:
  using Limit = std::optional<uint64_t>;

  Limit tightest(std::string_view controller, Limit (*limit_of)(const std::filesystem::path& group)) const;

  std::string membership_;
  std::filesystem::path mount_;
};

}  // namespace lockstep
