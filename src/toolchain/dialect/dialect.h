// What nvcc takes and clang cannot parse, so that no tree could be mended.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::toolchain {

/// The text that clang is to read in place of some files'.
using Rewritten = std::map<std::filesystem::path, std::string>;

/// Closes up launch brackets written as `<< <` and `>> >`, which nvcc takes and clang does not. Everything else keeps
/// its line and column.
std::string close_launch_brackets(std::string_view source);

/// Puts its type before each list in braces that is an argument of a launch, as in `<<<{2, 2}, 64>>>`.
std::string name_launch_braces(std::string_view source);

/// Turns `#define UNROLL #pragma unroll` into `#define UNROLL _Pragma("unroll")`.
std::string quote_pragmas_in_macros(std::string_view source);

/// Doubles the `%` of each register name in an `asm` that has operands, as in "mov.u32 %0, %laneid;". nvcc needs only
/// one.
std::string escape_asm_registers(std::string_view source);

/// Puts in the commas that are missing between the operands of an `asm`, as in `"r"(a) "l"(b)`.
std::string separate_asm_operands(std::string_view source);

/// The new text of each file that needs it, among a source and the headers beside it or in those folders.
Rewritten rewrite_for_clang(const std::filesystem::path& source, const std::vector<std::string>& include_folders);

}  // namespace lockstep::toolchain
