// How long a GPU's work other than a program's own kernels would take, in seconds.
#pragma once

#include <cstdint>

#include "abi/library_call.h"
#include "gpu/model.h"

namespace lockstep::gpu {

enum class Memory { Pageable, Pinned, Device };

/// How long a copy engine is busy. There is one for each direction.
double copy_seconds(const Model& model, Memory to, Memory from, uint64_t bytes);
double fill_seconds(const Model& model, uint64_t bytes);

enum class Routine { Product, Vector, Transform, Random };
using abi::Arithmetic;

/// A library's call, such as a product of matrices or a transform.
struct LibraryWork {
  Arithmetic arithmetic = Arithmetic::Float;
  /// A fused multiply-add is two.
  double operations = 0;
  /// Of the operands that it reads and of the results that it writes.
  double bytes = 0;
  Routine routine = Routine::Product;
};
double library_seconds(const Model& model, const LibraryWork& work);

}  // namespace lockstep::gpu
