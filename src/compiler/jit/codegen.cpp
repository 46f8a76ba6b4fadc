#include "compiler/jit/codegen.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "abi/block.h"
#include "base/error.h"
#include "compiler/ir/passes.h"
#include "compiler/jit/split_flags.h"
#include "platform/llvm_targets.h"

namespace lockstep::jit {
namespace {

using namespace llvm;

/// The kernel was optimised before it became PTX, so this only tidies what widening adds.
constexpr std::string_view kPasses =
    "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,loop-mssa(licm),early-cse<memssa>,"
    "simplifycfg,adce";

/// An access that LLVM moves out of a loop loses its line, which a fault must name.
void run_passes_keeping_lines(Function& entry, TargetMachine* machine) {
  std::vector<std::pair<WeakVH, DebugLoc>> lines;
  for (Instruction& instruction : instructions(entry)) {
    if (instruction.mayReadOrWriteMemory()) lines.emplace_back(&instruction, instruction.getDebugLoc());
  }
  ir::run_passes(entry, kPasses, machine);
  for (const auto& [access, line] : lines) {
    auto* instruction = cast_or_null<Instruction>(access);
    if (instruction && !instruction->getDebugLoc()) instruction->setDebugLoc(line);
  }
}

/// LLVM's code generator sinks arithmetic towards its uses in later blocks. For a sum that is carried through a loop
/// with branches in it, that keeps every term alive to the end of the trip.
void pin_arithmetic(Function& entry) {
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    const auto is_near = [&](User* user) { return cast<Instruction>(user)->getParent() == instruction.getParent(); };
    const auto is_vector = [](Value* input) { return isa<Instruction>(input) && input->getType()->isVectorTy(); };
    if (instruction.getType()->isFPOrFPVectorTy() && isa<BinaryOperator, IntrinsicInst>(instruction) &&
        count_if(instruction.operands(), is_vector) > 1 && none_of(instruction.users(), is_near)) {
      IRBuilder<>(instruction.getNextNode()).CreateIntrinsic(Intrinsic::fake_use, ArrayRef<Type*>(), {&instruction});
    }
  }
}

/// LLVM's code generator would make a masked store of a load, a blend and a store. AVX2's is many times slower than
/// those three on AMD's CPUs.
void keep_blended_stores(Function& entry) {
  for (Instruction& instruction : instructions(entry)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    auto* blend = store ? dyn_cast<SelectInst>(store->getValueOperand()) : nullptr;
    if (blend && blend->getCondition()->getType()->isVectorTy()) store->setVolatile(true);
  }
}

/// LLVM's code generator would make `sqrt(x)` of `x < 0 ? NaN : sqrt(x)`, which is a NaN with other bits.
void keep_chosen_nans(Function& entry) {
  using namespace PatternMatch;
  for (Instruction& select : instructions(entry)) {
    if (!match(&select, m_c_Select(m_NaN(), m_Sqrt(m_Value())))) continue;
    Use& root = select.getOperandUse(isa<Constant>(select.getOperand(1)) ? 2 : 1);
    root.set(IRBuilder<>(&select).CreateArithmeticFence(root, root->getType()));
  }
}

/// LLVM's code generator would count on in the extended copy of a counter, which makes each trip wait for the
/// extension.
void keep_counters_narrow(Function& entry) {
  for (Instruction& instruction : instructions(entry)) {
    auto* counter = isa<SExtInst>(instruction) ? dyn_cast<PHINode>(instruction.getOperand(0)) : nullptr;
    if (!counter || !counter->getType()->isIntegerTy(32) || !is_contained(counter->blocks(), instruction.getParent()))
      continue;
    InlineAsm* opaque_copy =
        InlineAsm::get(FunctionType::get(counter->getType(), counter->getType(), false), "", "=r,0", false);
    CallInst* copy = IRBuilder<>(&instruction).CreateCall(opaque_copy, counter);
    copy->setDoesNotAccessMemory();
    instruction.setOperand(0, copy);
  }
}

/// A flushing CPU reads a subnormal operand as zero. Were the sum or product then dropped, its own result is flushed.
void drop_needless_flushes(Function& entry) {
  using namespace PatternMatch;
  const auto flushes = [](User* user) {
    return match(user, m_CombineOr(m_CombineOr(m_FAdd(m_Value(), m_Value()), m_FSub(m_Value(), m_Value())),
                                   m_CombineOr(m_FMul(m_Value(), m_Value()), m_Intrinsic<Intrinsic::fma>())));
  };
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    Value* result = nullptr;
    if (!match(&instruction, m_FCanonicalize(m_Value(result))) || !isa<BinaryOperator>(result)) continue;
    if (!all_of(instruction.users(), flushes)) continue;
    instruction.replaceAllUsesWith(result);
    instruction.eraseFromParent();
  }
}

/// LLVM's schedulers take time that grows with the cube of a block's stores. A fence, which costs no instruction,
/// spares them comparing those on its two sides.
void fence_long_blocks(Function& entry) {
  constexpr size_t kMostStores = 256, kStoresPerPart = 64;
  for (BasicBlock& block : entry) {
    const SmallVector<Instruction*> stores(make_pointer_range(make_filter_range(block, IsaPred<StoreInst>)));
    if (stores.size() <= kMostStores) continue;
    for (size_t first = kStoresPerPart; first < stores.size(); first += kStoresPerPart) {
      IRBuilder<>(stores[first]).CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    }
  }
}

std::string emit(TargetMachine& machine, Module& module, CodeGenFileType type, bool selects_whole_blocks) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    fail(Blame::Bug, "LLVM cannot emit code for this CPU");
  // At its lowest level LLVM asks for the fast selector, which gives up on most vector instructions.
  if (selects_whole_blocks) machine.setFastISel(false);
  passes.run(module);
  return std::string(bytes);
}

}  // namespace

std::string CodeGenerator::tuning(Isa isa) {
  return isa == host_isas().front() ? sys::getHostCPUName().str() : facts_of(isa).cpu;
}

CodeGenerator::CodeGenerator(Isa isa, bool optimize) : isa_(isa) {
  initialize_llvm_target(isa);
  const IsaFacts& facts = facts_of(isa);
  const Triple triple(facts.triple);
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(triple, error);
  if (!target) fail(Blame::Bug, "{}", error);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  machine_.reset(target->createTargetMachine(triple, facts.cpu, facts.features, options, Reloc::PIC_, CodeModel::Small,
                                             optimize ? CodeGenOptLevel::Default : CodeGenOptLevel::None));
  // LLVM's choice for unoptimised Arm code. It often gives up, and the function is then compiled twice.
  machine_->setGlobalISel(false);
}

CodeGenerator::~CodeGenerator() = default;

void CodeGenerator::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  const std::string model = tuning(isa_);
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setDoesNotThrow();
    // A kernel that follows a null pointer must fault, not be assumed away.
    function.addFnAttr(Attribute::NullPointerIsValid);
    function.addFnAttr("tune-cpu", model);
    function.addFnAttr("prefer-vector-width", std::to_string(vector_bits(isa_)));
    function.addFnAttr("no-builtins");
    if (flushes_) function.addFnAttr("denormal-fp-math", "dynamic");
  }
}

void CodeGenerator::flatten(Module& module) {
  const Function& entry = *module.getFunction(abi::kEntrySymbol);
  SmallVector<CallInst*> calls;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call && !call->getCalledFunction()->isDeclaration()) calls.push_back(call);
    }
  }
  for (CallInst* call : calls) {
    InlineFunctionInfo info;
    InlineFunction(*call, info);
  }
  const auto is_in_entry = [&](const User* user) {
    return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == &entry;
  };
  for (Function& function : module) {
    if (&function != &entry && none_of(function.users(), is_in_entry)) function.dropAllReferences();
  }
  for (Function& function : make_early_inc_range(module)) {
    if (&function != &entry && function.use_empty()) function.eraseFromParent();
  }
}

void CodeGenerator::optimize(Module& module, uint32_t argument_bytes) const {
  adopt(module);
  if (machine_->getOptLevel() == CodeGenOptLevel::None) {
    for (Function& function : module) {
      if (!function.isDeclaration()) ir::run_passes(function, "sroa");
    }
    return;
  }
  Function& entry = *module.getFunction(abi::kEntrySymbol);
  if (argument_bytes) entry.addDereferenceableParamAttr(1, argument_bytes);
  flatten(module);
  run_passes_keeping_lines(entry, machine_.get());
  keep_counters_narrow(entry);
  if (flushes_) drop_needless_flushes(entry);
  fence_long_blocks(entry);
  pin_arithmetic(entry);
  keep_chosen_nans(entry);
  const VectorUnit& unit = facts_of(isa_).unit;
  if (unit.mask_registers) return;
  keep_blended_stores(entry);
  if (unit.gathers) split_flags(entry, unit.lanes());
}

void CodeGenerator::adopt_handlers(Module& module) {
  adopt(module);
  machine_->setOptLevel(CodeGenOptLevel::None);
  has_handlers_ = true;
}

std::string CodeGenerator::object(Module& module) const {
  return emit(*machine_, module, CodeGenFileType::ObjectFile, has_handlers_);
}

std::string CodeGenerator::assembly(Module& module) const {
  return emit(*machine_, module, CodeGenFileType::AssemblyFile, has_handlers_);
}

}  // namespace lockstep::jit
