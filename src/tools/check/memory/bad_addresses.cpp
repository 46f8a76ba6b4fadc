#include "tools/check/memory/bad_addresses.h"

#include <fmt/core.h>

#include <bit>

#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

uintptr_t key(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

const char* deed_of(abi::EventKind kind) {
  switch (kind) {
    case abi::EventKind::Load: return "read";
    case abi::EventKind::Store: return "write";
    case abi::EventKind::Aligned:
    case abi::EventKind::Subscript: return "access";
    case abi::EventKind::Fetch: return "use";
    default: return "atomic access";
  }
}

}  // namespace

Finding BadAccess::start_finding(Kind kind, std::string_view target, std::string cause) const {
  return {kind,
          fmt::format("{} of {}", deed_of(type.kind), target),
          std::move(cause),
          {thread_note(task(), &site, order.block(), thread, deed_of(type.kind))}};
}

std::string BadAccess::cause_of_overrun(const AllocationSite& allocation_site, int64_t offset, uint64_t size) const {
  if (offset < 0) return "the index is negative; the first threads need a guard, or an int has overflowed";
  if (allocation_site.label) return "a mask or a bounds guard is missing or too loose, or else a stride is wrong";
  if (allocation_site.storage == Storage::DynamicShared) {
    return fmt::format("the launch gives it {}; that is the third parameter in <<<...>>>, and is in bytes",
                       counted(size, "byte"));
  }
  const uint64_t elements = size / type.bytes;
  const bool is_shared = allocation_site.storage == Storage::Shared;
  const bool is_for_grid = !is_shared && allocation_site.storage != Storage::Local &&
                           allocation_site.storage != Storage::Constant && allocation_site.storage != Storage::Heap;
  const uint64_t threads = task().block.volume() * (is_shared ? 1 : task().grid.volume());
  if (is_shared && threads > elements)
    return fmt::format("a block has {} for {}; size the array for the block, or guard the index",
                       counted(threads, "thread"), counted(elements, "element"));
  if (is_for_grid && threads == size && type.bytes > 1)
    return "the allocation's size is in bytes, so a sizeof may be missing";
  if (is_for_grid && threads > elements) {
    return fmt::format("the launch has {} for {}; a bounds guard such as if (i < n) is missing or too loose",
                       counted(threads, "thread"), counted(elements, "element"));
  }
  return static_cast<uint64_t>(offset) == size ? "the index goes one too far, as with <= for <, or i + 1 in the last "
                                                 "thread, or else the array is one too short"
                                               : "the index or the object's size is wrong";
}

void BadAccess::report_out_of_bounds(const AllocationSite& allocation_site, uintptr_t start, uint64_t size) const {
  state.findings.add({Kind::OutOfBounds, key(&site), key(&allocation_site), 0}, [&] {
    const auto offset = static_cast<int64_t>(address - start);
    Finding finding = start_finding(Kind::OutOfBounds, position_in(allocation_site, size, offset, type.bytes),
                                    cause_of_overrun(allocation_site, offset, size));
    finding.element = {name_of(allocation_site), size, offset, type.bytes};
    add_allocation_site_note(state, finding, allocation_site, size);
    if (allocation_site.storage != Storage::Local) finding.notes.push_back(task_note(state, task()));
    return finding;
  });
}

void BadAccess::report_use_after_free(const Object& object) const {
  state.findings.add({Kind::UseAfterFree, key(&site), key(object.allocation_site), 0}, [&] {
    Finding finding = start_finding(Kind::UseAfterFree, name_of(*object.allocation_site) + " that has been freed",
                                    std::string(kFreedTooEarly) + ", unless the kernel is given an old pointer");
    finding.notes.push_back(task_note(state, task()));
    add_freer_note(state, finding, object);
    add_allocation_site_note(state, finding, *object.allocation_site, object.size);
    return finding;
  });
}

void BadAccess::report_subscript(uint64_t length) const {
  state.findings.add({Kind::OutOfBounds, key(&site), 0, 1}, [&] {
    return start_finding(
        Kind::OutOfBounds, fmt::format("element {} of {} in an array inside a struct", int64_t(address), length),
        fmt::format("the index must be from 0 to {}; correct it, or make the array longer", length - 1));
  });
}

void BadAccess::report_expired(const AllocationSite& allocation_site, uint64_t size, const Site& end) const {
  state.findings.add({Kind::UseAfterFree, key(&site), key(&allocation_site), 0}, [&] {
    Finding finding = start_finding(Kind::UseAfterFree, "a local variable whose scope has ended",
                                    "a pointer outlives its variable; declare that where it is used, and pass it in");
    finding.notes.push_back({end.location, "its scope ends here"});
    add_allocation_site_note(state, finding, allocation_site, size);
    return finding;
  });
}

void BadAccess::report_bad_texture() const {
  state.findings.add({Kind::InvalidPointer, key(&site), 2, 0}, [&] {
    Finding finding = start_finding(Kind::InvalidPointer, fmt::format("{:#x} as a texture or surface object", address),
                                    "the object was never created, or the call that creates it failed");
    finding.notes.push_back(task_note(state, task()));
    return finding;
  });
}

void BadAccess::report_invalid_pointer() const {
  constexpr uintptr_t kNearNull = uintptr_t{1} << 32;
  state.findings.add({Kind::InvalidPointer, key(&site), 0, 0}, [&] {
    const char* cause =
        "it looks like a host pointer, which a GPU cannot follow; pass memory from cudaMalloc or "
        "cudaMallocManaged, also in the members of a struct";
    if (address < kNearNull) cause = "the pointer is null: it was never allocated, or the allocation failed";
    if (address > abi::kAddressMask) cause = "the pointer was never set, or has been overwritten";
    Finding finding =
        start_finding(Kind::InvalidPointer, fmt::format("address {:#x}, which is not the device's", address), cause);
    finding.notes.push_back(task_note(state, task()));
    return finding;
  });
}

void BadAccess::report_absent_block(uint32_t rank, uint32_t blocks) const {
  state.findings.add({Kind::InvalidPointer, key(&site), 4, 0}, [&] {
    Finding finding = start_finding(
        Kind::InvalidPointer, fmt::format("the shared memory of a block of rank {}, which does not exist", rank),
        blocks != 0 ? fmt::format("the cluster has {}; a rank is not a blockIdx", counted(blocks, "block"))
                    : "the launch has no clusters; give the kernel __cluster_dims__, or launch it with "
                      "cudaLaunchAttributeClusterDimension");
    finding.notes.push_back(task_note(state, task()));
    return finding;
  });
}

void BadAccess::report_other_block() const {
  state.findings.add({Kind::InvalidPointer, key(&site), 5, 0}, [&] {
    return start_finding(Kind::InvalidPointer,
                         "another block's shared memory, by an instruction that is only for its own",
                         "use .shared::cluster, or a generic pointer from map_shared_rank");
  });
}

void BadAccess::report_foreign_device(const Object& object) const {
  state.findings.add({Kind::InvalidPointer, key(&site), 1, 0}, [&] {
    Finding finding = start_finding(
        Kind::InvalidPointer, fmt::format("memory of device {}, without peer access", std::countr_zero(object.owner)),
        "the wrong device is current, or a cudaDeviceEnablePeerAccess is missing");
    finding.notes.push_back(task_note(state, task()));
    add_allocation_site_note(state, finding, *object.allocation_site, object.size);
    return finding;
  });
}

void BadAccess::report_read_only(const Object& object) const {
  state.findings.add({Kind::InvalidPointer, key(&site), 3, 0}, [&] {
    return start_finding(Kind::InvalidPointer, name_of(*object.allocation_site) + ", which kernels may only read",
                         object.is_mapped ? "give cuMemSetAccess the flag CU_MEM_ACCESS_FLAGS_PROT_READWRITE"
                                          : "make it a __device__ variable");
  });
}

void BadAccess::report_misaligned(unsigned alignment) const {
  state.findings.add({Kind::Misaligned, key(&site), 0, 0}, [&] {
    return start_finding(
        Kind::Misaligned,
        fmt::format("an address {} past a multiple of {}", counted(address % alignment, "byte"), alignment),
        "a pointer is cast to a wider type, at an offset that is not a multiple of that type's alignment; use the "
        "narrower type, or pad to align the offset");
  });
}

}  // namespace lockstep::check
