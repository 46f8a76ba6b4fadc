// The launches of CUDA 2, which keep their block's shape and their arguments in the function.
#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

constexpr size_t kMostParameterBytes = 32764;

/// As on a GPU, the caller keeps its threads from doing this at once.
template <class Body>
CUresult with_stored(CUfunction handle, const Body& body) {
  return in_context([&](Context&) {
    const std::shared_ptr<Function> function = device().functions.find(handle);
    return body(*function, function->stored_launch);
  });
}

}  // namespace

CUresult cuFuncSetBlockShape(CUfunction handle, int x, int y, int z) {
  return with_stored(handle, [&](const Function& function, StoredLaunch& stored) {
    const abi::Dim3 block = {static_cast<uint32_t>(x), static_cast<uint32_t>(y), static_cast<uint32_t>(z)};
    function.check_limits({{1, 1, 1}, block});
    stored.block = block;
  });
}

CUresult cuFuncSetSharedSize(CUfunction handle, unsigned int bytes) {
  return with_stored(handle, [&](const Function& function, StoredLaunch& stored) {
    require(std::cmp_less_equal(bytes, function.attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)));
    stored.shared_bytes = bytes;
  });
}

CUresult cuParamSetSize(CUfunction handle, unsigned int bytes) {
  return with_stored(handle, [&](const Function&, StoredLaunch& stored) {
    require(bytes <= kMostParameterBytes);
    stored.arguments.resize(std::max<size_t>(stored.arguments.size(), bytes));
    stored.argument_bytes = bytes;
  });
}

CUresult cuParamSetv(CUfunction handle, int offset, void* value, unsigned int bytes) {
  return with_stored(handle, [&](const Function&, StoredLaunch& stored) {
    const size_t end = static_cast<size_t>(offset) + bytes;
    require(value != nullptr && offset >= 0 && end <= kMostParameterBytes);
    stored.arguments.resize(std::max(stored.arguments.size(), end));
    std::copy_n(static_cast<const std::byte*>(value), bytes, stored.arguments.begin() + offset);
  });
}

CUresult cuParamSeti(CUfunction handle, int offset, unsigned int value) {
  return cuParamSetv(handle, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction handle, int offset, float value) {
  return cuParamSetv(handle, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction handle, int width, int height, CUstream stream) {
  return with_stored(handle, [&](const Function&, StoredLaunch& stored) {
    std::array<void*, 5> extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, stored.arguments.data(), CU_LAUNCH_PARAM_BUFFER_SIZE,
                                  &stored.argument_bytes, CU_LAUNCH_PARAM_END};
    const auto [x, y, z] = stored.block;
    return cuLaunchKernel(handle, width, height, 1, x, y, z, stored.shared_bytes, stream, nullptr,
                          stored.argument_bytes == 0 ? nullptr : extra.data());
  });
}

CUresult cuLaunchGrid(CUfunction handle, int width, int height) {
  return cuLaunchGridAsync(handle, width, height, nullptr);
}

CUresult cuLaunch(CUfunction handle) { return cuLaunchGrid(handle, 1, 1); }
