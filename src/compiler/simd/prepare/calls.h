#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep::simd {

/// Inlines each function that does not recurse, unless its copies would be too large.
void inline_callees_first(llvm::Module& module);

/// Leaves the kernel with no call of a device function. Most are inlined. Those that recurse, or whose copies would
/// be too large, become blocks of the kernel that keep their return points and live values in local memory.
///
/// Nothing is uniform in such blocks, or in a caller that shares them with another. So if it may `peel`, and the copies
/// are small, each call gets blocks of its own. What recurses only through pointers, and so mostly does not, is first
/// inlined for a level or two.
void remove_calls(llvm::Function& kernel, bool peel);

}  // namespace lockstep::simd
