#include "cuda/runtime/arrays.h"

#include <algorithm>
#include <array>

#include "cuda/runtime/driver.h"

namespace lockstep::runtime {
namespace {

struct Format {
  CUarray_format format;
  cudaChannelFormatKind kind;
  int bits;
};

constexpr std::array<Format, 8> kFormats{{
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
}};

}  // namespace

CUDA_ARRAY3D_DESCRIPTOR describe_array(const cudaChannelFormatDesc& channels, const cudaExtent& extent,
                                       unsigned flags) {
  const auto [x, y, z, w, kind] = channels;
  const auto* const format =
      std::ranges::find_if(kFormats, [&](const Format& known) { return known.kind == kind && known.bits == x; });
  const bool alike = (y == x || (y == 0 && z == 0)) && (z == x || z == 0) && w == z;
  require(format != kFormats.end() && alike, cudaErrorInvalidChannelDescriptor);
  return {extent.width, extent.height, extent.depth, format->format, static_cast<unsigned>((x + y + z + w) / x), flags};
}

CUDA_ARRAY3D_DESCRIPTOR descriptor_of(cudaArray_const_t array) {
  CUDA_ARRAY3D_DESCRIPTOR descriptor;
  require_success(DRIVER(cuArray3DGetDescriptor)(&descriptor, driver_array(array)));
  return descriptor;
}

cudaChannelFormatDesc channels_of(const CUDA_ARRAY3D_DESCRIPTOR& descriptor) {
  const auto* const format = std::ranges::find(kFormats, descriptor.Format, &Format::format);
  require(format != kFormats.end(), cudaErrorInvalidChannelDescriptor);
  const auto bits = [&](unsigned channel) { return channel < descriptor.NumChannels ? format->bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), format->kind};
}

size_t element_bytes(cudaArray_const_t array) {
  const CUDA_ARRAY3D_DESCRIPTOR descriptor = descriptor_of(array);
  return channels_of(descriptor).x / 8 * descriptor.NumChannels;
}

cudaArray_t level_of(cudaMipmappedArray_const_t whole, unsigned level) {
  CUarray array = nullptr;
  auto* const handle = reinterpret_cast<CUmipmappedArray>(const_cast<cudaMipmappedArray_t>(whole));
  require_success(DRIVER(cuMipmappedArrayGetLevel)(&array, handle, level));
  return reinterpret_cast<cudaArray_t>(array);
}

}  // namespace lockstep::runtime
