// Texture and surface objects.
#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

CUtexObject create(Context& context, const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC* sampling) {
  forbid_unsafe_call();
  const auto texture = std::make_shared<Texture>(resource, sampling);
  return device().textures.add(texture->handle(), texture, &context);
}

}  // namespace

CUresult cuTexObjectCreate(CUtexObject* object, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* sampling,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  return in_context([&](Context& context) {
    if (view) refuse_unsupported("resource views");
    require(object != nullptr);
    *object = create(context, pointee(resource), &pointee(sampling));
  });
}

CUresult cuTexObjectDestroy(CUtexObject object) {
  return in_context([&](Context& context) {
    if (object == 0) return;
    forbid_unsafe_call();
    context.timeline.keep_for_work(device().textures.remove(object));
  });
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUtexObject object) {
  return in_context([&](Context&) { pointee(resource) = device().textures.find(object)->resource; });
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* sampling, CUtexObject object) {
  return in_context([&](Context&) { pointee(sampling) = device().textures.find(object)->sampling; });
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC* view, CUtexObject object) {
  return in_context([&](Context&) {
    device().textures.find(object);
    pointee(view) = {};
  });
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t* elements, CUarray_format format, unsigned int channels,
                                            CUdevice ordinal) {
  return initialized([&] {
    device(ordinal);
    pointee(elements) = most_linear_elements(format, channels);
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* object, const CUDA_RESOURCE_DESC* resource) {
  return in_context([&](Context& context) {
    require(object != nullptr);
    *object = create(context, pointee(resource), nullptr);
  });
}

CUresult cuSurfObjectDestroy(CUsurfObject object) { return cuTexObjectDestroy(object); }

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUsurfObject object) {
  return cuTexObjectGetResourceDesc(resource, object);
}
