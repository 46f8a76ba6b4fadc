#include "tools/check/wording.h"

#include <fmt/core.h>

namespace lockstep::check {
namespace {

abi::Dim3 index_in(const abi::Dim3& shape, uint64_t rank) {
  return {static_cast<uint32_t>(rank % shape.x), static_cast<uint32_t>(rank / shape.x % shape.y),
          static_cast<uint32_t>(rank / shape.x / shape.y)};
}

void add_note(State& state, Finding& finding, const AllocationSite& allocation_site, std::string label) {
  if (allocation_site.stack) {
    finding.notes.push_back(host_note(state, *allocation_site.stack, std::move(label)));
  } else if (allocation_site.location.line != 0) {
    finding.notes.push_back({allocation_site.location, std::move(label)});
  }
}

std::string cause_of_never_written(const State& state, const UndefinedSource& source) {
  switch (source.allocation_site->storage) {
    case Storage::Shared:
    case Storage::DynamicShared:
      return "shared memory starts undefined; threads past the end of the data must still fill their slots, and a "
             "__syncthreads() must come before the reads";
    default: break;
  }
  if (source.allocation_site->label) {
    return source.last_writer ? "`empty` does not clear memory, and what has written to it since left this element out"
                              : "`empty` does not clear memory; use `zeros`, or write it first";
  }
  if (!source.last_writer) return "allocating does not clear memory; a cudaMemset or a cudaMemcpy is missing";
  const Task& writer = state.order.task(*source.last_writer);
  if (writer.kind != Task::Kind::Kernel) {
    return fmt::format("only {} of its {} were set; sizes are in bytes, so a sizeof may be missing",
                       source.last_transfer_bytes, counted(source.size, "byte"));
  }
  const uint64_t threads = writer.grid.volume() * writer.block.volume();
  if (threads * source.element_bytes >= source.size) return "the kernel's guard or its index leaves some elements out";
  return fmt::format(
      "the launch has only {}; a grid that is rounded down leaves the tail out, so use (n + block - 1) / block",
      counted(threads, "thread"));
}

}  // namespace

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string name_of(const AllocationSite& allocation_site) {
  if (allocation_site.label) return allocation_site.label->name;
  switch (allocation_site.storage) {
    case Storage::Device: return "a device allocation";
    case Storage::Managed: return "a managed allocation";
    case Storage::Pinned: return "a pinned allocation";
    case Storage::Registered: return "registered host memory";
    case Storage::Variable: return fmt::format("__device__ variable '{}'", allocation_site.name);
    case Storage::ManagedVariable: return "a __managed__ variable";
    case Storage::Constant: return fmt::format("constant variable '{}'", allocation_site.name);
    case Storage::Heap: return "a block from a kernel's malloc";
    case Storage::Array: return "a CUDA array";
    case Storage::Texture: return "a texture or surface object";
    case Storage::Shared: return fmt::format("shared variable '{}'", allocation_site.name);
    case Storage::DynamicShared: return "dynamic shared memory";
    case Storage::Local: break;
  }
  return allocation_site.location.line != 0 ? "a local array" : "the thread's local memory";
}

std::string position_in(const AllocationSite& allocation_site, uint64_t size, int64_t offset, unsigned element_bytes) {
  if (offset == 0 && size == element_bytes) return name_of(allocation_site);
  const int64_t unit = allocation_site.label ? allocation_site.label->element_bytes : element_bytes;
  const bool whole = offset % unit == 0 && size % unit == 0;
  return whole ? fmt::format("element {} of {} in {}", offset / unit, size / unit, name_of(allocation_site))
               : fmt::format("byte {} of {} in {}", offset, size, name_of(allocation_site));
}

std::string shape_of(const abi::Dim3& shape) {
  if (shape.z != 1) return fmt::format("{}x{}x{}", shape.x, shape.y, shape.z);
  return shape.y != 1 ? fmt::format("{}x{}", shape.x, shape.y) : std::to_string(shape.x);
}

Note thread_note(const Task& task, const Site* site, uint64_t block, uint32_t thread, std::string label) {
  const observe::Location location = site ? site->location : observe::Location{"<kernel>"};
  if (block == TimeSlice::kUnknownBlock) return {location, std::move(label), task.kernel->name()};
  return {location,  std::move(label), task.kernel->name(), index_in(task.grid, block), index_in(task.block, thread),
          task.block};
}

Note host_note(State& state, StackId stack, std::string label) {
  return {state.stacks.locate(stack), std::move(label)};
}

Note task_note(State& state, const Task& task) {
  switch (task.kind) {
    case Task::Kind::Kernel:
      return host_note(state, task.from.stack,
                       fmt::format("{} launched with a grid of {} and blocks of {}", task.kernel->name(),
                                   shape_of(task.grid), shape_of(task.block)));
    case Task::Kind::Library: return host_note(state, task.from.stack, fmt::format("{} called here", task.function));
    case Task::Kind::Copy: return host_note(state, task.from.stack, "copied here");
    case Task::Kind::Fill: return host_note(state, task.from.stack, "set here");
    case Task::Kind::Allocate: return host_note(state, task.from.stack, "allocated here, in this stream's order");
    default: return host_note(state, task.from.stack, "freed here");
  }
}

Note record_note(State& state, Record record) {
  const TimeSlice& time_slice = state.order.time_slice_at(record.epoch);
  const Task& task = state.order.task(time_slice.task);
  const bool is_atomic = record.is(Strength::Block) || record.is(Strength::Device);
  const std::string deed = fmt::format("{}{}", is_atomic ? "atomic " : "", record.writes ? "write" : "read");
  switch (task.kind) {
    case Task::Kind::Kernel:
      return thread_note(task, task.kernel->site_at(record.place), time_slice.block, record.thread, deed);
    case Task::Kind::Host:
      if (record.place == kUnknownPlace) return {{"<host>"}, deed + " by the host"};
      return host_note(state, state.host_places[record.place], deed + " by the host");
    case Task::Kind::Library: return host_note(state, task.from.stack, fmt::format("{} by {}", deed, task.function));
    case Task::Kind::Allocate:
    case Task::Kind::Free: return task_note(state, task);
    default:
      return host_note(state, task.from.stack,
                       deed + (task.kind == Task::Kind::Copy ? " by this copy" : " by this fill"));
  }
}

void add_allocation_site_note(State& state, Finding& finding, const AllocationSite& allocation_site, uint64_t size) {
  const char* const verb = allocation_site.storage == Storage::Local        ? "declared"
                           : allocation_site.storage == Storage::Registered ? "registered"
                                                                            : "allocated";
  add_note(state, finding, allocation_site, fmt::format("{} {} here", counted(size, "byte"), verb));
}

void add_freer_note(State& state, Finding& finding, const Object& object) {
  add_note(state, finding, *object.freer, "freed here");
}

Finding describe_invalid_free(State& state, uintptr_t address, Note call) {
  Finding finding = {Kind::InvalidFree,
                     fmt::format("{:#x} is freed, but was not allocated by CUDA", address),
                     "it is a host pointer, or was never set",
                     {std::move(call)}};
  const Object* const object = state.objects.nearest(address);
  if (!object) return finding;
  const std::string name = name_of(*object->allocation_site);
  if (object->start != address) {
    finding.message =
        fmt::format("a pointer to byte {} of {} is freed", static_cast<int64_t>(address - object->start), name);
    finding.cause = "the pointer has been moved; free the one that the allocation returned";
  } else if (object->freer) {
    finding.message = name + " is freed twice";
    finding.cause = "two pointers hold the same allocation, or one is not cleared once it is freed; free it only once";
    add_freer_note(state, finding, *object);
  } else {
    finding.message = name + " is freed by the wrong function";
    finding.cause =
        "cudaMalloc pairs with cudaFree, cudaMallocHost with cudaFreeHost, and a kernel's malloc with its free";
  }
  add_allocation_site_note(state, finding, *object->allocation_site, object->size);
  return finding;
}

Finding describe_undefined(State& state, const UndefinedSource& source, std::string_view deed, Note use) {
  using enum UndefinedSource::Kind;
  Finding finding = {Kind::Uninitialized, fmt::format("an uninitialised value {}", deed)};
  const auto add_site = [&](const char* label) {
    if (source.site) finding.notes.push_back({source.site->location, label, source.site->kernel->name()});
  };
  if (source.kind == AbsentLane) {
    finding = {Kind::WarpMask, fmt::format("a value shuffled from an absent lane {}", deed),
               "the source lane is outside the mask or has exited; use the result only where that lane takes part"};
    add_site("shuffled here");
  } else if (source.kind == Variable) {
    finding.cause = "a variable is declared without a value, and not set on every path; give it one, in each element";
    add_site("declared here");
  } else if (source.kind == NeverWritten) {
    finding.message += fmt::format(": {} was never written", position_in(*source.allocation_site, source.size,
                                                                         source.offset, source.element_bytes));
    finding.element = {name_of(*source.allocation_site), source.size, static_cast<int64_t>(source.offset),
                       source.element_bytes};
    finding.cause = cause_of_never_written(state, source);
    add_site("read here");
  }
  finding.notes.push_back(std::move(use));
  if (source.kind == NeverWritten) {
    if (source.last_writer) finding.notes.push_back(task_note(state, state.order.task(*source.last_writer)));
    add_allocation_site_note(state, finding, *source.allocation_site, source.size);
  }
  return finding;
}

}  // namespace lockstep::check
