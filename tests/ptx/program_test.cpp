#include "compiler/ptx/program.h"

#include <gmock/gmock.h>

#include <cstring>

#include "abi/memory.h"
#include "compiler/ptx/build_facts.h"
#include "compiler/ptx/linker.h"
#include "compiler/ptx/source_positions.h"
#include "compiler/ptx/syntax.h"

namespace lockstep::ptx {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

std::string header() { return ".version 8.7\n.target sm_90\n.address_size 64\n"; }

/// A module with its variables initialised.
class Loaded {
 public:
  explicit Loaded(const std::string& declarations) : program_(header() + declarations), data_(program_.data_bytes()) {
    program_.initialize_data(data_.data());
  }

  uint64_t address_of(std::string_view name) const {
    return reinterpret_cast<uintptr_t>(data_.data()) + program_.find_variable(name)->offset;
  }

  template <class T>
  std::vector<T> values_of(std::string_view name) const {
    const DataVariable& variable = *program_.find_variable(name);
    std::vector<T> values(variable.size / sizeof(T));
    std::memcpy(values.data(), &data_[variable.offset], variable.size);
    return values;
  }

 private:
  Program program_;
  std::vector<std::byte> data_;
};

TEST(Program, LaysOutKernelParameters) {
  const Program program(header() + R"(
    .visible .entry k(.param .u8 a, .param .u64 .ptr .global .align 1 b, .param .align 16 .b8 c[20], .param .f32 d)
    .maxntid 32, 4 .minnctapersm 2 { .local .align 4 .b8 frame[24]; ret; }
    .entry exact() .reqntid 8, 2 { ret; })");
  const KernelInterface& kernel = *program.find_kernel("k");
  EXPECT_THAT(kernel.parameters, ElementsAre(FieldsAre(0, 1), FieldsAre(8, 8), FieldsAre(16, 20), FieldsAre(36, 4)));
  EXPECT_EQ(kernel.parameter_bytes, 40);
  EXPECT_EQ(kernel.max_threads, 128);
  EXPECT_EQ(program.find_kernel("exact")->required_block, (abi::Dim3{8, 2, 1}));
  EXPECT_EQ(program.find_kernel("other"), nullptr);
}

TEST(Program, CountsOnlyTheSharedMemoryThatAKernelReaches) {
  const Program program(header() + R"(
    .shared .align 4 .b8 direct[100];
    .shared .align 8 .b8 indirect[8];
    .extern .shared .align 128 .b8 dynamic[];
    .func callee() { st.shared.u32 [direct], 1; }
    .func target() { st.shared.u32 [indirect], 1; }
    .global .u64 table = target;
    .entry none() { ret; }
    .entry calls() { call callee; }
    .entry jumps() { .reg .b64 f; p: .callprototype _ (); call f, (), p; st.shared.u32 [dynamic], 1; })");
  EXPECT_EQ(program.find_kernel("none")->static_shared_bytes, 0);
  EXPECT_EQ(program.find_kernel("calls")->static_shared_bytes, 112);
  EXPECT_EQ(program.find_kernel("calls")->dynamic_shared_offset, abi::kSharedStart + 112);
  EXPECT_EQ(program.find_kernel("jumps")->static_shared_bytes, 16);
  EXPECT_EQ(program.find_kernel("jumps")->dynamic_shared_offset, abi::kSharedStart + 128);
}

TEST(Program, InitialisesArrays) {
  const Loaded loaded(R"(
    .global .u16 partial[4] = {1, 2};
    .const .s32 rows[][2] = {{-1}, {2, 3}, {}};
    .global .v2 .f32 pair = {1.5, 0fC0000000};
    .global .f64 reals[] = {1e3, -2.5e-1, 0d3FF0000000000000, 1.0 / 4.0};)");
  EXPECT_THAT(loaded.values_of<uint16_t>("partial"), ElementsAre(1, 2, 0, 0));
  EXPECT_THAT(loaded.values_of<int32_t>("rows"), ElementsAre(-1, 0, 2, 3, 0, 0));
  EXPECT_THAT(loaded.values_of<float>("pair"), ElementsAre(1.5, -2));
  EXPECT_THAT(loaded.values_of<double>("reals"), ElementsAre(1000, -0.25, 1, 0.25));
}

TEST(Program, EvaluatesConstantExpressions) {
  const Loaded loaded(R"(.global .s64 x[] = {
    0x1E, 017, 0b101, 7U, 1 + 2 * 3, (1 + 2) * 3, -7 / 2, -8 >> 1, (.u64)-8 >> 60, 1 < 2 ? WARP_SZ : 0, -1 < 1U,
    ~0xF0 & 0xFF, !5, 7 % 4};)");
  EXPECT_THAT(loaded.values_of<int64_t>("x"), ElementsAre(30, 15, 5, 7, 7, 9, -3, -4, 15, 32, 0, 15, 0, 3));
}

TEST(Program, InitialisesAddresses) {
  const Loaded loaded(R"(
    .func f() { ret; }
    .func g() { ret; }
    .func same_as_g();
    .alias same_as_g, g;
    .extern .const .u32 target[];
    .global .u64 pointers[] = {generic(target) + 4, target, pointers};
    .const .u32 target[4];
    .global .u8 bytes[] = {0xFF(generic(target) + 1), 0xFF00(target), 0xFF00(0x1234)};
    .global .u64 functions[] = {f, g, same_as_g};)");
  const uint64_t target = loaded.address_of("target");
  EXPECT_THAT(loaded.values_of<uint64_t>("pointers"), ElementsAre(target + 4, target, loaded.address_of("pointers")));
  EXPECT_THAT(loaded.values_of<uint8_t>("bytes"), ElementsAre((target + 1) & 0xff, target >> 8 & 0xff, 0x12));
  const auto functions = loaded.values_of<uint64_t>("functions");
  EXPECT_NE(functions[0], 0);
  EXPECT_NE(functions[0], functions[1]);
  EXPECT_EQ(functions[1], functions[2]);
}

TEST(Program, KeepsTheFirstOfTwoWeakDefinitions) {
  const Loaded loaded(".weak .global .u32 x = 1; .weak .global .u32 x = 2; .weak .func f() {} .weak .func f() {}");
  EXPECT_THAT(loaded.values_of<uint32_t>("x"), ElementsAre(1));
}

TEST(Program, ResolvesNamesInTheInnermostBlock) {
  const Program program(header() + R"(.entry k() {
    .reg .b32 r<10>;
    again: mov.b32 r1, r7;
    { .reg .b32 r<2>; mov.b32 r1, r7; bra again; again: }
    bra again;
  })");
  const Function& kernel = program.syntax().functions.front();
  const auto index = [&](size_t instruction, size_t operand) {
    return kernel.operands_in(kernel.instructions[instruction].operands)[operand].index;
  };
  EXPECT_NE(index(0, 0), index(1, 0));
  EXPECT_EQ(index(0, 1), index(1, 1));
  EXPECT_EQ(kernel.labels[index(2, 0)].position, 3);
  EXPECT_EQ(kernel.labels[index(3, 0)].position, 0);
}

TEST(Program, ALabelMayShareAVariablesName) {
  const Program program(header() + ".global .u32 done; .entry k() { { bra done; done: } }");
  EXPECT_TRUE(program.syntax().functions.front().labels.front().referenced);
}

TEST(Program, ReadsTextAsUsersSaveIt) {
  const std::string text =
      "\xef\xbb\xbf// caf\xc3\xa9\r\n.version 8.7\r\n.entry k()\r\n{\r\n/* a\r\nb */ ret;\r\n}\r\n";
  const Program program(text + '\0');
  EXPECT_EQ(program.syntax().functions.front().instructions.front().line, 6);
}

TEST(Program, SkipsSections) {
  const Program program(header() + ".section .debug_info {\n.b8 1 // a } here\n.b32 .debug_abbrev\n}\n.entry k() {}");
  EXPECT_EQ(program.syntax().functions.front().line, 8);
}

TEST(Program, FollowsChainsOfInlinedCalls) {
  const Program program(header() + R"(.entry k() {
    .loc 1 10 3
    .loc 2 20 4, function_name $name, inlined_at 1 10 3
    .loc 2 30 5, function_name $name + 4, inlined_at 2 20 4
    ret;
    .loc 2 7 1  // b.h:7:1 @[ my dir/c.h:8 @[ a.cu:9:2 ] ]
    .loc 2 0 1
    ret;
  }
  .file 1 "caf\303\251.cu", 0, 0
  .file 2 "include" "b.h")");
  const Function& kernel = program.syntax().functions.front();
  EXPECT_THAT(source_positions(program.syntax(), kernel, kernel.instructions[0].location),
              ElementsAre(FieldsAre("include/b.h", 30, 5), FieldsAre("include/b.h", 20, 4),
                          FieldsAre("caf\xc3\xa9.cu", 10, 3)));
  EXPECT_THAT(source_positions(program.syntax(), kernel, kernel.instructions[1].location),
              ElementsAre(FieldsAre("include/b.h", 7, 1), FieldsAre("my dir/c.h", 8, 0), FieldsAre("a.cu", 9, 2)));
}

TEST(Program, FindsAChainOfInlinedCallsByItsNumber) {
  const Program program(header() + R"(.entry k() {
    .loc 1 1 1 // #0 @[ a.cu:9:2 ]
    .loc 1 2 1 // #1 @[ a.cu:8:2 ]
    .loc 1 3 1 // #0
    ret;
    .loc 1 4 1 // #2
    ret;
  }
  .file 1 "a.cu")");
  const Function& kernel = program.syntax().functions.front();
  EXPECT_THAT(source_positions(program.syntax(), kernel, kernel.instructions[0].location),
              ElementsAre(FieldsAre("a.cu", 3, 1), FieldsAre("a.cu", 9, 2)));
  EXPECT_THAT(source_positions(program.syntax(), kernel, kernel.instructions[1].location),
              ElementsAre(FieldsAre("a.cu", 4, 1)));
}

TEST(BuildFacts, AreReadFromTheHeaderAndAreNoVariables) {
  const std::string text = "// A comment\n" + header() +
                           ".global .u32 __lockstep_architecture = 80; .global .u32 __lockstep_relocatable = 1;"
                           ".global .u32 x = 2;";
  EXPECT_THAT(read_build_facts(text), FieldsAre(80, 1, 0, 0, 0));
  const Program program(text);
  EXPECT_THAT(program.syntax().build, FieldsAre(80, 1, 0, 0, 0));
  EXPECT_EQ(program.architecture(), 80);
  EXPECT_EQ(program.variables().size(), 1);

  Linker linker;
  linker.add(text, [](const Module&) {});
  linker.add(text, [](const Module&) {});
  const Program linked(linker.link());
  EXPECT_THAT(linked.syntax().build, FieldsAre(80, 1, 0, 0, 0));
  EXPECT_EQ(linked.variables().size(), 2);
}

TEST(BuildFacts, OtherImagesHaveNone) {
  const std::string commented = header() + "// .global .u32 __lockstep_architecture = 80;\n";
  for (const std::string& image : {std::string(), std::string("\177ELF"), header(), commented}) {
    EXPECT_FALSE(read_build_facts(image).is_own());
  }
  EXPECT_EQ(Program(commented).architecture(), 90);
}

}  // namespace
}  // namespace lockstep::ptx
