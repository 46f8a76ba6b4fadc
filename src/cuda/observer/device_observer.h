// What the driver tells a checker or a profiler. Calls come from any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "abi/events.h"
#include "abi/library_call.h"
#include "abi/marks.h"
#include "abi/pitched.h"
#include "abi/zones.h"
#include "compiler/ptx/program.h"
#include "cuda/observer/booking.h"
#include "platform/sparse_range.h"

namespace lockstep::observe {

/// Mapped memory comes from cuMemMap. It may have been written at other addresses, and its own are used again.
enum class MemoryKind { Device, Managed, ManagedVariable, ModuleData, Pinned, Registered, Mapped };
enum class StreamRole { Legacy, Blocking, NonBlocking };

/// An observer's own record of something that was given to a stream.
class Submission {
 public:
  virtual ~Submission() = default;

  /// Only if the observer keeps time.
  mutable Booking booking;
};

struct KernelLaunch {
  std::shared_ptr<const ptx::Program> program;
  const ptx::KernelInterface& kernel;
  abi::Dim3 grid, block;
  uint32_t dynamic_shared_bytes;
  std::span<const std::byte> arguments;
  /// A bit for each device whose memory it may use.
  uint32_t reachable_devices;
  /// In blocks.
  abi::Dim3 cluster = {};
};

/// A node of a graph that has work to do. A graph is a list of these, in the order in which they run.
struct GraphNode {
  /// The earlier ones that it has an edge from.
  std::vector<size_t> after;
  /// What DeviceObserver::note_caller gave when it was added.
  uint32_t caller = 0;
};

/// Is told of each region that a library's call reads or writes, and says whether it may.
using LibraryObserver = std::function<bool(const abi::Region&, bool writes)>;

class DeviceObserver {
 public:
  virtual ~DeviceObserver() = default;

  virtual abi::Observation observation() const = 0;
  /// It says how long a GPU would take for each piece of work: see Booking::time.
  virtual bool keeps_time() const { return false; }
  virtual ptx::Spacing spacing() const { return {}; }
  /// Where device memory must come from, if that matters.
  virtual SparseRange* address_range() { return nullptr; }

  // What the host does.
  virtual void allocated(uintptr_t start, uint64_t size, MemoryKind kind, int device) = 0;
  /// The allocation just made has padded rows.
  virtual void pitched(uintptr_t /*start*/) {}
  /// Kernels may not write to what has just been allocated there.
  virtual void protected_from_writes(uintptr_t /*start*/) {}
  /// The elements of a CUDA array, or else what a texture or surface object's handle points to.
  virtual void allocated_opaque(uintptr_t /*start*/, uint64_t /*size*/, bool /*is_array*/) {}
  /// A bit for each device that may now use that allocation.
  virtual void granted(uintptr_t /*start*/, uint32_t /*devices*/) {}
  /// Other processes may write that allocation.
  virtual void exported(uintptr_t /*start*/) {}
  virtual void loaded(const ptx::Program& program, const std::byte* data) = 0;
  /// Also for a module's data, and for what goes with its context.
  virtual void freed(uintptr_t start, uint64_t size) = 0;
  virtual std::shared_ptr<Submission> submit(uint64_t stream, StreamRole role, const Submission* after) = 0;
  virtual void stream_ended(uint64_t /*stream*/) {}
  /// Around each wait for the device.
  virtual void host_waits(bool /*begins*/) {}
  /// On the GPU's time line.
  virtual void host_waited(const Moment& /*from*/, const Moment& /*to*/) {}
  /// The host knows that this has ended. Null stands for all that has been submitted.
  virtual void host_saw(const Submission*) {}
  virtual void host_access(uintptr_t /*address*/, uint64_t /*size*/, unsigned /*abi::HostAccess*/, uintptr_t /*code*/) {
  }
  virtual void host_sync(abi::HostSync, uintptr_t /*object*/) {}
  /// From the handler of the signal that ends the program.
  virtual void host_faulted(uintptr_t /*address*/, uintptr_t /*instruction*/) {}
  /// A number for the place in the program that the calling thread has come from.
  virtual uint32_t note_caller() { return 0; }

  /// The calling thread's API call is about to fail because of this memory, or for this reason.
  virtual void objects_to(uintptr_t /*address*/, uint64_t /*size*/) {}
  virtual void objects_that(const std::string& /*reason*/) {}
  /// An API call fails. The runtime's calls of the driver may be among them.
  virtual void refused(int /*code*/, const char* /*name*/, bool /*by_driver*/) {}
  virtual void library_refused(const char* /*function*/, int /*status*/) {}

  // What streams do, just before they do it.
  /// Gives what that node's work is known by, or null for the graph's own submission.
  virtual std::unique_ptr<Submission> enter_node(const Submission&, std::span<const GraphNode> /*graph*/,
                                                 size_t /*index*/) {
    return nullptr;
  }
  virtual std::unique_ptr<abi::LaunchObserver> launch(const Submission&, const KernelLaunch&) = 0;
  virtual void copy(const Submission&, const abi::PitchedPointer& to, const abi::PitchedPointer& from,
                    const abi::Extent&) = 0;
  virtual void fill(const Submission&, const abi::PitchedPointer& /*to*/, const abi::Extent&) {}
  virtual LibraryObserver call_library(const Submission&, const char* /*function*/) { return nullptr; }
  /// Just after, with what it has read or written. Only if the observer keeps time.
  virtual void called_library(const Submission&, const abi::LibraryCall&, std::span<const abi::Region>) {}
  /// Memory that has had its address for some time may be used from now on, or else no longer.
  virtual void lend_in_order(const Submission&, uintptr_t /*start*/, bool /*begins*/) {}
  virtual void free_in_order(const Submission&, uintptr_t /*start*/) {}
  /// A stream is about to write a value. With no bytes, it begins or ends a wait for one.
  virtual void signal(const Submission&, abi::Range /*written*/) {}
  virtual void call_host(const Submission&, const std::function<void()>& function) { function(); }

  /// The program is exiting, and its streams have drained.
  virtual void finish() = 0;
};

}  // namespace lockstep::observe

/// What a tool's library, libcuda-NAME.so, exports. The driver calls it once, and keeps the observer for good.
extern "C" [[gnu::visibility("default")]] lockstep::observe::DeviceObserver* __cudaLockstepMakeObserver();
