// A kernel with all that is needed to run it, and its form as one PTX file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "abi/dim3.h"

namespace lockstep::generator {

inline constexpr const char* kKernelName = "generated";
inline constexpr uint32_t kInputBytes = 256 * 1024;

/// The output starts with this many zero bytes, on which float atomics are exact. The rest starts out random.
inline constexpr uint32_t kZeroedBytes = 64;

/// The kernel's parameters are the input's address, the output's address and the array `numbers`.
struct Setup {
  abi::Dim3 grid;
  abi::Dim3 block;
  uint32_t dynamic_shared_bytes = 0;
  uint32_t output_bytes = kZeroedBytes;
  uint64_t input_seed = 0;
  bool exact_loads = false;
  std::vector<uint32_t> numbers;

  bool operator==(const Setup&) const = default;
};

/// The comments that start a case's file.
std::string describe(const Setup& setup);

/// Reads those comments. Throws an Error that names one that is missing or malformed.
Setup parse_setup(std::string_view ptx);

std::string initial_input(const Setup& setup);
std::string initial_output(const Setup& setup);

}  // namespace lockstep::generator
