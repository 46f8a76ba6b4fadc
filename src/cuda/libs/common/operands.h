// Scalars, and the memory that vectors and matrices take.
#pragma once

#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "cuda/libs/common/library.h"

namespace lockstep::libs {

using Index = int64_t;

/// In the host's memory it is read at the call, and in the device's when the stream gets there.
class Scalar {
 public:
  Scalar() = default;
  Scalar(bool is_on_device, const void* value, size_t bytes) : bytes_(bytes) {
    if (is_on_device) {
      on_device_ = value;
    } else {
      std::memcpy(copy_.data(), abi::visible(value), bytes);
    }
  }

  bool is_on_host() const { return on_device_ == nullptr; }

  /// Whether the host can tell that it has that value.
  template <class T>
  bool is_known(T value) const {
    return is_on_host() && *reinterpret_cast<const T*>(copy_.data()) == value;
  }

  const void* read(LibraryDevice& device) const {
    if (!on_device_) return copy_.data();
    device.read({on_device_, bytes_});
    return on_device_;
  }

 private:
  alignas(16) std::array<std::byte, 2 * sizeof(double)> copy_{};
  const void* on_device_ = nullptr;
  size_t bytes_ = 0;
};

template <class T>
Region vector_region(const T* data, Index count, Index step) {
  if (step == 0 || std::abs(step) == 1) return {data, sizeof(T) * (step == 0 ? count != 0 : count)};
  return {data, sizeof(T), static_cast<size_t>(count), sizeof(T) * std::abs(step)};
}

inline Region matrix_region(const void* data, size_t element_bytes, Index rows, Index columns, Index stride) {
  if (rows == stride) return {data, element_bytes * rows * columns};
  return {data, element_bytes * rows, static_cast<size_t>(columns), element_bytes * stride};
}

inline void update(LibraryDevice& device, const Region& region, bool reads = true) {
  if (reads) device.read(region);
  device.write(region);
}

/// A batch's addresses, which are themselves in device memory.
template <class T>
std::vector<T*> read_batch(LibraryDevice& device, T* const* addresses, Index count) {
  device.read({static_cast<const void*>(addresses), sizeof(void*) * count});
  std::vector<T*> batch(addresses, addresses + count);
  for (T*& address : batch) address = abi::backing(address);
  return batch;
}

inline const void* address_in(LibraryDevice& device, const void* addresses, Index item) {
  return read_batch(device, static_cast<void* const*>(addresses) + item, 1)[0];
}

}  // namespace lockstep::libs
