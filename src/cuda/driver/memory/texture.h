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
  std::shared_ptr<Array> array;
  Block block;
};

size_t channel_bytes(CUarray_format format);

}  // namespace lockstep::driver
