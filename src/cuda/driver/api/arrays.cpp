// CUDA arrays.
#include <algorithm>
#include <string>

#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

constexpr size_t kCubeFaces = 6;

/// `use` is Texture or Surface, as in the names of the device's attributes.
bool fits(const CUDA_ARRAY3D_DESCRIPTOR& array, const std::string& use) {
  const size_t width = array.Width, height = array.Height, depth = array.Depth;
  const auto most = [&](const char* what) -> size_t { return device().model.attribute("Max" + use + what); };
  const bool is_layered = (array.Flags & CUDA_ARRAY3D_LAYERED) != 0;
  if (array.Flags & CUDA_ARRAY3D_CUBEMAP) {
    if (width != height || depth == 0 || depth % kCubeFaces != 0) return false;
    return is_layered ? width <= most("CubemapLayeredWidth") && depth <= most("CubemapLayeredLayers")
                      : width <= most("CubemapWidth") && depth == kCubeFaces;
  }
  if (is_layered && depth == 0) return false;
  if (is_layered && height == 0) return width <= most("1DLayeredWidth") && depth <= most("1DLayeredLayers");
  if (is_layered)
    return width <= most("2DLayeredWidth") && height <= most("2DLayeredHeight") && depth <= most("2DLayeredLayers");
  if (height == 0) return depth == 0 && width <= most("1DWidth");
  if (depth == 0) return width <= most("2DWidth") && height <= most("2DHeight");
  if (width <= most("3DWidth") && height <= most("3DHeight") && depth <= most("3DDepth")) return true;
  return use == "Texture" && width <= most("3DWidthAlt") && height <= most("3DHeightAlt") &&
         depth <= most("3DDepthAlt");
}

void check_shape(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  constexpr unsigned kKnownFlags = 0xff;
  require(array.Width != 0 && (array.Flags & ~kKnownFlags) == 0);
  require(array.NumChannels == 1 || array.NumChannels == 2 || array.NumChannels == 4);
  require_because(fits(array, array.Flags & CUDA_ARRAY3D_SURFACE_LDST ? "Surface" : "Texture"),
                  "no array with those flags is {}x{}x{}", array.Width, array.Height, array.Depth);
  if (array.Flags & CUDA_ARRAY3D_TEXTURE_GATHER) {
    const gpu::Model& model = device().model;
    require(array.Height != 0 && array.Depth == 0 && array.Width <= model.attribute("MaxTexture2DGatherWidth") &&
            array.Height <= model.attribute("MaxTexture2DGatherHeight"));
  }
}

std::shared_ptr<Array> allocate(const CUDA_ARRAY3D_DESCRIPTOR& descriptor, bool is_level) {
  const auto& [width, height, depth, format, channels, flags] = descriptor;
  const Extent extent{width * channel_bytes(format) * channels, std::max<size_t>(height, 1),
                      std::max<size_t>(depth, 1)};
  Block block = device().memory.allocate(extent.bytes(), AddressSpace::Use::Array);
  require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  return std::make_shared<Array>(descriptor, extent,
                                 observe_opaque(std::move(block), extent.bytes(), /*is_array=*/true), is_level);
}

void release(CUarray array) {
  const std::shared_ptr<Array> removed = device().arrays.remove(array);
  // A texture object may still hold the memory, but must not use it.
  if (observer()) observer()->freed(reinterpret_cast<uintptr_t>(removed->block.get()), removed->extent.bytes());
}

/// Each is half as large as the one before, along each axis that the array has. There are at most `count`.
std::vector<std::shared_ptr<Array>> allocate_levels(CUDA_ARRAY3D_DESCRIPTOR level, unsigned count) {
  const bool is_volume = (level.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) == 0;
  std::vector<std::shared_ptr<Array>> levels = {allocate(level, /*is_level=*/true)};
  while (levels.size() < count && std::max({level.Width, level.Height, is_volume ? level.Depth : 0}) > 1) {
    const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
    halve(level.Width);
    halve(level.Height);
    if (is_volume) halve(level.Depth);
    levels.push_back(allocate(level, /*is_level=*/true));
  }
  return levels;
}

}  // namespace

CUresult cuArray3DCreate(CUarray* handle, const CUDA_ARRAY3D_DESCRIPTOR* descriptor) {
  return in_context([&](Context& context) {
    forbid_unsafe_call();
    require(handle != nullptr);
    check_shape(pointee(descriptor));
    *handle = device().arrays.add(allocate(*descriptor, /*is_level=*/false), &context);
  });
}

CUresult cuArrayCreate(CUarray* handle, const CUDA_ARRAY_DESCRIPTOR* flat) {
  if (!flat) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_ARRAY3D_DESCRIPTOR descriptor = {flat->Width, flat->Height, 0, flat->Format, flat->NumChannels, 0};
  return cuArray3DCreate(handle, &descriptor);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array) {
  return in_context([&](Context&) { pointee(descriptor) = device().arrays.find(array)->descriptor; });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* descriptor, CUarray array) {
  return in_context([&](Context&) {
    const auto [width, height, depth, format, channels, flags] = device().arrays.find(array)->descriptor;
    require(depth == 0);
    pointee(descriptor) = {width, height, format, channels};
  });
}

CUresult cuArrayDestroy(CUarray array) {
  return in_context([&](Context& context) {
    forbid_unsafe_call();
    context.synchronize();
    if (!device().arrays.find(array)->is_level) release(array);
  });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor,
                                unsigned int levels) {
  return in_context([&](Context& context) {
    forbid_unsafe_call();
    require(array != nullptr);
    check_shape(pointee(descriptor));
    const gpu::Model& model = device().model;
    require(descriptor->Width <= model.attribute(descriptor->Height == 0 ? "MaxTexture1DMipmappedWidth"
                                                                         : "MaxTexture2DMipmappedWidth") &&
            descriptor->Height <= model.attribute("MaxTexture2DMipmappedHeight"));
    const auto whole = std::make_shared<MipmappedArray>();
    for (const auto& level : allocate_levels(*descriptor, levels))
      whole->levels.push_back(device().arrays.add(level, &context));
    *array = device().mipmapped_arrays.add(whole, &context);
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray whole, unsigned int level) {
  return in_context([&](Context&) {
    const std::shared_ptr<MipmappedArray> found = device().mipmapped_arrays.find(whole);
    require_because(level < found->levels.size(), "the array has only {} levels", found->levels.size());
    pointee(array) = found->levels[level];
  });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) {
  return in_context([&](Context& context) {
    forbid_unsafe_call();
    context.synchronize();
    std::ranges::for_each(device().mipmapped_arrays.remove(array)->levels, release);
  });
}
