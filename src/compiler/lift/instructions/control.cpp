// Branches, calls and the end of a thread.
#include <algorithm>
#include <array>

#include "abi/condition.h"
#include "abi/coverage.h"
#include "abi/marks.h"
#include "base/error.h"
#include "compiler/ir/annotations.h"
#include "compiler/lift/parameters.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

using abi::Primitive;
using abi::Service;
using ptx::Label;
using ptx::Operand;
using ptx::OperandKind;
using Operands = std::span<const Operand>;

const Label& label_of(const Step& step, const Operand& operand, Label::Kind kind) {
  if (operand.kind == OperandKind::Label) {
    const Label& label = step.function().function().labels[operand.index];
    if (label.kind == kind) return label;
  }
  fail(Blame::User, "expected {}", kind == Label::Kind::Position ? "the label of an instruction" : "a list of labels");
}

uint32_t jump_target(const Step& step, const Operand& operand) {
  label_of(step, operand, Label::Kind::Position);
  return operand.index;
}

void lift_bra(Step& step) {
  const uint32_t target = jump_target(step, step.operand(0));
  if (const auto guard = step.guard()) {
    step.function().jump_if(*guard, target);
  } else {
    step.function().jump(target);
  }
}

void lift_brx(Step& step) {
  const Label& list = label_of(step, step.operand(1), Label::Kind::BranchTargets);
  step.function().kernel().expand_by(list.targets.count);
  std::vector<uint32_t> targets;
  for (const Operand& target : step.function().function().operands_in(list.targets)) {
    targets.push_back(jump_target(step, target));
  }
  step.function().jump_indexed(step.read(0, Type::U32), targets);
}

/// A function that the driver provides.
struct SystemCall {
  std::string_view name;
  Service service;
  size_t parameters;
};

constexpr auto kSystemCalls = std::to_array<SystemCall>({
    {"vprintf", Service::Printf, 2},
    {"malloc", Service::Malloc, 1},
    {"free", Service::Free, 1},
    {"__assertfail", Service::AssertFail, 5},
    {abi::kLaunchChildSymbol, Service::LaunchChild, 6},
    {abi::kExchangeErrorSymbol, Service::ExchangeError, 2},
});

const SystemCall* find_system_call(std::string_view name) {
  const auto* found = std::ranges::find(kSystemCalls, name, &SystemCall::name);
  return found == kSystemCalls.end() ? nullptr : found;
}

/// A function of abi/marks.h.
struct Mark {
  std::string_view name;
  /// None for those that become debug information or a count.
  std::optional<abi::Note> note;
  size_t parameters;
};

constexpr auto kMarks = std::to_array<Mark>({
    {abi::kUseMark, abi::Note::Use, 1},
    {abi::kAlignedMark, abi::Note::Aligned, 2},
    {abi::kLocalArrayMark, abi::Note::LocalArray, 2},
    {abi::kDeclareMark, abi::Note::Declare, 1},
    {abi::kExpireMark, abi::Note::Expire, 1},
    {abi::kSubscriptMark, abi::Note::Subscript, 2},
    {abi::kUndefinedMark, abi::Note::Undefined, 0},
    {abi::kVariableMark, std::nullopt, 2},
    {abi::kCountMark, std::nullopt, 2},
});

bool is_mark(std::string_view name) { return std::ranges::count(kMarks, name, &Mark::name) != 0; }

Value lift_mark(FunctionLifter& caller, std::string_view name, std::span<const Value> arguments) {
  const Mark& mark = *std::ranges::find(kMarks, name, &Mark::name);
  if (arguments.size() != mark.parameters) fail(Blame::User, "'{}' is declared with the wrong parameters", name);
  if (mark.note) return note(caller.builder(), *mark.note, arguments);
  if (name == abi::kCountMark) {
    const Value old = atomic_integer(AtomicOperation::Add, {abi::Space::Global, arguments[0]}, arguments[1], {});
    // It is not the program's own, so no observer may see it.
    ir::take_annotation(*llvm::cast<llvm::Instruction>(old.ir()));
  } else {
    caller.declare_variable(arguments[0], arguments[1]);
  }
  return arguments[0];
}

Values set_conditional(const Values& arguments) {
  if (arguments.size() != 2)
    fail(Blame::User, "'{}' is declared with the wrong parameters", abi::kSetConditionalSymbol);
  const Value value = arguments[1].as_unsigned().to(Type::U32);
  store_internal({abi::Space::Global, arguments[0].as_unsigned().to(Type::U64)},
                 std::array{value, Term(1).like(value)});
  return {};
}

/// One `call` instruction, which may have many possible callees.
class CallSite {
 public:
  explicit CallSite(Step& step) : step_(step), function_(step.function()), syntax_(function_.syntax()) {
    size_t next = 0;
    const auto take_list = [&] {
      const bool present = next < step.operand_count() && step.operand(next).kind == OperandKind::List;
      return present ? step.parts_of(step.operand(next++)) : Operands();
    };
    results_ = take_list();
    target_ = &step.operand(next++);
    arguments_ = take_list();
    // What follows an indirect call's arguments only narrows down the callees.
    if (target_->kind != OperandKind::Function) step.operand(next);
  }

  void lift() {
    const Values words = target_->kind == OperandKind::Function ? call_directly() : call_indirectly();
    std::span<const Value> rest = words;
    for (const Operand& result : results_) {
      const uint32_t count = shape_of(syntax_, result).count;
      write_words(function_, result, rest.first(count));
      rest = rest.subspan(count);
    }
  }

 private:
  bool sizes_agree(Operands actuals, const ptx::Function& callee, ptx::OperandRange formals) const {
    function_.kernel().expand_by(1 + actuals.size());
    return std::ranges::equal(actuals, callee.operands_in(formals), [&](const Operand& actual, const Operand& formal) {
      const uint32_t bytes = shape_of(syntax_, formal).bytes();
      return actual.kind == OperandKind::Literal ? bytes == 4 || bytes == 8
                                                 : shape_of(syntax_, actual).bytes() == bytes;
    });
  }

  bool suits(const ptx::Function& callee) const {
    return sizes_agree(results_, callee, callee.signature.results) &&
           sizes_agree(arguments_, callee, callee.signature.parameters);
  }

  Values call_directly() {
    const uint32_t index = syntax_.resolve_alias(target_->index);
    const ptx::Function& callee = syntax_.functions[index];
    if (callee.is_kernel) fail(Blame::User, "'{}' is a kernel", callee.name);
    if (!callee.defined && !find_system_call(callee.name) && !is_mark(callee.name) &&
        callee.name != abi::kSetConditionalSymbol) {
      if (callee.name.starts_with("cuda") || callee.name.starts_with("__cudaCDP")) {
        fail(Blame::Gap, "calling {} from a kernel is not implemented", callee.name);
      }
      fail(Blame::User, "'{}' is declared but never defined", callee.name);
    }
    if (!suits(callee)) fail(Blame::User, "the arguments or results do not match those of '{}'", callee.name);
    return call_one(index);
  }

  Values call_indirectly() {
    std::vector<Case> cases;
    function_.kernel().expand_by(syntax_.indirect_targets.size());
    for (const uint32_t index : syntax_.indirect_targets) {
      const ptx::Function& callee = syntax_.functions[index];
      if ((callee.defined || find_system_call(callee.name)) && suits(callee)) {
        cases.push_back({syntax_.function_address(index), [this, index] { return call_one(index); }});
      }
    }
    const Value target = step_.read(*target_, Type::U64);
    return branch(target, cases, [&] {
      const auto fault = [&](abi::FaultKind kind) {
        trap(function_.builder(), kind);
        return Values();
      };
      branch((target >> 32) == 0, std::bind_front(fault, abi::FaultKind::InvalidCallTarget),
             std::bind_front(fault, abi::FaultKind::HostCallTarget));
      Values zeros;
      for (const Operand& result : results_) {
        const Shape shape = shape_of(syntax_, result);
        function_.kernel().expand_by(shape.count);
        zeros.insert(zeros.end(), shape.count, step_.constant(shape.word, 0));
      }
      return zeros;
    });
  }

  /// Returns the words of the results, shaped for this call's operands.
  Values call_one(uint32_t index) {
    const ptx::Function& callee = syntax_.functions[index];
    const Operands parameters = callee.operands_in(callee.signature.parameters);
    Values arguments;
    for (size_t position = 0; position < parameters.size(); ++position) {
      const Values words = read_words(function_, arguments_[position], shape_of(syntax_, parameters[position]));
      arguments.insert(arguments.end(), words.begin(), words.end());
    }
    for (const Operand& result : results_) function_.kernel().expand_by(shape_of(syntax_, result).count);
    const Values returned = callee.defined ? function_.call(index, arguments) : call_system(callee, arguments);
    std::span<const Value> rest = returned;
    Values results;
    for (size_t position = 0; position < results_.size(); ++position) {
      const uint32_t count = shape_of(syntax_, callee.operands_in(callee.signature.results)[position]).count;
      const Values words = regroup(rest.first(count), shape_of(syntax_, results_[position]).word);
      results.insert(results.end(), words.begin(), words.end());
      rest = rest.subspan(count);
    }
    return results;
  }

  Values call_system(const ptx::Function& callee, Values arguments) const {
    if (callee.name == abi::kSetConditionalSymbol) return set_conditional(arguments);
    const SystemCall* const system_call = find_system_call(callee.name);
    const Operands results = callee.operands_in(callee.signature.results);
    if ((system_call && arguments.size() != system_call->parameters) || results.size() > 1 ||
        (!results.empty() && shape_of(syntax_, results[0]).count != 1)) {
      fail(Blame::User, "'{}' is declared with the wrong parameters", callee.name);
    }
    const Value result = system_call ? call_service(system_call->service, std::move(arguments))
                                     : lift_mark(function_, callee.name, arguments);
    return results.empty() ? Values() : Values{result.to(shape_of(syntax_, results[0]).word)};
  }

  Value call_service(Service service, Values arguments) const {
    if (service == Service::AssertFail) {
      // The last argument is the size of a character. The service wants to know the thread instead.
      const auto thread = [&](uint32_t axis) {
        return step_.call(Primitive::ThreadIndex, {step_.u32(axis)}).to(Type::U64) << 16 * axis;
      };
      arguments.back() = thread(0) | thread(1) | thread(2);
      arguments.push_back(step_.call(Primitive::BlockIndex, {step_.u32(0)}));
    }
    const Value result = call(function_.builder(), service, arguments);
    if (service == Service::AssertFail) end_thread(function_.builder());
    return result;
  }

  Step& step_;
  FunctionLifter& function_;
  const ptx::Module& syntax_;
  Operands results_;
  const Operand* target_;
  Operands arguments_;
};

void lift_call(Step& step) { CallSite(step).lift(); }
void lift_ret(Step& step) { step.function().return_to_caller(); }

void lift_exit(Step& step) {
  if (step.function().function().is_kernel) {
    step.function().return_to_caller();
  } else {
    end_thread(step.function().builder());
  }
}

void lift_trap(Step& step) { trap(step.function().builder(), abi::FaultKind::Trap); }

/// It only signals a hardware profiler.
void lift_pmevent(Step& step) { step.read_constant(0); }

constexpr auto kForms = std::to_array<Form>({
    {"bra{.uni}", lift_bra, Guarding::Own},
    {"brx.idx{.uni}", lift_brx, Guarding::Branch},
    {"call{.uni}", lift_call, Guarding::Branch},
    {"ret{.uni}", lift_ret, Guarding::Branch},
    {"exit", lift_exit, Guarding::Branch},
    {"trap|brkpt", lift_trap, Guarding::Branch},
    {"pmevent{.mask}", lift_pmevent},
});

}  // namespace

Forms control_forms() { return kForms; }

}  // namespace lockstep::lift
