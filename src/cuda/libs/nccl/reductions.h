// Arithmetic on NCCL's types. As on a GPU, each step rounds to the type, and integers wrap.
#pragma once

#include <nccl.h>

#include <span>

namespace lockstep::libs::nccl {

size_t width_of(ncclDataType_t type);

void combine(ncclDataType_t type, ncclRedOp_t reduction, std::span<std::byte> totals, const std::byte* terms);
void scale(ncclDataType_t type, std::span<std::byte> terms, const void* factor);

/// An average divides floats before they are added, and integers after.
void divide_for_average(ncclDataType_t type, std::span<std::byte> values, int ranks, bool are_totals);

}  // namespace lockstep::libs::nccl
