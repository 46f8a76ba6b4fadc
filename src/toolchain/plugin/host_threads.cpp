#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <optional>

#include "abi/marks.h"
#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;
using abi::HostSync;

/// What the functions whose names start like any of these do to the order of threads.
struct Synchronizer {
  std::string_view prefixes;
  std::optional<HostSync> before = std::nullopt, after = std::nullopt;
  /// The argument that names the lock.
  unsigned object = 0;
};

/// libstdc++'s, whose second argument leads to the mutex.
constexpr std::string_view kConditionWait = "_ZNSt18condition_variable4wait";

/// The first that fits counts.
constexpr auto kSynchronizers = std::to_array<Synchronizer>({
    {"pthread_create _ZNSt6thread15_M_start_thread", HostSync::Spawn},
    {"pthread_join _ZNSt6thread4joinEv", std::nullopt, HostSync::Join},
    {"pthread_exit", HostSync::End},
    {"pthread_mutex_unlock pthread_rwlock_unlock pthread_spin_unlock sem_post __cxa_guard_release", HostSync::Release},
    {"pthread_mutex_ pthread_rwlock_ pthread_spin_ sem_ __cxa_guard_acquire", std::nullopt, HostSync::Acquire},
    {"pthread_barrier_wait", HostSync::Release, HostSync::Acquire},
    {"pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait", HostSync::Release, HostSync::Acquire, 1},
    {kConditionWait, HostSync::Release, HostSync::Acquire, 1},
    {"__kmpc_fork_call", HostSync::Fork, HostSync::Rejoin},
    {"__kmpc_serialized_parallel", HostSync::Fork},
    {"__kmpc_global_thread_num __kmpc_for_static __kmpc_dispatch __kmpc_push __kmpc_master __kmpc_single"},
    // These may pass word from any thread.
    {"__kmpc_ omp_set_lock omp_set_nest_lock omp_test_ pthread_once pthread_tryjoin pthread_timedjoin __atomic_ mtx_ "
     "cnd_ thrd_ MPI_ syscall read recv poll epoll_ select sigwait eventfd_read mq_ _ZN3tbb _ZN5boost",
     std::nullopt, HostSync::AcquireAll},
});

void tell(Instruction& before, HostSync what, Value* object = nullptr) {
  IRBuilder<> builder(&before);
  FunctionCallee report = before.getModule()->getOrInsertFunction(abi::kHostSyncSymbol, builder.getVoidTy(),
                                                                  builder.getInt32Ty(), builder.getPtrTy());
  // A program that uses only the driver API has no runtime.
  cast<Function>(report.getCallee())->setLinkage(GlobalValue::ExternalWeakLinkage);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(report.getCallee()), &before, /*Unreachable=*/false));
  if (!object || object->getType() != builder.getPtrTy()) object = Constant::getNullValue(builder.getPtrTy());
  builder.CreateCall(report, {builder.getInt32(static_cast<unsigned>(what)), object});
}

Instruction& start_of(Function& function) { return *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(); }

void mark_as_thread(Function& function) {
  for (BasicBlock* block : SmallVector<BasicBlock*>(make_pointer_range(function))) {
    if (isa<ReturnInst>(block->getTerminator())) tell(*block->getTerminator(), HostSync::End);
  }
  tell(start_of(function), HostSync::Begin);
}

/// The program may also call a thread's function directly, so the thread gets another in front of it.
void start_in_wrapper(CallBase& creation) {
  constexpr unsigned kRoutine = 2;
  auto* routine = dyn_cast<Function>(creation.getArgOperand(kRoutine));
  if (!routine || routine->isDeclaration()) return;
  IRBuilder<> builder(creation.getContext());
  FunctionType* type = FunctionType::get(builder.getPtrTy(), {builder.getPtrTy()}, false);
  Function* wrapper =
      Function::createWithDefaultAttr(type, Function::InternalLinkage, 0, "lockstep.thread", creation.getModule());
  builder.SetInsertPoint(BasicBlock::Create(creation.getContext(), "", wrapper));
  builder.CreateRet(builder.CreateCall(type, routine, {wrapper->getArg(0)}));
  mark_as_thread(*wrapper);
  creation.setArgOperand(kRoutine, wrapper);
}

void watch_call(CallBase& call) {
  const auto* callee = dyn_cast<Function>(call.getCalledOperand());
  if (!callee || !callee->isDeclaration()) return;
  const StringRef name = callee->getName();
  const auto* found = find_if(kSynchronizers, [&](const Synchronizer& each) {
    return any_of(split(each.prefixes, ' '), [&](StringRef prefix) { return name.starts_with(prefix); });
  });
  if (found == kSynchronizers.end()) return;
  if (name == "pthread_create" && call.arg_size() == 4) start_in_wrapper(call);
  Value* object = found->object < call.arg_size() ? call.getArgOperand(found->object) : nullptr;
  if (found->prefixes == kConditionWait) object = IRBuilder<>(&call).CreateLoad(object->getType(), object);
  if (found->after) tell(point_after(call), *found->after, object);
  if (found->before) tell(call, *found->before, object);
}

/// Every atomic and `volatile` access is taken to give order.
void watch_access(Instruction& access) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(access) ||
      !(access.isAtomic() || access.isVolatile()))
    return;
  Value* object = access.getOperand(isa<StoreInst>(access) ? 1 : 0);
  if (!isa<StoreInst>(access)) tell(point_after(access), HostSync::Acquire, object);
  if (!isa<LoadInst>(access)) tell(access, HostSync::Release, object);
}

bool is_run_by_thread(const Function& function) {
  const auto forks = [](const User* user) {
    const auto* call = dyn_cast<CallBase>(user);
    return call && call->getCalledOperand()->getName() == "__kmpc_fork_call";
  };
  const StringRef name = function.getName();
  return (name.starts_with("_ZNSt6thread11_State_impl") && name.ends_with("_M_runEv")) ||
         any_of(function.users(), forks);
}

}  // namespace

Instruction& point_after(Instruction& instruction) {
  auto* invoke = dyn_cast<InvokeInst>(&instruction);
  if (!invoke) return *instruction.getNextNode();
  BasicBlock* next = invoke->getNormalDest();
  return *(next->getSinglePredecessor() ? next : SplitEdge(invoke->getParent(), next))->getFirstInsertionPt();
}

void watch_host_threads(Module& module) {
  for (Function* function : SmallVector<Function*>(make_pointer_range(module))) {
    if (function->isDeclaration()) continue;
    for (Instruction* each : SmallVector<Instruction*>(make_pointer_range(instructions(*function))))
      isa<CallBase>(each) ? watch_call(cast<CallBase>(*each)) : watch_access(*each);
    if (is_run_by_thread(*function)) mark_as_thread(*function);
    if (function->getName().starts_with(".omp_task_entry.")) tell(start_of(*function), HostSync::AcquireAll);
  }
}

}  // namespace lockstep::plugin
