// How the toolchain tells the runtime what PTX alone does not say.
#pragma once

#include <string_view>

namespace lockstep::abi {

/// The first line of relocatable device code, and of such code that uses what another file defines.
inline constexpr std::string_view kRelocatableMark = "// lockstep: relocatable";
inline constexpr std::string_view kImportingMark = "// lockstep: relocatable, with imports";

/// In the mangled name of a `__managed__` variable, which host_defines.h gives an ABI tag.
inline constexpr std::string_view kManagedTag = "B7managed";

}  // namespace lockstep::abi
