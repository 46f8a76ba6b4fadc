// What an MPI launcher tells each process that it starts.
#pragma once

#include <optional>

namespace lockstep {

std::optional<unsigned> mpi_rank();

/// This one included.
unsigned ranks_on_this_host();

}  // namespace lockstep
