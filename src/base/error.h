#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace lockstep {

/// Whose problem an error is, which decides what its reader should do next.
enum class Blame {
  User,  ///< The input is wrong.
  Gap,   ///< The input is valid, but Lockstep does not support it.
  Bug,   ///< Lockstep broke one of its own rules.
};

class Error : public std::runtime_error {
 public:
  Error(Blame blame, const std::string& message) : std::runtime_error(message), blame_(blame) {}

  Blame blame() const { return blame_; }

  /// Writes the message to stderr as "lockstep: error: ...", "lockstep: not supported: ..." or the like.
  void print() const;

 private:
  Blame blame_;
};

template <class... Args>
[[noreturn]] void fail(Blame blame, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(blame, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace lockstep
