// The names by which the toolchain's output reaches the runtime. See also abi/build_facts.h.
#pragma once

#include <cstdint>
#include <string_view>

namespace lockstep::abi {

/// The annotation that host_defines.h makes of `__maxnreg__`, which clang lacks.
inline constexpr std::string_view kMaxRegistersAnnotation = "maxnreg";

/// In the mangled name of a `__managed__` variable, which host_defines.h gives an ABI tag.
inline constexpr std::string_view kManagedTag = "B7managed";

// The functions that a build for checking calls in device code. Lift turns each into the abi::Note of its name.
inline constexpr std::string_view kMarkPrefix = "__lockstep_";
inline constexpr std::string_view kUseMark = "__lockstep_use";                 ///< i64 (i64 value)
inline constexpr std::string_view kAlignedMark = "__lockstep_aligned";         ///< i64 (i64 address, i64 alignment)
inline constexpr std::string_view kLocalArrayMark = "__lockstep_local_array";  ///< i64 (i64 address, i64 size)
inline constexpr std::string_view kDeclareMark = "__lockstep_declare";         ///< i64 (i64 address)
inline constexpr std::string_view kExpireMark = "__lockstep_expire";           ///< i64 (i64 address)
inline constexpr std::string_view kSubscriptMark = "__lockstep_subscript";     ///< i64 (i64 index, i64 length)
inline constexpr std::string_view kUndefinedMark = "__lockstep_undefined";     ///< i64 ()

// What cuda_device_runtime_api.h calls: the abi::Service of each name.
inline constexpr std::string_view kLaunchChildSymbol = "__lockstep_launch_child";
inline constexpr std::string_view kExchangeErrorSymbol = "__lockstep_exchange_error";

/// Where kernels launch kernels, clang registers a file's code through a function whose name is this and a hash. The
/// runtime defines it without the hash.
inline constexpr std::string_view kRegisterLinkedSymbol = "__cudaRegisterLinkedBinary";

/// A build for debugging has variables whose names start with this. Each holds a bitcode module whose named metadata
/// of the same name has a node for each of the user's functions: its name, its DISubprogram, its DILocations, and
/// its DILocalVariables. PTX's own DWARF would have to be turned back into those.
inline constexpr std::string_view kDebugInfoName = "__lockstep_debug_info";
/// i64 (i64 address, i64 constant index): where that variable of the function is.
inline constexpr std::string_view kVariableMark = "__lockstep_variable";

/// What the host code of a build for checking calls before it touches memory that kernels can reach:
/// void (address, size, HostAccess bits).
inline constexpr std::string_view kHostAccessSymbol = "__cudaLockstepHostAccess";
/// The start and the end of a range that holds all host memory that has been registered: uint64_t[2].
inline constexpr std::string_view kRegisteredRangeSymbol = "__cudaLockstepRegistered";
enum HostAccess : unsigned {
  kHostWrite = 1,
  kHostAtomic = 2,
  kHostBulk = 4,
  /// By MPI, which may use device memory.
  kHostMessage = 8,
  /// It touches at most these bytes.
  kHostVague = 16,
  /// By the C library's `free` or its kin.
  kHostFree = 32,
  /// Kernels cannot reach that memory, so it is reported only for what a copy may have left there.
  kHostPageable = 64,
};
/// A copy to the host leaves this in each byte that was never written. Host code reports a read of it in any memory.
inline constexpr uint8_t kUnwrittenByte = 0x9D;

/// What such code calls where its threads order themselves: void (HostSync, the object's address or null).
inline constexpr std::string_view kHostSyncSymbol = "__cudaLockstepHostSync";
enum class HostSync : unsigned {
  Release,
  Acquire,
  /// It may have heard from any thread.
  AcquireAll,
  /// Before it starts a thread, and after it has joined one.
  Spawn,
  Join,
  /// Likewise around a parallel region of OpenMP.
  Fork,
  Rejoin,
  /// At the ends of the function that either runs.
  Begin,
  End,
};

}  // namespace lockstep::abi
