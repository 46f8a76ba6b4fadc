#pragma once

#include <string>
#include <vector>

/// What Lockstep needs of its own tree and of the system, and what to do when that is not there.
namespace lockstep::toolchain {

struct Diagnosis {
  /// The versions of clang and of the system's libraries, if they could be found out.
  std::string compiler;
  /// Each says what would mend it.
  std::vector<std::string> faults;
};

Diagnosis diagnose_installation();

/// For after a compilation has failed: throws an Error that names a package if the system's headers are to blame.
void require_system_headers();

}  // namespace lockstep::toolchain
