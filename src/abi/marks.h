// How the toolchain tells the runtime what PTX alone does not say.
#pragma once

#include <string_view>

namespace lockstep::abi {

/// The first line of relocatable device code, and of such code that uses what another file defines.
inline constexpr std::string_view kRelocatableMark = "// lockstep: relocatable";
inline constexpr std::string_view kImportingMark = "// lockstep: relocatable, with imports";

/// Before a number, on the last line: the architecture that the program asked for, and saw in `__CUDA_ARCH__`. The PTX
/// always targets the device presented, but CUB picks its code by the figure that a kernel reports.
inline constexpr std::string_view kArchitectureMark = "// lockstep: built for sm_";

/// In the mangled name of a `__managed__` variable, which host_defines.h gives an ABI tag.
inline constexpr std::string_view kManagedTag = "B7managed";

}  // namespace lockstep::abi
