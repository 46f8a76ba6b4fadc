#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "base/files.h"
#include "toolchain/dialect/dialect.h"
#include "toolchain/dialect/ptx_text.h"
#include "toolchain/nvcc/commands.h"
#include "toolchain/nvcc/options.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::toolchain {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Options parse(std::string_view line) { return parse_options(split_words(line)); }

Command input_words(const Options& options) {
  Command words;
  for (const Input& input : options.inputs) words.push_back(input.text);
  return words;
}

TEST(Options, TakeEverySpelling) {
  for (const char* line : {"-Ia -Ib", "-I a,b", "-I=a -I b", "--include-path a,b", "--include-path=a,b"}) {
    EXPECT_THAT(parse(line).include_folders, ElementsAre("a", "b")) << line;
  }
  for (const char* line : {"-O3", "-O 3", "-O=3", "--optimize 3"}) {
    EXPECT_THAT(parse(line).host_flags, ElementsAre("-O3")) << line;
  }
}

TEST(Options, WholeNamesComeBeforeJoinedValues) {
  const Options options = parse("-lineinfo -link -lm -m64 -maxrregcount 32 -t0");
  EXPECT_THAT(input_words(options), ElementsAre("-lm"));
}

TEST(Options, TheLimitOnRegistersMayBeForTheAssembler) {
  for (const char* flags :
       {"-maxrregcount 40", "--maxrregcount=40", "-Xptxas -v,-maxrregcount=40", "-Xptxas --maxrregcount -Xptxas 40"})
    EXPECT_EQ(parse(flags).max_registers, 40) << flags;
  EXPECT_EQ(parse("-Xptxas -v,-O3").max_registers, std::nullopt);
}

TEST(Dialect, OnlyALaunchsOwnBracesAreNamed) {
  EXPECT_EQ(name_launch_braces("k<<< {1, f({2})}, /**/{3}, {}>>>({4}, {5});"),
            "k<<< dim3{1, f({2})}, /**/dim3{3}, size_t{}>>>({4}, {5});");
  for (const char* source : {"k<<<dim3{1, 2}, g(1, {2})>>>();", "operator<<<T>(a, {1}), {2};", "\"<<<{\", {1}"})
    EXPECT_EQ(name_launch_braces(source), source);
}

TEST(Dialect, APragmaInAMacroBecomesAnOperator) {
  EXPECT_EQ(quote_pragmas_in_macros("# define A \\\n #pragma unroll 4 // Why.\r\n#define B #pragma message \"b\"\n"),
            "# define A \\\n _Pragma(\"unroll 4\") // Why.\r\n#define B _Pragma(\"message \\\"b\\\"\")\n");
  for (const char* source : {"#define A(pragma) #pragma x", "#define A\n#pragma unroll", "// #define A #pragma unroll"})
    EXPECT_EQ(quote_pragmas_in_macros(source), source);
}

TEST(Options, MacroValuesKeepQuotesAndEscapedCommas) {
  EXPECT_THAT(parse_options({"-DA=1,B=\"x,y\"", "-D", "C=f(1\\,2)"}).preprocessor_flags,
              ElementsAre("-DA=1", "-DB=\"x,y\"", "-DC=f(1,2)"));
}

TEST(Options, HostFlagsSplitAtCommasAndSpaces) {
  EXPECT_THAT(parse_options({"-Xcompiler", "-fPIC,-Wall -pthread", "-Xcompiler=\"-a -b,c\""}).host_flags,
              ElementsAre("-fPIC", "-Wall", "-pthread", "-a", "-b,c"));
}

TEST(Options, TheNewestArchitectureThatTheDeviceRunsCounts) {
  EXPECT_EQ(parse("-arch sm_11").architecture, 11);
  EXPECT_EQ(parse("-arch=sm_90a").architecture, 90);
  EXPECT_EQ(parse("-arch=native").architecture, 90);
  EXPECT_EQ(parse("-arch=sm_120").architecture, 90);
  EXPECT_EQ(
      parse("--generate-code=arch=compute_86,code=[compute_86,sm_86] -gencode arch=compute_35,code=sm_35").architecture,
      86);
}

TEST(Options, LinkerInputsKeepTheirOrder) {
  EXPECT_THAT(input_words(parse("-Xlinker --whole-archive a.a b.cu -lz -lcudadevrt")),
              ElementsAre("-Xlinker", "--whole-archive", "a.a", "b.cu", "-lz"));
}

TEST(Options, AForcedLanguageSparesObjectsAndLibraries) {
  const Options options = parse("a.cpp b.o libc.so.6 notes.solver.txt -x cu");
  EXPECT_EQ(options.inputs[0].language, Language::Cuda);
  EXPECT_EQ(options.inputs[1].language, std::nullopt);
  EXPECT_EQ(options.inputs[2].language, std::nullopt);
  EXPECT_EQ(options.inputs[3].language, Language::Cuda);
}

TEST(Options, AnotherToolkitIsNeverSearched) {
  const TemporaryFolder toolkit;
  std::filesystem::create_directory(toolkit.path() / "crt");
  write_file(toolkit.path() / "crt" / "host_config.h", "");
  const Options options = parse_options({"-I", toolkit.path(), "-L", toolkit.path(), "-Imine"});
  EXPECT_THAT(options.include_folders, ElementsAre("mine"));
  EXPECT_THAT(options.library_folders, ElementsAre());
}

TEST(Options, FilesMayHaveAByteOrderMarkAndCarriageReturns) {
  const TemporaryFolder folder;
  write_file(folder.path() / "flags", "\xEF\xBB\xBF-I\"a b\"\r\n-Ic\r\n");
  EXPECT_THAT(parse_options({"-optf", folder.path() / "flags"}).include_folders, ElementsAre("a b", "c"));
}

TEST(Options, AFileThatIncludesItselfIsRefused) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "flags";
  write_file(file, shell_quote("@" + file));
  EXPECT_THROW(parse_options({"@" + file}), Error);
}

TEST(Options, MistakesAreNamed) {
  for (const char* line : {"--frobnicate", "-march=native", "-", "-o", "-m32", "--fmad=maybe", "-arch=sm_",
                           "-gencode=sm_90", "-c=1", "notes.txt"}) {
    EXPECT_THAT([&] { parse(line); }, testing::ThrowsMessage<Error>(HasSubstr(line)));
  }
}

TEST(Words, QuotingSurvivesSplitting) {
  for (const char* word : {"plain", "a b", "it's", "$(x) \"y\" \\z", "é"}) {
    EXPECT_THAT(split_words(shell_quote(word)), ElementsAre(word));
  }
}

TEST(Words, PrerequisitesAreUnescaped) {
  EXPECT_THAT(split_prerequisites("out: a\\ b.cu \\\n  c$$\\#.h\n\nc.h:\n"), ElementsAre("a b.cu", "c$#.h"));
}

TEST(Dialect, LaunchBracketsCloseUpInPlace) {
  EXPECT_EQ(close_launch_brackets("k << <g, b >> > (x);"), "k <<< g, b >>>  (x);");
  EXPECT_EQ(close_launch_brackets("k<<<1'000, n >> 1>> >(x);"), "k<<<1'000, n >> 1>>> (x);");
  EXPECT_EQ(close_launch_brackets("k< <\r\n<1, 1> > >();"), "k<<< \r\n1, 1>>>  ();");
}

TEST(Dialect, OtherBracketsAreLeftAlone) {
  for (const char* source : {"A<B<C<int>> >(x);", "friend S& operator<< <T>(S&);", "puts(\"<< <\\\" << <\");",
                             "// << <\n", "/* << < */", "R\"x(\")\" << <)x\"", "k<<<1, 1>>>(A<B<C<int> > >());"}) {
    EXPECT_EQ(close_launch_brackets(source), source);
  }
}

TEST(Dialect, RegistersAreEscapedOnlyWhereThereAreOperands) {
  EXPECT_EQ(escape_asm_registers(R"(asm volatile("mov %0, %tid.x;" "%%clock %w1" : "=r"(a)); f("%ld" ? 1 : 2);)"),
            R"(asm volatile("mov %0, %%tid.x;" "%%clock %w1" : "=r"(a)); f("%ld" ? 1 : 2);)");
  const char* basic = R"(asm("mov r, %laneid;"); f("%ld" ? 1 : 2);)";
  EXPECT_EQ(escape_asm_registers(basic), basic);
}

TEST(Dialect, CommasComeOnlyBetweenTheOperandsOfAsm) {
  EXPECT_EQ(separate_asm_operands(R"(asm("st" S(a) ";" ::"r"(f(a)[0]) "l"(b) : "memory"); g(x ? S(a) : S(b) "c");)"),
            R"(asm("st" S(a) ";" ::"r"(f(a)[0]), "l"(b) : "memory"); g(x ? S(a) : S(b) "c");)");
}

TEST(HostFlags, WarnOfSignsWhereGccWould) {
  const auto spares_signs = [](std::string_view line, Language language) {
    return std::ranges::count(host_command(parse(line), language), "-Wno-sign-conversion") != 0;
  };
  EXPECT_TRUE(spares_signs("-Xcompiler -Wconversion a.cu", Language::Cuda));
  EXPECT_FALSE(spares_signs("-Xcompiler -Wsign-conversion,-Wconversion a.cu", Language::Cuda));
  EXPECT_FALSE(spares_signs("-Xcompiler -Wconversion a.c", Language::C));
}

TEST(PtxText, TheBuildsFactsFollowTheHeader) {
  Options options;
  EXPECT_EQ(finish_ptx(".address_size 64\n.func f\n", options, /*has_imports=*/false),
            ".address_size 64\n.global .u32 __lockstep_architecture = 75;\n.func f\n");
  options.relocatable = true;
  EXPECT_EQ(finish_ptx(".address_size 64\n.func f\n", options, /*has_imports=*/true),
            ".address_size 64\n.global .u32 __lockstep_architecture = 75;\n.global .u32 __lockstep_relocatable = 1;\n"
            ".global .u32 __lockstep_imports = 1;\n.func f\n");
}

}  // namespace
}  // namespace lockstep::toolchain
