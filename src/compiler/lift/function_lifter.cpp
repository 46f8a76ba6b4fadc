#include "compiler/lift/function_lifter.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/lift/builder.h"
#include "compiler/lift/debug_info.h"
#include "compiler/lift/effects.h"
#include "compiler/lift/parameters.h"
#include "compiler/lift/shared_pointers.h"
#include "compiler/lift/step.h"
#include "compiler/ptx/stretches.h"

namespace lockstep::lift {
namespace {

std::unique_ptr<Builder> builder_at_start_of(llvm::Function& function) {
  auto builder = std::make_unique<Builder>(*function.getParent());
  builder->SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "", &function));
  return builder;
}

Value word(Builder& builder, llvm::Value* ir) {
  return {builder, ir, integer_type(ir->getType()->getIntegerBitWidth(), false)};
}

Value align_up(Value offset, uint64_t alignment) { return (offset + (alignment - 1)) & -alignment; }

}  // namespace

FunctionLifter::FunctionLifter(KernelLifter& kernel, const ptx::Function& function, llvm::Function& lifted)
    : kernel_(kernel),
      function_(function),
      lifted_(lifted),
      builder_(builder_at_start_of(lifted)),
      registers_(*builder_),
      label_blocks_(function.labels.size()) {}

FunctionLifter::~FunctionLifter() = default;

void FunctionLifter::lift(DebugInfo& debug_info) {
  shared_pointers_ = find_shared_pointers(function_);
  builder_->SetCurrentDebugLocation(debug_info.begin_function(function_, lifted_));
  builder_->line = function_.line;
  debug_info_ = &debug_info;
  frame_ = function_.is_kernel ? constant(*builder_, Type::U32, 0) : word(*builder_, lifted_.getArg(0));
  registers_.write(kStackTop, frame_);
  if (function_.frame_bytes != 0) {
    const auto [start, end] =
        reserve_local(constant(*builder_, Type::U32, function_.frame_bytes), function_.frame_alignment);
    frame_ = start;
    registers_.write(kStackTop, end);
  }
  if (!function_.is_kernel) receive_parameters();

  const std::vector<bool> starts = ptx::stretch_starts(function_);
  uint32_t label = 0;
  const auto place_labels_at = [&](size_t position) {
    while (label < function_.labels.size() && function_.labels[label].position == position) place_label(label++);
  };
  for (size_t position = 0; position < function_.instructions.size(); ++position) {
    place_labels_at(position);
    instruction_ = &function_.instructions[position];
    builder_->SetCurrentDebugLocation(debug_info.location_of(*instruction_));
    builder_->line = instruction_->line;
    if (starts[position]) note(*builder_, abi::Note::Stretch);
    lift_instruction(*instruction_);
  }
  instruction_ = nullptr;
  place_labels_at(function_.instructions.size());
  return_to_caller();
  builder_->CreateUnreachable();
  registers_.finish();
  llvm::EliminateUnreachableBlocks(lifted_);
}

std::pair<Value, Value> FunctionLifter::reserve_local(Value bytes, uint64_t alignment) {
  const Value top = registers_.read(kStackTop, Type::U32);
  const Value start = alignment > kStackAlignment ? align_up(top, alignment) : top;
  const Value end = start + align_up(bytes, kStackAlignment);
  lift::call(*builder_, abi::Primitive::ReserveLocal, {end});
  return {start, end};
}

void FunctionLifter::declare_variable(Value address, Value variable) {
  if (const auto index = variable.constant()) debug_info_->declare(*builder_, address.ir(), *index);
}

void FunctionLifter::receive_parameters() {
  unsigned argument = 1;
  for (const ptx::Operand& parameter : function_.operands_in(function_.signature.parameters)) {
    Values words(shape_of(syntax(), parameter).count);
    for (Value& value : words) value = word(*builder_, lifted_.getArg(argument++));
    write_words(*this, parameter, words);
  }
}

void FunctionLifter::place_label(uint32_t label) {
  if (function_.labels[label].kind != ptx::Label::Kind::Position || !function_.labels[label].referenced) return;
  registers_.publish();
  builder_->CreateBr(block_of(label));
  builder_->continue_in(block_of(label));
  registers_.enter_label();
}

void FunctionLifter::lift_instruction(const ptx::Instruction& instruction) {
  // Before sm_20 it named no rounding.
  const bool is_old_mad = syntax().architecture < 20 && instruction.opcode == "mad.f32";
  const Opcode& opcode = kernel_.decode(is_old_mad ? "mad.rn.f32" : instruction.opcode);
  Step step(*this, instruction, opcode);
  const auto action = [&] { opcode.form->lift(step); };
  if (instruction.guard == ptx::kNone || opcode.form->guarding == Guarding::Own) {
    action();
  } else if (opcode.form->guarding == Guarding::Select) {
    select_on(*step.guard(), action);
  } else {
    branch_on(*step.guard(), action);
  }
  step.check_all_operands_used();
}

void FunctionLifter::select_on(Value guard, const std::function<void()>& action) {
  for (const auto& [key, before, after] : registers_.record_changes(action)) {
    registers_.write(key, select(guard, after, before));
  }
}

void FunctionLifter::branch_on(Value guard, const std::function<void()>& action) {
  // The action may jump, and what it publishes then would not reach the path around it.
  registers_.publish();
  llvm::BasicBlock* start = builder_->GetInsertBlock();
  llvm::BasicBlock* guarded = builder_->create_block();
  llvm::BasicBlock* join = builder_->create_block();
  builder_->CreateCondBr(guard.ir(), guarded, join);
  builder_->continue_in(guarded);
  const auto changes = registers_.record_changes(action);
  llvm::BasicBlock* end = builder_->GetInsertBlock();
  builder_->CreateBr(join);
  builder_->continue_in(join);
  for (const auto& [key, before, after] : changes) {
    llvm::PHINode* phi = builder_->CreatePHI(after.ir()->getType(), 2);
    phi->addIncoming(before.ir(), start);
    phi->addIncoming(after.ir(), end);
    registers_.write(key, Value(*builder_, phi, after.type()));
  }
}

llvm::BasicBlock* FunctionLifter::block_of(uint32_t label) {
  if (!label_blocks_[label]) label_blocks_[label] = builder_->create_block();
  return label_blocks_[label];
}

void FunctionLifter::jump(uint32_t label) {
  registers_.publish();
  builder_->CreateBr(block_of(label));
  builder_->continue_in(builder_->create_block());
}

void FunctionLifter::jump_if(Value condition, uint32_t label) {
  registers_.publish();
  llvm::BasicBlock* next = builder_->create_block();
  builder_->annotated(builder_->CreateCondBr(condition.ir(), block_of(label), next));
  builder_->continue_in(next);
}

void FunctionLifter::jump_indexed(Value index, std::span<const uint32_t> labels) {
  registers_.publish();
  llvm::SwitchInst* choice =
      builder_->annotated(builder_->CreateSwitch(index.ir(), block_of(labels.back()), labels.size() - 1));
  for (size_t number = 0; number + 1 < labels.size(); ++number) {
    choice->addCase(builder_->getInt32(number), block_of(labels[number]));
  }
  builder_->continue_in(builder_->create_block());
}

void FunctionLifter::return_to_caller() {
  std::vector<llvm::Value*> words;
  for (const ptx::Operand& result : function_.operands_in(function_.signature.results)) {
    for (const Value& value : read_words(*this, result, shape_of(syntax(), result))) words.push_back(value.ir());
  }
  if (words.size() <= 1) {
    builder_->CreateRet(words.empty() ? nullptr : words.front());
  } else {
    llvm::Value* all = llvm::Constant::getNullValue(lifted_.getReturnType());
    for (unsigned index = 0; index < words.size(); ++index) {
      all = builder_->Insert(llvm::InsertValueInst::Create(all, words[index], index));
    }
    builder_->CreateRet(all);
  }
  builder_->continue_in(builder_->create_block());
}

Value FunctionLifter::charge_stack(const ptx::Function& callee) {
  const ptx::RecursiveFrames::Frame frame = kernel_.recursion().frame_of(*instruction_, callee);
  const Value before = function_.is_kernel ? constant(*builder_, Type::U32, kernel_.recursion().kernel_bytes())
                                           : word(*builder_, lifted_.getArg(lifted_.arg_size() - 1));
  const Value limit = lift::call(*builder_, abi::Primitive::StackLimit);
  const auto report = [&] {
    lift::call(*builder_, abi::Service::OutgrowStack, Values{constant(*builder_, Type::U32, frame.number)});
    return Values();
  };
  // Once the limit is passed the difference wraps around, so deeper calls are spared the report.
  branch(limit - before < frame.bytes, report, [] { return Values(); });
  return before + frame.bytes;
}

Values FunctionLifter::call(uint32_t function, std::span<const Value> arguments) {
  std::vector<llvm::Value*> words = {registers_.read(kStackTop, Type::U32).ir()};
  for (const Value& argument : arguments) words.push_back(argument.ir());
  if (const ptx::Function& callee = syntax().functions[function]; kernel_.recursion().recurses(callee))
    words.push_back(charge_stack(callee).ir());
  llvm::Value* result = builder_->CreateCall(kernel_.lifted_function(function), words);
  if (result->getType()->isIntegerTy()) return {word(*builder_, result)};
  Values results;
  for (unsigned index = 0; index < result->getType()->getNumContainedTypes(); ++index) {
    results.push_back(word(*builder_, builder_->CreateExtractValue(result, index)));
  }
  return results;
}

}  // namespace lockstep::lift
