#include "cuda/driver/ptx_checks.h"

#include <cuda.h>

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "base/refusal.h"
#include "compiler/lift/instruction_set.h"
#include "compiler/lift/lift.h"
#include "compiler/ptx/diagnostics.h"
#include "compiler/ptx/lexer.h"
#include "compiler/ptx/linker.h"
#include "compiler/ptx/syntax.h"

namespace lockstep::driver {
namespace {

// A version of PTX is written here as ten times its number.
constexpr unsigned kNewestVersion = 90;

struct Target {
  std::string_view name;
  unsigned first_version;
};

constexpr Target kTargets[] = {
    {"sm_10", 10}, {"sm_11", 10}, {"sm_12", 12}, {"sm_13", 12},  {"sm_20", 20}, {"sm_30", 30}, {"sm_32", 40},
    {"sm_35", 31}, {"sm_37", 41}, {"sm_50", 40}, {"sm_52", 41},  {"sm_53", 42}, {"sm_60", 50}, {"sm_61", 50},
    {"sm_62", 50}, {"sm_70", 60}, {"sm_72", 61}, {"sm_75", 63},  {"sm_80", 70}, {"sm_86", 71}, {"sm_87", 74},
    {"sm_88", 73}, {"sm_89", 78}, {"sm_90", 78}, {"sm_90a", 80},
};

/// What the instructions with this name and this modifier need. An empty one stands for any.
struct Feature {
  std::string_view name, modifier;
  unsigned architecture, version;
  /// The target must end in `a`.
  bool is_specific = false;
};

constexpr Feature kFeatures[] = {
    {"activemask", "", 30, 62},
    {"add", "bf16", 90, 78},
    {"add", "bf16x2", 90, 78},
    {"atom", "f64", 60, 50},
    {"bmsk", "", 70, 76},
    {"cp", "", 80, 70},
    {"cp", "bulk", 90, 80},
    {"createpolicy", "", 80, 74},
    {"dp2a", "", 61, 50},
    {"dp4a", "", 61, 50},
    {"elect", "", 90, 80},
    {"fence", "", 70, 60},
    {"getctarank", "", 90, 78},
    {"griddepcontrol", "", 90, 78},
    {"ldmatrix", "", 75, 65},
    {"mapa", "", 90, 78},
    {"match", "", 70, 60},
    {"mbarrier", "", 80, 70},
    {"mbarrier", "expect_tx", 90, 80},
    {"mbarrier", "try_wait", 90, 78},
    {"mma", "", 70, 64},
    {"mma", "m16n8k8", 75, 65},
    {"mma", "m16n8k16", 80, 70},
    {"mma", "m16n8k32", 80, 70},
    {"mma", "sp", 80, 71},
    {"mma", "sp::ordered_metadata", 80, 85},
    {"movmatrix", "", 75, 78},
    {"mul", "bf16", 90, 78},
    {"mul", "bf16x2", 90, 78},
    {"nanosleep", "", 70, 63},
    {"red", "f64", 60, 50},
    {"red", "async", 90, 81},
    {"redux", "", 80, 70},
    {"setmaxnreg", "", 90, 80, true},
    {"st", "async", 90, 81},
    {"stmatrix", "", 90, 78},
    {"sub", "bf16", 90, 78},
    {"sub", "bf16x2", 90, 78},
    {"szext", "", 70, 76},
    {"tanh", "", 75, 70},
    {"tensormap", "replace", 90, 83, true},
    {"wgmma", "", 90, 80, true},
    {"wgmma", "sp", 90, 82, true},
    {"", "bf16", 80, 70},
    {"", "bf16x2", 80, 70},
    {"", "cluster", 90, 78},
    {"", "e4m3x2", 89, 78},
    {"", "e5m2x2", 89, 78},
    {"", "f16x2", 53, 42},
    {"", "NaN", 80, 70},
    {"", "shared::cluster", 90, 78},
    {"", "tf32", 80, 70},
};

struct Header {
  unsigned version = 0;
  std::string_view target;
  unsigned architecture = 0;
  bool is_specific = false;
  uint32_t line = 0;
};

Header read_header(ptx::Lexer& lexer) {
  Header header;
  lexer.expect(".version");
  const std::string_view number = lexer.expect(ptx::TokenKind::Number, "a version number").text;
  const char* const dot = std::from_chars(number.begin(), number.end(), header.version).ptr;
  unsigned minor = 0;
  if (dot != number.end()) std::from_chars(dot + 1, number.end(), minor);
  header.version = header.version * 10 + minor;
  header.line = lexer.peek().line;
  lexer.expect(".target");
  do {
    const std::string_view word = lexer.take().text;
    if (!word.starts_with("sm_")) continue;
    header.target = word;
    header.is_specific = word.ends_with('a');
    std::from_chars(word.begin() + 3, word.end(), header.architecture);
  } while (lexer.accept(","));
  return header;
}

void check_target(const Header& header, const gpu::Model& model) {
  const unsigned own = model.compute_major * 10 + model.compute_minor;
  const auto* const target = std::ranges::find(kTargets, header.target, &Target::name);
  if (target == std::end(kTargets) || header.architecture > own)
    ptx::fail_at(Blame::User, header.line, "a GPU of sm_{} cannot run the target '{}'", own, header.target);
  if (header.version < target->first_version) {
    ptx::fail_at(Blame::User, header.line, "{} needs .version {:.1f}", header.target, target->first_version / 10.);
  }
}

/// Linked text has a header for each of its parts. The result allows what any of them does.
Header check_headers(std::string_view text, const gpu::Model& model) {
  Header newest;
  for (ptx::Lexer lexer(text); !lexer.at(ptx::TokenKind::End);) {
    if (lexer.at(".version")) {
      const Header header = read_header(lexer);
      check_target(header, model);
      newest.version = std::max(newest.version, header.version);
      newest.architecture = std::max(newest.architecture, header.architecture);
      newest.is_specific |= header.is_specific;
    } else if (lexer.take().text == ".section") {
      lexer.take();
      lexer.skip_braces();
    }
  }
  return newest;
}

void check_features(const ptx::Instruction& instruction, const Header& header) {
  const unsigned architecture = header.architecture, version = header.version;
  const std::string opcode = std::string(instruction.opcode) + '.';
  const std::string_view name(opcode.data(), opcode.find('.'));
  const auto has = [&](std::string_view modifier) { return opcode.find(fmt::format(".{}.", modifier)) != opcode.npos; };
  for (const Feature& feature : kFeatures) {
    if (architecture >= feature.architecture && version >= feature.version && header.is_specific >= feature.is_specific)
      continue;
    if ((feature.name.empty() || feature.name == name) && (feature.modifier.empty() || has(feature.modifier))) {
      ptx::fail_at(Blame::User, instruction.line, "{} needs .target sm_{}{} and .version {:.1f}", instruction.opcode,
                   feature.architecture, feature.is_specific ? "a" : "", feature.version / 10.);
    }
  }
  if ((name == "shfl" || name == "vote") && !has("sync") && architecture >= 70 && version >= 64)
    ptx::fail_at(Blame::User, instruction.line, "{} needs .sync on sm_70 and later", instruction.opcode);
}

void check_operands(const ptx::Program& program) {
  for (const ptx::KernelInterface& kernel : program.kernels()) {
    try {
      lift::check_kernel(program, kernel.name);
    } catch (const Error& error) {
      // What Lockstep lacks matters only if the kernel is launched.
      if (error.blame() == Blame::User) throw;
    }
  }
}

/// Calls the function for the first instruction of each opcode.
template <class Check>
void for_each_opcode(const ptx::Module& module, const Check& check) {
  std::unordered_set<std::string_view> seen;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (seen.insert(instruction.opcode).second) check(instruction);
    }
  }
}

void check_name(const ptx::Instruction& instruction) {
  if (!lift::names_an_instruction(instruction.opcode))
    ptx::fail_at(Blame::User, instruction.line, "{}: there is no such instruction", instruction.opcode);
}

}  // namespace

void check_image(std::string_view image) {
  constexpr std::string_view kElf = "\177ELF", kFatBinary = "\x50\xed\x55\xba", kArchive = "!<arch>";
  const auto reject = [](CUresult code, Blame blame, const std::string& why) {
    Error(blame, why).print();
    refuse(code);
  };
  if (image.starts_with(kElf) || image.starts_with(kFatBinary) || image.starts_with(kArchive)) {
    reject(CUDA_ERROR_NO_BINARY_FOR_GPU, Blame::Gap,
           "the module is a cubin or a fat binary; Lockstep loads PTX (nvcc -ptx)");
  }
  if (image.find(".version") == std::string_view::npos)
    reject(CUDA_ERROR_INVALID_IMAGE, Blame::User, "the module is not PTX, which starts with '.version'");
  ptx::Lexer lexer(image);
  if (const unsigned version = read_header(lexer).version; version > kNewestVersion) {
    reject(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, Blame::User,
           fmt::format("the module is PTX {:.1f}, and the latest is {:.1f}", version / 10., kNewestVersion / 10.));
  }
}

void check_program(const ptx::Program& program, const gpu::Model& model) {
  // The toolchain's own PTX has one target for all GPUs, and often far more kernels than the program launches.
  const bool in_full = !program.syntax().build.is_own();
  const Header header = in_full ? check_headers(program.text(), model) : Header{};
  for_each_opcode(program.syntax(), [&](const ptx::Instruction& instruction) {
    check_name(instruction);
    if (in_full) check_features(instruction, header);
  });
  for (const ptx::Function& function : program.syntax().functions) {
    const ptx::ClusterBounds& bounds = function.cluster;
    if (in_full && header.architecture < 90 && (bounds.required || bounds.max_blocks != 0 || bounds.is_explicit))
      ptx::fail_at(Blame::User, function.line, "a directive about clusters needs .target sm_90");
  }
  if (in_full) check_operands(program);
  // The runtime loads such a module alone to read its managed variables.
  if (!program.syntax().build.imports) ptx::check_resolved(program.syntax(), /*variables_too=*/false);
}

void check_instruction_names(const ptx::Module& module) { for_each_opcode(module, check_name); }

}  // namespace lockstep::driver
