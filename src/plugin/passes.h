// What clang is made to do to a program beyond what its flags can ask for.
#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep::plugin {

/// Says in device code, with the marks of abi/marks.h, what only the source knows: each local array's bounds, which
/// variables start undefined, and how types are aligned. It must come before any optimisation.
void mark_device_code(llvm::Function& function);

/// Puts the types and scopes of device code into the module itself: see abi::kDebugInfoName.
void embed_debug_info(llvm::Module& module);

/// Copies a `float4` in one access, as NVIDIA's compiler does, where LLVM would take two.
void widen_copies(llvm::Function& function);

/// Makes host code tell the runtime when it touches memory that kernels can reach.
void watch_host_accesses(llvm::Function& function);

}  // namespace lockstep::plugin
