#pragma once

#include <optional>
#include <string_view>

#include "abi/device.h"
#include "compiler/ptx/program.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep::lift {

struct Options {
  /// Whether the debug information says more than lines, where the module has more: see abi::kDebugInfoName.
  bool describes_variables = false;
  /// See suits_flushing_cpu().
  bool cpu_flushes = false;
  /// Whether `ldmatrix` and `movmatrix` may be left to the host's code, where no annotation shows what they do.
  bool host_moves_matrices = false;
  abi::Device device;
  /// See abi::Variant.
  std::optional<abi::Dim3> cluster = std::nullopt;
};

/// Adds to the empty module one thread's IR for the kernel and all that it can call, and returns the kernel.
/// Throws an Error that names the line and the instruction.
///
/// The schedules rely on this form:
/// - The kernel is `void ()` and reads its arguments from Space::Param.
/// - Values are i1, i8, i16, i32, i64, float or double. A `half` only passes between a bitcast and a conversion to
///   or from float. A vector is only loaded or stored whole, for `.v2`, `.v4` and 128-bit accesses, and taken apart
///   or built with constant indices. A struct is only the result of a device function. A pointer is only an
///   `inttoptr` that feeds an access (see abi::Space).
/// - Each `alloca` is in an entry block, and SROA removes it. Registers start as zero.
/// - A device function's first argument is the i32 offset of the thread's first free byte of local memory. Its
///   other arguments are scalars. Calls are direct: an indirect call is a `switch` over the possible targets.
/// - Other calls are primitives, or LLVM intrinsics that work element by element on vectors and need no libm
///   beyond fma, sqrt and rounding to an integer.
/// - One PTX access is one `load`, `store`, `atomicrmw` (integer operations only) or atomic primitive. A volatile,
///   ordered, `.cg` or `.cv` access is `volatile`, never `atomic`; ordering is a separate `fence`, whose scope is
///   "singlethread" within a block.
/// - Service::Atomic128 comes straight after the store of its `desired`, and before the load of its `result`.
/// - The program's own accesses, fences and conditional jumps have an ir::Annotation, as do the calls of all primitives
///   with effects. What else an observer needs is in calls of Primitive::Note.
/// - A `load` or a `store` states the alignment that a GPU demands of it. The program may not have kept to that.
/// - Nothing traps, is undefined or yields poison, and the floating-point mode is the default one, unless
///   Options::cpu_flushes.
/// - Each instruction has a debug location: the source's file and line, or the PTX line where there is none.
llvm::Function* lift_kernel(const ptx::Program& program, std::string_view kernel, llvm::Module& module,
                            const Options& options = {});

/// Throws what lift_kernel would.
void check_kernel(const ptx::Program& program, std::string_view kernel);

}  // namespace lockstep::lift
