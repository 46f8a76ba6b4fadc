#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::report {

/// Rules for findings that the user does not want to hear of. docs/check.md has their form.
class Suppressions {
 public:
  /// Both throw an Error that says which rule is malformed.
  void add(const std::string& rule);
  void add_file(const std::string& file);

  bool matches(const std::string& kind, const std::string& file, uint32_t line, const std::string& kernel) const;

 private:
  struct Rule {
    std::string kind, place;
  };

  void add(const std::string& rule, const std::string& source);

  std::vector<Rule> rules_;
};

}  // namespace lockstep::report
