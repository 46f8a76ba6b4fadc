#pragma once

#include "abi/block.h"

namespace lockstep::arm {

/// The start of the runner's input. The kernel's numbers, input, output and variables follow, in that order.
struct Job {
  abi::KernelTraits traits;
  abi::Dim3 grid;
  abi::Dim3 block;
  uint32_t dynamic_shared_offset;
  uint32_t dynamic_shared_bytes;
  uint32_t number_bytes;
  uint32_t input_bytes;
  uint32_t output_bytes;
  uint32_t variable_bytes;
};

}  // namespace lockstep::arm
