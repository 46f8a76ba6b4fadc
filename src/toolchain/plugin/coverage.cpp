#include "toolchain/plugin/coverage.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <set>

#include "abi/coverage.h"
#include "abi/library_files.h"
#include "abi/memory.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

/// Absolute and percent-encoded. Empty for a library's header.
std::string users_file(const DIScope& scope) {
  SmallString<256> path(scope.getFilename());
  sys::path::make_absolute(scope.getDirectory(), path);
  if (sys::fs::make_absolute(path) || abi::is_library_file(std::string_view(path.str()))) return "";
  std::string encoded;
  for (const char each : path)
    encoded += isPrint(each) && each != '%' ? std::string{each} : '%' + toHex(StringRef(&each, 1));
  return encoded;
}

/// The same for all instances of a template.
std::string name_of(const DISubprogram& function) {
  const StringRef name = function.getName();
  return json::fixUTF8(name.starts_with("operator") ? name : name.split('<').first);
}

/// What one counter adds up, just before an instruction.
struct Counter {
  Instruction* before;
  /// A branch's or a choice's way, or none for every thread.
  std::optional<unsigned> way;
};

unsigned ways_of(const Instruction& instruction) {
  if (isa<SelectInst>(instruction)) return instruction.getOperand(0)->getType()->isIntegerTy() ? 2 : 0;
  return isa<BranchInst, SwitchInst>(instruction) && instruction.getNumSuccessors() > 1 ? instruction.getNumSuccessors()
                                                                                        : 0;
}

Value* takes_way(IRBuilder<>& builder, Instruction& branch, unsigned way) {
  Value* const condition = branch.getOperand(0);
  auto* const choice = dyn_cast<SwitchInst>(&branch);
  if (!choice) return way == 0 ? condition : builder.CreateNot(condition);
  Value* any_case = builder.getFalse();
  for (const auto& each : choice->cases()) {
    if (each.getSuccessorIndex() == way) return builder.CreateICmpEQ(condition, each.getCaseValue());
    if (way == 0) any_case = builder.CreateOr(builder.CreateICmpEQ(condition, each.getCaseValue()), any_case);
  }
  return builder.CreateNot(any_case);
}

/// Counting before a branch, and not in its arms, leaves the optimiser free to make a selection of it.
class FunctionMapper {
 public:
  FunctionMapper(Function& function, std::vector<Counter>& counters) : function_(function), counters_(counters) {}

  json::Object run() {
    const DISubprogram& source = *function_.getSubprogram();
    BasicBlock& entry = function_.getEntryBlock();
    const unsigned entries = add_counter({&*entry.getFirstNonPHIOrDbgOrAlloca(), {}}, &entry);
    const SmallVector<BasicBlock*> reachable(depth_first(&function_));
    for (BasicBlock* block : reachable) {
      for (Instruction& instruction : *block) count_ways(instruction);
    }
    json::Array blocks;
    for (BasicBlock* block : reachable)
      blocks.push_back(json::Object{{"counters", counters_into(*block)}, {"lines", lines_of(*block)}});
    return json::Object{{"name", name_of(source)}, {"file", users_file(source)},  {"line", source.getLine()},
                        {"entry", entries},        {"blocks", std::move(blocks)}, {"branches", std::move(branches_)}};
  }

 private:
  unsigned add_counter(const Counter& counter, const BasicBlock* target) {
    if (target) arrivals_[target].push_back(counters_.size());
    counters_.push_back(counter);
    return counters_.size() - 1;
  }

  static std::string file_of(const Instruction& instruction) {
    const DILocation* const location = instruction.getDebugLoc();
    return location && location->getLine() != 0 ? users_file(*location->getScope()) : "";
  }

  void count_ways(Instruction& branch) {
    json::Array ways;
    for (const unsigned way : seq(ways_of(branch)))
      ways.push_back(add_counter({&branch, way}, branch.isTerminator() ? branch.getSuccessor(way) : nullptr));
    // clang's own branches, as those to a scope's clean-up, have no line.
    if (ways.empty() || file_of(branch).empty()) return;
    // A switch's default comes last, as in the source.
    if (isa<SwitchInst>(branch)) std::rotate(ways.begin(), ways.begin() + 1, ways.end());
    branches_.push_back(json::Object{{"file", file_of(branch)},
                                     {"line", branch.getDebugLoc().getLine()},
                                     {"column", branch.getDebugLoc().getCol()},
                                     {"ways", std::move(ways)}});
  }

  json::Array counters_into(const BasicBlock& block) const {
    json::Array counters;
    SmallSetVector<const BasicBlock*, 8> sources;
    sources.insert(&block);
    for (size_t next = 0; next < sources.size(); ++next) {
      for (const unsigned counter : arrivals_.lookup(sources[next])) counters.push_back(counter);
      for (const BasicBlock* before : predecessors(sources[next])) {
        if (before->getSingleSuccessor()) sources.insert(before);
      }
    }
    return counters;
  }

  static json::Array lines_of(const BasicBlock& block) {
    std::set<std::pair<std::string, unsigned>> lines;
    for (const Instruction& instruction : block) {
      if (isa<LifetimeIntrinsic, PHINode, UnreachableInst>(instruction)) continue;
      if (std::string file = file_of(instruction); !file.empty())
        lines.emplace(std::move(file), instruction.getDebugLoc().getLine());
    }
    json::Array list;
    for (const auto& [file, line] : lines) list.push_back(json::Array{file, line});
    return list;
  }

  Function& function_;
  std::vector<Counter>& counters_;
  /// The counters of the ways that lead straight to each block.
  DenseMap<const BasicBlock*, SmallVector<unsigned, 2>> arrivals_;
  json::Array branches_;
};

void insert_counters(Module& module, ArrayRef<Counter> counters, const std::string& name) {
  Type* const i64 = Type::getInt64Ty(module.getContext());
  auto* const type = ArrayType::get(i64, counters.size());
  auto* const array =
      new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::InternalLinkage, Constant::getNullValue(type),
                         name, nullptr, GlobalValue::NotThreadLocal, static_cast<unsigned>(abi::Space::Global));
  appendToCompilerUsed(module, {array});
  const FunctionCallee mark = module.getOrInsertFunction(abi::kCountMark, i64, i64, i64);
  for (const auto [index, counter] : enumerate(counters)) {
    IRBuilder<> builder(counter.before);
    Value* const amount =
        counter.way ? builder.CreateZExt(takes_way(builder, *counter.before, *counter.way), i64) : builder.getInt64(1);
    CallInst* const call = builder.CreateCall(
        mark, {builder.CreatePtrToInt(builder.CreateConstInBoundsGEP1_64(i64, array, index), i64), amount});
    call->setDoesNotThrow();
    call->setOnlyAccessesInaccessibleMemory();
    call->addFnAttr(Attribute::WillReturn);
  }
}

}  // namespace

void add_coverage(Module& module) {
  if (!module.getTargetTriple().isNVPTX()) return;
  std::vector<Counter> counters;
  json::Array functions;
  for (Function& function : module) {
    const DISubprogram* const source = function.getSubprogram();
    if (!function.isDeclaration() && source && source->getLine() != 0 && !source->isArtificial() &&
        !users_file(*source).empty()) {
      functions.push_back(FunctionMapper(function, counters).run());
    }
  }
  std::string map;
  raw_string_ostream(map) << json::Value(std::move(functions));
  const std::string name =
      std::string(abi::kCountersPrefix) +
      utohexstr(xxh3_64bits(map), /*LowerCase=*/true, abi::kCountersNameSize - abi::kCountersPrefix.size());
  module.appendModuleInlineAsm(std::string(abi::kCoverageComment) + name + ' ' + map);
  if (!counters.empty()) insert_counters(module, counters, name);
}

}  // namespace lockstep::plugin
