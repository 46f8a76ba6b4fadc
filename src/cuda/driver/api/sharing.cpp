// Memory, pools and events that several processes use.
#include <algorithm>

#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

void check_handle_type(CUmemAllocationHandleType type, unsigned long long flags = 0) {
  if (type == CU_MEM_HANDLE_TYPE_FABRIC) refuse_unsupported("fabric handles");
  require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && flags == 0);
}

void give_descriptor(void* descriptor, const SharedFile* file) {
  require(descriptor != nullptr);
  require_because(file != nullptr, "it was not created with the handle type of a POSIX file descriptor");
  *static_cast<int*>(descriptor) = file->new_descriptor();
}

/// Processes may see the machine's devices under different ordinals.
CUdevice home_of(const SharedFile& file) {
  const std::vector<int>& numbers = device().numbers;
  const auto found = std::ranges::find(numbers, file.label().device);
  require(found != numbers.end(), CUDA_ERROR_INVALID_DEVICE);
  return static_cast<CUdevice>(found - numbers.begin());
}

}  // namespace

CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr address) {
  return in_context([&](Context&) {
    require(handle != nullptr);
    const std::optional<Allocation> allocation = device().allocations.find(address);
    require_memory(allocation.has_value(), address, 0);
    require_because(allocation->can_be_exported(), "only this process's memory from cudaMalloc has such a handle");
    *handle = pack<CUipcMemHandle>(export_memory(*allocation));
  });
}

CUresult cuIpcOpenMemHandle(CUdeviceptr* address, CUipcMemHandle handle, unsigned int flags) {
  return in_context([&](Context& context) {
    require(address != nullptr && flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    *address = device().imports.open(context, unpack(handle));
  });
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
  return in_context([&](Context&) { device().imports.close(address); });
}

CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event) {
  return in_context([&](Context&) {
    require(handle != nullptr);
    const std::shared_ptr<Event> found = device().events.find(event);
    if (!found->shared) explain_refusal("the event was not created with cudaEventInterprocess");
    require(found->shared.has_value(), CUDA_ERROR_INVALID_HANDLE);
    *handle = found->shared->handle();
  });
}

CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle) {
  return in_context([&](Context& context) {
    require(event != nullptr);
    *event = device().events.add(std::make_shared<Event>(context.timeline, false, SharedEvent(handle)), &context);
  });
}

CUresult cuMemExportToShareableHandle(void* descriptor, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  return initialized([&] {
    check_handle_type(type, flags);
    give_descriptor(descriptor, device().virtual_memory.file_of(handle).get());
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* descriptor,
                                        CUmemAllocationHandleType type) {
  return initialized([&] {
    check_handle_type(type);
    require(handle != nullptr);
    const std::shared_ptr<SharedFile> file = open_descriptor(descriptor, Shared::Mappable);
    *handle = device().virtual_memory.import_file(file, home_of(*file));
  });
}

CUresult cuMemPoolExportToShareableHandle(void* descriptor, CUmemoryPool pool, CUmemAllocationHandleType type,
                                          unsigned long long flags) {
  return initialized([&] {
    check_handle_type(type, flags);
    const std::shared_ptr<Pool> found = device().pools.find(pool);
    give_descriptor(descriptor, found->is_imported ? nullptr : found->identity.get());
    found->is_exported = true;
  });
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool* pool, void* descriptor, CUmemAllocationHandleType type,
                                            unsigned long long flags) {
  return initialized([&] {
    check_handle_type(type, flags);
    require(pool != nullptr);
    const std::shared_ptr<SharedFile> file = open_descriptor(descriptor, Shared::PoolIdentity);
    *pool = device().pools.add(std::make_shared<Pool>(home_of(*file), 0, file, /*is_imported=*/true), &device());
  });
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData* data, CUdeviceptr address) {
  return initialized([&] {
    const Allocation allocation = device().allocations.find(address).value_or(Allocation{});
    require(data != nullptr);
    require_because(allocation.share && allocation.share->pool->is_exported,
                    "that memory is not from a pool that has been exported");
    SharedPart part = export_memory(allocation);
    part.pool = allocation.share->pool->identity->name().serial;
    *data = pack<CUmemPoolPtrExportData>(part);
  });
}

CUresult cuMemPoolImportPointer(CUdeviceptr* address, CUmemoryPool pool, CUmemPoolPtrExportData* data) {
  return initialized([&] {
    const std::shared_ptr<Pool> found = device().pools.find(pool);
    const SharedPart part = unpack(pointee(data));
    require(address != nullptr);
    require_because(found->is_imported && found->identity->name().serial == part.pool,
                    "that memory is not from the pool that this one was imported from");
    Context* const current = Context::current();
    *address = Imports::map(current ? *current : device().primary_context(found->ordinal), part,
                            Allocation::Origin::ImportedPool);
  });
}
