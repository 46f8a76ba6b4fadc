// What the profiler counts, and what `lockstep profile` makes of that.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/launch_profile.h"
#include "gpu/time/estimate.h"
#include "tools/records/location.h"
#include "tools/records/occupancy.h"

namespace lockstep::records {

struct Place {
  std::string file;
  /// Zero if unknown.
  uint32_t line = 0;
};

/// The request of one warp that wasted most at a line.
struct Example {
  gpu::AccessKind kind{};
  unsigned bytes = 0, actual = 0, ideal = 0;
  uint64_t block = 0;
  uint32_t warp = 0;
  /// Of the active lanes, from the start of the buffer or of shared memory.
  std::array<std::optional<uint64_t>, abi::kWarpSize> offsets;
};

/// Most are zero, and those are not written.
struct LineCounters : gpu::Counters {};

struct Line {
  Place place;
  LineCounters counters{};
  /// Only a kernel's lines have them, one for each kind of access.
  std::vector<Example> examples;
  /// Its share of the time on a GPU.
  double seconds = 0;
};

struct Launch : gpu::LaunchProfile {
  std::string kernel;
  Place launched_at;
  /// Only the first launches have them.
  std::vector<Line> lines;
  /// On a GPU.
  double seconds = 0;
  gpu::Bound bound{};
};

/// One access of one thread to global memory.
struct Touch {
  uint32_t line = 0;
  gpu::AccessKind kind{};
  /// In Picture::buffers.
  uint32_t buffer = 0;
  uint64_t element = 0;
  unsigned bytes = 0;
};

/// What each thread did, in a few blocks of one launch.
struct Picture : gpu::LaunchShape {
  struct Block {
    uint64_t index = 0;
    std::vector<std::vector<Touch>> threads;
  };

  struct Buffer {
    /// Of a variable.
    std::string name;
    /// The number of the one that points into it, or zero.
    unsigned argument = 0;
    uint64_t size = 0;
    std::optional<Place> allocated_at;
  };

  std::vector<Block> blocks;
  std::vector<Buffer> buffers;
};

/// Another way to launch the same work.
struct Alternative {
  uint64_t blocks = 0;
  abi::Dim3 block;
  /// For as many launches as there were.
  double seconds = 0;
};

/// A kernel's launches of one shape, together.
struct Shape {
  abi::Dim3 grid, block;
  uint32_t dynamic_shared_bytes = 0;
  /// Of the first.
  Place launched_at;
  uint64_t launches = 0;
  double seconds = 0;
  gpu::Bound bound{};
  /// That threads asked of global memory.
  uint64_t bytes = 0;
  /// Another block size would need an edit to the kernel.
  bool block_is_fixed = false;
  /// It may be this shape's own.
  std::optional<Alternative> fastest_block;
  /// For a launch that leaves much of the GPU idle.
  std::optional<Alternative> larger_grid;
};

enum class WasteKind {
  Uncoalesced,
  BankConflicts,
  ContendedAtomics,
  IdleLanes,
  DivergentReduction,
  StrayDoubles,
  LocalArray,
  TooFewBlocks,
  BlockSize,
  Copies,
};
inline constexpr auto kWasteKindNames = std::to_array<std::string_view>(
    {"uncoalesced", "bank conflicts", "contended atomics", "idle lanes", "divergent reduction", "stray doubles",
     "local array", "too few blocks", "block size", "copies"});

inline std::string_view name_of(WasteKind kind) { return kWasteKindNames[static_cast<size_t>(kind)]; }

/// How much less time the model gives a kernel's launches without one cause at one line.
struct Saving {
  Place place;
  WasteKind kind{};
  double seconds = 0;
};

/// All its launches together.
struct Kernel {
  std::string kernel;
  uint64_t launches = 0;
  bool sampled = false;
  gpu::LaunchShape first_launch;
  gpu::Counters counters{};
  uint32_t static_shared_bytes = 0, estimated_registers = 0;
  /// Of each thread.
  uint64_t local_bytes = 0;
  bool reads_block_index = false;
  double seconds = 0;
  std::vector<Shape> shapes;
  std::vector<Saving> savings;
  std::vector<Line> lines;
  /// Only the page has them.
  std::optional<std::vector<Picture>> pictures;
  /// Of the first launch. The report adds it, for the GPU that it is asked about.
  std::optional<Occupancy> occupancy;
};

enum class Direction { DeviceToDevice, DeviceToHost, HostToDevice, HostToHost };
inline constexpr auto kDirectionNames =
    std::to_array<std::string_view>({"device to device", "device to host", "host to device", "host to host"});

inline std::string_view name_of(Direction direction) { return kDirectionNames[static_cast<size_t>(direction)]; }

/// All that one call has copied in one direction.
struct Copies {
  Place place;
  Direction direction{};
  uint64_t count = 0, bytes = 0;
  /// On a GPU.
  double seconds = 0;
};

enum class SpanKind { Kernel, CopyIn, CopyOut, CopyLocal, Fill, Library, HostFunction, HostWait };
inline constexpr auto kSpanKindNames = std::to_array<std::string_view>(
    {"kernel", "copy_in", "copy_out", "copy_local", "fill", "library", "host_function", "host_wait"});

/// When a GPU would have done a piece of the program's work, or the host would have waited for it.
struct Span {
  SpanKind kind{};
  /// Of a kernel, or of a library's function.
  std::string name;
  uint32_t device = 0;
  /// 0 is the default stream. The others are numbered by their first work.
  uint32_t stream = 0;
  /// In seconds, from the program's first CUDA call.
  double start = 0, seconds = 0;
  uint64_t bytes = 0;
  /// In Profile::launches.
  std::optional<uint64_t> launch;
  /// Of the call.
  Place place;
};

/// Of one process, or of several together.
struct Profile {
  std::vector<Launch> launches;
  std::vector<Kernel> kernels;
  std::vector<Copies> copies;
  /// Only its start, if it is long.
  std::vector<Span> timeline;

  void rename_files(const Rename& rename);
};

struct Waste {
  /// Empty for copies.
  std::string kernel;
  Place place;
  WasteKind kind;
  /// What the cure would save. Where several lines share a cure, the first has all of that.
  double seconds;
  /// In sectors, wavefronts, queued atomics, whole warps' instructions, operations on doubles or bytes copied.
  double waste;
  /// What the line needs, as a multiple of the ideal.
  double ratio;
  /// It is worth a change.
  bool matters;
  std::string problem, advice;
};

/// What a roofline needs.
struct Gpu {
  std::string name;
  /// Where its figures come from.
  std::string data;
  double peak_flops, peak_bytes_per_second;
};

struct ProfileReport : Profile {
  /// The largest saving comes first.
  std::vector<Waste> waste;
  Gpu gpu;
};

}  // namespace lockstep::records
