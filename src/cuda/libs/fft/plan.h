// A plan, as the functions for one device and those for several share it.
#pragma once

#include <cufftXt.h>

#include <optional>
#include <vector>

#include "cuda/libs/fft/transform.h"

namespace lockstep::libs::fft {

struct Plan {
  cudaStream_t stream = nullptr;
  /// Null until the plan is made.
  std::shared_ptr<const Transform> transform;
  /// Only the size of its work area is wanted, so it is never made.
  bool is_estimate = false;
  cufftType type = CUFFT_C2C;
  int rank = 0;
  size_t batch = 0;
  /// Without their data. None where the arrays are packed.
  std::optional<Array> input, output;
  /// Lockstep does not use the work area, but a GPU cannot run the plan without it.
  size_t work_bytes = 0;
  bool allocates = true, has_work_area = false;
  /// Empty unless cufftXtSetGPUs has named some.
  std::vector<int> devices;
};

inline bool takes_reals(cufftType type) { return type == CUFFT_R2C || type == CUFFT_D2Z; }
inline bool gives_reals(cufftType type) { return type == CUFFT_C2R || type == CUFFT_Z2D; }
inline bool is_double(cufftType type) { return type >= CUFFT_Z2Z; }

inline size_t complex_bytes(cufftType type) {
  return is_double(type) ? sizeof(cufftDoubleComplex) : sizeof(cufftComplex);
}

Plan& find_plan(cufftHandle handle);
const Plan& made_plan(cufftHandle handle);

/// A real array that is transformed in place has rows as long as its spectrum's.
Array packed(const Plan& plan, bool is_real, bool is_in_place);

/// The plan alone decides the types, whichever function it is given to.
void run_plan(const Plan& plan, void* in, void* out, int direction);

/// Refuses a transform that cannot be divided among the plan's devices.
void check_division(const Plan& plan, const Shape& shape);

}  // namespace lockstep::libs::fft
