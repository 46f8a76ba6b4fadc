#include "cuda/driver/memory/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "abi/texture.h"
#include "cuda/driver/device.h"
#include "cuda/driver/warnings.h"

namespace lockstep::driver {
namespace {

using abi::Addressing;
using abi::Reading;

constexpr size_t kStartAlignment = 512;
constexpr size_t kPitchAlignment = 32;
constexpr size_t kMaxLinearElements = size_t{1} << 30;
constexpr size_t kMaxBytes = size_t{1} << 32;
constexpr unsigned kCubeFaces = 6;

void set_format(abi::Texture& texture, CUarray_format format, unsigned channels) {
  require(channels == 1 || channels == 2 || channels == 4);
  texture.channels = channels;
  texture.channel_bytes = channel_bytes(format);
  texture.stride[0] = channels * texture.channel_bytes;
  texture.is_signed = format >= CU_AD_FORMAT_SIGNED_INT8 && format <= CU_AD_FORMAT_SIGNED_INT32;
  texture.reading = format == CU_AD_FORMAT_FLOAT  ? Reading::Float
                    : format == CU_AD_FORMAT_HALF ? Reading::Half
                                                  : Reading::Integer;
}

/// Kernels compute offsets in 32 bits.
void check_reach(uint64_t bytes) {
  if (bytes > kMaxBytes) refuse_unsupported("a texture or surface of more than 4 GiB");
}

void set_memory(abi::Texture& texture, CUdeviceptr start, size_t width, size_t height, size_t pitch) {
  require(start % kStartAlignment == 0 && start != 0);
  if (!device().allocations.find(start)) {
    Error(Blame::User, fmt::format("a texture's data at {:#x} is not memory that a GPU can reach", start)).print();
    refuse(CUDA_ERROR_INVALID_VALUE);
  }
  width = std::max<size_t>(width, 1);
  height = std::max<size_t>(height, 1);
  check_reach(uint64_t{pitch} * height);
  texture.data = start;
  texture.size = {static_cast<uint32_t>(width), static_cast<uint32_t>(height), 1};
  texture.stride[1] = pitch;
}

void set_level(abi::Texture& texture, const Array& array) {
  const auto& [width, height, depth, format, channels, flags] = array.descriptor;
  check_reach(array.extent.bytes());
  const bool is_volume = (flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) == 0;
  texture.data = reinterpret_cast<uintptr_t>(array.block.get());
  texture.size = {static_cast<uint32_t>(width), static_cast<uint32_t>(array.extent.height),
                  static_cast<uint32_t>(is_volume ? array.extent.depth : 1)};
  texture.stride[1] = array.extent.width;
  texture.stride[2] = array.extent.width * array.extent.height;
  if (!is_volume) texture.layers = std::max<size_t>(depth / (flags & CUDA_ARRAY3D_CUBEMAP ? kCubeFaces : 1), 1);
}

void set_array(abi::Texture& texture, const Array& array) {
  set_format(texture, array.descriptor.Format, array.descriptor.NumChannels);
  set_level(texture, array);
}

uint32_t border_bits(const abi::Texture& texture, float colour) {
  if (texture.reading == Reading::Half) return std::bit_cast<uint16_t>(static_cast<_Float16>(colour));
  if (texture.reading != Reading::Normalized) return std::bit_cast<uint32_t>(colour);
  const float greatest = (1U << (8 * texture.channel_bytes - texture.is_signed)) - 1;
  return std::lrint(std::fmin(std::fmax(colour, texture.is_signed ? -1.F : 0.F), 1.F) * greatest);
}

void set_sampling(abi::Texture& texture, const CUDA_TEXTURE_DESC& sampling, bool is_cube, bool is_mipmapped) {
  require(sampling.filterMode <= CU_TR_FILTER_MODE_LINEAR);
  if (sampling.flags & CU_TRSF_SRGB) refuse_unsupported("sRGB textures");
  if (sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP) refuse_unsupported("seamless cubemaps");
  if (texture.reading == Reading::Integer && texture.channel_bytes < 4 && !(sampling.flags & CU_TRSF_READ_AS_INTEGER)) {
    texture.reading = Reading::Normalized;
  }
  texture.is_filtered = sampling.filterMode == CU_TR_FILTER_MODE_LINEAR && texture.reading != Reading::Integer;
  const bool normalized = (sampling.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0 || is_cube;
  const uint32_t side = std::ranges::max(texture.size);
  // Levels differ in size, so their coordinates are fractions whatever was asked for. They do not wrap for that.
  if (normalized || is_mipmapped) texture.coordinate_bits = side <= 8192 ? 21 : side <= 65536 ? 22 : 23;
  for (size_t axis = 0; axis < texture.addressing.size(); ++axis) {
    require(sampling.addressMode[axis] <= CU_TR_ADDRESS_MODE_BORDER);
    const auto mode = static_cast<Addressing>(sampling.addressMode[axis]);
    texture.addressing[axis] = !is_cube && (normalized || mode == Addressing::Border) ? mode : Addressing::Clamp;
  }
  std::ranges::transform(sampling.borderColor, texture.border.begin(),
                         [&](float colour) { return border_bits(texture, colour); });
}

int32_t fixed_level(float level) {
  constexpr float kBeyondAny = 32;
  return std::floor(std::ldexp(std::fmin(std::fmax(level, -kBeyondAny), kBeyondAny), abi::kLevelBits));
}

/// See abi::Texture::first_level.
std::vector<abi::Texture> with_levels(abi::Texture texture, const CUDA_TEXTURE_DESC& sampling,
                                      std::span<const std::shared_ptr<Array>> levels) {
  constexpr int32_t kOne = 1 << abi::kLevelBits;
  require(sampling.mipmapFilterMode <= CU_TR_FILTER_MODE_LINEAR);
  const auto last = static_cast<int32_t>(levels.size() - 1) * kOne;
  texture.first_level = 1;
  texture.mixes_levels = sampling.mipmapFilterMode == CU_TR_FILTER_MODE_LINEAR;
  texture.level_bias = fixed_level(sampling.mipmapLevelBias);
  texture.least_level = std::clamp(fixed_level(sampling.minMipmapLevelClamp), 0, last);
  texture.most_level = std::clamp(fixed_level(sampling.maxMipmapLevelClamp), texture.least_level, last);
  if (texture.mixes_levels && texture.least_level % kOne != 0)
    warn_once(
        "a texture's least level lies between two; a fetch that names no level reads the nearer here, and mixes them "
        "on a GPU");
  set_level(texture, *levels[(texture.least_level + kOne / 2) / kOne]);
  std::vector all(1 + levels.size(), texture);
  for (size_t level = 0; level < levels.size(); ++level) set_level(all[1 + level], *levels[level]);
  return all;
}

}  // namespace

size_t most_linear_elements(CUarray_format format, unsigned channels) {
  require(channels == 1 || channels == 2 || channels == 4);
  return std::min(kMaxLinearElements, kMaxBytes / (channel_bytes(format) * channels));
}

size_t channel_bytes(CUarray_format format) {
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8: return 1;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF: return 2;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT: return 4;
  }
  refuse(CUDA_ERROR_INVALID_VALUE);
}

Texture::Texture(const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC* sampling)
    : resource(resource), sampling(sampling ? *sampling : CUDA_TEXTURE_DESC{}) {
  abi::Texture texture = {.layers = 1};
  const bool is_mipmapped = resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
  require(sampling || resource.resType == CU_RESOURCE_TYPE_ARRAY);
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    set_array(texture, *arrays.emplace_back(device().arrays.find(resource.res.array.hArray)));
  } else if (is_mipmapped) {
    const std::shared_ptr<MipmappedArray> whole = device().mipmapped_arrays.find(resource.res.mipmap.hMipmappedArray);
    for (CUarray level : whole->levels) arrays.push_back(device().arrays.find(level));
    set_array(texture, *arrays.front());
  } else if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [start, format, channels, bytes] = resource.res.linear;
    set_format(texture, format, channels);
    require(bytes / texture.stride[0] <= most_linear_elements(format, channels));
    set_memory(texture, start, bytes / texture.stride[0], 1, 0);
  } else {
    require(resource.resType == CU_RESOURCE_TYPE_PITCH2D);
    const auto& [start, format, channels, width, height, pitch] = resource.res.pitch2D;
    set_format(texture, format, channels);
    const gpu::Model& model = device().model;
    require(width <= model.attribute("MaxTexture2DLinearWidth") &&
            height <= model.attribute("MaxTexture2DLinearHeight"));
    require(pitch <= model.attribute("MaxTexture2DLinearPitch") && pitch % kPitchAlignment == 0);
    set_memory(texture, start, width, height, pitch);
  }
  set_sampling(texture, this->sampling, !arrays.empty() && (arrays.front()->descriptor.Flags & CUDA_ARRAY3D_CUBEMAP),
               is_mipmapped);

  const std::vector<abi::Texture> all =
      is_mipmapped ? with_levels(texture, this->sampling, arrays) : std::vector{texture};
  const size_t bytes = all.size() * sizeof texture;
  block = device().memory.allocate(bytes, AddressSpace::Use::Descriptor);
  require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  block = observe_opaque(std::move(block), bytes, /*is_array=*/false);
  std::memcpy(abi::backing(block.get()), all.data(), bytes);
}

}  // namespace lockstep::driver
