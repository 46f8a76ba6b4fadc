// What the profiler keeps of a run.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "abi/dim3.h"
#include "cuda/callers/host_stacks.h"
#include "gpu/time/estimate.h"
#include "tools/profile/kernel_clocks.h"
#include "tools/profile/kernel_lines.h"
#include "tools/profile/machine/machine_code.h"
#include "tools/records/profile.h"

namespace lockstep::profile {

using gpu::AccessKind;
using gpu::Counters;

inline records::Place place_of(const observe::Location& location) { return {location.file, location.line}; }

/// An allocation or a variable in global memory.
struct Buffer {
  uintptr_t start;
  uint64_t size;
  bool on_host = false;
  std::string name;
  std::optional<callers::HostStacks::Id> stack;
};

/// The request of one warp that wasted most at a line.
struct Example {
  unsigned bytes = 0, actual = 0, ideal = 0;
  uint32_t lanes = 0, warp = 0;
  uint64_t block = 0;
  /// From the start of the buffer, or of shared memory.
  std::array<uint64_t, abi::kWarpSize> offsets{};
};

/// One access of one thread to global memory.
struct Touch {
  uint32_t line;
  AccessKind kind;
  unsigned bytes;
  /// In Picture::buffers.
  uint32_t buffer;
  uint64_t offset;
};

/// What each thread did, in a few blocks of one launch.
struct Picture {
  size_t launch;
  /// With the number of the argument that points into each, or zero.
  std::vector<std::pair<Buffer, unsigned>> buffers;
  /// By block, and then by thread.
  std::map<uint64_t, std::vector<std::vector<Touch>>> touches;
};

/// What a launch asked of a GPU, and the buffers into which its steering parameters pointed.
struct KnownLaunch {
  gpu::LaunchWork work;
  std::vector<uint64_t> buffers;
};

struct KernelRecord {
  KernelRecord(const std::shared_ptr<const ptx::Program>& program, const ptx::KernelInterface& interface);

  const std::string name;
  const uint32_t static_shared_bytes, estimated_registers;
  /// The same, unless the user knows better.
  const uint32_t registers;
  const std::shared_ptr<const ptx::Program> program;
  const ptx::KernelInterface& interface;
  const std::unique_ptr<const ClockedCode> clocked;
  const MachineCode code;
  /// See steering.h.
  const std::optional<std::vector<ptx::Parameter>> steering;
  /// By their shapes and those parameters.
  std::map<std::string, KnownLaunch> known_launches;
  KernelLines lines;
  /// Over all its launches.
  std::map<uint32_t, Counters> totals;
  std::map<std::pair<uint32_t, AccessKind>, Example> examples;
  std::deque<Picture> pictures;
};

struct LaunchRecord : gpu::LaunchProfile {
  KernelRecord* kernel;
  callers::HostStacks::Id stack;
  std::map<uint32_t, Counters> lines;
  gpu::LaunchWork work{};
  gpu::Estimate estimate{};
};

struct CopyTotals {
  uint64_t count = 0, bytes = 0;
  double seconds = 0;
};

struct Records {
  std::mutex mutex;
  callers::HostStacks stacks;
  std::map<uintptr_t, Buffer> buffers;
  std::deque<KernelRecord> kernels;
  std::deque<LaunchRecord> launches;
  /// By the call and the direction.
  std::map<std::pair<callers::HostStacks::Id, records::Direction>, CopyTotals> copies;
  /// With the call of each.
  std::vector<std::pair<records::Span, callers::HostStacks::Id>> timeline;

  const Buffer* buffer_at(uintptr_t address) const;

  /// With stacks and sites turned into source lines.
  records::Profile profile();
};

}  // namespace lockstep::profile
