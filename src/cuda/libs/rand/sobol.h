// Joe and Kuo's direction numbers for Sobol's sequences. Boost has those of the first 3,667 dimensions.
#pragma once

#include <curand.h>

namespace lockstep::libs::random_numbers {

void check_dimensions(unsigned dimensions);

/// A row for each dimension. Reading one of the rows that only NVIDIA's table has is a fault.
curandDirectionVectors32_t* narrow_directions();
curandDirectionVectors64_t* wide_directions();

}  // namespace lockstep::libs::random_numbers
