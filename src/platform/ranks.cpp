#include "platform/ranks.h"

#include <algorithm>
#include <cstdlib>

namespace lockstep {
namespace {

std::optional<unsigned> number_from(const char* open_mpi, const char* mpich) {
  const char* const text = std::getenv(std::getenv(open_mpi) ? open_mpi : mpich);
  return text ? std::optional<unsigned>(std::strtoul(text, nullptr, 10)) : std::nullopt;
}

}  // namespace

std::optional<unsigned> mpi_rank() { return number_from("OMPI_COMM_WORLD_RANK", "PMI_RANK"); }

unsigned ranks_on_this_host() {
  return std::max(number_from("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS").value_or(1), 1U);
}

}  // namespace lockstep
