#pragma once

#include <cstddef>
#include <functional>

namespace lockstep {

/// The least stack of a thread of Lockstep's, whatever `ulimit -s` says.
inline constexpr size_t kThreadStackBytes = size_t{8} << 20;

/// Starts a detached thread that takes its own faults and no other signal, whatever the caller blocks. Throws
/// std::system_error.
void start_background_thread(const char* name, std::function<void()> body);

}  // namespace lockstep
