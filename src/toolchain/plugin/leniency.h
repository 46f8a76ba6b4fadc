#pragma once

#include <memory>
#include <string>

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace lockstep::plugin {

/// Has clang take what nvcc does: a `__shared__` object with a constructor, a local `__device__ __shared__`,
/// declarations whose qualifiers differ, and a `#pragma unroll` that is repeated, negative or before no loop. Other
/// errors get a hint, or a place in the report, which is written to the file named, if any.
std::unique_ptr<clang::ASTConsumer> take_nvccs_dialect(clang::CompilerInstance& compiler, std::string report_file);

}  // namespace lockstep::plugin
