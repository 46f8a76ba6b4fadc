#include "compiler/lift/lift.h"
#include "compiler/ir/names.h"

#include <llvm/IR/Module.h>

#include <algorithm>

#include "base/error.h"
#include "compiler/lift/debug_info.h"
#include "compiler/lift/function_lifter.h"
#include "compiler/lift/kernel_lifter.h"
#include "compiler/lift/parameters.h"
#include "compiler/ptx/source_positions.h"

namespace lockstep::lift {
namespace {

void append_word_types(std::vector<llvm::Type*>& types, llvm::LLVMContext& context, const ptx::Module& syntax,
                       std::span<const ptx::Operand> parameters) {
  for (const ptx::Operand& parameter : parameters) {
    const Shape shape = shape_of(syntax, parameter);
    types.insert(types.end(), shape.count, llvm::Type::getIntNTy(context, bits_of(shape.word)));
  }
}

/// The top of the stack comes first. A function that recurses takes last what its thread would have used of a GPU's.
llvm::FunctionType* lifted_type(llvm::LLVMContext& context, const ptx::Module& syntax, const ptx::Function& function,
                                bool recurses) {
  if (function.is_kernel) return llvm::FunctionType::get(llvm::Type::getVoidTy(context), false);
  std::vector<llvm::Type*> results, parameters = {llvm::Type::getInt32Ty(context)};
  append_word_types(results, context, syntax, function.operands_in(function.signature.results));
  append_word_types(parameters, context, syntax, function.operands_in(function.signature.parameters));
  if (recurses) parameters.push_back(llvm::Type::getInt32Ty(context));
  llvm::Type* result = results.empty()       ? llvm::Type::getVoidTy(context)
                       : results.size() == 1 ? results.front()
                                             : llvm::StructType::get(context, results);
  return llvm::FunctionType::get(result, parameters, false);
}

/// Where the lifter stopped, as the start of a message.
std::string describe_place(const ptx::Module& syntax, std::string_view symbol, const ptx::Function& function,
                           const ptx::Instruction* instruction) {
  const std::string kernel = ir::readable_name(symbol);
  if (!instruction) return fmt::format("PTX line {}, in kernel {}", function.line, kernel);
  const auto positions = ptx::source_positions(syntax, function, instruction->location);
  const std::string source =
      positions.empty() ? "" : fmt::format(" ({}:{})", positions.back().file, positions.back().line);
  return fmt::format("PTX line {}{}, in kernel {}: '{}'", instruction->line, source, kernel, instruction->opcode);
}

}  // namespace

KernelLifter::KernelLifter(const ptx::Program& program, uint32_t kernel, llvm::Module& module, const Options& options)
    : syntax_(program.syntax()),
      kernel_(kernel),
      module_(module),
      options_(options),
      shared_(ptx::SharedPlanner(syntax_).lay_out(kernel)),
      recursion_(program, syntax_.functions[kernel]) {}

llvm::Function* KernelLifter::lift() {
  DebugInfo debug_info(syntax_, module_, options_.describes_variables);
  llvm::Function* kernel = lifted_function(kernel_);
  while (!waiting_.empty()) {
    const uint32_t index = waiting_.back();
    waiting_.pop_back();
    const ptx::Function& function = syntax_.functions[index];
    FunctionLifter lifter(*this, function, *functions_.at(index));
    try {
      lifter.lift(debug_info);
    } catch (const Error& error) {
      debug_info.finish();
      fail(error.blame(), "{}: {}",
           describe_place(syntax_, syntax_.functions[kernel_].name, function, lifter.current_instruction()),
           error.what());
    }
  }
  debug_info.finish();
  return kernel;
}

llvm::Function* KernelLifter::lifted_function(uint32_t function) {
  llvm::Function*& lifted = functions_[function];
  if (!lifted) {
    const ptx::Function& source = syntax_.functions[function];
    // A device function's name is only for people, and must not pass for one of the C library's.
    lifted =
        llvm::Function::Create(lifted_type(module_.getContext(), syntax_, source, recursion_.recurses(source)),
                               source.is_kernel ? llvm::Function::ExternalLinkage : llvm::Function::InternalLinkage,
                               std::string(source.name) + (source.is_kernel ? "" : ".func"), module_);
    lifted->setDoesNotThrow();
    lifted->setConvergent();
    waiting_.push_back(function);
  }
  return lifted;
}

const Opcode& KernelLifter::decode(std::string_view opcode) {
  const auto found = opcodes_.find(opcode);
  return (found != opcodes_.end() ? found : opcodes_.emplace(opcode, decode_opcode(opcode)).first)->second;
}

void KernelLifter::expand_by(uint64_t amount) {
  expansion_ += amount;
  if (expansion_ > kMaxExpansion) {
    fail(Blame::Gap, "the number of parameter words and indirect targets is over the limit of {}", kMaxExpansion);
  }
}

llvm::Function* lift_kernel(const ptx::Program& program, std::string_view kernel, llvm::Module& module,
                            const Options& options) {
  const std::vector<ptx::Function>& functions = program.syntax().functions;
  const auto found = std::ranges::find(functions, kernel, &ptx::Function::name);
  if (found == functions.end() || !found->is_kernel || !found->defined) {
    fail(Blame::User, "the module has no kernel named '{}'", kernel);
  }
  return KernelLifter(program, found - functions.begin(), module, options).lift();
}

void check_kernel(const ptx::Program& program, std::string_view kernel) {
  llvm::LLVMContext context;
  llvm::Module module(kernel, context);
  lift_kernel(program, kernel, module);
}

}  // namespace lockstep::lift
