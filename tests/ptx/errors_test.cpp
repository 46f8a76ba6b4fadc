#include "compiler/ptx/module_limits.h"
#include "compiler/ptx/program.h"
#include "ptx/expect_error.h"

namespace lockstep::ptx {
namespace {

/// The text starts on line 2.
void parse(const std::string& text) { const Program program(".version 8.7\n" + text); }

void expect_refusal(Blame blame, const std::string& text, const std::string& message) {
  SCOPED_TRACE(text.substr(0, 100));
  expect_error(blame, message, [&] { parse(text); });
}

std::string nested(const std::string& inner, size_t depth, char opener, char closer) {
  return std::string(depth, opener) + inner + std::string(depth, closer);
}

TEST(ParseErrors, TextThatIsNotPtx) {
  expect_error(Blame::User, "PTX line 1: expected '.version'", [] { const Program program(""); });
  expect_error(Blame::User, "PTX line 1: unexpected byte 0x7f", [] { const Program program("\177ELF"); });
}

TEST(ParseErrors, NameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"#include <x>", "line 2: unexpected character '#'"},
      {"/* open\n\n", "line 2: this comment is never closed"},
      {".file 1 \"open\n", "line 2: this string is never closed"},
      {".section .a {\n", "line 2: this '{' is never closed"},
      {".entry k() {\nret;", "line 3: expected an instruction, but the text ends"},
      {".entry k() {\nmov.u32 %r, 1\nret; }", "line 4: expected ';' after the operands of 'mov.u32'"},
      {".entry k() {\nbra nowhere;\n}", "line 3: 'nowhere' is not declared"},
      {".entry k() { { inner: }\nbra inner; }", "line 3: 'inner' is not declared"},
      {".entry k() { a:\na: }", "line 3: the label 'a' is defined twice"},
      {".entry k() { .reg .b32 a, a; }", "'a' is declared twice"},
      {".entry k() { .reg .v2 .b32 v; mov.b32 v.z, 0; }", "'v' has no element .z"},
      {".entry k() {}\n.entry k() {}", "line 3: 'k' is defined twice"},
      {".entry k(.reg .b32 a) {}", "a kernel's parameters must be in .param space"},
      {".global .u32 x; .func x() {}", "'x' is declared twice"},
      {".global .q32 x;", "expected a type, but found '.q32'"},
      {".global .align 3 .u32 x;", "a power of two"},
      {".global .u32 x[1] = {1, 2};", "too many values for 'x'"},
      {".global .u32 x = 1.5;", "does not suit the type .u32"},
      {".global .u32 x = 1 / 0;", "'/' is not defined for these constants"},
      {".global .u64 x = 18446744073709551616;", "at most 64 bits"},
      {".global .f32 x = 0f123;", "well-formed number"},
      {".global .u32 x = x;", "an address needs a 64-bit type"},
      {".shared .u32 x = 1;", "'x' cannot have an initial value"},
      {".shared .u32 s; .global .u64 x = s;", "'s' has no fixed address"},
      {".extern .global .u32 e;\n.global .u64 x = e;", "line 3: 'e' is declared but never defined"},
  };
  for (const auto& [text, message] : mistakes) expect_refusal(Blame::User, text, message);
}

TEST(ParseErrors, ValidTextThatIsNotSupported) {
  expect_refusal(Blame::Gap, ".address_size 32", "line 2: .address_size 32");
  expect_refusal(Blame::Gap, ".global .samplerref t;", ".samplerref");
}

TEST(Limits, Nesting) {
  parse(".entry k() " + nested("ret;", kMaxNesting, '{', '}'));
  expect_refusal(Blame::Gap, ".entry k() " + nested("ret;", kMaxNesting + 1, '{', '}'), "the nesting of blocks");
  parse(".global .u32 x = " + nested("1", kMaxNesting, '(', ')') + ";");
  expect_refusal(Blame::Gap, ".global .u32 x = " + nested("1", 1000000, '(', ')'), "the nesting of this expression");
  expect_refusal(Blame::Gap, ".global .u32 x = " + std::string(1000000, '-'), "the nesting of this expression");
}

TEST(Limits, Sizes) {
  parse(fmt::format(".global .u8 x[{}] = {{1}}; .entry k() {{ .reg .b32 r<{}>; }}", kMaxDataBytes, kMaxRegisters));
  expect_refusal(Blame::Gap, fmt::format(".global .u8 x[{}], y;", kMaxDataBytes), "the module's variables");
  expect_refusal(Blame::Gap, ".global .u64 x[1 << 32][1 << 32];", "this variable's size");
  expect_refusal(Blame::Gap, fmt::format(".entry k() {{ .reg .b32 r<{}>, s; }}", kMaxRegisters), "registers");
  expect_refusal(Blame::Gap, ".entry k() { .local .u8 x[1 << 31]; }", "local variables");
  expect_refusal(Blame::Gap, ".entry k() { .shared .u8 x[1 << 31]; st.u8 [x], 0; }", "shared variables");
  expect_refusal(Blame::Gap, ".entry k(.param .u8 a[40000], .param .u8 b[40000]) {}", "the kernel's parameters");
  expect_refusal(Blame::Gap, fmt::format(".file 1 \"{:{}}\"", "", kMaxPathBytes + 1), "this file's name");
  expect_refusal(Blame::Gap, std::string(kMaxTextBytes, ' '), "the module's size");
}

TEST(Limits, ReferencesThatKernelsReach) {
  constexpr size_t kCount = 1 << 13;
  static_assert(kCount * kCount >= kMaxReachedReferences);
  std::string text = ".func leaf() {} .func hub() {";
  for (size_t call = 0; call < kCount; ++call) text += "call leaf;";
  text += "}";
  for (size_t kernel = 0; kernel < kCount; ++kernel) text += fmt::format(".entry k{}() {{ call hub; }}", kernel);
  expect_refusal(Blame::Gap, text, "references that the kernels reach");
}

}  // namespace
}  // namespace lockstep::ptx
