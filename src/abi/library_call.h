// Work that cuBLAS and the other libraries put on a stream. It runs as host code, on device memory.
#pragma once

#include <cstddef>
#include <functional>

namespace lockstep::abi {

struct Region {
  const void* start;
  /// In bytes, as is the pitch.
  size_t width;
  size_t rows = 1, pitch = 0;

  size_t span() const { return width == 0 || rows == 0 ? 0 : (rows - 1) * pitch + width; }
};

/// What such work asks of the device while it runs.
class LibraryDevice {
 public:
  /// Before any use of device memory. They throw if the region is none, which ends the call.
  virtual void read(const Region& region) = 0;
  virtual void write(const Region& region) = 0;

  virtual unsigned threads() const = 0;
  /// Shares the indices below the count among those threads. The body must not call the functions above.
  virtual void for_each(size_t count, const std::function<void(size_t)>& body) = 0;

 protected:
  ~LibraryDevice() = default;
};

/// What a GPU would multiply with.
enum class Arithmetic { Float, Double, TensorTf32, TensorHalf, TensorInt8 };

struct LibraryCall {
  const char* name;
  /// Roughly, in arithmetic operations.
  double cost;
  std::function<void(LibraryDevice&)> run;
  /// Of a product of matrices, for the GPU's clock. Any other call is taken to do its cost in floats.
  double multiply_adds = 0;
  Arithmetic arithmetic = Arithmetic::Float;

  /// Below this cost, waking another thread takes longer than the work.
  static constexpr double kBriefCost = 1 << 19;
};

}  // namespace lockstep::abi
