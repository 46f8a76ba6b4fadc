// How much memory this process may use.
#pragma once

#include <cstdint>
#include <optional>

namespace lockstep {

/// What `ulimit -v` allowed when this was first asked, in bytes. Under a limit, reserving addresses is not free.
std::optional<uint64_t> address_space_limit() noexcept;

/// How much the machine, the container and that limit can spare for a program's device memory.
uint64_t spare_host_memory();

}  // namespace lockstep
