// Lifts a small kernel for a test. The definitions are in form_test.cpp, which keeps LLVM out of the other tests.
#pragma once

#include <cstdint>
#include <string>

namespace lockstep::lift {

/// A module whose kernel `k` has the body, on line 3. The declarations are on line 2. The kernel has a 64-bit
/// parameter `out` and the registers p0-p3, h0-h3, r0-r7, l0-l3 and f0-f3.
inline std::string module_with(const std::string& body, const std::string& declarations = "") {
  return ".version 8.7\n" + declarations +
         " .entry k(.param .u64 out) { .reg .pred p<4>; .reg .b16 h<4>; .reg .b32 r<8>; .reg .b64 l<4>; "
         ".reg .f32 f<4>;\n" +
         body + "\n}";
}

/// The IR of the kernel `k`, which is checked against the contract in lift.h.
std::string lift_to_text(const std::string& ptx);

/// The value of r0 after straight-line code on constants.
uint32_t evaluate(const std::string& body);

}  // namespace lockstep::lift
