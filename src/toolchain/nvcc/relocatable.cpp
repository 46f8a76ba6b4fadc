#include "toolchain/nvcc/relocatable.h"

#include <fmt/core.h>

#include "toolchain/dialect/ptx_text.h"

namespace lockstep::toolchain {

Command relocatable_device_flags() { return {"-fplugin-arg-lockstep-relocatable"}; }
Command relocatable_host_flags() { return {"-include", "lockstep/relocatable.h"}; }

std::string device_symbols_as_assembly(std::string_view ptx) {
  std::string text = ".section .note.GNU-stack, \"\", %progbits\n.section .rodata\n";
  for (const SharedSymbol& symbol : shared_symbols(ptx)) {
    const std::string name = fmt::format("\"{}.device\"", symbol.name);
    // An import that nothing refers to is no error, which is right unless a kernel reaches it. Variables and kernels
    // have host symbols of their own that would clash.
    const bool is_unique = symbol.linkage == SharedSymbol::Visible && symbol.kind == SharedSymbol::Function;
    text += fmt::format("{} {}\n", is_unique || symbol.linkage == SharedSymbol::External ? ".globl" : ".weak", name);
    // Device code is never linked across shared libraries.
    if (symbol.linkage != SharedSymbol::External) text += fmt::format(".hidden {0}\n{0}:\n", name);
  }
  return text + ".byte 0\n";
}

}  // namespace lockstep::toolchain
