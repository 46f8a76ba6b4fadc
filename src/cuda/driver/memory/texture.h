#pragma once

#include <cuda.h>

#include <memory>

#include "cuda/driver/memory/transfers.h"

namespace lockstep::driver {

/// A texture or surface object. Its handle is the address of its abi::Texture.
struct Texture {
  /// Checks the descriptions as a GPU's driver would. A surface has no sampling.
  Texture(const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC* sampling);

  CUtexObject handle() const { return reinterpret_cast<CUtexObject>(block.get()); }

  CUDA_RESOURCE_DESC resource;
  CUDA_TEXTURE_DESC sampling;
  /// One array, the levels of a mipmapped one, or none.
  std::vector<std::shared_ptr<Array>> arrays;
  Block block;
};

/// In a texture over linear memory.
size_t most_linear_elements(CUarray_format format, unsigned channels);

size_t channel_bytes(CUarray_format format);

}  // namespace lockstep::driver
