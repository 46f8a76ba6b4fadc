// How long a GPU's work other than a program's own kernels would take, in seconds.
#pragma once

#include <cstdint>

#include "gpu/model.h"

namespace lockstep::gpu {

enum class Memory { Pageable, Pinned, Device };

/// How long a copy engine is busy. There is one for each direction.
double copy_seconds(const Model& model, Memory to, Memory from, uint64_t bytes);
double fill_seconds(const Model& model, uint64_t bytes);

enum class Routine { Product, Vector, Transform, Random };
enum class Arithmetic { Float, Double, TensorTf32, TensorHalf, TensorInt8 };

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

/// What lies around the work itself.
struct Overheads {
  /// How long the host spends in each of these calls.
  double launch_call, copy_call, event_call, graph_call, allocation_call, free_call;
  /// From the return of a call until an idle GPU starts on its work.
  double start;
  /// How long an event's record keeps its stream.
  double event;
  /// From the end of the work until a host that waits for it goes on.
  double wake;
  /// What a kernel in a graph takes less than one in a stream.
  double graph_saving;
};
Overheads overheads(const Model& model);

}  // namespace lockstep::gpu
