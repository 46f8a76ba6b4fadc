// Takes each kernel of a file through the passes that its RUN line names, and prints it. See README.md.
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "compiler/jit/compilation.h"
#include "compiler/jit/passes.h"
#include "compiler/jit/pipeline.h"
#include "shorthand.h"

namespace lockstep::tests {
namespace {

using namespace llvm;

struct Flags {
  cl::list<std::string> passes{cl::Positional};
  cl::list<unsigned> block{"block", cl::CommaSeparated};
  cl::opt<bool> dynamic{"dynamic"};
  cl::opt<bool> avx2{"avx2"};
  cl::opt<bool> neon{"neon"};
  cl::opt<abi::Observation> observation{cl::values(clEnumValN(abi::Observation::Check, "check", ""),
                                                   clEnumValN(abi::Observation::Profile, "profile", ""))};
  cl::opt<unsigned> shared_bytes{"shared-bytes"};
  cl::opt<unsigned> local_bytes{"local-bytes"};
};

/// What the one group of the pattern matches, each time.
std::vector<std::string> all_matches(StringRef text, StringRef pattern) {
  const Regex regex(pattern, Regex::Newline);
  std::vector<std::string> found;
  for (SmallVector<StringRef, 2> groups; regex.match(text, &groups);) {
    found.emplace_back(groups[1]);
    text = text.drop_front(groups[0].end() - text.begin());
  }
  return found;
}

void read_flags(const std::string& text) {
  const std::vector<std::string> lines = all_matches(text, "RUN:(.*)$");
  if (lines.size() != 1) fail(Blame::User, "the file needs one RUN line");
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  // LLVM's own flag lets the IR call primitives that it does not declare.
  SmallVector<const char*> words = {"RUN", "-allow-incomplete-ir"};
  cl::TokenizeGNUCommandLine(lines.front(), saver, words);
  cl::ParseCommandLineOptions(words.size(), words.data());
}

void parse_kernel(const std::string& text, jit::Compilation& job) {
  SMDiagnostic problem;
  if (parseAssemblyInto(MemoryBufferRef(text, ""), &job.module, nullptr, problem)) {
    fail(Blame::User, "line {}: {}", problem.getLineNo(), problem.getMessage().str());
  }
  job.kernel = job.module.getFunction(job.interface.name);
  for (Function& other : make_early_inc_range(job.module)) {
    if (&other != job.kernel && !other.isDeclaration() && other.hasExternalLinkage()) other.eraseFromParent();
  }
  job.codegen.adopt(job.module);
  expand_shorthand(*job.kernel);
}

void run_case(const Flags& flags, const std::string& text, const ptx::Program* program,
              const ptx::KernelInterface& interface) {
  jit::Settings settings = jit::Settings::from_environment();
  settings.isa = flags.neon ? Isa::NeonLse : flags.avx2 ? Isa::Avx2 : Isa::Avx512;
  settings.verify_each_pass = true;
  settings.schedule = flags.dynamic ? abi::Schedule::Dynamic : abi::Schedule::Static;
  settings.observation = flags.observation;
  std::array<uint32_t, 2> block = {abi::kWarpSize, 1};
  std::copy_n(flags.block.begin(), std::min(flags.block.size(), block.size()), block.begin());
  const abi::Variant variant = {.block = {block[0], block[1], 1}};

  jit::Compilation job(program, interface, variant, settings);
  job.context.setDiscardValueNames(false);
  job.traits.local_bytes_per_thread = flags.local_bytes;
  if (!program) parse_kernel(text, job);
  for (const std::string& name : flags.passes) {
    const auto pass = std::ranges::find(jit::passes(), name, &jit::Pass::name);
    if (pass == jit::passes().end()) fail(Blame::User, "there is no pass '{}'", name);
    jit::run_pass(*pass, job);
  }
  outs() << "kernel " << interface.name << ": " << job.explanation() << "\n";
  outs() << "frames: " << job.traits.frame_bytes << " bytes\n";
  outs() << *(job.kernel ? job.kernel : job.module.getFunction(abi::kEntrySymbol)) << "\n";
}

void run_file(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  Flags flags;
  read_flags(text);
  if (path.extension() == ".ptx") {
    const ptx::Program program(text);
    for (const ptx::KernelInterface& kernel : program.kernels()) run_case(flags, text, &program, kernel);
    return;
  }
  for (const std::string& name : all_matches(text, "^define void @([a-z0-9_]+)")) {
    run_case(flags, text, nullptr, {.name = name, .dynamic_shared_offset = flags.shared_bytes});
  }
}

}  // namespace
}  // namespace lockstep::tests

int main(int count, char** arguments) try {
  if (count != 2) lockstep::fail(lockstep::Blame::User, "usage: run_passes FILE");
  lockstep::tests::run_file(arguments[1]);
} catch (const lockstep::Error& error) {
  error.print();
  return 1;
}
